"""Parquet and Arrow files, of which only the wanted columns are read."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Literal

import polars as pl

from fourcell.core.counts import Indices
from fourcell.messages import tr
from fourcell.messages.progress import progress
from fourcell.sources.arrays import from_series
from fourcell.sources.files.content import Content
from fourcell.sources.table import Extract, Place


class ColumnarTable:
    advice = ""

    def __init__(self, content: Content, kind: Literal["parquet", "arrow", "stream"]) -> None:
        self._content = content
        source = content.path or content.head(content.size)
        with self._reading():
            if kind == "parquet":
                self._frame = pl.scan_parquet(source, glob=False, hive_partitioning=False)
            elif kind == "arrow":
                self._frame = pl.scan_ipc(source, glob=False, hive_partitioning=False)
            else:
                self._frame = pl.read_ipc_stream(content.head(content.size)).lazy()
            self.names = self._frame.collect_schema().names()

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with progress(tr("Reading {path}", path=self._content.name)):
                yield
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError):
            raise self._content.damaged() from None

    def cells_of(self, positions: Indices, places: Sequence[Place]) -> list[Sequence[object]]:
        with self._reading():
            return list(self._frame.select(pl.all().gather(positions)).collect().rows())

    def read(self, wanted: Sequence[int]) -> Extract:
        with self._reading():
            frame = self._frame.select(pl.nth(list(wanted))).collect()
        columns = {
            i: from_series(column, self.names[i]) for i, column in zip(wanted, frame, strict=True)
        }
        return Extract(columns, lambda index: Place("row", index + 1))
