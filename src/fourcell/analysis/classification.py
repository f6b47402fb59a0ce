"""The reports for predicted labels and for four counts, and what they share with scores."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from fourcell.analysis import findings
from fourcell.analysis.comparisons import compare_labels
from fourcell.analysis.request import Request
from fourcell.analysis.result import Baselines, Data, Finding, Model, Result, Scorecard
from fourcell.analysis.scorecards import baselines, scorecard
from fourcell.analysis.uncertain import with_intervals
from fourcell.core.cells import Cells, count_cells
from fourcell.core.counts import Counts
from fourcell.core.goals import Goal
from fourcell.core.metrics import METRICS
from fourcell.inference.settings import Settings
from fourcell.sources.columns import Task
from fourcell.sources.dataset import Dataset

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


def count_labels(dataset: Dataset, index: int) -> Cells:
    parts = [count_cells(batch.truth, batch.outputs[index]) for batch in dataset.batches()]
    return Cells(*map(sum, zip(*parts, strict=True)))


def report_labels(dataset: Dataset, request: Request) -> Result:
    cells = {name: count_labels(dataset, index) for index, name in enumerate(dataset.output_names)}
    first = cells[dataset.output_names[0]]
    data = describe(dataset, first.tp + first.fn)
    result = _report_given(data, cells, request, list(findings.about_reading(dataset)))
    return replace(result, comparisons=tuple(compare_labels(dataset, request.settings)))


def report_cells(cells: Cells, request: Request) -> Result:
    data = Data(int(sum(cells)), positives=cells.tp + cells.fn)
    return _report_given(data, {"cells": cells}, request, [])


def _report_given(
    data: Data, cells: Mapping[str, Cells], request: Request, notes: list[Finding]
) -> Result:
    tp, fp, fn, tn = next(iter(cells.values()))
    request = request.for_classes(tp + fn, fp + tn)
    goal, judged = request.goal, []
    for name, four in cells.items():
        card, found = judge_given(
            name, scorecard(Counts.of(*four), goal, "given"), goal, request.settings
        )
        judged.append((Model(name, decision=card), found))
    return assemble(
        "labels", data, judged, request, baselines(Counts.of(tp, fp, fn, tn), goal), notes
    )


def judge_given(
    name: str, card: Scorecard, goal: Goal, settings: Settings
) -> tuple[Scorecard, list[Finding]]:
    return with_intervals(card, goal, settings), [
        *findings.failed_requirements(name, card.counts, goal),
        *findings.against_baselines(name, card, goal, goal.metric or METRICS["accuracy"]),
    ]


def assemble(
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
        settings=request.settings,
    )
