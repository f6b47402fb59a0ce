"""CSV, TSV and other delimited text."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice

import numpy as np
import polars as pl

from fourcell.core.counts import Indices
from fourcell.sources.files import regular
from fourcell.sources.files.body import Body
from fourcell.sources.files.content import Content
from fourcell.sources.files.layout import SAMPLE_ROWS, find_layout
from fourcell.sources.files.profile import Row, rows_numbered
from fourcell.sources.files.records import find_separator, records, stated_separator
from fourcell.sources.files.summaries import Nominee
from fourcell.sources.files.summary_words import PATTERN, summary_word
from fourcell.sources.files.text import MAX_LINE_CHARACTERS, Lines, open_text
from fourcell.sources.reading import Reading
from fourcell.sources.table import Extract, Mark, Notation, Place, rows_at_once


class DelimitedTable:
    def __init__(
        self, content: Content, encoding: str, asked: Sequence[str], reading: Reading
    ) -> None:
        self._content, self._encoding = content, encoding
        with self._lines() as (lines, stated):
            self._separator = stated or find_separator(lines.peek(SAMPLE_ROWS), asked)
            sample = list(self._sample(lines))
        self._layout = find_layout(sample, asked, reading.header, self._separator)
        self.names, self.advice = self._layout.names, self._layout.advice
        self._first_rows = [row for row in sample if row.number >= self._layout.first_line]
        self._stated_mark = reading.decimal
        self._sample_end = sample[-1].number

    @contextmanager
    def _lines(self) -> Iterator[tuple[Lines, str | None]]:
        with open_text(self._content, self._encoding) as text:
            lines = Lines(text, self._content)
            if stated := stated_separator("".join(lines.peek(1))):
                next(lines)
            yield lines, stated

    def _rows(self, lines: Lines, last: float = float("inf")) -> Iterator[Row]:
        for row in records(lines, self._separator, lines.number):
            yield row
            if lines.number >= last:
                return

    def _sample(self, lines: Lines) -> Iterator[Row]:
        cells = 0
        for row in islice((row for row in self._rows(lines) if any(row.cells)), SAMPLE_ROWS):
            yield row
            cells += len(row.cells)
            if cells > MAX_LINE_CHARACTERS // 20 and row.number > 3:
                return

    def _sure_mark(self, index: int) -> Mark | None:
        """The mark with which a column's plain numbers can be read before all of it is seen."""
        if mark := self._stated_mark or self._layout.profile.marks.get(index):
            return mark
        return "." if self._points_are_decimal(index) else None

    def _points_are_decimal(self, index: int) -> bool:
        """Only the semicolon's users write 1.200 for 1200, and they may save with tabs too."""
        if self._separator in ",;":
            return self._separator == ","
        return (
            self._layout.profile.mark != ","
            and self._has_points(index)
            and not any(map(str.isdecimal, self._first_cells(index)))
        )

    def _has_points(self, index: int) -> bool:
        return any("." in cell for cell in self._first_cells(index))

    def _first_cells(self, index: int) -> list[str]:
        return [str(row.cells[index]) for row in self._first_rows if index < len(row.cells)]

    def _likely_mark(self, marks: Mapping[int, Mark | None]) -> Mark | None:
        """Codes such as 250.01 or 1,3 look like decimals, so none may overrule the separator."""
        profile = self._layout.profile
        if profile.mark == ",":
            return None if self._separator == "," else ","
        if self._separator == ";" or not any(map(self._has_points, profile.numeric)):
            return None
        with_points = filter(self._has_points, profile.numeric.intersection(marks))
        return "." if all(marks[index] == "." for index in with_points) else None

    def read(self, wanted: Sequence[int]) -> Iterator[Extract]:
        marks = {index: self._sure_mark(index) for index in wanted}
        notation = Notation(self._stated_mark, self._likely_mark(marks))
        body = Body(self._layout, marks, "line", notation)
        with self._lines() as (lines, _):
            body.add_rows(self._rows(lines, self._sample_end))
            while block := lines.block():
                if not self._add_regular(body, block, lines, marks):
                    body.add_rows(self._rows(lines, lines.put_back(block)))
                self._content.done(lines.bytes_read / self._content.size)
                if body.rows >= rows_at_once():
                    yield body.extract(is_last=False)
            body.add_rows(self._rows(lines))
        self._content.refuse_if_changed()
        yield body.extract()

    def cells_of(self, positions: Indices, places: Sequence[Place]) -> list[Sequence[object]]:
        self._content.refuse_if_changed()
        with self._lines() as (lines, _):
            return rows_numbered(self._rows(lines), places, len(self.names))

    def _add_regular(
        self, body: Body, block: str, lines: Lines, marks: Mapping[int, Mark | None]
    ) -> bool:
        separator = self._separator
        if separator == " " or not separator.isascii() or "\ufeff" in block:
            return False
        data, width = block.encode(), len(self.names)
        kinds = {index: self._kind(index, mark) for index, mark in marks.items()}
        # Side by side. What Polars makes of a block of the wrong shape is never looked at.
        with ThreadPoolExecutor(1) as pool:
            reading = pool.submit(regular.read_columns, data, separator, width, kinds)
            shape = regular.shape_of(data, separator, width, lines.number + 1)
        columns = shape and reading.result()
        if not (shape and columns) or self._repeats_header(columns, list(kinds)):
            return False
        parsed = {i for i, c in zip(kinds, columns, strict=True) if isinstance(c, np.ndarray)}
        nominees = self._nominees(data, shape, [i for i in body.label_columns if i not in parsed])
        if any(
            body.needs_no_numbers(row.column, row.word) or (row.column and row.column in marks)
            for row in nominees
        ):
            return False
        body.add_block(columns, shape.numbers, nominees)
        lines.number += shape.lines
        return True

    def _kind(self, index: int, mark: Mark | None) -> type[pl.DataType]:
        if index not in self._layout.profile.numeric:
            return pl.String
        return pl.Float64 if mark == "." else pl.Int32

    def _nominees(self, data: bytes, shape: regular.Shape, columns: Sequence[int]) -> list[Nominee]:
        found: dict[int, Nominee] = {}
        width = len(self.names)
        for column in columns:
            if regular.may_hold_summary(data, shape, width, column):
                cells = regular.read_text(data, self._separator, width, column)
                distinct = cells.unique()
                words = distinct.filter(distinct.str.contains(PATTERN)).to_list()
                positions = cells.is_in(words).arg_true()
                for position, cell in zip(positions, cells.gather(positions), strict=True):
                    if word := summary_word(cell):
                        found.setdefault(position, Nominee(position, column, cell, word))
        return sorted(found.values())

    def _repeats_header(self, columns: Sequence[object], wanted: Sequence[int]) -> bool:
        header = self._layout.header
        if header is None or len(header.cells) != len(self.names):
            return False
        return all(
            isinstance(column, pl.Series) and (column == header.cells[index]).any()
            for column, index in zip(columns, wanted, strict=True)
        )
