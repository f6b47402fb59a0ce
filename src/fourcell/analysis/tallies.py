"""One rule, counted in a pass over the rows: for all of them, or for each segment."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from fourcell.core.counts import Bools, Counts, Floats, Indices
from fourcell.sources.dataset import Batch, Dataset

Flags = Callable[[Batch], Bools]


@dataclass(frozen=True)
class Tally:
    sums: Floats
    """By kind (rows, weights, their squares, amounts, their squares), by group, and by cell."""
    dataset: Dataset

    def __getitem__(self, groups: Indices | Bools | slice) -> "Tally":
        """These groups, as one."""
        return replace(self, sums=self.sums[:, groups].sum(axis=1, keepdims=True))

    @property
    def rows(self) -> Floats:
        """How many cases each group holds, whatever their sampling weights."""
        return np.asarray(self.sums[0 if self.dataset.is_sampled else 1].sum(axis=1))

    def counts(self, threshold: float | None = None) -> Counts:
        return self._counts(1, np.nan if threshold is None else threshold)

    @property
    def squares(self) -> Counts | None:
        return (
            self._counts(2, np.nan) if self.dataset.is_sampled or self.dataset.has_amounts else None
        )

    def _counts(self, kind: int, threshold: float) -> Counts:
        tp, fp, fn, tn = self.sums[kind].T
        amounts = Counts.of(*self.sums[kind + 2].T) if self.dataset.has_amounts else None
        return replace(Counts.of(tp, fp, fn, tn, threshold), amounts=amounts)


def tally(dataset: Dataset, flags: Flags, *, by_segment: bool = False) -> Tally:
    size = 4 * (len(dataset.segments) if by_segment else 1)
    is_sampled = dataset.is_sampled

    def sums_of(batch: Batch) -> Floats:
        cells = (~flags(batch)).view(np.uint8) * 2 + (~batch.truth).view(np.uint8)
        keys = cells.astype(np.intp)
        if by_segment and batch.segment is not None:
            keys += 4 * batch.segment.astype(np.intp)
        sums = np.zeros((5, size))
        sums[:3] = np.bincount(keys, minlength=size)
        weight = squared = 1.0 if batch.weight is None else batch.weight
        if batch.weight is not None:
            squared = batch.weight * batch.weight if is_sampled else batch.weight
            sums[1:3] = [np.bincount(keys, values, size) for values in (batch.weight, squared)]
        if batch.amount is not None:
            sums[3:] = [
                np.bincount(keys, values, size)
                for values in (weight * batch.amount, squared * batch.amount**2)
            ]
        return sums

    return Tally(dataset.summed(sums_of).reshape(5, -1, 4), dataset)
