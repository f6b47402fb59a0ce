"""The in-memory counter: each class's scores, sorted by value.

Sorting values is several times as fast as `argsort`, and two sorted arrays answer every question
by binary search. All else works on cache-sized slices, so that no second copy is ever held.
"""

from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import compress, pairwise

import numpy as np

from fourcell.core.counts import Bools, Counts, Floats, Indices, Scores
from fourcell.core.ranking import Block, Items
from fourcell.core.threads import Out, map_on_threads

BLOCK_ROWS = 1 << 16


class SortedScores:
    """A `Ranking`. Scores are stored negated where lower is positive, so higher always flags."""

    def __init__(self, batches: Iterable[tuple[Bools, Scores]], lower_is_positive: bool = False):
        held = list(batches)
        self.lower_is_positive = lower_is_positive
        self.dtype = np.result_type(*(scores.dtype for _, scores in held))
        self._sign = -1.0 if lower_is_positive else 1.0
        rows = sum(len(truth) for truth, _ in held)
        self.positives: float = sum(int(np.count_nonzero(truth)) for truth, _ in held)
        self.negatives: float = rows - self.positives
        self._large = rows > 2 * BLOCK_ROWS
        self._pos, self._neg = map_on_threads(
            lambda positive: self._sorted_class(held, positive),
            (True, False),
            worthwhile=self._large,
        )

    def _sorted_class(self, batches: list[tuple[Bools, Scores]], positive: bool) -> Scores:
        values = np.empty(int(self.positives if positive else self.negatives), self.dtype)
        filled = 0
        for truth, scores in batches:
            for start in range(0, len(truth), BLOCK_ROWS):
                part = slice(start, start + BLOCK_ROWS)
                (found,) = (truth[part] if positive else ~truth[part]).nonzero()
                # "clip" spares the buffered copy that checking each index would need.
                scores[part].take(found, out=values[filled : filled + len(found)], mode="clip")
                filled += len(found)
        if self.lower_is_positive:
            np.negative(values, out=values)
        values.sort()
        return values

    @cached_property
    def ends(self) -> tuple[float, float]:
        classes = [values for values in (self._pos, self._neg) if len(values)]
        return self._given(min(v[0] for v in classes)), self._given(max(v[-1] for v in classes))

    @cached_property
    def positive_scores_at_most(self) -> int:
        parts = (self._pos[positives] for positives, _ in self._positive_ranges)
        return sum(
            1 if v[0] == v[-1] else 1 + int(np.count_nonzero(v[1:] != v[:-1])) for v in parts
        )

    @property
    def rows_to_draw(self) -> int | None:
        return None

    def itemised(self, thresholds: Floats) -> tuple[Items, Items]:
        raise NotImplementedError("rows of one score are all alike here")

    def at(self, thresholds: Floats) -> Counts:
        keys = self._stored(thresholds)
        return self._counts(self._pos.searchsorted(keys), self._neg.searchsorted(keys), thresholds)

    def next_laxer(self, threshold: float) -> float | None:
        (key,) = self._stored(np.array([threshold]))
        below = [v[at - 1] for v in (self._pos, self._neg) if (at := v.searchsorted(key))]
        return self._given(max(below)) if below else None

    def outline(self) -> Counts:
        laxest = self._pos[[positives.start for positives, _ in self._positive_ranges]]
        return self.at(self._thresholds(laxest))

    def map_blocks(self, reduce: Callable[[Block], Out], only: Bools | None = None) -> list[Out]:
        ranges = self._positive_ranges if only is None else [*compress(self._positive_ranges, only)]
        return map_on_threads(
            lambda pair: reduce(self._positive_block(*pair)), ranges, worthwhile=self._large
        )

    def map_full_blocks(self, reduce: Callable[[Block], Out]) -> list[Out]:
        ranges = self._ranges(self._pos, self._neg)
        return map_on_threads(
            lambda pair: reduce(self._full_block(*pair)), ranges, worthwhile=self._large
        )

    def _stored(self, thresholds: Floats) -> Scores:
        with np.errstate(over="ignore"):
            return (self._sign * thresholds).astype(self.dtype)

    def _given(self, stored: float) -> float:
        return self._sign * float(stored) + 0.0  # adding zero turns -0.0 into 0.0

    def _counts(
        self, positives_below: Indices, negatives_below: Indices, threshold: Floats
    ) -> Counts:
        fn, tn = positives_below.astype(np.float64), negatives_below.astype(np.float64)
        return Counts(self.positives - fn, self.negatives - tn, fn, tn, threshold)

    def _between(self, positive: bool, start: Indices, stop: Indices) -> Floats:
        """The weight of a class's rows between these positions."""
        return np.subtract(stop, start, dtype=np.float64)

    def _thresholds(self, keys: Scores) -> Floats:
        return np.subtract(0.0, keys, dtype=np.float64) if self._sign < 0 else keys + np.float64(0)

    def _ranges(self, *measured: Scores) -> list[tuple[slice, slice]]:
        """Matching slices of the two classes, each with about a block of the `measured` ones."""
        marks = np.unique(np.concatenate([values[BLOCK_ROWS::BLOCK_ROWS] for values in measured]))
        cuts = [(0, 0)]
        for mark in marks:
            before = self._pos.searchsorted(mark), self._neg.searchsorted(mark)
            after = self._pos.searchsorted(mark, "right"), self._neg.searchsorted(mark, "right")
            # A long tie is a slice of its own, which is then counted without being read.
            cuts += [before, after] if sum(after) - sum(before) > BLOCK_ROWS else [before]
        cuts.append((len(self._pos), len(self._neg)))
        return [(slice(a[0], b[0]), slice(a[1], b[1])) for a, b in pairwise(cuts) if a != b]

    @cached_property
    def _positive_ranges(self) -> list[tuple[slice, slice]]:
        return [pair for pair in self._ranges(self._pos) if pair[0].stop > pair[0].start]

    def _positive_block(self, positives: slice, negatives: slice) -> Block:
        keys, edges = _runs(self._pos[positives])
        edges += positives.start
        neg = self._neg[negatives]
        below = neg.searchsorted(keys) + negatives.start
        tied = np.zeros(len(keys))
        if len(neg):
            (shared,) = (self._neg.take(below, mode="clip") == keys).nonzero()
            after = neg.searchsorted(keys[shared], "right") + negatives.start
            tied[shared] = self._between(False, below[shared], after)
        counts = self._counts(edges[:-1], below, self._thresholds(keys))
        return Block(counts, self._between(True, edges[:-1], edges[1:]), tied)

    def _full_block(self, positives: slice, negatives: slice) -> Block:
        pos, neg = self._pos[positives], self._neg[negatives]
        keys, _ = _runs(np.sort(np.concatenate([_runs(pos)[0], _runs(neg)[0]])))
        up = np.append(pos.searchsorted(keys), len(pos)) + positives.start
        down = np.append(neg.searchsorted(keys), len(neg)) + negatives.start
        return Block(
            self._counts(up[:-1], down[:-1], self._thresholds(keys)),
            self._between(True, up[:-1], up[1:]),
            self._between(False, down[:-1], down[1:]),
        )


def _runs(values: Scores) -> tuple[Scores, Indices]:
    """The distinct values of a sorted slice, and the edges of their runs."""
    if len(values) == 0 or values[0] == values[-1]:
        return values[:1], np.array([0, len(values)])
    is_edge = np.ones(len(values) + 1, np.bool_)
    np.not_equal(values[1:], values[:-1], out=is_edge[1:-1])
    (edges,) = is_edge.nonzero()
    return (values if len(edges) > len(values) else values.take(edges[:-1])), edges
