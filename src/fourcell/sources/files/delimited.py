"""CSV, TSV and other delimited text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice

import polars as pl

from fourcell.messages import option, tr
from fourcell.messages.progress import progress
from fourcell.sources.files import regular
from fourcell.sources.files.body import TOTAL_HINTS, Body
from fourcell.sources.files.content import Content
from fourcell.sources.files.layout import SAMPLE_ROWS, find_layout
from fourcell.sources.files.profile import Row
from fourcell.sources.files.records import find_separator, records, stated_separator
from fourcell.sources.files.text import MAX_LINE_CHARACTERS, Lines, open_text
from fourcell.sources.reading import Reading
from fourcell.sources.table import Extract, Mark


class DelimitedTable:
    def __init__(
        self, content: Content, encoding: str, asked: Sequence[str], reading: Reading
    ) -> None:
        self._content, self._encoding = content, encoding
        with self._lines() as (lines, stated):
            self._separator = stated or find_separator(lines.peek(SAMPLE_ROWS), asked)
            sample = list(self._sample(lines))
        self._layout = find_layout(sample, asked, reading.header)
        self.names = self._layout.names
        self._mark = reading.decimal or self._likely_mark(sample)
        self._sample_end = sample[-1].number

    @property
    def advice(self) -> str:
        if all(map(str.isascii, self.names)) or self._encoding.lower().startswith("utf"):
            return self._layout.advice
        return tr(
            "The file was read as {encoding}. If these names look garbled, give {option}.",
            encoding=self._encoding,
            option=option("encoding"),
        )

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

    def _likely_mark(self, sample: Sequence[Row]) -> Mark | None:
        """Where the numbers do not show it: only the semicolon's users write 1.200 for 1200."""
        if self._layout.profile.mark:
            return self._layout.profile.mark
        numeric = self._layout.profile.numeric
        texts = [str(cell) for row in sample for index, cell in row.filled if index in numeric]
        has_points = any("." in text for text in texts)
        return (
            "."
            if has_points
            and self._separator != ";"
            and (self._separator == "," or not self._mixes(sample))
            else None
        )

    def _mixes(self, sample: Sequence[Row]) -> bool:
        """Whether a column has both 950 and 1.200, as grouped whole numbers do."""
        rows = [row for row in sample if row.number >= self._layout.first_line]
        for index in self._layout.profile.numeric:
            cells = [str(row.cells[index]) for row in rows if index < len(row.cells)]
            if any("." in cell for cell in cells) and any(map(str.isdecimal, cells)):
                return True
        return False

    def read(self, wanted: Sequence[int]) -> Extract:
        body = Body(self._layout, wanted, "line", self._mark)
        description = tr("Reading {path}", path=self._content.name)
        with self._lines() as (lines, _), progress(description, self._content.size) as done:
            body.add_rows(self._rows(lines, self._sample_end))
            while block := lines.block():
                if not self._add_regular(body, block, lines, wanted):
                    body.add_rows(self._rows(lines, lines.put_back(block)))
                done(lines.bytes_read)
            body.add_rows(self._rows(lines))
        return body.extract()

    def _add_regular(self, body: Body, block: str, lines: Lines, wanted: Sequence[int]) -> bool:
        separator = self._separator
        # Searching for one letter first is many times faster than searching for the word.
        has_totals = any(hint[0] in block and hint in block for hint in TOTAL_HINTS)
        if separator == " " or not separator.isascii() or has_totals:
            return False
        data, width = block.encode(), len(self.names)
        shape = regular.row_lines(data, separator, width, lines.number + 1)
        number = pl.Float64 if self._mark == "." else pl.Int32
        kinds = {i: number if i in self._layout.profile.numeric else pl.String for i in wanted}
        columns = shape and regular.read_columns(data, separator, width, kinds)
        if not (shape and columns) or self._repeats_header(columns, list(kinds)):
            return False
        body.add_block(columns, shape[0])
        lines.number += shape[1]
        return True

    def _repeats_header(self, columns: Sequence[object], wanted: Sequence[int]) -> bool:
        return self._layout.header is not None and all(
            isinstance(column, pl.Series) and (column == self.names[index]).any()
            for column, index in zip(columns, wanted, strict=True)
        )
