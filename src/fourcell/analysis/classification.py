"""The reports for scores, for predicted labels, and for four counts."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from fourcell.analysis import findings
from fourcell.analysis.request import Request
from fourcell.analysis.result import Baselines, Data, Finding, Measure, Model, Result, Scorecard
from fourcell.analysis.scorecards import baselines, chosen_scorecard, rule_of, scorecard
from fourcell.analysis.scored import Scored, refuse_prevalence_of_one_class
from fourcell.core.cells import Cells, count_cells
from fourcell.core.choice import choose
from fourcell.core.counts import Costs, Counts
from fourcell.core.curves import areas
from fourcell.core.goals import Goal
from fourcell.core.metrics import METRICS, NO_NEGATIVES, NO_POSITIVES
from fourcell.core.ranking import Ranking, flag_nobody
from fourcell.sources.columns import Task
from fourcell.sources.dataset import Dataset

COMMON_GOALS = (
    Goal(METRICS["accuracy"]),
    Goal(METRICS["f1"]),
    Goal(METRICS["youden"]),
    Goal(METRICS["cost"], Costs(10, 1)),
    Goal(METRICS["cost"], Costs(1, 10)),
)
"""Laid side by side where the user states none."""

Judged = tuple[Model, list[Finding]]


def describe(dataset: Dataset, positives: float | None = None) -> Data:
    return Data(
        dataset.rows,
        dataset.dropped,
        dataset.origin,
        dataset.truth_name,
        dataset.positive,
        positives,
    )


def report_scores(dataset: Dataset, columns: Sequence[Scored], request: Request) -> Result:
    ranking = columns[0].ranking
    trivial = _baselines(flag_nobody(ranking), request.goal)
    judged = [_judge_scores(scored, request, trivial) for scored in columns]
    if request.threshold is None and any(model.decision for model, _ in judged):
        judged[-1][1].append(Finding("chosen-on-same-data"))
    notes = list(findings.about_reading(dataset))
    return _result("scores", describe(dataset, ranking.positives), judged, request, trivial, notes)


def count_labels(dataset: Dataset, index: int) -> Cells:
    parts = [count_cells(batch.truth, batch.outputs[index]) for batch in dataset.batches()]
    return Cells(*map(sum, zip(*parts, strict=True)))


def report_labels(dataset: Dataset, request: Request) -> Result:
    cells = {name: count_labels(dataset, index) for index, name in enumerate(dataset.output_names)}
    first = cells[dataset.output_names[0]]
    data = describe(dataset, first.tp + first.fn)
    return _report_given(data, cells, request, list(findings.about_reading(dataset)))


def report_cells(cells: Cells, request: Request) -> Result:
    data = Data(int(sum(cells)), positives=cells.tp + cells.fn)
    return _report_given(data, {"cells": cells}, request, [])


def _report_given(
    data: Data, cells: Mapping[str, Cells], request: Request, notes: list[Finding]
) -> Result:
    goal = request.goal
    trivial = _baselines(Counts.of(*next(iter(cells.values()))), goal)
    judged = []
    for name, counts in ((name, Counts.of(*four)) for name, four in cells.items()):
        card = scorecard(counts, goal, "given")
        judged.append((Model(name, decision=card), _about_given(name, card, trivial, goal)))
    return _result("labels", data, judged, request, trivial, notes)


def _baselines(counts: Counts, goal: Goal) -> Baselines:
    refuse_prevalence_of_one_class(goal, counts.positives[0], counts.negatives[0])
    return baselines(counts, goal)


def _result(
    task: Task,
    data: Data,
    judged: Sequence[Judged],
    request: Request,
    trivial: Baselines,
    notes: list[Finding],
) -> Result:
    _, _, positives, negatives = trivial.nobody.cells
    found = [finding for _, of_model in judged for finding in of_model]
    found += [*findings.about_classes(positives, negatives), *notes]
    models = tuple(model for model, _ in judged)
    return Result(
        task,
        data,
        models,
        tuple(found),
        request.goal,
        request.has_costs,
        trivial,
        grid=request.grid,
    )


def _about_given(name: str, card: Scorecard, trivial: Baselines, goal: Goal) -> list[Finding]:
    return [
        *findings.failed_requirements(name, Counts.of(*card.cells), goal),
        *findings.against_baselines(name, card, trivial, goal, goal.metric or METRICS["accuracy"]),
    ]


def _judge_scores(scored: Scored, request: Request, trivial: Baselines) -> Judged:
    name, ranking, goal, grid = scored.name, scored.ranking, request.goal, request.grid
    model = Model(name, _ranking_measures(ranking), rescaling=scored.rescaling, ranking=ranking)
    if request.threshold is not None:
        counts = ranking.at(np.array([request.threshold]))
        card = scorecard(counts, goal, rule_of(ranking), request.threshold_text)
        model, found = replace(model, decision=card), _about_given(name, card, trivial, goal)
    elif not goal.is_stated:
        goals = (replace(common, prevalence=goal.prevalence) for common in COMMON_GOALS)
        cards = tuple(
            chosen_scorecard(ranking, choice, common, observed=grid is None)
            for common in goals
            if (choice := choose(ranking, common, grid))
        )
        model = replace(model, candidates=cards)
        found = list(findings.against_baselines(name, cards[0], trivial, goal, METRICS["accuracy"]))
    elif choice := choose(ranking, goal, grid):
        card = chosen_scorecard(ranking, choice, goal, observed=grid is None)
        model = replace(model, decision=card)
        found = [
            *findings.against_baselines(name, card, trivial, goal, goal.objective),
            *findings.about_choice(name, ranking, choice, grid),
        ]
    else:
        found = list(findings.why_no_choice(name, ranking, goal, grid))
    return model, [*findings.about_scores(name, ranking, model.metrics["auc"].value), *found]


def _ranking_measures(ranking: Ranking) -> dict[str, Measure]:
    def measure(value: float, baseline: float) -> Measure:
        gap = NO_NEGATIVES if ranking.positives else NO_POSITIVES
        return Measure(value, gap.reason if math.isnan(value) else None, baseline)

    auc, average_precision = areas(ranking)
    prevalence = ranking.positives / (ranking.positives + ranking.negatives)
    return {"auc": measure(auc, 0.5), "average_precision": measure(average_precision, prevalence)}
