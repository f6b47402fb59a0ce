"""What every kind of input looks like once it is open."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, TypeAlias

from numpy.typing import NDArray

from fourcell.messages import tr

if TYPE_CHECKING:
    import polars as pl

Column: TypeAlias = "NDArray[Any] | pl.Series"
"""Numbers or booleans in a NumPy array, with NaN for a missing value; or text in a Series."""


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


@dataclass(frozen=True)
class Extract:
    """Some columns of a table, without the rows that are not data."""

    columns: dict[int, Column]
    place: Callable[[int], Place]


class Table(Protocol):
    @property
    def names(self) -> list[str]: ...

    def read(self, wanted: Sequence[int]) -> Extract: ...
