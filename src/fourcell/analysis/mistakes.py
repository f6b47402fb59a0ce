"""The rows behind the two cells of errors."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from fourcell.analysis.scored import Scored
from fourcell.analysis.tallies import Flags
from fourcell.core.counts import Bools, Floats, Indices, Scores
from fourcell.sources.dataset import Batch, Dataset
from fourcell.sources.table import WholeRows


@dataclass(frozen=True)
class Mistakes:
    is_miss: Bools
    costs: Floats
    rows: WholeRows


def find_mistakes(
    dataset: Dataset,
    flags: Flags,
    prices: Sequence[float],
    scored: Scored | None,
    threshold: float | None,
) -> Mistakes:
    """The dearest first; and of those that cost the same, the furthest from the threshold."""

    def wrongness(batch: Batch, rows: Indices) -> Scores:
        if scored is None:
            return np.zeros(len(rows))
        # With nobody flagged, the line lies beyond the strictest score.
        line = scored.ranking.ends[1] if threshold is None else threshold
        with np.errstate(invalid="ignore", over="ignore"):
            return np.nan_to_num(np.abs(scored.scores(batch)[rows].astype(np.float64) - line))

    parts, start = [], 0
    for batch in dataset.batches():
        rows = np.flatnonzero(flags(batch) != batch.truth)
        costs = np.where(batch.truth[rows], *prices) * (
            1.0 if batch.amount is None else batch.amount[rows]
        )
        parts.append((rows + start, batch.truth[rows], costs, wrongness(batch, rows)))
        start += len(batch.truth)
    rows, is_miss, costs, distances = map(np.concatenate, zip(*parts, strict=True))
    order = np.lexsort([-distances, -costs])
    return Mistakes(is_miss[order], costs[order], dataset.whole_rows(rows[order]))
