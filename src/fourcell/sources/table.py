"""What every kind of input looks like once it is open."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeAlias

from numpy.typing import NDArray

from fourcell.core.counts import Floats, Indices
from fourcell.messages import tr

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class Mixed:
    """Some cells are numbers already, and the rest are text."""

    numbers: Floats
    texts: "pl.Series"
    """Null where the number stands."""

    def __len__(self) -> int:
        return len(self.numbers)


Column: TypeAlias = "NDArray[Any] | pl.Series | Mixed"
"""Numbers or booleans in a NumPy array, with NaN for a missing value; text in a Series; or both."""

Mark = Literal[".", ","]


class Notation(NamedTuple):
    """What is known of the decimal mark, apart from a column's own values."""

    stated: Mark | None = None
    """By the user."""
    likely: Mark | None = "."
    """By the file's kind and its other columns. A point only where 1.200 cannot be 1200."""


class Place(NamedTuple):
    """Where a row is, counted as its owner would count."""

    unit: Literal["line", "row", "position"]
    number: int

    def __str__(self) -> str:
        if self.unit == "line":
            return tr("line {number}", number=self.number)
        if self.unit == "row":
            return tr("row {number}", number=self.number)
        return tr("position {number}", number=self.number)


SkipKind = Literal["title", "units", "header", "totals", "note", "empty"]


class Skipped(NamedTuple):
    """Rows of one kind that are not data."""

    kind: SkipKind
    first: Place
    rows: int


@dataclass(frozen=True)
class Extract:
    """Some columns of a table, without the rows that are not data."""

    columns: dict[int, Column]
    place: Callable[[int], Place]
    skipped: tuple[Skipped, ...] = ()
    likely_mark: Mark | None = "."


class WholeRows(NamedTuple):
    """Some rows with all of their columns, as they were written."""

    names: list[str]
    places: list[Place]
    cells: list[Sequence[object]]


class Table(Protocol):
    @property
    def names(self) -> list[str]: ...

    @property
    def advice(self) -> str:
        """What to try where the names are not the ones expected. It may be empty."""

    def read(self, wanted: Sequence[int]) -> Extract: ...

    def cells_of(self, positions: Indices, places: Sequence[Place]) -> list[Sequence[object]]:
        """Every cell of these rows. A table finds them by whichever of the two it can."""
