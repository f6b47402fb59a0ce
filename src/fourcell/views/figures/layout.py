"""Which panels a result gets, and in which rows."""

from collections.abc import Callable
from functools import partial

from fourcell.analysis.result import Baselines, Result
from fourcell.views.figures import (
    cells,
    curves,
    multiclass,
    probabilities,
    regression,
    tables,
    thresholds,
)
from fourcell.views.figures.distributions import distributions
from fourcell.views.figures.heading import heading
from fourcell.views.figures.sheet import Panel
from fourcell.views.figures.traces import Trace, trace_of

Row = list[Panel]

_MOST_IN_A_ROW = 3


def rows_of(result: Result) -> list[Row]:
    if result.task == "multiclass":
        rows = multiclass.rows(result)
    elif result.baseline_guess is not None:
        rows = _regression(result, result.baseline_guess)
    else:
        assert result.baselines is not None
        rows = (_scores if result.task == "scores" else _labels)(result, result.baselines)
    if any(model.is_probability for model in result.models):
        rows.append(
            [_panel(probabilities.calibration, result), _panel(probabilities.net_benefit, result)]
        )
    return [[_panel(heading, result)], *rows]


def _panel(draw: Callable[..., None], *about: object, span: float = 1) -> Panel:
    """A panel function takes what it is about, and last its slot."""
    return Panel(partial(draw, *about), span)


def _scores(result: Result, trivial: Baselines) -> list[Row]:
    traces = [trace_of(result, model) for model in result.models]
    together = [_panel(curves.roc, traces), _panel(curves.precision_recall, traces, trivial)]
    decided = any(model.decision for model in result.models)
    if len(traces) == 1:
        verdict, spread, *by_threshold = _of_model(result, traces[0], trivial)
        table = [_panel(tables.metrics, result, trivial)] if decided else []
        return [[verdict, *table, spread], [*by_threshold, *together]]
    rows = [_of_model(result, trace, trivial) for trace in traces]
    if not decided:
        return [*rows, [_panel(tables.areas, result), *together]]
    if len(traces) > _MOST_IN_A_ROW:
        return [*rows, [_panel(tables.metrics, result, trivial)], together]
    span = max(len(rows[0]) - len(together), 1.4)
    return [*rows, [_panel(tables.metrics, result, trivial, span=span), *together]]


def _of_model(result: Result, trace: Trace, trivial: Baselines) -> Row:
    model = trace.model
    return [
        _panel(cells.four_cells, result, model)
        if model.decision
        else _panel(tables.goals, result, model, trivial, span=2),
        _panel(distributions, trace),
        _panel(thresholds.metrics, trace, trivial),
        *(_panel(thresholds.amount, trace, trivial, m) for m in thresholds.unbounded(result)),
    ]


def _labels(result: Result, trivial: Baselines) -> list[Row]:
    squares = [_panel(cells.four_cells, result, model) for model in result.models]
    table = _panel(tables.metrics, result, trivial, span=1.25)
    if len(squares) < _MOST_IN_A_ROW:
        return [[*squares, table]]
    squares += [Panel(lambda _: None)] * (-len(squares) % _MOST_IN_A_ROW)
    starts = range(0, len(squares), _MOST_IN_A_ROW)
    return [*(squares[start : start + _MOST_IN_A_ROW] for start in starts), [table]]


def _regression(result: Result, guess: float) -> list[Row]:
    fits = regression.fits_of(result, guess)
    rows = [[_panel(regression.against_truth, f), _panel(regression.errors, f)] for f in fits]
    table = _panel(tables.error_metrics, result)
    return [[*rows[0], table]] if len(rows) == 1 else [*rows, [table]]
