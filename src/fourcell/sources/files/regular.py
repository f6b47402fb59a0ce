"""The fast path: a block of text in which every row is plainly data, read by Polars.

Asked for only some columns, Polars overlooks extra cells and lets stray quotes swallow rows. So a
block's shape is checked first, and any other block is read row by row.
"""

from collections.abc import Mapping

import numpy as np
import polars as pl

from fourcell.core.counts import Indices
from fourcell.sources.files.text import MAX_LINE_CHARACTERS
from fourcell.sources.table import Column

_QUOTE, _LINE_END = ord('"'), ord("\n")


def row_lines(
    block: bytes, separator: str, width: int, first: int
) -> tuple[range | Indices, int] | None:
    """Each row's line number, and the lines in all; or None unless every row has `width` cells."""
    data = np.frombuffer(block, np.uint8)
    is_mark = data == _LINE_END
    lines = int(np.count_nonzero(is_mark))
    is_mark |= data == ord(separator)
    marks = all_marks = np.flatnonzero(is_mark)
    if b'"' in block:
        quotes = np.flatnonzero(data == _QUOTE)
        is_mark[quotes] = True
        # The block ends with a line end, which thus also stands "before" its first byte.
        if len(quotes) % 2 or not (
            is_mark[quotes[::2] - 1].all() and is_mark[quotes[1::2] + 1].all()
        ):
            return None
        marks = marks[quotes.searchsorted(marks) % 2 == 0]
    ends_row = data[marks] == _LINE_END
    rows = int(np.count_nonzero(ends_row))
    if len(marks) != rows * width or not ends_row[width - 1 :: width].all():
        return None
    ends = marks[width - 1 :: width]
    if np.diff(ends, prepend=-1).max() > MAX_LINE_CHARACTERS:
        return None
    if rows == lines:
        return range(first, first + rows), lines
    line_ends = all_marks[data[all_marks] == _LINE_END]
    return first + np.concatenate([[0], line_ends.searchsorted(ends[:-1], "right")]), lines


def read_columns(
    block: bytes, separator: str, width: int, kinds: Mapping[int, type[pl.DataType]]
) -> list[Column] | None:
    """The columns in `kinds`, of those types if they hold; or None where a row may be no data."""
    for attempt in (kinds, {}):
        schema = {str(index): attempt.get(index, pl.String) for index in range(width)}
        scan = pl.scan_csv(block, has_header=False, separator=separator, schema=schema)
        try:
            frame = scan.select(map(str, kinds)).collect()
        except pl.exceptions.ComputeError:
            continue
        frame = frame.with_columns(pl.col(pl.String).str.strip_chars().replace("", None))
        if (
            all(column.has_nulls() for column in frame)
            and frame.select(pl.all_horizontal(pl.all().is_null()).any()).item()
        ):
            return None
        return [column if column.dtype == pl.String else column.to_numpy() for column in frame]
    return None
