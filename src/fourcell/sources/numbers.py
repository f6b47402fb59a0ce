"""A column, read as numbers."""

from collections.abc import Callable

import numpy as np

from fourcell.core.counts import Scores
from fourcell.messages import InputError, quoted, tr
from fourcell.sources.table import Column, Place

_LARGEST_EXACT_INTEGER = 2**53


def as_numbers(column: Column, name: str, place: Callable[[int], Place]) -> Scores:
    """Floats keep their type. A missing value is NaN."""
    if not isinstance(column, np.ndarray):
        import polars as pl

        numbers = column.cast(pl.String).cast(pl.Float64, strict=False)
        bad = (numbers.is_null() & column.is_not_null()).arg_true()
        if len(bad):
            raise InputError(
                tr(
                    "{value} in column {name}, {place}, is not a number.",
                    value=quoted(column[bad[0]]),
                    name=quoted(name),
                    place=place(bad[0]),
                )
            )
        return numbers.to_numpy()
    if column.dtype in (np.float16, np.float32, np.float64):
        return column
    if (
        column.dtype.kind in "iu"
        and max(-int(column.min()), int(column.max())) > _LARGEST_EXACT_INTEGER
    ):
        raise InputError(
            tr(
                "Column {name} holds whole numbers beyond 2**53, which a float cannot tell apart. "
                "Subtract a constant from them first.",
                name=quoted(name),
            )
        )
    return column.astype(np.float64)
