"""Scorecards as tables: the four cells, metrics beside the baselines, and rules side by side."""

from collections.abc import Iterable, Sequence

from fourcell.analysis.result import Baselines, Scorecard
from fourcell.core.cells import Cells
from fourcell.core.metrics import CELL_COUNTS, METRICS, Metric
from fourcell.messages import tr
from fourcell.views import formats
from fourcell.views.document import Grid, Paragraph, Part


def cells_grid(cells: Cells) -> Grid:
    width = max(len(formats.count(cell)) for cell in cells)
    tp, fp, fn, tn = (
        f"{metric.title} {formats.count(cell):>{width}}  {tr(metric.meaning)}"
        for metric, cell in zip(CELL_COUNTS.values(), cells, strict=True)
    )
    return Grid(
        ["", tr("Flagged"), tr("Not flagged"), tr("Total")],
        [
            [tr("Truly positive"), tp, fn, formats.count(cells.tp + cells.fn)],
            [tr("Truly negative"), fp, tn, formats.count(cells.fp + cells.tn)],
        ],
        "lllr",
        boxed=True,
    )


def metrics_grid(
    card: Scorecard, trivial: Iterable[Scorecard], metrics: Sequence[Metric]
) -> list[Part]:
    cards = [card, *trivial]
    grid = Grid(
        ["", tr("Result"), tr("Baseline:\nflag nobody"), tr("Baseline:\nflag everybody"), ""],
        [
            [
                tr(m.title),
                *(formats.in_unit(c.metrics[m.name].value, m.unit) for c in cards),
                tr(m.meaning),
            ]
            for m in metrics
        ],
        "lrrrn",
    )
    return [grid, *why_undefined((m.title, card.metrics[m.name].undefined) for m in metrics)]


def why_undefined(reasons: Iterable[tuple[str, str | None]]) -> list[Part]:
    titles: dict[str, list[str]] = {}
    for title, reason in reasons:
        if reason:
            titles.setdefault(reason, []).append(tr(title))
    return [
        Paragraph(
            tr("{metrics}: undefined, as {reason}.", metrics=", ".join(names), reason=tr(reason)),
            "note",
            True,
        )
        for reason, names in titles.items()
    ]


def side_by_side(
    first_header: str,
    rows: Sequence[tuple[str, str, Scorecard]],
    trivial: Baselines,
    extra: Sequence[Metric] = (),
) -> Grid:
    """One line for each (name, rule, scorecard), and then the baselines."""
    metrics = {
        m.name: m for m in (METRICS["accuracy"], METRICS["precision"], METRICS["recall"], *extra)
    }
    lines = [
        *rows,
        (tr("Baseline"), tr("nobody"), trivial.nobody),
        (tr("Baseline"), tr("everybody"), trivial.everybody),
    ]
    return Grid(
        [
            first_header,
            tr("Flags"),
            "TP",
            "FP",
            "FN",
            "TN",
            *(tr(m.title) for m in metrics.values()),
        ],
        [
            [
                name,
                rule,
                *map(formats.count, card.judged.cells),
                *(
                    formats.in_unit(card.judged.metrics[m.name].value, m.unit)
                    for m in metrics.values()
                ),
            ]
            for name, rule, card in lines
        ],
        "ll" + "r" * (4 + len(metrics)),
    )


def cells_legend() -> Paragraph:
    return Paragraph(
        ", ".join(f"{m.title}: {tr(m.meaning)}" for m in CELL_COUNTS.values()) + ".", "note", True
    )
