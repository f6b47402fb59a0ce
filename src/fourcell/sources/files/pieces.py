"""A column that is read piece by piece: each piece made compact, and all joined at the end."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from fourcell.sources.table import Column, Mark, Mixed


def settled(piece: Column, mark: Mark | None) -> Column:
    """Plain numbers become numbers now. Anything else waits to be judged with the whole column."""
    if isinstance(piece, pl.Series):
        plain = piece.str.replace(",", ".", literal=True) if mark == "," else piece
        numbers = plain.cast(pl.Float64, strict=False)
        has_doubtful_point = mark != "." and piece.str.contains(".", literal=True).any()
        if has_doubtful_point or numbers.null_count() > piece.null_count():
            return piece
        piece = numbers.to_numpy()
    if isinstance(piece, np.ndarray) and piece.min() >= -1 and piece.max() <= 1:
        small = piece.astype(np.int8)
        return small if np.array_equal(small, piece) else piece
    return piece


def joined(pieces: Sequence[Column]) -> Column:
    arrays = [piece for piece in pieces if isinstance(piece, np.ndarray)]
    if len(arrays) == len(pieces):
        return np.concatenate(arrays) if arrays else np.empty(0)
    texts = [piece for piece in pieces if isinstance(piece, pl.Series)]
    if len(texts) == len(pieces):
        return pl.concat(texts)
    mixed = list(map(_as_mixed, pieces))
    return Mixed(np.concatenate([m.numbers for m in mixed]), pl.concat([m.texts for m in mixed]))


def is_empty(column: Column, rows: slice = slice(None)) -> bool:
    if isinstance(column, Mixed):
        return is_empty(column.numbers, rows) and is_empty(column.texts, rows)
    if isinstance(column, np.ndarray):
        return bool(np.isnan(column[rows]).all())
    return column[rows].is_null().all()


def without(column: Column, positions: Sequence[int]) -> Column:
    kept = np.ones(len(column), np.bool_)
    kept[positions] = False
    if isinstance(column, Mixed):
        return Mixed(column.numbers[kept], column.texts.filter(pl.Series(kept)))
    return column[kept] if isinstance(column, np.ndarray) else column.filter(pl.Series(kept))


def _as_mixed(piece: Column) -> Mixed:
    if isinstance(piece, pl.Series):
        return Mixed(np.full(len(piece), np.nan), piece)
    if isinstance(piece, Mixed):
        return piece
    return Mixed(piece.astype(np.float64), pl.repeat(None, len(piece), dtype=pl.String, eager=True))
