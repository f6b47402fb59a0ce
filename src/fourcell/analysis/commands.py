"""Each kind of analysis from start to end, shared by the commands and the Python calls."""

from collections.abc import Mapping, Sequence
from typing import Any

from fourcell.analysis import values
from fourcell.analysis.classification import report_cells, report_labels, report_scores
from fourcell.analysis.regression import report_regression
from fourcell.analysis.request import given, request_of
from fourcell.analysis.result import Result
from fourcell.analysis.scored import Scored, count_scores
from fourcell.core.cells import Cells
from fourcell.messages import InputError, option, quoted, tr
from fourcell.sources import screening
from fourcell.sources.columns import Task
from fourcell.sources.dataset import MAX_REGRESSION_VALUE, Dataset
from fourcell.sources.loading import load
from fourcell.sources.reading import Reading

Options = Mapping[str, Any]

_NEED_SCORES = ("score", "threshold", "best", "grid", "thresholds", "lower_is_positive", "rescale")


def read(data: Any, tasks: Sequence[Task], outputs: Any, options: Options) -> Dataset:
    decimal, header, sheet = options.get("decimal"), options.get("header"), options.get("sheet")
    if decimal not in (None, ".", ","):
        raise InputError(
            tr(
                '{option} takes "." or ",", not {value}.',
                option=option("decimal"),
                value=quoted(decimal),
            )
        )
    reading = Reading(
        options.get("positive"),
        bool(options.get("one_vs_rest")),
        bool(options.get("drop_missing")),
        None if sheet is None else str(sheet),
        options.get("encoding"),
        decimal,
        None if header is None else values.whole_number(header, "header"),
    )
    return load(data, tasks, options.get("truth"), outputs, reading)


def count_each(dataset: Dataset, options: Options) -> list[Scored]:
    lower, rescale = bool(options.get("lower_is_positive")), bool(options.get("rescale"))
    return [
        count_scores(dataset, index, lower_is_positive=lower, rescale=rescale)
        for index in range(len(dataset.output_names))
    ]


def run_report(data: Any, options: Options) -> Result:
    request = request_of(options)
    for_scores = given(options, *_NEED_SCORES)
    if given(options, "predicted"):
        if for_scores:
            raise InputError(
                tr(
                    "{predicted} gives finished labels, but {other} is for scores. Keep one of "
                    "them.",
                    predicted=option("predicted"),
                    other=option(for_scores[0]),
                )
            )
        dataset = read(data, ["labels"], options["predicted"], options)
    else:
        dataset = read(
            data, ["scores"] if for_scores else ["scores", "labels"], options.get("score"), options
        )
    if dataset.task == "labels":
        return report_labels(dataset, request)
    return report_scores(dataset, count_each(dataset, options), request)


def run_demo(options: Options) -> Result:
    full = {**options, "truth": "patient", "score": "score"}
    if not given(options, "threshold", "grid", "thresholds"):
        full["grid"] = screening.GRID
    return run_report(screening.screening_data(), full)


def run_cells(counts: Sequence[object], options: Options) -> Result:
    cells = Cells(*map(values.whole_number, counts, Cells._fields))
    if not any(cells):
        raise InputError(tr("All four cells are 0. At least one must count a case."))
    return report_cells(cells, request_of(options))


def run_regression(data: Any, options: Options) -> Result:
    typed, most = options.get("baseline"), MAX_REGRESSION_VALUE
    baseline = None if typed is None else values.number_within(typed, "baseline", -most, most)
    return report_regression(
        read(data, ["regression"], options.get("predicted"), options), baseline
    )
