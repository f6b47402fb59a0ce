"""The errors of numeric predictions."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from fourcell.core.counts import Floats, Indices
from fourcell.messages import later


def root_mean_square(values: Floats, weight: Floats | None = None) -> float:
    # Scaling by a power of two is exact, and keeps the squares from overflowing or vanishing.
    scale = math.ldexp(1, math.frexp(np.abs(values).max())[1] - 1)
    return scale * math.sqrt(np.average(np.square(values / scale), weights=weight))


def mean_of(truth: Floats, weight: Floats | None = None) -> float:
    """The mean, which rounding must not move off a constant truth."""
    return float(np.clip(np.average(truth, weights=weight), truth.min(), truth.max()))


def median_of(values: Floats, weight: Floats | None) -> Floats:
    """Along the last axis. With equal weights it is the plain median."""
    if weight is None:
        return np.asarray(np.median(values, axis=-1))
    order = values.argsort(axis=-1)
    below = np.take_along_axis(weight, order, -1).cumsum(axis=-1)
    halves = (
        (below < below[..., -1:] * half).sum(axis=-1, keepdims=True)
        for half in (0.5 - 1e-12, 0.5 + 1e-12)
    )
    low, high = (np.take_along_axis(values, np.take_along_axis(order, at, -1), -1) for at in halves)
    return np.asarray((low + high)[..., 0] / 2)


@dataclass(frozen=True)
class Errors:
    truth: Floats
    predicted: Floats | float
    weight: Floats | None = None
    """Sampling weights."""

    def mean(self, values: Floats) -> float:
        return float(np.average(values, weights=self.weight))

    @cached_property
    def signed(self) -> Floats:
        return self.predicted - self.truth

    @cached_property
    def sizes(self) -> Floats:
        return np.abs(self.signed)

    @cached_property
    def rmse(self) -> float:
        return root_mean_square(self.sizes, self.weight)

    @property
    def r2(self) -> float:
        spread = root_mean_square(self.truth - mean_of(self.truth, self.weight), self.weight)
        return 1 - (ratio := self.rmse / spread) * ratio if spread else math.nan

    @property
    def mape(self) -> float:
        with np.errstate(over="ignore"):
            return self.mean(self.sizes / np.abs(self.truth)) if self.truth.all() else math.nan

    def largest(self, count: int) -> Indices:
        """The rows with the largest errors, worst first; the earliest where they tie."""
        count = min(count, len(self.sizes))
        cut = np.partition(self.sizes, -count)[-count]
        rows = np.concatenate(
            [np.flatnonzero(self.sizes > cut), np.flatnonzero(self.sizes == cut)[:count]]
        )
        return rows[np.argsort(-self.sizes[rows], kind="stable")][:count]

    def share_of_squared_error(self, rows: Indices) -> float:
        if self.rmse == 0:
            return 0.0
        shares = (
            1 / len(self.sizes) if self.weight is None else self.weight[rows] / self.weight.sum()
        )
        return float((np.square(self.sizes[rows] / self.rmse) * shares).sum())


@dataclass(frozen=True)
class ErrorMetric:
    name: str
    title: str
    meaning: str
    compute: Callable[[Errors], float]
    unit: Literal["share", "ratio", "amount"] = "amount"
    why_undefined: str | None = None


_TABLE = (
    ErrorMetric(
        "mae", later("MAE"), later("the average size of an error"), lambda e: e.mean(e.sizes)
    ),
    ErrorMetric("rmse", later("RMSE"), later("large errors weigh more"), lambda e: e.rmse),
    ErrorMetric(
        "r2",
        later("R-squared"),
        later("share of variance explained"),
        lambda e: e.r2,
        "ratio",
        later("the truth never varies"),
    ),
    ErrorMetric(
        "median_ae",
        later("Median error"),
        later("half the errors are smaller"),
        lambda e: float(median_of(e.sizes, e.weight)),
    ),
    ErrorMetric(
        "max_error", later("Largest error"), later("the worst row"), lambda e: float(e.sizes.max())
    ),
    ErrorMetric(
        "bias",
        later("Bias"),
        later("predicted minus truth"),
        lambda e: e.mean(e.signed),
    ),
    ErrorMetric(
        "mape",
        later("MAPE"),
        later("error as a share of the truth"),
        lambda e: e.mape,
        "share",
        later("a true value is 0"),
    ),
)

ERROR_METRICS = {metric.name: metric for metric in _TABLE}
