"""Which files a folder, a pattern or a list of paths stands for."""

import glob
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from fourcell.messages import InputError, quoted, tr

_NOT_DATA = re.compile(r"^([._]|~\$|thumbs\.db$|desktop\.ini$)|\.(crc|html?|md|pdf|png|svg)$", re.I)
"""Hidden files, the markers that Spark leaves, and what a report may have written there."""
_FORMAT = re.compile(r"\.(csv|tsv|parquet|arrow|feather|jsonl?|xlsx?|ods)(\.gz)?$")
_TABLE_LOGS = ("_delta_log", ".hoodie", "metadata/*.metadata.json")


class FileSet(NamedTuple):
    folder: str
    """The name of the folder that holds them all."""
    files: list[Path]
    names: list[str]
    """Each file's path from that folder."""


def paths_of(data: object) -> list[Path]:
    """Empty where the data is no path, nor a list of them."""
    given: Sequence[Any] = data if isinstance(data, list | tuple) else [data]
    are_paths = all(isinstance(one, str | os.PathLike) for one in given)
    return [Path(one).expanduser() for one in given] if are_paths else []


def several_files(paths: Sequence[Path]) -> FileSet | None:
    """None for one file's own name."""
    first = paths[0]
    if len(paths) == 1 and not os.path.isdir(first) and not _is_pattern(first):
        return None
    found = {file.resolve(): file for path in paths for file in _files_at(path)}
    files = sorted(found.values(), key=_naturally)
    if not files:
        raise InputError(tr("There are no files of data in {path}.", path=quoted(first)))
    _refuse_copies(files)
    is_folder = len(paths) == 1 and os.path.isdir(first)
    whole = [Path(os.path.abspath(file)) for file in files]
    root = Path(
        os.path.abspath(first) if is_folder else os.path.commonpath([f.parent for f in whole])
    )
    return FileSet(root.name, files, [file.relative_to(root).as_posix() for file in whole])


def _is_pattern(path: Path) -> bool:
    return re.search(r"[*?[]", str(path)) is not None and not os.path.exists(path)


def _files_at(path: Path) -> Iterator[Path]:
    if _is_pattern(path):
        for match in map(Path, glob.glob(str(path), recursive=True)):
            yield from _data_at(match)
    elif path.is_dir():
        yield from _data_in(path)
    else:
        yield path


def _data_at(path: Path) -> Iterator[Path]:
    if _NOT_DATA.search(path.name) and not (path.is_dir() and "=" in path.name):
        return
    if path.is_dir():
        yield from _data_in(path)
    elif path.stat().st_size:
        yield path


def _data_in(folder: Path) -> Iterator[Path]:
    if any(next(folder.glob(log), None) for log in _TABLE_LOGS):
        raise InputError(
            tr(
                "{path} is a Delta, Iceberg or Hudi table, whose files hold deleted rows too. In "
                "Python, open it with Polars or Spark and pass the frame.",
                path=quoted(folder),
            )
        )
    for path in folder.iterdir():
        yield from _data_at(path)


def _naturally(path: Path) -> list[str | int]:
    """part-2 before part-10."""
    return [int(p) if at % 2 else p for at, p in enumerate(re.split("([0-9]+)", str(path)))]


def _refuse_copies(files: Sequence[Path]) -> None:
    seen: dict[str, Path] = {}
    for file in files:
        stem = _FORMAT.sub("", str(file))
        if seen.setdefault(stem, file) != file:
            raise InputError(
                tr(
                    "{first} and {second} look like the same rows in two formats. Give a pattern "
                    "that takes one kind, such as *.parquet.",
                    first=quoted(seen[stem].name),
                    second=quoted(file.name),
                )
            )
