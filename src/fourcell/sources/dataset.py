"""A table's columns, validated and ready to count."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourcell.core.counts import Bools, Floats, Indices, Scores
from fourcell.messages import InputError, option, quoted, tr, trn
from fourcell.sources.classes import find_positive
from fourcell.sources.columns import Selection, Task
from fourcell.sources.labels import Labels, as_labels
from fourcell.sources.loads import (
    NUMERIC_ROLES,
    amounts_of,
    checked_load,
    many_classes,
    segments_of,
)
from fourcell.sources.numbers import as_numbers
from fourcell.sources.reading import Reading
from fourcell.sources.table import Notation, Place, Skipped, Table, WholeRows

MAX_REGRESSION_VALUE = 1e290
"""Leaves room to sum the errors of any number of rows."""


@dataclass(frozen=True)
class Batch:
    """Rows with nothing missing. Two classes have become "is it positive?", and more are codes."""

    truth: NDArray[Any]
    outputs: tuple[NDArray[Any], ...]
    weight: Floats | None = None
    amount: Floats | None = None
    """What an error on each row costs."""
    segment: Indices | None = None

    def pieces(self, rows: int) -> list["Batch"]:
        return [self._part(slice(start, start + rows)) for start in range(0, len(self.truth), rows)]

    def _part(self, part: slice) -> "Batch":
        loads: list[Any] = [
            None if load is None else load[part]
            for load in (self.weight, self.amount, self.segment)
        ]
        return Batch(self.truth[part], tuple(output[part] for output in self.outputs), *loads)


@dataclass(frozen=True)
class Dataset:
    task: Task
    origin: str | None
    """The file's name, without its folder."""
    truth_name: str
    output_names: tuple[str, ...]
    positive: str | None
    rows: int
    dropped: int
    skipped: tuple[Skipped, ...]
    place: Callable[[int], Place]
    """Where a row came from, by its position among the rows used."""
    batches: Callable[[], Iterator[Batch]]
    """Can be called again for another pass."""
    total: float
    """The summed weight."""
    columns: Mapping[str, str]
    """The names of the columns of weights, costs and segments, by option."""
    labels: tuple[str, ...]
    """What the codes of many classes stand for."""
    segments: tuple[str, ...]
    whole_rows: Callable[[Indices], WholeRows]

    @property
    def is_sampled(self) -> bool:
        """Whether its weights are sampling weights, and not counts of cases."""
        return "weight" in self.columns

    @property
    def has_amounts(self) -> bool:
        return "cost_fn" in self.columns or "cost_fp" in self.columns


def validate(selection: Selection, table: Table, origin: str | None, reading: Reading) -> Dataset:
    task, extract, names = selection.task, selection.extract, table.names
    indices = [selection.truth, *selection.outputs]
    used = [names[index] for index in indices]
    if len(extract.columns[selection.truth]) == 0:
        raise InputError(tr("The data has no rows. It needs one row for each case."))

    def read_numbers(index: int) -> Scores:
        return as_numbers(
            extract.columns[index],
            names[index],
            extract.place,
            Notation(reading.decimal, extract.likely_mark),
        )

    label_columns = {"scores": 1, "regression": 0}.get(task, len(indices))
    labels = [as_labels(extract.columns[i], names[i]) for i in indices[:label_columns]]
    numbers = [read_numbers(index) for index in indices[label_columns:]]
    others = {role: names[index] for role, index in selection.others.items()}
    loads = {
        role: checked_load(role, read_numbers(index), others[role], extract.place)
        for role, index in selection.others.items()
        if role in NUMERIC_ROLES
    }

    gaps = [*map(Labels.missing, labels), *map(_missing, (*numbers, *loads.values()))]
    weighted = next((role for role in ("weight", "count") if role in loads), "")
    named = [*used, *(others[role] for role in loads)]
    kept, dropped = _rows_to_keep(
        gaps, named, loads.get(weighted), extract.place, reading.drop_missing
    )
    if kept is not None:
        labels, numbers = [column[kept] for column in labels], [column[kept] for column in numbers]
        loads = {role: column[kept] for role, column in loads.items()}

    def place(index: int) -> Place:
        return extract.place(index if kept is None else int(kept[index]))

    def whole_rows(rows: Indices) -> WholeRows:
        places = list(map(place, rows.tolist()))
        return WholeRows(
            names, places, table.cells_of(rows if kept is None else kept[rows], places)
        )

    columns: list[NDArray[Any]]
    shown = None
    classes: tuple[str, ...] = ()
    if task == "regression":
        columns = [
            _measurable(column, name, place) for column, name in zip(numbers, used, strict=True)
        ]
    elif (
        task == "labels"
        and reading.positive is None
        and not reading.one_vs_rest
        and len(labels[0].shown) > 2
    ):
        task, (columns, classes) = "multiclass", many_classes(labels)
    else:
        key, shown = find_positive(labels, reading.positive, reading.one_vs_rest, place)
        columns = [*(column.having(frozenset([key])) for column in labels), *numbers]
    segment = None
    segments: tuple[str, ...] = ()
    if "by" in others:
        segment, segments = segments_of(extract.columns[selection.others["by"]], others["by"], kept)
    batch = Batch(
        columns[0], tuple(columns[1:]), loads.get(weighted), amounts_of(columns[0], loads), segment
    )
    total = len(batch.truth) if batch.weight is None else float(batch.weight.sum())
    rows = int(total) if weighted == "count" else len(batch.truth)
    return Dataset(
        task,
        origin,
        used[0],
        tuple(used[1:]),
        shown,
        rows,
        dropped,
        extract.skipped,
        place,
        lambda: iter([batch]),
        total,
        others,
        classes,
        segments,
        whole_rows,
    )


def _rows_to_keep(
    gaps: list[Bools | None],
    names: Sequence[str],
    weight: Floats | None,
    place: Callable[[int], Place],
    drop: bool,
) -> tuple[Indices | None, int]:
    """The rows, or None for all; and how many lacked a value. A weight of 0 is no row at all."""
    if weight is None or weight.all():
        kept = _complete_rows(gaps, names, place, drop)
        return kept, 0 if kept is None else len(next(gap for gap in gaps if gap is not None)) - len(
            kept
        )
    present = np.flatnonzero(weight)
    if len(present) == 0:
        raise InputError(tr("Every weight is 0, so no rows are left."))
    gaps = [gap[present] if gap is not None and gap[present].any() else None for gap in gaps]
    kept, dropped = _rows_to_keep(gaps, names, None, lambda index: place(int(present[index])), drop)
    return present if kept is None else present[kept], dropped


def _missing(numbers: Scores) -> Bools | None:
    return np.isnan(numbers) if np.isnan(numbers.min()) else None


def _complete_rows(
    gaps: Sequence[Bools | None], names: Sequence[str], place: Callable[[int], Place], drop: bool
) -> Indices | None:
    """The rows to keep, or None where all are complete."""
    found = [(gap, name) for gap, name in zip(gaps, names, strict=True) if gap is not None]
    if not found:
        return None
    incomplete = reduce(np.logical_or, (gap for gap, _ in found))
    if incomplete.all():
        emptiest = max(found, key=lambda pair: np.count_nonzero(pair[0]))[1]
        raise InputError(
            tr(
                "Every row lacks a value, so no rows are left. Look at column {name}.",
                name=quoted(emptiest),
            )
        )
    if drop:
        return np.flatnonzero(~incomplete)
    first = int(incomplete.argmax())
    raise InputError(
        trn(
            "Column {name} has no value at {place}. Fill it in, or leave that row out with {drop}.",
            "Column {name} has no value at {place}; {n} rows lack a value. Fill them in, or leave "
            "them out with {drop}.",
            int(np.count_nonzero(incomplete)),
            name=quoted(next(name for gap, name in found if gap[first])),
            place=place(first),
            drop=option("drop_missing", True),
        )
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
