"""Opening a file as a table."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from fourcell.messages import InputError, quoted, tr
from fourcell.sources.arrays import from_series
from fourcell.sources.table import Extract, Place


@dataclass(frozen=True)
class FileTable:
    frame: pl.DataFrame
    is_text: bool

    @property
    def names(self) -> list[str]:
        return self.frame.columns

    def read(self, wanted: Sequence[int]) -> Extract:
        columns = {
            index: from_series(self.frame.to_series(index), self.names[index]) for index in wanted
        }
        return Extract(
            columns, lambda i: Place("line", i + 2) if self.is_text else Place("row", i + 1)
        )


def open_file(path: Path) -> FileTable:
    try:
        content = path.read_bytes()
        if content.startswith(b"PAR1"):
            return FileTable(pl.read_parquet(content), is_text=False)
        return FileTable(pl.read_csv(content, infer_schema=False), is_text=True)
    except (OSError, pl.exceptions.PolarsError) as error:
        raise InputError(
            tr("Cannot read {path}: {reason}.", path=quoted(path), reason=error)
        ) from None
