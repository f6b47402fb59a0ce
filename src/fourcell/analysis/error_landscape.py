"""Numeric predictions in a bounded size, for pages and figures."""

from dataclasses import dataclass

import numpy as np

from fourcell.core.axis import round_points
from fourcell.core.counts import Floats, Indices
from fourcell.core.regression import Errors

_BINS = 30


@dataclass(frozen=True)
class BinnedErrors:
    edges: Floats
    """Of both the truth and the prediction."""
    pairs: Indices
    """How many rows lie in each bin: the truth's bin first."""
    error_edges: Floats
    errors: Indices
    baseline_errors: Indices


def bin_errors(errors: Errors, guess: float) -> BinnedErrors:
    truth, predicted = errors.truth, np.asarray(errors.predicted)
    edges = round_points(
        float(min(truth.min(), predicted.min())), float(max(truth.max(), predicted.max())), _BINS
    )
    guessing = guess - truth
    reach = float(max(errors.sizes.max(), np.abs(guessing).max())) or 1
    error_edges = round_points(-reach, reach, 2 * _BINS)
    size = len(edges) - 1
    pairs = np.bincount(_bins(truth, edges) * size + _bins(predicted, edges), minlength=size * size)
    own, baseline = (
        np.bincount(_bins(e, error_edges), minlength=len(error_edges) - 1)
        for e in (errors.signed, guessing)
    )
    return BinnedErrors(edges, pairs.reshape(size, size), error_edges, own, baseline)


def _bins(values: Floats, edges: Floats) -> Indices:
    return edges[1:-1].searchsorted(values, "right")
