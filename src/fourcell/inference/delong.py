"""DeLong's variance of AUC, and of the difference between two AUCs on the same rows."""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from fourcell.core.counts import Bools, Floats, Scores
from fourcell.core.ranking import Block, Ranking
from fourcell.inference.settings import Interval, Settings

_LOGIT_BEYOND = 0.95
_ROWS_AT_ONCE = 1 << 20


def auc_variance(ranking: Ranking, auc: float) -> float:
    """From each row's placement: the share of the other class that it is rightly ranked against."""
    positives, negatives = ranking.positives, ranking.negatives
    if min(positives, negatives) < 2:
        return 0.0

    def squares(block: Block) -> tuple[float, float]:
        counts = block.counts
        of_positives = block.positives * np.square(
            (counts.tn + block.negatives / 2) / negatives - auc
        )
        # Summed by parts, so that the negatives between two positives need not be visited.
        flagged, above, midway = (
            np.square((counts.tp - k * block.positives) / positives - auc) for k in (0, 1, 0.5)
        )
        of_negatives = counts.tn * (flagged - above) + block.negatives * (midway - above)
        return of_positives.sum(), of_negatives.sum()

    of_positives, of_negatives = map(math.fsum, zip(*ranking.map_blocks(squares), strict=True))
    of_negatives += negatives * auc * auc
    variance = of_positives / (positives * (positives - 1)) + of_negatives / (
        negatives * (negatives - 1)
    )
    return variance if variance > 1e-15 / negatives else 0.0


def auc_interval(ranking: Ranking, auc: float, settings: Settings) -> Interval | None:
    if math.isnan(auc):
        return None
    variance = auc_variance(ranking, auc) if 0 < auc < 1 else 0.0
    if variance == 0:
        return _score_interval(auc, ranking.positives, ranking.negatives, settings.z)
    reach = settings.z * math.sqrt(variance)
    if max(auc, 1 - auc) <= _LOGIT_BEYOND:
        return max(auc - reach, 0), min(auc + reach, 1)
    factor = math.exp(reach / (auc * (1 - auc)))
    return auc / (auc + (1 - auc) * factor), auc / (auc + (1 - auc) / factor)


def _score_interval(auc: float, positives: float, negatives: float, z: float) -> Interval:
    """Newcombe's interval, which takes the variance from each AUC tried and not from the sample."""
    size = (positives + negatives) / 2 - 1

    def is_plausible(tried: float) -> bool:
        shape = 1 + size * ((1 - tried) / (2 - tried) + tried / (1 + tried))
        return (tried - auc) ** 2 <= z * z * tried * (1 - tried) * shape / (positives * negatives)

    def limit(outside: float) -> float:
        inside = auc
        for _ in range(60):
            middle = (inside + outside) / 2
            inside, outside = (middle, outside) if is_plausible(middle) else (inside, middle)
        return inside

    return limit(0), limit(1)


def difference_variances(
    rankings: Sequence[Ranking], batches: Iterable[tuple[Bools, Sequence[Scores]]], aucs: Floats
) -> Floats:
    """The variance of each AUC minus each other."""
    squares = np.zeros((2, len(rankings), len(rankings)))
    for truth, columns in batches:
        for start in range(0, len(truth), _ROWS_AT_ONCE):
            part = slice(start, start + _ROWS_AT_ONCE)
            for side, rows in enumerate((truth[part], ~truth[part])):
                placed = [
                    _placements(ranking, scores[part][rows], of_positives=side == 0) - auc
                    for ranking, scores, auc in zip(rankings, columns, aucs, strict=True)
                ]
                for a, b in zip(*np.triu_indices(len(rankings), 1), strict=True):
                    squares[side, a, b] += np.square(placed[a] - placed[b]).sum()
    sizes = np.array([rankings[0].positives, rankings[0].negatives], np.float64)
    if sizes.min() < 2:
        return np.zeros(squares.shape[1:])
    return np.asarray((squares / (sizes * (sizes - 1))[:, None, None]).sum(axis=0))


def _placements(ranking: Ranking, scores: Scores, *, of_positives: bool) -> Floats:
    strictest = -np.inf if ranking.lower_is_positive else np.inf
    distinct, back = np.unique(scores, return_inverse=True)
    with np.errstate(over="ignore"):
        stricter = np.nextafter(distinct, distinct.dtype.type(strictest))
    tied, beyond = (
        ranking.at(thresholds.astype(np.float64)) for thresholds in (distinct, stricter)
    )
    has_beyond = distinct != strictest
    if of_positives:
        placed: Floats = 1 - (tied.fp + beyond.fp * has_beyond) / (2 * ranking.negatives)
    else:
        placed = (tied.tp + beyond.tp * has_beyond) / (2 * ranking.positives)
    return placed[back]
