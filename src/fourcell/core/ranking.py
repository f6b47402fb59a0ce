"""What goals and curves need from a counter: per-class sums, block by block in score order."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import numpy as np

from fourcell.core.counts import Bools, Counts, Floats, Indices
from fourcell.core.threads import Out


@dataclass(frozen=True)
class Block:
    """Consecutive distinct scores, from the laxest as a threshold to the strictest."""

    counts: Counts
    """The cells with each score as the threshold."""
    positives: Floats
    """The positives that have exactly each score."""
    negatives: Floats


class Items(NamedTuple):
    """One class's rows, laxest first, where each has a weight or an amount of its own."""

    sizes: Floats
    """How many cases each row stands for."""
    edges: Indices
    """How many rows each threshold leaves unflagged."""
    weight: Floats
    amount: Floats | None


class Ranking(Protocol):
    """One column of scores, counted against the truth."""

    @property
    def positives(self) -> float: ...

    @property
    def negatives(self) -> float: ...

    @property
    def lower_is_positive(self) -> bool: ...

    @property
    def dtype(self) -> np.dtype[np.floating[Any]]:
        """The scores' float type, which a threshold is cast to."""

    @property
    def ends(self) -> tuple[float, float]:
        """The laxest and the strictest score."""

    @property
    def positive_scores_at_most(self) -> int:
        """A cheap bound on how many distinct scores the positives have."""

    @property
    def rows_to_draw(self) -> int | None:
        """How many rows a resample must tell apart; None where those of one score are alike."""

    def itemised(self, thresholds: Floats) -> tuple[Items, Items]:
        """The positives and the negatives, where `rows_to_draw` says that they differ."""

    def at(self, thresholds: Floats) -> Counts:
        """A threshold of NaN flags nobody."""

    def next_laxer(self, threshold: float) -> float | None:
        """The nearest score that `threshold` does not flag."""

    def outline(self) -> Counts:
        """The cells at the laxest score of each block that `map_blocks` visits."""

    def map_blocks(self, reduce: Callable[[Block], Out], only: Bools | None = None) -> list[Out]:
        """Reduce each block of the positives' scores, laxest first; or `only` some of them."""

    def map_full_blocks(self, reduce: Callable[[Block], Out]) -> list[Out]:
        """Reduce each block of every distinct score, laxest first."""


def flag_nobody(ranking: Ranking) -> Counts:
    return ranking.at(np.array([np.nan]))


def candidates(ranking: Ranking, grid: Floats | None = None) -> Counts:
    """The grid's points, or else every distinct score and "flag nobody"; laxest first."""
    if grid is not None:
        return ranking.at(grid[::-1] if ranking.lower_is_positive else grid)
    blocks = ranking.map_full_blocks(lambda block: block.counts)
    return Counts.joined([*blocks, flag_nobody(ranking)])


def distinct_scores_up_to(ranking: Ranking, most: int) -> int:
    found, score = 1, ranking.next_laxer(ranking.ends[1])
    while score is not None and found < most:
        found, score = found + 1, ranking.next_laxer(score)
    return found
