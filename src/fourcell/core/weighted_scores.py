"""The in-memory counter for rows that carry a weight, or the price of getting them wrong."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fourcell.core.counts import Bools, Counts, Floats, Indices, Scores
from fourcell.core.ranking import Items
from fourcell.core.sorted_scores import SortedScores


class LoadedRows(NamedTuple):
    truth: Bools
    scores: Scores
    weight: Floats | None
    amount: Floats | None


class _Sums(NamedTuple):
    """Running sums from both ends, so that an empty cell is exactly 0."""

    below: Floats
    above: Floats

    @classmethod
    def of(cls, values: Floats) -> "_Sums":
        below, above = np.zeros((2, len(values) + 1))
        values.cumsum(out=below[1:])
        values[::-1].cumsum(out=above[-2::-1])
        above[0] = below[-1]
        return cls(below, above)


class _Class(NamedTuple):
    weight: Floats
    amount: Floats | None
    weights: _Sums
    amounts: _Sums | None


class WeightedScores(SortedScores):
    def __init__(self, batches: Iterable[LoadedRows], lower_is_positive: bool, *, is_sampled: bool):
        self._batches, self._is_sampled = list(batches), is_sampled
        self._classes: dict[bool, _Class] = {}
        super().__init__(((rows.truth, rows.scores) for rows in self._batches), lower_is_positive)
        del self._batches
        self.positives, self.negatives = (
            float(self._classes[side].weights.below[-1]) for side in (True, False)
        )

    def _sorted_class(self, batches: list[tuple[Bools, Scores]], positive: bool) -> Scores:
        members = [np.flatnonzero(truth == positive) for truth, _ in batches]

        def gathered(columns: list[Floats | None]) -> Floats | None:
            parts = [
                c.take(rows) for c, rows in zip(columns, members, strict=True) if c is not None
            ]
            return np.concatenate(parts).take(order) if parts else None

        values = np.concatenate(
            [scores.take(rows) for (_, scores), rows in zip(batches, members, strict=True)]
        )
        if self.lower_is_positive:
            np.negative(values, out=values)
        order = values.argsort()
        weight, amount = (
            gathered([b.weight for b in self._batches]),
            gathered([b.amount for b in self._batches]),
        )
        weight = np.ones(len(values)) if weight is None else weight
        amounts = None if amount is None else _Sums.of(weight * amount)
        self._classes[positive] = _Class(weight, amount, _Sums.of(weight), amounts)
        values.sort()
        return values

    def _counts(
        self, positives_below: Indices, negatives_below: Indices, threshold: Floats
    ) -> Counts:
        def cells(pos: _Sums, neg: _Sums) -> Counts:
            tp, fp = pos.above[positives_below], neg.above[negatives_below]
            return Counts(tp, fp, pos.below[positives_below], neg.below[negatives_below], threshold)

        pos, neg = self._classes[True], self._classes[False]
        amounts = cells(pos.amounts, neg.amounts) if pos.amounts and neg.amounts else None
        return replace(cells(pos.weights, neg.weights), amounts=amounts)

    def _between(self, positive: bool, start: Indices, stop: Indices) -> Floats:
        below = self._classes[positive].weights.below
        return below[stop] - below[start]

    @property
    def rows_to_draw(self) -> int | None:
        is_plain = not self._is_sampled and self._classes[True].amount is None
        return None if is_plain else len(self._pos) + len(self._neg)

    def itemised(self, thresholds: Floats) -> tuple[Items, Items]:
        def items(values: Scores, held: _Class) -> Items:
            # NaN sorts last, which is where "flag nobody" belongs.
            edges, ones = values.searchsorted(self._stored(thresholds)), np.ones(len(values))
            sizes, weight = (ones, held.weight) if self._is_sampled else (held.weight, ones)
            return Items(
                sizes, edges, weight, None if held.amount is None else weight * held.amount
            )

        return items(self._pos, self._classes[True]), items(self._neg, self._classes[False])
