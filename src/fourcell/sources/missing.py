"""Which rows are complete enough to count."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from fourcell.core.counts import Bools, Floats, Indices, Scores
from fourcell.messages import InputError, option, quoted, tr, trn
from fourcell.sources.table import Place


class Gap(NamedTuple):
    column: str
    rows: Bools | None
    """Those that lack a value; None where none does."""


class Kept(NamedTuple):
    rows: Indices | None
    """None for all of them."""
    dropped: int


def missing_numbers(numbers: Scores) -> Bools | None:
    return np.isnan(numbers) if np.isnan(numbers.min()) else None


def rows_to_keep(
    gaps: Sequence[Gap], weight: Floats | None, place: Callable[[int], Place], *, drop: bool
) -> Kept:
    """A row of weight 0 is no row at all, so it is neither checked nor counted as dropped."""
    present = None if weight is None or weight.all() else weight != 0
    if present is not None and not present.any():
        raise InputError(tr("Every weight is 0, so no rows are left."))
    found = [
        (name, rows if present is None else rows & present)
        for name, rows in gaps
        if rows is not None
    ]
    if not found:
        return Kept(None if present is None else np.flatnonzero(present), 0)
    incomplete = reduce(np.logical_or, (rows for _, rows in found))
    complete = ~incomplete if present is None else present & ~incomplete
    if not complete.any():
        emptiest, _ = max(found, key=lambda gap: np.count_nonzero(gap[1]))
        raise InputError(
            tr(
                "Every row lacks a value, so no rows are left. Look at column {name}.",
                name=quoted(emptiest),
            )
        )
    dropped, first = int(np.count_nonzero(incomplete)), int(incomplete.argmax())
    if drop or not dropped:
        return Kept(np.flatnonzero(complete), dropped)
    raise InputError(
        trn(
            "Column {name} has no value at {place}. Fill it in, or leave that row out with {drop}.",
            "Column {name} has no value at {place}; {n} rows lack a value. Fill them in, or leave "
            "them out with {drop}.",
            dropped,
            name=quoted(next(name for name, rows in found if rows[first])),
            place=place(first),
            drop=option("drop_missing", True),
        )
    )
