"""The table of every candidate threshold: as a frame, as JSON and as a document."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from fourcell.analysis.result import Data, Finding
from fourcell.analysis.scorecards import rule_of, scorecards, show_thresholds
from fourcell.analysis.thresholds import ThresholdTable
from fourcell.core.cells import Cells
from fourcell.core.metrics import METRICS
from fourcell.core.threads import map_on_threads
from fourcell.messages import InputError, option, quoted, tr
from fourcell.views import formats, phrases
from fourcell.views.document import Grid, Paragraph, Part
from fourcell.views.findings import findings_section
from fourcell.views.json import SCHEMA, data_json, dumps, findings_json, scorecard_json
from fourcell.views.scorecard_tables import cells_legend

if TYPE_CHECKING:
    import polars as pl

MAX_PRINTED_ROWS = 200_000


def as_frame(table: ThresholdTable) -> "pl.DataFrame":
    """An undefined metric is NaN. "Flag nobody" has a null threshold."""
    import polars as pl

    goal = table.request.goal
    counts = goal.judged(table.counts)
    is_whole = goal.prevalence is None and all(
        (cell % 1 == 0).all() for cell in counts.columns[:4] if table.scored.ranking.rows_to_draw
    )
    kind = np.int64 if is_whole else np.float64
    cells = {
        name: column.astype(kind)
        for name, column in zip(Cells._fields, counts.columns, strict=False)
    }
    columns = map_on_threads(
        lambda metric: metric(counts), list(METRICS.values()), worthwhile=len(counts) > 100_000
    )
    metrics = dict(zip(METRICS, columns, strict=True))
    metrics["flagged"] = metrics["flagged"].astype(kind)
    frame = pl.DataFrame(
        {"threshold": pl.Series(counts.threshold, nan_to_null=True), **cells, **metrics}
    )
    rule = (
        pl.when(pl.col("threshold").is_null())
        .then(pl.lit("nobody"))
        .otherwise(pl.lit(rule_of(table.scored.ranking)))
    )
    return frame.insert_column(1, rule.alias("rule"))


def json_lines(
    table: ThresholdTable, data: Data, findings: Sequence[Finding], *, ascii_only: bool
) -> Iterator[str]:
    """One JSON document, a row a line, so that it is never held whole."""
    _refuse_too_many(table)
    head = {"schema": SCHEMA, "data": data_json(data), "findings": findings_json(findings)}
    yield dumps(head, ascii_only=ascii_only, indent=None).removesuffix("}") + ', "rows": ['
    for index, card in enumerate(
        scorecards(table.counts, table.request.goal, rule_of(table.scored.ranking))
    ):
        yield (",\n" if index else "\n") + dumps(
            scorecard_json(card) or {}, ascii_only=ascii_only, indent=None
        )
    yield "\n]}\n"


def opening_parts(table: ThresholdTable, data: Data) -> list[Part]:
    goal = table.request.goal
    sentences = [phrases.columns_sentence(data, quoted(table.scored.name), are_scores=True)]
    if table.request.has_costs:
        sentences.append(phrases.costs_sentence(goal.costs, table.columns))
    if goal.prevalence is not None:
        sentences.append(phrases.restated_sentence(goal.prevalence))
    return [
        Paragraph(phrases.data_sentence(data), "heading"),
        Paragraph(" ".join(sentences), attached=True),
    ]


def table_parts(table: ThresholdTable, data: Data, findings: Sequence[Finding]) -> list[Part]:
    _refuse_too_many(table)
    request, ranking = table.request, table.scored.ranking
    counts = request.goal.judged(table.counts)
    metrics = [
        METRICS[name]
        for name in ("accuracy", "precision", "recall", "cost" if request.has_costs else "f1")
    ]

    thresholds = counts.threshold[~np.isnan(counts.threshold)]
    shown = show_thresholds(ranking, thresholds, observed=request.grid is None)
    nobody_last = [tr("nobody")] * (len(counts) - len(shown))
    columns = [
        [*(f"{rule_of(ranking)} {text}" for text in shown), *nobody_last],
        *(map(formats.count, cell.tolist()) for cell in counts.columns[:4]),
        *([formats.in_unit(value, m.unit) for value in m(counts).tolist()] for m in metrics),
    ]
    header = [tr("Flags"), "TP", "FP", "FN", "TN", *(tr(metric.title) for metric in metrics)]
    grid = Grid(header, list(zip(*columns, strict=True)), "l" + "r" * 8)
    nobody, everybody = map(formats.percent, METRICS["accuracy"](counts.trivial()))
    baseline = tr(
        "Baseline accuracy: {nobody} flagging nobody, {everybody} flagging everybody.",
        nobody=nobody,
        everybody=everybody,
    )
    return [
        *opening_parts(table, data),
        grid,
        cells_legend(),
        Paragraph(baseline, "note", True),
        *findings_section(findings),
    ]


def _refuse_too_many(table: ThresholdTable) -> None:
    if len(table.counts) > MAX_PRINTED_ROWS:
        raise InputError(
            tr(
                "There are {count:,} thresholds, and at most {limit:,} are printed. Write them all "
                "with {output}, or take fewer with {grid}.",
                count=len(table.counts),
                limit=MAX_PRINTED_ROWS,
                output=option("output", "FILE.csv"),
                grid=option("grid"),
            )
        )
