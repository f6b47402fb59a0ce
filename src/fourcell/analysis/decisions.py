"""A saved decision and its file. `docs/decisions.md` gives the keys.

Every version of the file must open in every later release; `tests/saved/` has a sample of each.
"""

import json
import math
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from fourcell.analysis import values
from fourcell.core.cells import Cells, whole_if_possible
from fourcell.core.counts import Bools, Scores
from fourcell.core.goals import Requirement, at_least
from fourcell.core.metrics import find_metric
from fourcell.core.rescaling import Rescaling
from fourcell.inference.cell_intervals import cell_draws
from fourcell.inference.settings import Interval
from fourcell.messages import InputError, option, quoted, tr

if TYPE_CHECKING:
    from fourcell.analysis.result import Finding, Result, Scorecard

FORMAT = "fourcell-decision"
VERSION = 1
MAX_BYTES = 1_000_000

_COLUMNS = ("weight", "count", "cost_fn", "cost_fp")
_SCORE_TYPES = ("float16", "float32", "float64")
_REQUIREMENT_DRAWS = 41

_T = TypeVar("_T")


class Figure(NamedTuple):
    value: float
    """NaN where it is undefined."""
    interval: Interval | None


@dataclass(frozen=True)
class Outcome:
    """What the rule did on one set of data."""

    rows: int
    cells: Cells
    level: float
    metrics: Mapping[str, Figure]
    """Restated where the decision has a prevalence."""

    @property
    def total(self) -> float:
        return sum(self.cells)


@dataclass(frozen=True)
class Saved:
    columns: Mapping[str, str]
    """By option: truth and score, and any of weight, count, cost_fn and cost_fp."""
    positive: str
    one_vs_rest: bool
    lower_is_positive: bool
    rescaling: Rescaling | None
    score_type: str
    threshold: float | None
    """None flags nobody."""
    chosen: bool
    """Whether the threshold was chosen on the data of `then`, and not given."""
    metric: str | None
    costs: Mapping[str, float]
    """Those of cost_fn and cost_fp that were given as numbers."""
    prevalence: float | None
    guarantee: float | None
    requirements: tuple[tuple[Requirement, float | None], ...]
    """Each with its number of rows, where it limits a count."""
    then: Outcome

    def as_chosen_on(self, scores: Scores) -> Scores:
        """No finer than the scores were then: a float32 0.1 stays itself after a trip as text."""
        if scores.itemsize <= np.dtype(self.score_type).itemsize:
            return scores
        with np.errstate(over="ignore"):
            return scores.astype(self.score_type)

    def flags(self, scores: Scores) -> Bools:
        if self.threshold is None:
            return np.zeros(len(scores), np.bool_)
        scores = self.as_chosen_on(scores)
        with np.errstate(over="ignore"):
            scores = self.rescaling(scores) if self.rescaling else scores
            threshold = scores.dtype.type(self.threshold)
        return scores <= threshold if self.lower_is_positive else scores >= threshold


class Change(NamedTuple):
    name: str
    then: float
    now: float
    interval: Interval | None
    """For now minus then."""


class Verdict(NamedTuple):
    requirement: Requirement
    value: float
    interval: Interval | None
    met: bool
    within_noise: bool | None
    """Whether the interval holds the limit, so that chance could turn the verdict."""


@dataclass(frozen=True)
class Check:
    """A saved decision beside its results on new data."""

    saved: Saved
    now: Outcome
    changes: tuple[Change, ...]
    verdicts: tuple[Verdict, ...]


def decision_bytes(result: "Result") -> bytes | None:
    """The file for a result's rule; None where no threshold qualified."""
    card = _card_to_save(result)
    if card is None:
        return None
    model, goal, then = result.models[0], result.goal, outcome_of(result, card)
    assert model.ranking is not None
    costs = {"cost_fn": goal.costs.fn, "cost_fp": goal.costs.fp}
    document = {
        "format": FORMAT,
        "version": VERSION,
        "columns": {
            "truth": result.data.truth,
            "score": model.name,
            **{name: result.columns.get(name) for name in _COLUMNS},
        },
        "positive": result.data.positive,
        "one_vs_rest": result.reading.one_vs_rest,
        "lower_is_positive": model.ranking.lower_is_positive,
        "rescaling": model.rescaling and model.rescaling._asdict(),
        "score_type": model.ranking.dtype.name,
        "threshold": "nobody" if card.threshold is None else _written(card.threshold),
        "chosen": card.goal is not None,
        "goal": {
            "metric": goal.metric and goal.metric.name,
            **{
                name: _written(cost) if result.has_costs and name not in result.columns else None
                for name, cost in costs.items()
            },
            "prevalence": goal.prevalence,
            "guarantee": goal.guarantee,
        },
        "requirements": [
            {"limit": r.text, "rows": _written(then.total) if _limits_a_count(r) else None}
            for r in goal.requirements
        ],
        "results": {
            "rows": then.rows,
            "cells": then.cells._asdict(),
            "level": then.level,
            "metrics": {
                name: {
                    "value": _written(value),
                    "interval": interval and [_written(end) for end in interval],
                }
                for name, (value, interval) in then.metrics.items()
            },
        },
    }
    # A lone surrogate in a name becomes the JSON escape for itself.
    return (_laid_out(document) + "\n").encode(errors="backslashreplace")


def about_saving(result: "Result") -> "list[Finding]":
    from fourcell.analysis.result import Finding

    card = _card_to_save(result)
    if card is None:
        return [Finding("decision-not-saved")]
    if result.goal.guarantee is not None:
        return []
    return [
        Finding(
            "requirement-barely-met",
            result.models[0].name,
            {
                "requirement": verdict.requirement,
                "can_guarantee": verdict.requirement.metric.is_within_a_class
                and "weight" not in result.columns,
            },
        )
        for verdict in verdicts_of(result, card)
        if verdict.met and verdict.within_noise
    ]


def outcome_of(result: "Result", card: "Scorecard") -> Outcome:
    measures = {"auc": result.models[0].metrics["auc"], **card.judged.metrics}
    figures = {name: Figure(m.value, m.interval) for name, m in measures.items()}
    return Outcome(result.data.rows, card.cells, result.settings.level, figures)


def verdicts_of(result: "Result", card: "Scorecard") -> tuple[Verdict, ...]:
    goal, settings = result.goal, result.settings

    def verdict(requirement: Requirement) -> Verdict:
        metric = requirement.metric
        if measure := card.judged.metrics.get(metric.name):
            value, interval = measure.value, measure.interval
        else:
            random, can_flag = settings.random(_REQUIREMENT_DRAWS), card.rule != "nobody"
            draws = cell_draws(card.counts, card.squares, random, can_flag=can_flag)
            value = float(metric(goal.judged(card.counts))[0])
            interval = settings.middle_of(metric(goal.judged(draws)), value)
        bound, sign = requirement.bound, requirement.direction
        bound *= sum(card.cells) if requirement.of_rows else 1
        met = bool(at_least(sign * value, sign * bound))
        ends = {bool(at_least(sign * end, sign * bound)) for end in interval or ()}
        within_noise = None if math.isnan(value) else (not met) in ends
        return Verdict(requirement, value, interval, met, within_noise)

    return tuple(map(verdict, goal.requirements))


def _card_to_save(result: "Result") -> "Scorecard | None":
    saving = option("save_decision")
    if result.task != "scores" or len(result.models) > 1:
        raise InputError(
            tr(
                "{saving} saves the threshold of one column of scores. Give one {score}.",
                saving=saving,
                score=option("score"),
            )
        )
    if result.models[0].decision is None and not result.goal.is_stated:
        raise InputError(
            tr(
                "{saving} needs a threshold to save. Give {threshold}, or a goal such as {best}.",
                saving=saving,
                threshold=option("threshold"),
                best=option("best", "f1"),
            )
        )
    return result.models[0].decision


def _limits_a_count(requirement: Requirement) -> bool:
    return requirement.metric.unit in ("count", "amount") and not requirement.of_rows


def _written(number: float) -> float | str | None:
    if math.isnan(number):
        return None
    return str(number) if math.isinf(number) else whole_if_possible(number)


def _laid_out(value: Any, depth: int = 0) -> str:
    """Indented, but with each metric on one line."""
    if not isinstance(value, dict) or depth > 2:
        return json.dumps(value, ensure_ascii=False, allow_nan=False)
    indent = "  " * depth
    lines = (f'{indent}  "{key}": {_laid_out(item, depth + 1)}' for key, item in value.items())
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def read_decision(path: Path) -> Saved:
    try:
        return _parsed(_document(path))
    except InputError as error:
        raise InputError(
            tr("Cannot read {path}. {reason}", path=quoted(path), reason=error)
        ) from None


def _document(path: Path) -> "_Entry":
    foreign = tr("It is not a saved decision. Make one with {option}.", option=_how_to_save())
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except (OSError, ValueError) as error:
        raise InputError(f"{getattr(error, 'strerror', None) or error}.") from None
    if len(content) > MAX_BYTES:
        raise InputError(foreign)
    try:
        document = json.loads(content, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        if FORMAT.encode() not in content:
            raise InputError(foreign) from None
        raise error if isinstance(error, InputError) else _damaged("JSON") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise InputError(foreign)
    root = _Entry(document, "")
    version = root["version"].whole()
    if version > VERSION:
        raise InputError(
            tr(
                "It has format version {version}, and this fourcell reads up to {known}. Upgrade "
                "fourcell.",
                version=version,
                known=VERSION,
            )
        )
    return root


def _how_to_save() -> str:
    return option("save_decision", "decision.json")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """With two thresholds in a file, a reader could see one while the other is applied."""
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise _damaged(key)
        found[key] = value
    return found


def _damaged(where: str) -> InputError:
    return InputError(
        tr(
            "The decision is damaged: its {where} is missing or not valid. Restore the file, or "
            "save it again.",
            where=quoted(where),
        )
    )


@dataclass(frozen=True)
class _Entry:
    """A value in the file, which knows its place so that a refusal can name it."""

    value: Any
    where: str

    def ensure(self, holds: bool) -> Any:
        if not holds:
            raise _damaged(self.where)
        return self.value

    def __getitem__(self, key: str) -> "_Entry":
        fields = self.ensure(isinstance(self.value, dict))
        entry = _Entry(fields.get(key), f"{self.where}.{key}".lstrip("."))
        entry.ensure(key in fields)
        return entry

    def entries(self) -> "list[_Entry]":
        return [_Entry(item, self.where) for item in self.ensure(isinstance(self.value, list))]

    def optional(self, read: "Callable[[_Entry], _T]") -> _T | None:
        return None if self.value is None else read(self)

    def text(self) -> str:
        return str(self.ensure(isinstance(self.value, str)))

    def switch(self) -> bool:
        return bool(self.ensure(isinstance(self.value, bool)))

    def number(self, low: float = -math.inf, high: float = math.inf) -> float:
        is_plain = type(self.value) in (int, float) and abs(self.value) <= sys.float_info.max
        number = float(self.ensure(is_plain or self.value in ("inf", "-inf")))
        self.ensure(low <= number <= high)
        return number

    def size(self) -> float:
        return whole_if_possible(self.number(0, sys.float_info.max))

    def whole(self) -> int:
        return int(self.ensure(type(self.value) is int and 1 <= self.value < 2**63))

    def share(self) -> float:
        return float(self.ensure(0 < self.number() < 1))

    def understood(self, parse: Callable[[str], _T]) -> _T:
        try:
            # No real one is this long, and the patterns that parse it need not be linear.
            return parse(self.ensure(len(self.text()) <= 400))
        except InputError:
            raise _damaged(self.where) from None


def _parsed(root: _Entry) -> Saved:
    columns, goal, threshold = root["columns"], root["goal"], root["threshold"]
    named = {name: columns[name].text() for name in ("truth", "score")}
    named |= {name: columns[name].text() for name in _COLUMNS if columns[name].value is not None}
    costs = {
        name: goal[name].number(0, values.MAX_COST)
        for name in ("cost_fn", "cost_fp")
        if goal[name].value is not None
    }
    goal.ensure(named.keys().isdisjoint(costs) and list(costs.values()) != [0, 0])
    metric = goal["metric"].optional(lambda entry: entry.understood(find_metric))
    goal["metric"].ensure(metric is None or metric.can_be_goal)
    return Saved(
        columns=named,
        positive=root["positive"].text(),
        one_vs_rest=root["one_vs_rest"].switch(),
        lower_is_positive=root["lower_is_positive"].switch(),
        rescaling=root["rescaling"].optional(_rescaling),
        score_type=root["score_type"].ensure(root["score_type"].value in _SCORE_TYPES),
        threshold=None if threshold.value == "nobody" else threshold.number(),
        chosen=root["chosen"].switch(),
        metric=None if metric is None else metric.name,
        costs=costs,
        prevalence=goal["prevalence"].optional(_Entry.share),
        guarantee=goal["guarantee"].optional(_Entry.share),
        requirements=tuple(
            (entry["limit"].understood(values.requirement), entry["rows"].optional(_Entry.size))
            for entry in root["requirements"].entries()
        ),
        then=_outcome(root["results"]),
    )


def _rescaling(entry: _Entry) -> Rescaling:
    low, high = entry["low"].number(), entry["high"].number()
    entry.ensure(-math.inf < low < high < math.inf)
    return Rescaling(low, high)


def _outcome(entry: _Entry) -> Outcome:
    cells = Cells(*(entry["cells"][name].size() for name in Cells._fields))
    entry["cells"].ensure(0 < sum(map(float, cells)) < math.inf)
    metrics = entry["metrics"]
    names = metrics.ensure(isinstance(metrics.value, dict))
    figures = {name: _figure(metrics[name]) for name in names}
    return Outcome(entry["rows"].whole(), cells, entry["level"].share(), figures)


def _figure(entry: _Entry) -> Figure:
    value = entry["value"].optional(_Entry.number)
    return Figure(math.nan if value is None else value, entry["interval"].optional(_interval))


def _interval(entry: _Entry) -> Interval:
    ends = [end.number() for end in entry.entries()]
    entry.ensure(len(ends) == 2 and ends[0] <= ends[1])
    return ends[0], ends[1]
