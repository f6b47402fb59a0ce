"""Tests of a difference: McNemar's for labels, the paired t for errors, Fisher's for groups."""

import math

import numpy as np

from fourcell.core.counts import Floats
from fourcell.core.regression import root_mean_square
from fourcell.inference.settings import Interval, Settings


def mcnemar(only_a: float, only_b: float) -> float:
    """The exact two-sided p-value, from the rows that just one model gets right."""
    from scipy.special import betainc

    if only_a == only_b:
        return 1.0
    fewer, more = sorted([only_a, only_b])
    return min(1.0, 2 * float(betainc(more, fewer + 1, 0.5)))


def accuracy_difference_interval(
    only_a: float, only_b: float, rows: float, settings: Settings
) -> Interval:
    """Agresti and Min's: Wald's, after adding a half to each of the four kinds of row."""
    a, b, total = only_a + 0.5, only_b + 0.5, rows + 2
    centre, reach = (a - b) / total, settings.z * math.sqrt(a + b - (a - b) ** 2 / total) / total
    value = (only_a - only_b) / rows
    return max(min(centre - reach, value), -1), min(max(centre + reach, value), 1)


def paired_t(
    differences: Floats, weight: Floats | None, settings: Settings
) -> tuple[Interval | None, float]:
    """The interval of their mean, and the p-value that it is 0."""
    from scipy.special import stdtr, stdtrit

    mean, freedom = float(np.average(differences, weights=weight)), len(differences) - 1
    if differences.min() == differences.max():
        return None, 1.0 if mean == 0 else math.nan
    error = root_mean_square(
        (differences - mean) * (1 if weight is None else weight / weight.mean())
    ) / math.sqrt(freedom)
    reach = -float(stdtrit(freedom, settings.tail)) * error
    return (mean - reach, mean + reach), 2 * float(stdtr(freedom, -abs(mean) / error))


def fewer_hits_p(share: float, rows: int, other_share: float, other_rows: int) -> float:
    """Fisher's one-sided p-value that a group has so few hits, given the hits of both groups."""
    hits = round(share * rows)
    total, all_rows = hits + round(other_share * other_rows), rows + other_rows

    def log_ways(n: int, k: int) -> float:
        return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)

    p = 0.0
    for k in range(hits, max(0, total - other_rows) - 1, -1):
        term = math.exp(
            log_ways(rows, k) + log_ways(other_rows, total - k) - log_ways(all_rows, total)
        )
        p += term
        if term <= 1e-9 * p:
            break
    return p
