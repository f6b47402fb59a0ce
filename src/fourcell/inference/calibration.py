"""Scores as probabilities: Brier score, log loss, and how often each probability comes true."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fourcell.core.axis import round_points, span_of_scores
from fourcell.core.counts import Bools, Floats, Scores
from fourcell.core.ranking import Block, Ranking
from fourcell.core.threads import map_on_threads
from fourcell.inference.cell_intervals import wilson
from fourcell.inference.settings import Interval, Settings

_ROWS_AT_ONCE = 1 << 16
_BINS = 12
_FEWEST_IN_A_BIN = 10


def probability_losses(
    batches: Iterable[tuple[Bools, Scores]], settings: Settings
) -> dict[str, tuple[float, Interval | None]]:
    """The Brier score and the log loss, each with its interval."""
    parts = []
    for truth, scores in batches:
        starts = range(0, len(truth), _ROWS_AT_ONCE)
        pieces = [
            (truth[at : at + _ROWS_AT_ONCE], scores[at : at + _ROWS_AT_ONCE]) for at in starts
        ]
        parts += map_on_threads(
            lambda piece: _loss_sums(*piece), pieces, worthwhile=len(pieces) > 2
        )
    rows, brier, brier_squares, log, log_squares = map(math.fsum, zip(*parts, strict=True))
    low, high = _mean_interval(brier, brier_squares, rows, settings) or wilson(
        brier, rows, settings.z
    )
    return {
        "brier": (brier / rows, (low, min(high, 1))),
        "log_loss": (log / rows, _mean_interval(log, log_squares, rows, settings)),
    }


def _loss_sums(truth: Bools, scores: Scores) -> tuple[float, ...]:
    squared = np.square(np.subtract(scores, truth, dtype=np.float64))
    with np.errstate(divide="ignore"):
        log = -np.log(np.abs(np.subtract(scores, ~truth, dtype=np.float64)))
    return len(truth), squared.sum(), np.square(squared).sum(), log.sum(), np.square(log).sum()


def _mean_interval(
    total: float, squares: float, rows: float, settings: Settings
) -> Interval | None:
    """Normal on the log scale, since a few large losses make most of the mean."""
    mean = total / rows
    if (
        rows < 2
        or not 0 < mean < math.inf
        or (spread := squares / rows - mean * mean) <= 1e-12 * mean * mean
    ):
        return None
    factor = math.exp(settings.z * math.sqrt(spread / (rows - 1)) / mean)
    return mean / factor, mean * factor


def prevalence_losses(prevalence: float) -> dict[str, float]:
    """The baselines: what always giving the prevalence would score."""
    entropy = -sum(share * math.log(share) for share in (prevalence, 1 - prevalence) if share)
    return {"brier": prevalence * (1 - prevalence), "log_loss": entropy + 0.0}


@dataclass(frozen=True)
class CalibrationBin:
    mean_score: float
    share_positive: float
    interval: Interval


def calibration_of(ranking: Ranking, settings: Settings) -> list[CalibrationBin]:
    """Bins of equal width. Small ones are pooled, so that no mean is one row's score."""
    edges = round_points(*span_of_scores(ranking), _BINS)[1:-1]

    def sums(block: Block) -> Floats:
        scores, rows = block.counts.threshold, block.positives + block.negatives
        bins = edges.searchsorted(scores, "right")
        return np.column_stack(
            [np.bincount(bins, w, len(edges) + 1) for w in (rows, block.positives, rows * scores)]
        )

    pooled: list[Floats] = []
    held = np.zeros(3)
    for totals in np.sum(ranking.map_full_blocks(sums), axis=0):
        held = held + totals
        if held[0] >= _FEWEST_IN_A_BIN:
            pooled, held = [*pooled, held], np.zeros(3)
    if pooled:
        pooled[-1] += held
    return [
        CalibrationBin(total / rows, hits / rows, wilson(hits, rows, settings.z))
        for rows, hits, total in (p.tolist() for p in pooled)
    ]
