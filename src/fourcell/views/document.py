"""A report as plain parts, which the terminal and Markdown each lay out in their own way."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

WIDTH = 80


@dataclass(frozen=True)
class Paragraph:
    text: str
    style: Literal["plain", "heading", "note"] = "plain"
    attached: bool = False
    """Whether it follows the part before it with no empty line."""


@dataclass(frozen=True)
class Grid:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    alignment: str
    """One letter a column: l for left, r for right, and n for a left-aligned note."""
    boxed: bool = False


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


Part = Paragraph | Grid | Bullets


def columns_of(text: str) -> int:
    """How wide it is in a terminal. Rich is imported late, to keep `import fourcell` light."""
    from rich.cells import cell_len

    return cell_len(text)
