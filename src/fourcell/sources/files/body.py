"""The rows under the header: data is kept; empty rows, totals and notes are set aside."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import Literal

import numpy as np

from fourcell.core.counts import Indices
from fourcell.messages import InputError, tr
from fourcell.sources.arrays import from_cells
from fourcell.sources.files.layout import Layout
from fourcell.sources.files.pieces import joined, settled
from fourcell.sources.files.profile import Row, is_comment, key_of
from fourcell.sources.table import Column, Extract, Mark, Place, SkipKind, Skipped

_SURE_TOTAL = re.compile(
    r"(grand total|sub-?total|(합|총|소) ?계|총합계?|[合小総]計|(gesamt|zwischen)summe) ?:?"
)
_TOTAL = re.compile(
    r"(total[se]?|totaal|sum|summe|gesamt|계|전체)\b.{0,20}"
    r"|.{1,30} (total|합계|요약|소계)"
)
_STATISTIC = re.compile(
    r"(mean|average|avg|median|sd|std|min|max|count|평균|표준편차|平均|mittelwert|moyenne) ?:?"
)
TOTAL_HINTS = ("otal", "OTAL", "umme", "계", "計")
"""A block of text that holds one of these is read row by row."""
_CELLS_IN_A_PIECE = 200_000
_FEWEST_SUMMED = 5
"""Among fewer rows, the last may be their sum by chance."""


def _without_bare_sums(columns: dict[int, Column]) -> dict[int, Column] | None:
    """The rows above a last one that has no label, and holds only each column's sum."""
    numbers = {index: column for index, column in columns.items() if isinstance(column, np.ndarray)}
    if len(numbers) < len(columns) or len(next(iter(numbers.values()))) <= _FEWEST_SUMMED:
        return None
    filled = [column for column in numbers.values() if not np.isnan(column[-1])]
    with np.errstate(all="ignore"):
        are_sums = filled and all(
            0 < abs(column[-1]) < np.inf
            and np.isclose(column[-1], column[:-1].sum(dtype=np.float64), rtol=1e-9, atol=0)
            and np.count_nonzero(column[:-1]) > 1
            for column in filled
        )
    return {index: column[:-1] for index, column in numbers.items()} if are_sums else None


class Body:
    def __init__(
        self, layout: Layout, wanted: Sequence[int], unit: Literal["line", "row"], mark: Mark | None
    ) -> None:
        self._layout, self._profile, self._unit, self._mark = layout, layout.profile, unit, mark
        self._pieces: dict[int, list[Column]] = {index: [] for index in wanted}
        self._lines: list[range | Indices] = []
        self._starts = [0]
        self._skipped: dict[SkipKind, Skipped] = {}
        self._rows: list[Row] = []
        # These are data after all if more data follows them.
        self._trailing: list[tuple[SkipKind, Row]] = []
        self._first_cells_of_data: set[str] = set()
        for kind, row in layout.skipped:
            self._skip(kind, row)

    def add_rows(self, rows: Iterable[Row]) -> None:
        header = self._layout.header
        for row in rows:
            if row.number < self._layout.first_line:
                continue
            if row.cells.count("") == len(row.cells):
                self._trailing.append(("empty", row))
            elif header and row.cells == header.cells:
                self._skip("header", row)
            elif (kind := self._kind_of(row)) is None:
                self._data_follows()
                self._keep(row)
            elif kind == "trailing totals" or kind == "trailing note":
                self._trailing.append(("totals" if kind == "trailing totals" else "note", row))
            else:
                self._skip(kind, row)

    def add_block(self, columns: Sequence[Column], lines: range | Indices) -> None:
        """Rows that are all data, as one column for each wanted one."""
        self._data_follows()
        self._close_piece()
        self._add_piece(columns, lines)

    def extract(self) -> Extract:
        for kind, row in self._trailing:
            if kind != "empty":
                self._skip(kind, row)
        self._close_piece()
        starts, lines, unit = self._starts, self._lines, self._unit

        def place(index: int) -> Place:
            piece = bisect_right(starts, index) - 1
            return Place(unit, int(lines[piece][index - starts[piece]]))

        columns = {index: joined(self._pieces.pop(index)) for index in list(self._pieces)}
        if (above := _without_bare_sums(columns)) is not None:
            self._skip("totals", Row(place(starts[-1] - 1).number, ()))
            columns = above
        skipped = sorted(self._skipped.values(), key=lambda skip: skip.first)
        return Extract(columns, place, tuple(skipped), self._mark)

    def _kind_of(
        self, row: Row
    ) -> Literal["totals", "note", "trailing totals", "trailing note"] | None:
        """None for data."""
        index = 0 if row.cells[0] != "" else row.filled[0][0]
        first = row.cells[index]
        if not isinstance(first, str) or first[0].isdigit():
            return None
        key = key_of(first)
        if _SURE_TOTAL.fullmatch(key):
            return "totals"
        is_total = _TOTAL.fullmatch(key) is not None
        if is_total or _STATISTIC.fullmatch(key):
            if index in self._profile.numeric and index not in self._pieces:
                return "totals"
            if self._could_be_summary(index, first, is_total):
                return "trailing totals"
        if self._profile.times_seen(index, first) > 1 or not self._profile.is_foreign(row):
            return None
        if is_comment(row):
            return "note"
        return "trailing note" if self._is_set_apart(row, index, first) else None

    def _could_be_summary(self, index: int, word: str, is_total: bool) -> bool:
        """ "Total" and "average" can be categories too, but then they occur more than once."""
        key = key_of(word)
        is_first = (
            key not in self._first_cells_of_data and self._profile.times_seen(index, word) <= 1
        )
        self._first_cells_of_data.add(key)
        if not is_first:
            self._data_follows()
        return is_first and (
            is_total or index in self._pieces or not self._profile.is_categorical(index)
        )

    def _is_set_apart(self, row: Row, index: int, first: str) -> bool:
        """A lone name or label is a case with missing values, unless something sets it apart."""
        if self._trailing:
            return True
        is_lone = len(row.filled) == 1
        has_names = index not in self._profile.numeric and not self._profile.is_categorical(index)
        return is_lone and (
            re.search(r":|^[*※(#`\x1a]", first) is not None or (" " in first and not has_names)
        )

    def _data_follows(self) -> None:
        if self._trailing:
            held, self._trailing = self._trailing, []
            for kind, row in held:
                if kind != "empty":
                    self._keep(row)
                elif self._rows or self._lines:
                    self._skip(kind, row)

    def _keep(self, row: Row) -> None:
        width, cells = len(self._layout.names), row.cells
        if len(cells) > width and any(cell != "" for cell in cells[width:]):
            raise InputError(
                tr(
                    "Line {number} has {count} cells, but the table has {width} columns. If a "
                    "value holds the separator, as 0,4 does, put it in quotes.",
                    number=row.number,
                    count=len(cells),
                    width=width,
                )
            )
        if len(cells) < width:
            self._refuse_short(row)
            row = Row(row.number, [*cells, *[""] * (width - len(cells))])
        self._rows.append(row)
        if len(self._rows) * width >= _CELLS_IN_A_PIECE:
            self._close_piece()

    def _refuse_short(self, row: Row) -> None:
        """Some programs leave out a row's last empty cells. That is safe where none has shifted."""
        names = self._layout.names
        if not any(names[len(row.cells) :]):
            return
        if not row.is_ended:
            problem = tr(
                "Line {number} stops short, so the file looks truncated. Save or download it "
                "again.",
                number=row.number,
            )
        elif self._profile.numeric.intersection(range(len(row.cells), len(names))) and len(
            row.cells
        ) > max(self._pieces):
            problem = tr(
                "Line {number} has {count} cells, but the table has {width} columns. Add the "
                "missing separator.",
                number=row.number,
                count=len(row.cells),
                width=len(names),
            )
        else:
            return
        raise InputError(problem)

    def _close_piece(self) -> None:
        if self._rows:
            columns = [
                from_cells([row.cells[index] for row in self._rows]) for index in self._pieces
            ]
            self._add_piece(columns, np.array([row.number for row in self._rows]))
            self._rows = []

    def _add_piece(self, columns: Sequence[Column], lines: range | Indices) -> None:
        for pieces, column in zip(self._pieces.values(), columns, strict=True):
            pieces.append(settled(column, self._mark))
        self._lines.append(lines)
        self._starts.append(self._starts[-1] + len(lines))

    def _skip(self, kind: SkipKind, row: Row) -> None:
        known = self._skipped.get(kind) or Skipped(kind, Place(self._unit, row.number), 0)
        self._skipped[kind] = known._replace(rows=known.rows + 1)
