"""From whatever the user passed to a `Dataset`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from fourcell.messages import InputError, option, quoted, tr
from fourcell.sources.columns import Selection, Task, select
from fourcell.sources.dataset import Dataset, validate
from fourcell.sources.frames import FrameTable, open_frame
from fourcell.sources.table import Table


def path_of(data: object) -> Path | None:
    return Path(data).expanduser() if isinstance(data, str | os.PathLike) else None


def load(
    data: Any,
    tasks: Sequence[Task],
    truth: Any,
    outputs: Any,
    *,
    positive: object = None,
    one_vs_rest: bool = False,
    drop_missing: bool = False,
) -> Dataset:
    """With `data`, `truth` and `outputs` name its columns; without, they are the arrays."""
    path = path_of(data)
    output_option = "score" if tasks[0] == "scores" else "predicted"
    table: Table
    if data is None:
        table = _arrays(truth, outputs, output_option)
        everything = range(len(table.names))
        selection = Selection(tasks[0], 0, list(everything[1:]), table.read(everything))
    else:
        if path is None:
            table = open_frame(data)
        else:
            from fourcell.sources.files import open_file

            table = open_file(path)
        several = isinstance(outputs, list | tuple) and all(isinstance(o, str) for o in outputs)
        asked = outputs if several else [] if outputs is None else [outputs]
        selection = select(
            table,
            tasks,
            None if truth is None else _column_name(truth, "truth"),
            [_column_name(name, output_option) for name in asked],
        )
    return validate(
        selection,
        table.names,
        path.name if path else None,
        positive=positive,
        one_vs_rest=one_vs_rest,
        drop_missing=drop_missing,
    )


def _arrays(truth: Any, outputs: Any, output_option: str) -> FrameTable:
    if truth is None or outputs is None or (isinstance(outputs, Mapping) and not outputs):
        raise InputError(
            tr(
                "Pass a table or a file first, or arrays as both {truth} and {output}.",
                truth=option("truth"),
                output=option(output_option),
            )
        )
    named = outputs if isinstance(outputs, Mapping) else {output_option: outputs}
    return FrameTable(["truth", *map(str, named)], [truth, *named.values()].__getitem__)


def _column_name(asked: object, option_name: str) -> str:
    if isinstance(asked, str | int):
        return str(asked)
    raise InputError(
        tr(
            "With a table or a file, {option} takes a column's name, not {value}. To pass arrays, "
            "leave the table out.",
            option=option(option_name),
            value=quoted(asked),
        )
    )
