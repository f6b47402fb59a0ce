"""A table's columns, validated and ready to count."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray

from fourcell.core.counts import Floats, Indices
from fourcell.sources.columns import Task
from fourcell.sources.table import Place, Skipped, WholeRows


@dataclass(frozen=True)
class Batch:
    """Rows with nothing missing. Two classes have become "is it positive?", and more are codes."""

    truth: NDArray[Any]
    outputs: tuple[NDArray[Any], ...]
    weight: Floats | None = None
    amount: Floats | None = None
    """What an error on each row costs."""
    segment: Indices | None = None

    def pieces(self, rows: int) -> list["Batch"]:
        return [self._part(slice(start, start + rows)) for start in range(0, len(self.truth), rows)]

    def _part(self, part: slice) -> "Batch":
        loads: list[Any] = [
            None if load is None else load[part]
            for load in (self.weight, self.amount, self.segment)
        ]
        return Batch(self.truth[part], tuple(output[part] for output in self.outputs), *loads)


@dataclass(frozen=True)
class Dataset:
    task: Task
    origin: str | None
    """The file's name, without its folder."""
    truth_name: str
    output_names: tuple[str, ...]
    positive: str | None
    rows: int
    dropped: int
    skipped: tuple[Skipped, ...]
    place: Callable[[int], Place]
    """Where a row came from, by its position among the rows used."""
    batches: Callable[[], Iterator[Batch]]
    """Can be called again for another pass."""
    total: float
    """The summed weight."""
    columns: Mapping[str, str]
    """The names of the columns of weights, costs and segments, by option."""
    labels: tuple[str, ...]
    """What the codes of many classes stand for."""
    segments: tuple[str, ...]
    whole_rows: Callable[[Indices], WholeRows]

    @property
    def is_sampled(self) -> bool:
        """Whether its weights are sampling weights, and not counts of cases."""
        return "weight" in self.columns

    @property
    def has_amounts(self) -> bool:
        return "cost_fn" in self.columns or "cost_fp" in self.columns
