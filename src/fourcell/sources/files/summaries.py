"""Which rows sum up the others. A word only nominates a row; its numbers or its place confirm."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from decimal import Decimal
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fourcell.core.counts import Floats, Indices
from fourcell.messages import InputError, quoted, tr
from fourcell.sources.column_names import names_rows
from fourcell.sources.files.layout import Layout
from fourcell.sources.files.pieces import is_empty
from fourcell.sources.files.summary_words import Statistic, SummaryWord
from fourcell.sources.numbers import as_numbers
from fourcell.sources.table import Column, Notation, Place

_FEWEST_SUMMED = 5
"""Among fewer rows, the last may be their sum by chance."""
_FEWEST_NAMES = 10
"""Fewer values may be categories, though none repeats."""
_MOST_TRIED = 20
_FAR_ABOVE = 1.5
_MOST_ROUNDING = 0.1
"""As a share of the value. Without it, a 0 or a 1 would pass for any mean between them."""


class Nominee(NamedTuple):
    position: int
    """Among the rows kept so far."""
    column: int
    cell: str
    word: SummaryWord


def column_sums(
    columns: Mapping[int, Column], earlier: Mapping[int, float] | None
) -> dict[int, float]:
    """NaN for a column that has text or gaps."""
    with np.errstate(all="ignore"):
        return {
            index: (earlier[index] if earlier else 0.0)
            + (float(column.sum(dtype=np.float64)) if isinstance(column, np.ndarray) else np.nan)
            for index, column in columns.items()
        }


def ends_in_bare_sums(columns: Mapping[int, Column], earlier: Mapping[int, float] | None) -> bool:
    """Whether the last row has no label, and holds only each column's sum."""
    numbers = {at: column for at, column in columns.items() if isinstance(column, np.ndarray)}
    rows = len(next(iter(columns.values())))
    if len(numbers) < len(columns) or rows <= (0 if earlier else _FEWEST_SUMMED):
        return False
    filled = {at: column for at, column in numbers.items() if not np.isnan(column[-1])}
    sums = column_sums({at: column[:-1] for at, column in filled.items()}, earlier)
    return bool(filled) and all(
        0 < abs(column[-1]) < np.inf
        and math.isclose(column[-1], sums[at], rel_tol=1e-9)
        and np.count_nonzero(column[:-1]) + bool(earlier and earlier[at]) * 2 > 1
        for at, column in filled.items()
    )


class Summaries:
    def __init__(
        self,
        nominees: Sequence[Nominee],
        columns: Mapping[int, Column],
        layout: Layout,
        place: Callable[[int], Place],
        notation: Notation,
    ) -> None:
        self._nominees, self._columns, self._layout = nominees, columns, layout
        self._place, self._notation = place, notation
        self._rows = len(next(iter(columns.values())))
        self._overall: dict[tuple[int, Statistic], list[float]] = {}

    def positions(self, *, is_first: bool, is_last: bool) -> list[int]:
        """Rows with the same word stand or fall together, since a category may add up by chance."""
        alike: defaultdict[tuple[int, str], list[Nominee]] = defaultdict(list)
        for nominee in self._nominees:
            alike[nominee.column, nominee.cell.casefold()].append(nominee)
        found: set[int] = set()
        for rows in alike.values():
            is_lone_at_the_end = (
                is_last and len(rows) == 1 and self._is_below_all(rows[0], is_first)
            )
            if (is_lone_at_the_end and self._is_footer(rows[0], found)) or self._are_summaries(
                rows
            ):
                found.update(row.position for row in rows)
            elif is_lone_at_the_end and not is_first:
                self._refuse_unless_category(rows[0])
        return sorted(found)

    def _are_summaries(self, rows: Sequence[Nominee]) -> bool:
        first, tried = rows[0], rows[:_MOST_TRIED]

        def mostly(holds: Callable[[Nominee], bool]) -> bool:
            return 2 * sum(map(holds, tried)) > len(tried)

        if first.word.is_plain and self._identifies_rows(first.column):
            return True
        if mostly(self._is_blank) or mostly(self._adds_up):
            return True
        group = first.cell.rpartition(" ")[0]
        closes_group = len(rows) == 1 and self._layout.profile.times_seen(first.column, group) > 1
        if first.word.statistic == "sum" and (closes_group or mostly(self._is_far_above)):
            raise InputError(
                tr(
                    "{value} at {place} looks like a total, but its numbers do not add up. Remove "
                    "the row, or reword that cell if it is a case.",
                    value=quoted(first.cell),
                    place=self._place(first.position),
                )
            )
        return False

    def _identifies_rows(self, column: int) -> bool:
        name, profile = self._layout.names[column], self._layout.profile
        has_names = profile.distinct(column) >= _FEWEST_NAMES and not profile.is_categorical(column)
        return column not in self._columns and (has_names or (bool(name) and names_rows(name)))

    def _is_below_all(self, row: Nominee, is_first: bool) -> bool:
        return bool(row.position > self._cases[-1]) if len(self._cases) else not is_first

    def _refuse_unless_category(self, row: Nominee) -> None:
        """Its numbers cannot be tried against rows that are no longer held."""
        if row.word.is_plain and not self._layout.profile.times_seen(row.column, row.cell):
            raise InputError(
                tr(
                    "{value} at {place} may sum up the rows above it. Remove the row, or reword "
                    "that cell if it is a case.",
                    value=quoted(row.cell),
                    place=self._place(row.position),
                )
            )

    def _is_footer(self, row: Nominee, found: set[int]) -> bool:
        """Under all the cases: below another summary, or a word that can be no category."""
        if row.position - 1 in found or row.word.is_sure:
            return True
        if row.column in self._columns:
            return row.word.is_plain and row.word.statistic == "sum"
        return row.word.is_plain and not self._layout.profile.is_categorical(row.column)

    def _is_blank(self, row: Nominee) -> bool:
        others = [column for index, column in self._columns.items() if index != row.column]
        return all(is_empty(column, slice(row.position, row.position + 1)) for column in others)

    def _adds_up(self, row: Nominee) -> bool:
        shown, statistic = self._shown(row), row.word.statistic
        # Every column of labels has 0 and 1 as its extremes.
        if set(shown.values()) <= {0, 1}:
            return False
        # An extreme is one of the values, and is written as they are.
        is_among = _is_exactly if statistic in ("largest", "smallest") else _rounds_from
        if all(is_among(value, self._of_all(i, statistic)) for i, value in shown.items()):
            return True
        return any(
            all(
                is_among(value, _statistics(self._numbers[index][group], statistic))
                for index, value in shown.items()
            )
            for group in self._groups_beside(row.position)
        )

    def _is_far_above(self, row: Nominee) -> bool:
        shown = self._shown(row)
        return bool(shown) and all(
            any(0 < _FAR_ABOVE * largest < value for largest in self._of_all(index, "largest"))
            for index, value in shown.items()
        )

    def _shown(self, row: Nominee) -> dict[int, float]:
        values = {index: float(column[row.position]) for index, column in self._numbers.items()}
        return {index: value for index, value in values.items() if np.isfinite(value)}

    def _of_all(self, index: int, statistic: Statistic) -> list[float]:
        if (index, statistic) not in self._overall:
            values = self._numbers[index][self._cases]
            self._overall[index, statistic] = _statistics(values, statistic)
        return self._overall[index, statistic]

    def _groups_beside(self, position: int) -> list[slice]:
        """The nearest run of cases above it, and the nearest below."""
        starts, stops = self._runs
        below = int(starts.searchsorted(position))
        return [slice(starts[at], stops[at]) for at in (below - 1, below) if 0 <= at < len(starts)]

    @cached_property
    def _runs(self) -> tuple[Indices, Indices]:
        edges = np.array([-1, *(nominee.position for nominee in self._nominees), self._rows])
        has_rows = np.diff(edges) > 1
        return edges[:-1][has_rows] + 1, edges[1:][has_rows]

    @cached_property
    def _cases(self) -> Indices:
        return np.delete(np.arange(self._rows), [nominee.position for nominee in self._nominees])

    @cached_property
    def _numbers(self) -> dict[int, Floats]:
        numbers = {}
        for index in self._columns.keys() & self._layout.profile.numeric:
            with suppress(InputError):  # it is raised again if the cause is in a case
                column = as_numbers(self._columns[index], "", self._place, self._notation)
                numbers[index] = column.astype(np.float64, copy=False)
        return numbers


def _statistics(values: Floats, statistic: Statistic) -> list[float]:
    """What a row so named may show. A pivot table's "Total" is often a mean or a count."""
    values = values[np.isfinite(values)]
    if not (count := len(values)):
        return []
    with np.errstate(all="ignore"):
        match statistic:
            case "sum":
                return [values.sum(), values.mean(), count]
            case "centre":
                return [values.mean(), float(np.median(values))]
            case "spread":
                variances = [values.var(), values.var() * count / max(count - 1, 1)]
                return [*variances, *np.sqrt(variances)]
            case "largest":
                return [values.max()]
            case "smallest":
                return [values.min()]
            case "count":
                return [count]


def _is_exactly(shown: float, exact: Sequence[float]) -> bool:
    return shown in exact


def _rounds_from(shown: float, exact: Sequence[float]) -> bool:
    """Within the rounding that its digits allow."""
    last_digit = min(int(Decimal(repr(shown)).normalize().as_tuple().exponent), 0)
    rounding = min(10.0**last_digit / 2, _MOST_ROUNDING * abs(shown))
    return any(abs(shown - value) <= rounding + 1e-9 * abs(shown) for value in exact)
