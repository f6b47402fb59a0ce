"""A table's columns, validated and ready to count."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fourcell.core.counts import Bools, Indices, Scores
from fourcell.messages import InputError, option, quoted, tr, trn
from fourcell.sources.classes import find_positive
from fourcell.sources.columns import Selection, Task
from fourcell.sources.labels import Labels, as_labels
from fourcell.sources.numbers import as_numbers
from fourcell.sources.reading import Reading
from fourcell.sources.table import Notation, Place, Skipped

MAX_REGRESSION_VALUE = 1e290
"""Leaves room to sum the errors of any number of rows."""


@dataclass(frozen=True)
class Batch:
    """Rows with nothing missing. Labels have become "is it positive?"."""

    truth: NDArray[Any]
    outputs: tuple[NDArray[Any], ...]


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


def validate(
    selection: Selection, names: Sequence[str], origin: str | None, reading: Reading
) -> Dataset:
    task, extract = selection.task, selection.extract
    indices = [selection.truth, *selection.outputs]
    used = [names[index] for index in indices]
    total = len(extract.columns[selection.truth])
    if total == 0:
        raise InputError(tr("The data has no rows. It needs one row for each case."))

    notation = Notation(reading.decimal, extract.likely_mark)
    label_columns = {"scores": 1, "labels": len(indices), "regression": 0}[task]
    labels = [as_labels(extract.columns[i], names[i]) for i in indices[:label_columns]]
    numbers = [
        as_numbers(extract.columns[i], names[i], extract.place, notation)
        for i in indices[label_columns:]
    ]

    gaps = [*map(Labels.missing, labels), *map(_missing, numbers)]
    kept = _complete_rows(gaps, used, extract.place, reading.drop_missing)
    if kept is not None:
        labels, numbers = [column[kept] for column in labels], [column[kept] for column in numbers]

    def place(index: int) -> Place:
        return extract.place(index if kept is None else int(kept[index]))

    columns: list[NDArray[Any]]
    if task == "regression":
        shown = None
        columns = [
            _measurable(column, name, place) for column, name in zip(numbers, used, strict=True)
        ]
    else:
        key, shown = find_positive(labels, reading.positive, reading.one_vs_rest, place)
        columns = [*(column.having(frozenset([key])) for column in labels), *numbers]
    batch = Batch(columns[0], tuple(columns[1:]))
    rows = len(batch.truth)
    return Dataset(
        task,
        origin,
        used[0],
        tuple(used[1:]),
        shown,
        rows,
        total - rows,
        extract.skipped,
        place,
        lambda: iter([batch]),
    )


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
