"""Which columns hold the truth and the model's output."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from fourcell.messages import InputError, listed, nearest, option, quoted, tr
from fourcell.sources.labels import folded
from fourcell.sources.table import Extract, Table

Task = Literal["scores", "labels", "regression"]


@dataclass(frozen=True)
class Selection:
    task: Task
    truth: int
    outputs: list[int]
    extract: Extract


def find_column(names: Sequence[str], asked: str) -> int:
    found = [index for index, name in enumerate(names) if name == asked]
    found = found or [index for index, name in enumerate(names) if folded(name) == folded(asked)]
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(
            tr(
                "More than one column is named {name}: columns {numbers}. Rename all but one.",
                name=quoted(asked),
                numbers=", ".join(str(index + 1) for index in found),
            )
        )
    parts = [tr("There is no column {name}.", name=quoted(asked))]
    if close := nearest(asked, names):
        parts.append(tr("Did you mean {names}?", names=listed(close)))
    raise InputError(" ".join([*parts, tr("The columns are {names}.", names=listed(names))]))


def select(
    table: Table, tasks: Sequence[Task], truth: str | None, outputs: Sequence[str]
) -> Selection:
    """`tasks` are the readings that the command and its options allow."""
    if truth is None or not outputs:
        raise InputError(
            tr("The columns are {names}.", names=listed(table.names)) + option("truth")
        )
    first, *rest = (find_column(table.names, name) for name in (truth, *outputs))
    return Selection(tasks[0], first, rest, table.read([first, *rest]))
