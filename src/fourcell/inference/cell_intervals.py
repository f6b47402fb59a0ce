"""Intervals for the metrics of one rule."""

import math
from dataclasses import replace

import numpy as np

from fourcell.core.counts import Counts
from fourcell.core.goals import Goal
from fourcell.core.metrics import Metric
from fourcell.inference.settings import Interval, Settings

_DRAWS = 10_000
_DIRICHLET = 1


def wilson(hits: float, total: float, z: float) -> Interval:
    centre = hits + z * z / 2
    reach = z * math.sqrt(hits * (total - hits) / total + z * z / 4)
    low, high = ((centre + side * reach) / (total + z * z) for side in (-1, 1))
    return 0.0 if hits == 0 else low, 1.0 if hits == total else high


def cell_intervals(
    rule: Counts, goal: Goal, settings: Settings, *, can_flag: bool = True
) -> dict[str, Interval | None]:
    """As `goal` judges the rule. One that flags nobody by definition has no TP or FP to vary."""
    cells = np.array([cell[0] for cell in rule.columns[:4]])
    prior = np.array([can_flag, can_flag, True, True]) / 2
    shares = settings.random(_DIRICHLET).standard_gamma(cells + prior, (_DRAWS, 4))
    tp, fp, fn, tn = (shares * (cells.sum() / shares.sum(axis=1, keepdims=True))).T
    # Restating each draw fixes the classes' sizes, and leaves recall and specificity free.
    draws, judged = goal.judged(replace(rule, tp=tp, fp=fp, fn=fn, tn=tn)), goal.judged(rule)

    def interval(metric: Metric) -> Interval | None:
        value = float(metric(judged)[0])
        is_counted = goal.prevalence is None or metric.is_within_a_class
        if metric.out_of and is_counted and can_flag and not math.isnan(value):
            total = float(metric.out_of(rule)[0])
            return wilson(value * total, total, settings.z)
        return settings.middle_of(metric(draws), value)

    return {name: interval(metric) for name, metric in goal.reported_metrics.items()}
