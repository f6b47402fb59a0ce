"""A column of text, read as numbers. Its whole content settles the decimal mark."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import polars as pl

from fourcell.core.counts import Floats
from fourcell.messages import InputError, option, quoted, tr, trn
from fourcell.sources.notation import MISSING_NUMBERS, TIDYING, pattern
from fourcell.sources.table import Mark, Notation, Place


@dataclass(frozen=True)
class TextNumbers:
    texts: pl.Series
    name: str
    place: Callable[[int], Place]
    notation: Notation

    def parse(self) -> Floats:
        mark = self.notation.stated or self._mark_from_values()
        self._refuse_text(self._tidy.is_not_null() & ~self._fits[mark])
        is_percent = self._tidy.str.ends_with("%")
        plain = self._tidy.str.replace_all("[, '%]" if mark == "." else "[. '%]", "").str.replace(
            ",", ".", literal=True
        )
        if is_percent.any():
            plain = plain.zip_with(~is_percent, _hundredths(plain))
        numbers = plain.cast(pl.Float64)
        if is_percent.any():
            self._refuse_mixed_percentages(is_percent, ~is_percent & (numbers.abs() > 1))
        return numbers.to_numpy()

    @cached_property
    def _tidy(self) -> pl.Series:
        """Null where the value is missing."""
        text = pl.first()
        if self.texts.str.contains("[^0-9.,%e+-]|-$").any():
            text = text.str.normalize("NFKC").str.strip_chars().str.to_lowercase()
            text = text.replace({"true": "1", "false": "0"})
            for old, new in TIDYING:
                text = text.str.replace_all(old, new)
        tidy = self.texts.to_frame().lazy().select(text).collect().to_series()
        return tidy.set(tidy.is_in(list(MISSING_NUMBERS)).fill_null(False), None)

    @cached_property
    def _fits(self) -> dict[Mark, pl.Series]:
        marks: tuple[Mark, Mark] = (".", ",")
        return {mark: self._tidy.str.contains(pattern(mark)).fill_null(False) for mark in marks}

    def _mark_from_values(self) -> Mark:
        point, comma = self._fits["."], self._fits[","]
        self._refuse_text(self._tidy.is_not_null() & ~point & ~comma)
        only_point, only_comma = point & ~comma, comma & ~point
        if only_point.any() and only_comma.any():
            raise InputError(
                tr(
                    "Column {name} mixes decimal points and commas: {first}, and {second}. Write "
                    "them all one way.",
                    name=quoted(self.name),
                    first=self._first(only_point),
                    second=self._first(only_comma),
                )
            )
        if only_point.any() or only_comma.any():
            return "." if only_point.any() else ","
        either = self._tidy.str.contains("[.,]").fill_null(False)
        if not either.any():
            return "."
        if mark := self.notation.likely or self._mark_from_habit(either):
            return mark
        raise InputError(
            tr(
                "In column {name}, {value} has either three decimals or a thousands separator. Say "
                "which the decimal mark is, with {point} or {comma}.",
                name=quoted(self.name),
                value=self._first(either),
                point=option("decimal", "."),
                comma=option("decimal", ","),
            )
        )

    def _mark_from_habit(self, either: pl.Series) -> Mark | None:
        """950 beside 1,200 means thousands: decimals would drop all their zeros, or none."""
        marked, bare = self._tidy.filter(either), self._tidy.filter(~either)
        has_comma, has_point = (marked.str.contains(mark, literal=True).any() for mark in ",.")
        if has_comma and has_point:
            return None
        if marked.str.ends_with("0").any() and bare.str.contains("^-?[1-9][0-9]{1,2}$").any():
            return "." if has_comma else ","
        return None

    def _first(self, where: pl.Series) -> str:
        row = where.arg_true()[0]
        return tr(
            "{value} at {place}", value=quoted(self.texts[row].strip()), place=self.place(row)
        )

    def _refuse_text(self, bad: pl.Series) -> None:
        if not (count := int(bad.sum())):
            return
        parts = [
            tr(
                "In column {name}, {value} is not a number.",
                name=quoted(self.name),
                value=self._first(bad),
            )
        ]
        if count > 1:
            parts.append(trn("{n} more value is not.", "{n} more values are not.", count - 1))
        if (bad & (self._fits["."] | self._fits[","])).any():
            parts.append(tr("Check {decimal}.", decimal=option("decimal", self.notation.stated)))
        else:
            parts.append(
                tr(
                    "Write a number there, or leave it empty and add {drop}.",
                    drop=option("drop_missing", True),
                )
            )
        raise InputError(" ".join(parts))

    def _refuse_mixed_percentages(self, is_percent: pl.Series, is_large: pl.Series) -> None:
        if is_large.any():
            raise InputError(
                tr(
                    "Column {name} mixes percentages and plain numbers: {first}, and {second}. "
                    "Write them all one way.",
                    name=quoted(self.name),
                    first=self._first(is_percent),
                    second=self._first(is_large),
                )
            )


def _hundredths(numbers: pl.Series) -> pl.Series:
    """By the exponent, since 35 * 0.01 is not the float 0.35."""
    parts = numbers.str.split_exact("e", 1).struct.unnest()
    exponent = parts.to_series(1).cast(pl.Int64, strict=False).fill_null(0) - 2
    return parts.to_series(0) + "e" + exponent.cast(pl.String)
