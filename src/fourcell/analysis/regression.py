"""The report for numeric predictions."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from fourcell.analysis import findings
from fourcell.analysis.classification import describe
from fourcell.analysis.comparisons import compare_errors
from fourcell.analysis.result import Finding, Measure, Model, Result, RowError
from fourcell.core.counts import Floats, Indices
from fourcell.core.goals import TOLERANCE
from fourcell.core.regression import ERROR_METRICS, Errors, mean_of
from fourcell.inference.error_bootstrap import error_resampling_time, resample_errors
from fourcell.inference.settings import Settings
from fourcell.messages import InputError, option, tr
from fourcell.sources.dataset import Batch, Dataset

LISTED_ERRORS = 5
MAX_COUNTED_CASES = 50_000_000
_FEWEST_ROWS_FOR_LARGE_ERRORS = 5


def report_regression(dataset: Dataset, baseline: float | None, settings: Settings) -> Result:
    # The median error needs every row at once.
    batches = list(dataset.batches())
    cases, weight = _cases(dataset, batches)
    truth = np.concatenate([batch.truth for batch in batches])[cases]
    guess = mean_of(truth, weight) if baseline is None else baseline
    guessing = Errors(truth, guess, weight)
    trivial = {name: metric.compute(guessing) for name, metric in ERROR_METRICS.items()}
    if baseline is None:
        trivial["bias"] = 0.0  # exactly so, where summing leaves a rounding error
    models, found = [], []
    names = dataset.output_names
    columns = [
        np.concatenate([batch.outputs[index] for batch in batches])[cases]
        for index in range(len(names))
    ]
    all_errors = [Errors(truth, predicted, weight) for predicted in columns]
    resamples = settings.resamples_at(error_resampling_time(len(truth), len(names)))
    all_draws = resample_errors(all_errors, resamples, settings)
    for name, predicted, errors, draws in zip(names, columns, all_errors, all_draws, strict=True):
        measures = {}
        for metric in ERROR_METRICS.values():
            value = metric.compute(errors)
            reason = metric.why_undefined if math.isnan(value) else None
            interval = (
                settings.middle_of(draws[metric.name], value) if metric.name in draws else None
            )
            measures[metric.name] = Measure(value, reason, trivial[metric.name], interval)
        worst = [row for row in errors.largest(LISTED_ERRORS).tolist() if errors.sizes[row]]
        places = [
            dataset.place(row if isinstance(cases, slice) else int(cases[row])) for row in worst
        ]
        largest = tuple(map(RowError, places, truth[worst].tolist(), predicted[worst].tolist()))
        models.append(Model(name, measures, largest_errors=largest, errors=errors))
        if trivial["rmse"] <= errors.rmse * (1 + TOLERANCE):
            values = {"guess": guess, "rmse": errors.rmse, "trivial_rmse": trivial["rmse"]}
            found.append(Finding("no-better-than-baseline", name, values))
        found += _large_errors(name, errors, largest)
    found += [*findings.about_resampling(settings, resamples), *findings.about_reading(dataset)]
    return Result(
        "regression",
        describe(dataset),
        tuple(models),
        tuple(found),
        baseline_guess=guess,
        guess_is_mean=baseline is None,
        settings=settings,
        resamples=resamples,
        comparisons=tuple(compare_errors(names, all_errors, all_draws, settings)),
    )


def _cases(dataset: Dataset, batches: Sequence[Batch]) -> tuple[slice | Indices, Floats | None]:
    """Which row each case is, since a count repeats its row; and any sampling weights."""
    weights = [batch.weight for batch in batches if batch.weight is not None]
    if not weights or dataset.is_sampled:
        return slice(None), np.concatenate(weights) if weights else None
    if dataset.rows > MAX_COUNTED_CASES:
        raise InputError(
            tr(
                "Regression takes counts that sum to at most {limit:,}. Give them as {weight}.",
                limit=MAX_COUNTED_CASES,
                weight=option("weight"),
            )
        )
    counts = np.concatenate(weights).astype(np.intp)
    return np.arange(len(counts)).repeat(counts), None


def _large_errors(name: str, errors: Errors, largest: tuple[RowError, ...]) -> Iterator[Finding]:
    rows = len(errors.truth)
    worst = max(1, rows // 100)
    share = errors.share_of_squared_error(errors.largest(worst))
    if rows >= _FEWEST_ROWS_FOR_LARGE_ERRORS and share > 0.5 + TOLERANCE:
        yield Finding(
            "large-errors", name, {"count": worst, "share": share, "place": largest[0].place}
        )
