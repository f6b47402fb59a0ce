"""The table of every candidate threshold."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from fourcell.analysis import findings
from fourcell.analysis.classification import class_cases, describe
from fourcell.analysis.request import Request
from fourcell.analysis.result import Data, Finding
from fourcell.analysis.scored import Scored
from fourcell.core.counts import Counts
from fourcell.core.ranking import candidates, distinct_scores, flag_nobody
from fourcell.core.spread_scores import SpreadScores
from fourcell.messages import InputError, option, tr
from fourcell.sources.dataset import Dataset

MAX_THRESHOLDS_OF_LARGE_DATA = 50_000_000


@dataclass(frozen=True)
class ThresholdTable:
    scored: Scored
    request: Request
    counts: Counts
    """Thresholds rising, and "flag nobody" last where it is a candidate."""
    columns: Mapping[str, str]


def tabulate(
    scored: Scored, request: Request, columns: Mapping[str, str] | None = None
) -> ThresholdTable:
    ranking = scored.ranking
    request = replace(
        request.for_classes(ranking.positives, ranking.negatives), goal=scored.suited(request.goal)
    )
    if request.grid is None and isinstance(ranking, SpreadScores):
        _limit(distinct_scores(ranking))
    counts = candidates(ranking, request.grid)
    if ranking.lower_is_positive:
        falling = len(counts) - int(np.isnan(counts.threshold[-1]))
        counts = Counts.joined([counts[:falling][::-1], counts[falling:]])
    return ThresholdTable(scored, request, counts, columns or {})


def _limit(count: int) -> None:
    if count > MAX_THRESHOLDS_OF_LARGE_DATA:
        raise InputError(
            tr(
                "There are {count:,} thresholds, and a table holds at most {limit:,}. Take fewer "
                "with {grid}.",
                count=count,
                limit=MAX_THRESHOLDS_OF_LARGE_DATA,
                grid=option("grid"),
            )
        )


def about_table(dataset: Dataset, table: ThresholdTable) -> tuple[Data, list[Finding]]:
    ranking = table.scored.ranking
    found = [
        *findings.about_classes(*class_cases(dataset, flag_nobody(ranking))),
        *findings.about_reading(dataset),
    ]
    return describe(dataset, ranking.positives), found
