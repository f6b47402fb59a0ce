"""The user's say in how data is read."""

from dataclasses import dataclass

from fourcell.sources.table import Mark


@dataclass(frozen=True)
class Reading:
    positive: object = None
    one_vs_rest: bool = False
    drop_missing: bool = False
    sheet: str | None = None
    encoding: str | None = None
    decimal: Mark | None = None
    header: int | None = None
    """The header's line, or 0 where there is none."""
