"""From whatever the user passed to a `Dataset`."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from fourcell.messages import InputError, option, quoted, tr
from fourcell.sources.columns import Selection, Task, select
from fourcell.sources.dataset import Dataset
from fourcell.sources.frames import FrameTable, open_frame
from fourcell.sources.reading import Reading
from fourcell.sources.table import Table
from fourcell.sources.validation import validate


def path_of(data: object) -> Path | None:
    return Path(data).expanduser() if isinstance(data, str | os.PathLike) else None


def load(
    data: Any,
    tasks: Sequence[Task],
    truth: Any,
    outputs: Any,
    reading: Reading,
    others: Mapping[str, Any] | None = None,
) -> Dataset:
    """With `data`, the rest name its columns; without, they are the arrays.

    `others` are the weights, costs and segments, by option.
    """
    output_option, others = "score" if tasks[0] == "scores" else "predicted", others or {}
    if data is None:
        arrays = _arrays(truth, outputs, output_option, others)
        everything = range(len(arrays.names))
        first_other = len(everything) - len(others)
        at = dict(zip(others, everything[first_other:], strict=True))
        selection = Selection(
            tasks[0], 0, list(everything[1:first_other]), arrays.read(everything), at
        )
        return validate(selection, arrays, None, reading)
    source = path_of(data) or open_frame(data)
    several = isinstance(outputs, list | tuple) and all(isinstance(o, str) for o in outputs)
    given = outputs if several else [] if outputs is None else [outputs]
    output_names = [_column_name(name, output_option) for name in given]
    truth_name = None if truth is None else _column_name(truth, "truth")
    other_names = {role: _column_name(name, role) for role, name in others.items()}

    def dataset_of(table: Table, origin: str | None) -> Dataset:
        return validate(
            select(table, tasks, truth_name, output_names, other_names), table, origin, reading
        )

    if not isinstance(source, Path):
        return dataset_of(source, None)

    from fourcell.sources.files.opening import open_file

    with open_file(source, [*filter(None, [truth_name]), *output_names], reading) as opened:
        return dataset_of(*opened)


def _arrays(truth: Any, outputs: Any, output_option: str, others: Mapping[str, Any]) -> FrameTable:
    if truth is None or outputs is None or (isinstance(outputs, Mapping) and not outputs):
        raise InputError(
            tr(
                "Pass a table or a file first, or arrays as both {truth} and {output}.",
                truth=option("truth"),
                output=option(output_option),
            )
        )
    named = outputs if isinstance(outputs, Mapping) else {output_option: outputs}
    return FrameTable(
        ["truth", *map(str, named), *others], [truth, *named.values(), *others.values()].__getitem__
    )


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
