"""The mistakes as CSV that is safe to open in a spreadsheet."""

import csv
import io
import math
import re
from collections.abc import Sequence
from itertools import count

from fourcell.analysis.mistakes import Mistakes
from fourcell.core.cells import whole_if_possible

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|\.\d+)([eE][-+]?\d+)?%?")


def _as_text(value: object) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    if isinstance(value, float):
        return "" if math.isnan(value) else str(whole_if_possible(value))
    text = "" if value is None else str(value)
    is_active = re.match(
        r"\s*[-=+@\uff0b\uff0d\uff1d\uff20]|[\t\r]", text
    ) and not _NUMBER.fullmatch(text)
    return f"'{text}" if is_active else text


def _header(added: Sequence[str], names: Sequence[str]) -> list[str]:
    """With two columns of one name, a program that reads by name would lose one."""
    header = list(added)
    for name in names:
        numbered = (f"{name}.{number}" for number in count(1))
        header.append(next(n for n in numbered if n not in names) if name in added else name)
    return header


def mistakes_csv(mistakes: Mistakes) -> bytes:
    rows = mistakes.rows
    # Every cell is quoted, so that a spreadsheet that splits at semicolons finds no new formula.
    writer = csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL)
    unit = rows.places[0].unit if rows.places else "row"
    source = [f"source_{unit}", *["source_file"] * any(place.file for place in rows.places)]
    writer.writerow(map(_as_text, _header(["mistake", "mistake_cost", *source], rows.names)))
    for is_miss, cost, place, cells in zip(
        mistakes.is_miss, mistakes.costs.tolist(), rows.places, rows.cells, strict=True
    ):
        writer.writerow(
            map(_as_text, ["FN" if is_miss else "FP", cost, *place[1 : 1 + len(source)], *cells])
        )
    return text.getvalue().encode("utf-8-sig", errors="backslashreplace")
