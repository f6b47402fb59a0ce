"""What the user asks of a classifier: the goal options, checked against each other."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from fourcell.analysis import values
from fourcell.core.counts import Costs, Floats
from fourcell.core.goals import Goal
from fourcell.core.metrics import METRICS, Metric, find_metric
from fourcell.messages import InputError, option, quoted, tr


@dataclass(frozen=True)
class Request:
    goal: Goal
    grid: Floats | None
    threshold: float | None
    threshold_text: str
    has_costs: bool


def given(options: Mapping[str, object], *names: str) -> list[str]:
    """Those of `names` that the user set."""
    return [
        name for name in names if options.get(name) is not None and options.get(name) is not False
    ]


def request_of(options: Mapping[str, Any]) -> Request:
    typed = options.get("threshold")
    if typed is not None and (rivals := given(options, "best", "grid", "thresholds")):
        raise values.contradiction("threshold", rivals[0])
    has_costs = bool(given(options, "cost_fn", "cost_fp"))
    best, prevalence, limits = (
        options.get("best"),
        options.get("prevalence"),
        options.get("require"),
    )
    if limits is None:
        limits = ()
    elif isinstance(limits, str) or not isinstance(limits, Iterable):
        limits = [limits]
    goal = Goal(
        _goal_metric(best) if best is not None else METRICS["cost"] if has_costs else None,
        _costs(options),
        tuple(map(values.requirement, limits)),
        None if prevalence is None else values.share(prevalence, "prevalence"),
    )
    threshold = None if typed is None else values.number(typed, "threshold")
    return Request(goal, values.grid_of(options), threshold, str(typed).strip(), has_costs)


def _goal_metric(name: str) -> Metric:
    metric = find_metric(name)
    if not metric.can_be_goal:
        raise InputError(
            tr(
                "{name} cannot be a goal. Limit it with {require}, or give {best} one of "
                "{metrics}.",
                name=quoted(name),
                require=option("require"),
                best=option("best"),
                metrics=goal_metric_names(),
            )
        )
    return metric


def goal_metric_names() -> str:
    return ", ".join(name for name, metric in METRICS.items() if metric.can_be_goal)


def _costs(options: Mapping[str, object]) -> Costs:
    costs = Costs(
        *(
            1.0
            if options.get(name) is None
            else values.number_within(options[name], name, 0, values.MAX_COST)
            for name in ("cost_fn", "cost_fp")
        )
    )
    if not any(costs):
        raise InputError(
            tr(
                "With {first} and {second} both 0, no error costs anything. Raise one of them.",
                first=option("cost_fn"),
                second=option("cost_fp"),
            )
        )
    return costs
