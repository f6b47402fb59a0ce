"""Resampling numeric predictions. Every model is scored on the same draws, so differences pair."""

from collections.abc import Sequence

import numpy as np

from fourcell.core.counts import Floats, Indices
from fourcell.core.regression import Errors, median_of
from fourcell.inference.resampling import in_chunks
from fourcell.inference.settings import Settings

_ERRORS = 4
_NANOSECONDS_A_ROW = 30


def error_resampling_time(rows: int, models: int) -> float:
    return _NANOSECONDS_A_ROW * rows * models


def resample_errors(
    models: Sequence[Errors], resamples: int, settings: Settings
) -> list[dict[str, Floats]]:
    """Each model's draws, by metric. The largest error has none: no resample can exceed it."""
    if not resamples:
        return [{} for _ in models]
    # In a fixed order, so that the order of the rows changes nothing.
    order = np.lexsort([*(model.signed for model in models), models[0].truth])

    def chunk(random: np.random.Generator, samples: int) -> list[dict[str, Floats]]:
        rows = order.take(random.integers(len(order), size=(samples, len(order))))
        truth = models[0].truth.take(rows)
        return [_metrics(model, rows, truth) for model in models]

    chunks = in_chunks(chunk, resamples, len(order), settings, _ERRORS)
    return [
        {name: np.concatenate([c[name] for c in parts]) for name in parts[0]}
        for parts in zip(*chunks, strict=True)
    ]


def _metrics(model: Errors, rows: Indices, truth: Floats) -> dict[str, Floats]:
    signed = model.signed.take(rows)
    sizes, scale = np.abs(signed), model.rmse or 1.0
    weight = None if model.weight is None else model.weight.take(rows)

    def mean(values: Floats) -> Floats:
        return np.asarray(np.average(values, axis=1, weights=weight))

    with np.errstate(all="ignore"):
        squared = mean(np.square(sizes / scale))
        spread = mean(np.square((truth - mean(truth)[:, None]) / scale))
        varies = truth.min(axis=1) < truth.max(axis=1)
        return {
            "mae": mean(sizes),
            "rmse": scale * np.sqrt(squared),
            "r2": np.where(varies, 1 - squared / spread, np.nan),
            "bias": mean(signed),
            "mape": mean(sizes / np.abs(truth)),
            "median_ae": median_of(sizes, weight),
        }
