"""The counting kernel: rows split by class, and each class sorted by score.

Sorting values is several times as fast as `argsort`, which only rows with weights or amounts need.
Scores are stored negated where lower is positive, so that higher always flags.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from fourcell.core.counts import Bools, Floats, Indices, Scores
from fourcell.core.threads import map_on_threads

_ROWS_IN_CACHE = 1 << 16


class LoadedRows(NamedTuple):
    truth: Bools
    scores: Scores
    weight: Floats | None = None
    amount: Floats | None = None


class Side(NamedTuple):
    """One class's rows, laxest first."""

    scores: Scores
    weight: Floats | None = None
    amount: Floats | None = None
    """What an error on each row costs, times its weight."""

    def between(self, start: int, stop: int) -> "Side":
        columns: list[Any] = [None if column is None else column[start:stop] for column in self]
        return Side(*columns)


Sides = tuple[Side, Side]
"""The positives and the negatives."""


def stored(scores: Scores, lower_is_positive: bool) -> Scores:
    return -scores if lower_is_positive else scores


def sorted_sides(batches: Sequence[LoadedRows], lower_is_positive: bool) -> Sides:
    def side(positive: bool) -> Side:
        scores = _of_class(batches, [rows.scores for rows in batches], positive)
        if lower_is_positive:
            np.negative(scores, out=scores)
        weights = [rows.weight for rows in batches if rows.weight is not None]
        amounts = [rows.amount for rows in batches if rows.amount is not None]
        weight = _of_class(batches, weights, positive) if weights else None
        amount = _of_class(batches, amounts, positive) if amounts else None
        if weight is not None and amount is not None:
            amount *= weight
        return _in_order(scores, weight, amount)

    is_large = sum(len(rows.truth) for rows in batches) > 2 * _ROWS_IN_CACHE
    positives, negatives = map_on_threads(side, (True, False), worthwhile=is_large)
    return positives, negatives


def merged_sides(runs: Sequence[Sides]) -> Sides:
    def merged(sides: Sequence[Side]) -> Side:
        columns: list[Any] = [
            None if pieces[0] is None else np.concatenate(pieces)
            for pieces in zip(*sides, strict=True)
        ]
        return _in_order(*columns)

    positives, negatives = map(merged, zip(*runs, strict=True))
    return positives, negatives


def _of_class(batches: Sequence[LoadedRows], columns: Sequence[Scores], positive: bool) -> Any:
    rows = sum(len(column) for column in columns)
    if len(batches) == 1 and rows <= _ROWS_IN_CACHE:
        return columns[0].compress(batches[0].truth if positive else ~batches[0].truth)
    positives = sum(np.count_nonzero(batch.truth) for batch in batches)
    values, filled = np.empty(positives if positive else rows - positives, columns[0].dtype), 0
    for batch, column in zip(batches, columns, strict=True):
        for start in range(0, len(column), _ROWS_IN_CACHE):
            part = slice(start, start + _ROWS_IN_CACHE)
            (found,) = (batch.truth[part] if positive else ~batch.truth[part]).nonzero()
            # "clip" spares the buffered copy that checking each index would need.
            column[part].take(found, out=values[filled : filled + len(found)], mode="clip")
            filled += len(found)
    return values


def _in_order(scores: Scores, weight: Floats | None, amount: Floats | None) -> Side:
    """It sorts `scores` in place."""
    if weight is not None or amount is not None:
        order = scores.argsort()
        weight, amount = (None if load is None else load.take(order) for load in (weight, amount))
    scores.sort()
    return Side(scores, weight, amount)


class Pool(NamedTuple):
    """One class in slots: below the first of some scores, at it, between it and the next, and on.

    Pools add up across batches, and give the exact cells at those scores.
    """

    tops: Scores
    """Each slot's strictest score, or NaN where it is empty."""
    weight: Floats
    amount: Floats | None

    @classmethod
    def of(cls, side: Side, keys: Scores) -> "Pool":
        edges = np.empty(2 * len(keys) + 2, np.intp)
        edges[0], edges[-1] = 0, len(side.scores)
        edges[1:-1:2] = side.scores.searchsorted(keys)
        edges[2:-1:2] = side.scores.searchsorted(keys, "right")
        sizes = np.diff(edges)
        (filled,) = sizes.nonzero()
        tops = np.full(len(sizes), np.nan, keys.dtype)
        tops[filled] = side.scores[edges[filled + 1] - 1]

        def sums(load: Floats) -> Floats:
            return _summed_from(load, edges[filled], filled, len(sizes))

        weight = sizes.astype(np.float64) if side.weight is None else sums(side.weight)
        return cls(tops, weight, None if side.amount is None else sums(side.amount))

    def with_rows_of(self, other: "Pool") -> "Pool":
        amount = None if self.amount is None or other.amount is None else self.amount + other.amount
        return Pool(np.fmax(self.tops, other.tops), self.weight + other.weight, amount)

    def as_side(self) -> Side:
        """One row a slot."""
        filled = ~np.isnan(self.tops)
        amount = None if self.amount is None else self.amount[filled]
        return Side(self.tops[filled], self.weight[filled], amount)


def _summed_from(load: Floats, starts: Indices, slots: Indices, size: int) -> Floats:
    sums = np.zeros(size)
    sums[slots] = np.add.reduceat(load, starts)
    return sums
