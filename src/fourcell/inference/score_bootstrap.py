"""Resampling scores: the interval of average precision, and a choice tried out of bag.

Rows between two neighbouring candidate thresholds are alike for every count that matters here, so
only the number drawn from each such run is sampled.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from fourcell.core.choice import Contest
from fourcell.core.counts import Counts, Floats, Indices
from fourcell.core.goals import Goal, at_least
from fourcell.core.ranking import Ranking, candidates, flag_nobody
from fourcell.inference.cell_intervals import wilson
from fourcell.inference.resampling import Urn, drawing_time, in_chunks
from fourcell.inference.settings import Interval, Settings

_PRECISION, _CHOICE = 2, 3
_NANOSECONDS_TO_SCORE, _NANOSECONDS_TO_CHOOSE = 15, 90


def resampling_time(ranking: Ranking, grid: Floats | None, *, chooses: bool) -> float:
    """Roughly, in nanoseconds a resample."""
    rows = ranking.positives + ranking.negatives
    runs = ranking.positive_scores_at_most + 1
    time = drawing_time(rows, 2 * runs) + _NANOSECONDS_TO_SCORE * runs
    if chooses:
        runs = runs if grid is None else len(grid) + 1
        time += drawing_time(rows, 2 * runs) + _NANOSECONDS_TO_CHOOSE * runs
    return time


class Runs:
    """The rows short of the first threshold, between each two, and from the last one on."""

    def __init__(self, rules: Counts, *, by_class: bool) -> None:
        self.positives = np.diff(rules.fn, prepend=0, append=rules.positives[0])
        self.negatives = np.diff(rules.tn, prepend=0, append=rules.negatives[0])
        both = [self.positives, self.negatives]
        self._urns = [Urn(sizes) for sizes in (both if by_class else [np.concatenate(both)])]

    def __len__(self) -> int:
        return len(self.positives)

    @property
    def width(self) -> int:
        return sum(urn.width for urn in self._urns)

    def draw(self, random: np.random.Generator, samples: int) -> tuple[Indices, Indices]:
        """As integers, whose running sums are ten times as fast as those of floats."""
        drawn = [urn.draw(random, samples) for urn in self._urns]
        return drawn[0][:, : len(self)], drawn[-1][:, -len(self) :]


def _positives_scores(ranking: Ranking) -> list[Counts]:
    return ranking.map_blocks(lambda block: block.counts)


def average_precision_interval(
    ranking: Ranking, value: float, resamples: int, settings: Settings
) -> Interval | None:
    if math.isnan(value) or not resamples:
        return None
    runs = Runs(Counts.joined(_positives_scores(ranking)), by_class=False)

    def averages(random: np.random.Generator, samples: int) -> Floats:
        positives, negatives = (drawn[:, :0:-1] for drawn in runs.draw(random, samples))
        tp, flagged = positives.cumsum(axis=1), (positives + negatives).cumsum(axis=1)
        positives *= tp
        with np.errstate(invalid="ignore"):
            return np.asarray(
                (positives / np.maximum(flagged, 1, out=flagged)).sum(axis=1) / tp[:, -1]
            )

    draws = np.concatenate(in_chunks(averages, resamples, runs.width, settings, _PRECISION))
    # Every resample of a perfect ranking is perfect, but the next positive need not be.
    return settings.middle_of(draws, value) or wilson(
        value * ranking.positives, ranking.positives, settings.z
    )


@dataclass(frozen=True)
class OutOfBag:
    cells: Counts
    """The rows left out, pooled over the resamples and scaled to the data's classes."""
    thresholds: Interval
    """Low and high. "Flag nobody" counts as infinitely strict."""


def try_out_of_bag(
    ranking: Ranking,
    goal: Goal,
    grid: Floats | None,
    chosen: float | None,
    resamples: int,
    settings: Settings,
) -> OutOfBag | None:
    """Choose again in each resample, and count on the rows that it left out."""
    if not resamples:
        return None
    needs_every_score = grid is not None or Contest.of(goal).needs_every_score
    rules = (
        candidates(ranking, grid)
        if needs_every_score
        else Counts.joined([*_positives_scores(ranking), flag_nobody(ranking)])
    )
    runs = Runs(rules, by_class=goal.prevalence is not None)

    def chunk(random: np.random.Generator, samples: int) -> tuple[Floats, Floats]:
        positives, negatives = runs.draw(random, samples)
        merits = Contest.of(goal).merits(drawn := _cells_of(rules, positives, negatives))
        if grid is None:
            # A score is a candidate only in the samples that hold it. "Flag nobody" always is.
            present = positives + negatives if needs_every_score else positives
            merits[:, :-1][present[:, 1:-1] == 0] = np.nan
        (found,), picks = np.nonzero(~np.isnan(merits).all(axis=1)), _laxest_winners(drawn, merits)
        left = _cells_of(
            rules, _left_out(runs.positives, positives), _left_out(runs.negatives, negatives)
        )
        return np.array(
            [cell[found, picks[found]].sum() for cell in left.columns[:4]]
        ), rules.threshold[picks[found]]

    sums, thresholds = zip(*in_chunks(chunk, resamples, runs.width, settings, _CHOICE), strict=True)
    tp, fp, fn, tn = np.sum(sums, axis=0)
    if (ranking.positives and tp + fn == 0) or (ranking.negatives and fp + tn == 0):
        return None
    up, down = ranking.positives / (tp + fn or 1), ranking.negatives / (fp + tn or 1)
    cells = Counts.of(tp * up, fp * down, fn * up, tn * down, np.nan if chosen is None else chosen)
    return OutOfBag(
        cells, _threshold_interval(ranking, np.concatenate(thresholds), chosen, settings)
    )


def _cells_of(rules: Counts, positives: Floats | Indices, negatives: Floats | Indices) -> Counts:
    """A row of rules for each sample."""
    fn, tn = (drawn.cumsum(axis=1).astype(np.float64) for drawn in (positives, negatives))
    return replace(
        rules, tp=fn[:, -1:] - fn[:, :-1], fp=tn[:, -1:] - tn[:, :-1], fn=fn[:, :-1], tn=tn[:, :-1]
    )


def _left_out(sizes: Floats, drawn: Indices) -> Floats:
    """How many of a run's rows no draw hit: exact for one row, and the expected number for more."""
    missed_by_one_draw = np.log1p(-1 / np.maximum(sizes, 1 + 1e-9))
    return np.where(sizes > 1, sizes * np.exp(drawn * missed_by_one_draw), sizes * (drawn == 0))


def _laxest_winners(counts: Counts, merits: Floats) -> Indices:
    ties = at_least(merits, np.fmax.reduce(merits, axis=1, keepdims=True))
    misses = np.take_along_axis(counts.fn, ties.argmax(axis=1, keepdims=True), axis=1)
    return np.asarray(np.where(ties & (counts.fn == misses), counts.tn, -1).argmax(axis=1))


def _threshold_interval(
    ranking: Ranking, picked: Floats, chosen: float | None, settings: Settings
) -> Interval:
    strictest = -math.inf if ranking.lower_is_positive else math.inf
    value = strictest if chosen is None else chosen
    if interval := settings.middle_of(np.where(np.isnan(picked), strictest, picked), value):
        return interval
    # Always the same pick: then any threshold up to the next score does the same.
    laxer = ranking.ends[1] if chosen is None else ranking.next_laxer(chosen)
    low, high = sorted([-strictest if laxer is None else laxer, value])
    return low, high
