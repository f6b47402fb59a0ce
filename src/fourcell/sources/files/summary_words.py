"""Words that nominate a row as a summary. Each pattern reads the same in Python and in Polars."""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

Statistic = Literal["sum", "centre", "spread", "largest", "smallest", "count"]

_ONLY_TOTALS = "grand total|합계|총계|소계|총합계|총합|合計|小計|総計|gesamtsumme|zwischensumme"
_WORDS: dict[Statistic, str] = {
    "sum": f"{_ONLY_TOTALS}|total|totals|totale|totales|totaal|subtotal|sub-total|sous-total|sum|"
    "summe|somme|suma|summa|gesamt|gesamtergebnis|ergebnis|overall|계|전체|요약|集計",
    "centre": "mean|average|avg|median|평균|중앙값|平均|mittelwert|durchschnitt|moyenne|media|"
    "promedio|gemiddelde",
    "spread": "sd|std|stdev|stddev|standard deviation|variance|표준편차|분산|標準偏差|"
    "standardabweichung",
    "largest": "max|maximum|최대|최대값|최댓값|최고|最大",
    "smallest": "min|minimum|최소|최소값|최솟값|최저|最小",
    "count": "count|개수|anzahl",
}
_ALSO_NAMES = frozenset({"max", "min", "sum", "suma", "sd", "std", "media", "count", "계"})

WORDS = [word for words in _WORDS.values() for word in words.split("|")]
_STATISTICS = {
    word.replace(" ", ""): statistic
    for statistic, words in _WORDS.items()
    for word in words.split("|")
}
_ANY = "|".join(
    word if word.isascii() else " *".join(word) for word in sorted(WORDS, key=len, reverse=True)
)
# Korean and Japanese join words: 1반합계 is a total, but 내과계 is not.
_JOINED = "|".join(word for word in WORDS if not word.isascii() and len(word) > 1)
PATTERN = (
    rf"(?i)^(?:({_ANY})[ :.]*|.{{1,30}}? ({_ANY}):?|.{{1,30}}?({_JOINED}):?"
    rf"|({_ANY})[ :(].{{1,30}})$"
)
"""The word alone, last or first."""
_PATTERN = re.compile(PATTERN)


class SummaryWord(NamedTuple):
    statistic: Statistic
    is_sure: bool
    """No case or category is called so."""
    is_plain: bool
    """It stands alone, and is nobody's name. It may still be a category."""


@lru_cache(maxsize=4096)
def summary_word(cell: str) -> SummaryWord | None:
    if not (found := _PATTERN.match(cell)):
        return None
    word = "".join(found.groups("")).casefold().replace(" ", "")
    if word not in _STATISTICS:  # a dotless i matches, but folds to another letter
        return None
    return SummaryWord(
        _STATISTICS[word],
        word in _ONLY_TOTALS.replace(" ", "").split("|") and found[4] is None,
        found[1] is not None and word not in _ALSO_NAMES,
    )
