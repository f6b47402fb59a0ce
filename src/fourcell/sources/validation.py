"""From the columns that were read to a `Dataset`."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fourcell.core.counts import Floats, Indices, Scores
from fourcell.messages import InputError, quoted, tr
from fourcell.sources.classes import find_positive
from fourcell.sources.columns import Selection, Task
from fourcell.sources.dataset import Batch, Dataset
from fourcell.sources.labels import Labels, as_labels
from fourcell.sources.loads import (
    NUMERIC_ROLES,
    amounts_of,
    checked_load,
    many_classes,
    segments_of,
)
from fourcell.sources.missing import Gap, Kept, missing_numbers, rows_to_keep
from fourcell.sources.numbers import as_numbers
from fourcell.sources.reading import Reading
from fourcell.sources.table import Notation, Place, Table, WholeRows

MAX_REGRESSION_VALUE = 1e290
"""Leaves room to sum the errors of any number of rows."""


@dataclass(frozen=True)
class _Parsed:
    """The complete rows. The truth comes first: among the labels, or else among the numbers."""

    labels: list[Labels]
    numbers: list[Scores]
    loads: dict[str, Floats]
    kept: Kept


class _Coded(NamedTuple):
    task: Task
    columns: list[NDArray[Any]]
    positive: str | None = None
    labels: tuple[str, ...] = ()


def validate(selection: Selection, table: Table, origin: str | None, reading: Reading) -> Dataset:
    extract, names = selection.extract, table.names
    used = [names[index] for index in (selection.truth, *selection.outputs)]
    parsed = _parse(selection, names, reading)
    kept = parsed.kept.rows

    def place(index: int) -> Place:
        return extract.place(index if kept is None else int(kept[index]))

    def whole_rows(rows: Indices) -> WholeRows:
        places = list(map(place, rows.tolist()))
        return WholeRows(
            names, places, table.cells_of(rows if kept is None else kept[rows], places)
        )

    coded = _code(selection.task, parsed, used, reading, place)
    by = selection.others.get("by")
    segment, segments = (
        (None, ()) if by is None else segments_of(extract.columns[by], names[by], kept)
    )
    truth, *outputs = coded.columns
    batch = Batch(
        truth, tuple(outputs), _weight(parsed.loads), amounts_of(truth, parsed.loads), segment
    )
    total = len(truth) if batch.weight is None else float(batch.weight.sum())
    return Dataset(
        task=coded.task,
        origin=origin,
        truth_name=used[0],
        output_names=tuple(used[1:]),
        positive=coded.positive,
        rows=int(total) if "count" in parsed.loads else len(truth),
        dropped=parsed.kept.dropped,
        skipped=extract.skipped,
        place=place,
        batches=lambda: iter([batch]),
        total=total,
        columns={role: names[index] for role, index in selection.others.items()},
        labels=coded.labels,
        segments=segments,
        whole_rows=whole_rows,
    )


def _weight(loads: dict[str, Floats]) -> Floats | None:
    return loads.get("weight", loads.get("count"))


def _parse(selection: Selection, names: Sequence[str], reading: Reading) -> _Parsed:
    extract, indices = selection.extract, [selection.truth, *selection.outputs]
    if len(extract.columns[selection.truth]) == 0:
        raise InputError(tr("The data has no rows. It needs one row for each case."))
    notation = Notation(reading.decimal, extract.likely_mark)

    def numbers_in(index: int) -> Scores:
        return as_numbers(extract.columns[index], names[index], extract.place, notation)

    labelled = {"scores": 1, "regression": 0}.get(selection.task, len(indices))
    load_at = {role: index for role, index in selection.others.items() if role in NUMERIC_ROLES}
    labels = [as_labels(extract.columns[index], names[index]) for index in indices[:labelled]]
    numbers = [numbers_in(index) for index in indices[labelled:]]
    loads = {
        role: checked_load(role, numbers_in(at), names[at], extract.place)
        for role, at in load_at.items()
    }

    missing = [*map(Labels.missing, labels), *map(missing_numbers, (*numbers, *loads.values()))]
    gaps = list(map(Gap, (names[index] for index in (*indices, *load_at.values())), missing))
    kept = rows_to_keep(gaps, _weight(loads), extract.place, drop=reading.drop_missing)
    if (rows := kept.rows) is not None:
        labels, numbers = [column[rows] for column in labels], [column[rows] for column in numbers]
        loads = {role: column[rows] for role, column in loads.items()}
    return _Parsed(labels, numbers, loads, kept)


def _code(
    task: Task,
    parsed: _Parsed,
    names: Sequence[str],
    reading: Reading,
    place: Callable[[int], Place],
) -> _Coded:
    if task == "regression":
        return _Coded(
            task, [_measurable(*pair, place) for pair in zip(parsed.numbers, names, strict=True)]
        )
    names_a_class = reading.positive is not None or reading.one_vs_rest
    if task == "labels" and not names_a_class and len(parsed.labels[0].shown) > 2:
        columns, labels = many_classes(parsed.labels)
        return _Coded("multiclass", columns, labels=labels)
    key, shown = find_positive(parsed.labels, reading.positive, reading.one_vs_rest, place)
    return _Coded(
        task,
        [*(column.having(frozenset([key])) for column in parsed.labels), *parsed.numbers],
        shown,
    )


def _measurable(numbers: Scores, name: str, place: Callable[[int], Place]) -> Scores:
    numbers = numbers.astype(np.float64, copy=False)
    worst = int(np.abs(numbers).argmax())
    if abs(numbers[worst]) > MAX_REGRESSION_VALUE:
        raise InputError(
            tr(
                "Column {name} holds {value} at {place}, too large to measure an error from. "
                "Correct it or remove the row.",
                name=quoted(name),
                value=numbers[worst],
                place=place(worst),
            )
        )
    return numbers
