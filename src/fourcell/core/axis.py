"""Round numbers that span the data, for grids and histograms."""

import math
from decimal import Decimal

import numpy as np

from fourcell.core.counts import Floats
from fourcell.core.ranking import Ranking
from fourcell.core.thresholds import grid_points

FAR = 1e300
"""Scores beyond this are drawn at the ends, as infinite ones are."""
_TAIL = 0.01


def round_points(low: float, high: float, most_steps: int) -> Floats:
    """Evenly spaced by 1, 2 or 5 times a power of ten, from `low` or less to above `high`."""
    size = max(abs(low), abs(high))
    span = max(high - low, size * 1e-9, 1e-300) if high > low else size or 1
    rough = max(span / most_steps, 1e-300)
    power = Decimal(1).scaleb(math.floor(math.log10(rough)))
    step = next(step for factor in (1, 2, 5, 10) if float(step := factor * power) >= rough)
    first = math.floor(Decimal(repr(low)) / step)
    last = max(math.ceil(Decimal(repr(high)) / step), first + 1)
    return grid_points(first * step, last * step, step)


def span_of_scores(ranking: Ranking) -> tuple[float, float]:
    """The range to draw: every finite score, unless a few would squeeze the rest into a corner."""
    sign = -1 if ranking.lower_is_positive else 1
    beyond, within = ranking.at(sign * np.array([FAR, -FAR])).flagged
    finite = within - beyond
    if finite <= 0:
        return 0, 1
    ranks = beyond + np.array([1e-9, _TAIL, 1 - _TAIL, 1]) * finite
    least, low, high, most = sorted(
        np.clip(_thresholds_that_flag(ranking, ranks), -FAR, FAR).tolist()
    )
    reach = high - low
    if reach > 0 and most - least > 3 * reach:
        return max(least, low - reach / 4), min(most, high + reach / 4)
    return least, most


def _thresholds_that_flag(ranking: Ranking, counts: Floats) -> Floats:
    """The strictest finite thresholds that flag so many, by bisecting the floats' bit patterns."""
    sign = -1 if ranking.lower_is_positive else 1

    def thresholds(keys: list[int]) -> Floats:
        return sign * np.copysign(
            np.abs(np.array(keys, np.int64)).view(np.float64), np.array(keys, np.float64)
        )

    edge = int(np.float64(min(FAR, float(np.finfo(ranking.dtype).max))).view(np.int64))
    bounds = [(-edge, edge)] * len(counts)
    for _ in range(64):
        middles = [(lax + strict + 1) // 2 for lax, strict in bounds]
        enough = ranking.at(thresholds(middles)).flagged >= counts
        bounds = [
            (middle, strict) if flags else (lax, max(lax, middle - 1))
            for (lax, strict), middle, flags in zip(bounds, middles, enough, strict=True)
        ]
    return thresholds([lax for lax, _ in bounds]).astype(ranking.dtype).astype(np.float64)
