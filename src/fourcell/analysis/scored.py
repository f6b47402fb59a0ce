"""One column of scores, counted."""

import math
from dataclasses import dataclass

from fourcell.core.goals import Goal
from fourcell.core.ranking import Ranking
from fourcell.core.rescaling import Rescaling
from fourcell.core.sorted_scores import SortedScores
from fourcell.messages import InputError, option, quoted, tr
from fourcell.sources.dataset import Dataset


@dataclass(frozen=True)
class Scored:
    name: str
    ranking: Ranking
    rescaling: Rescaling | None


def count_scores(dataset: Dataset, index: int, *, lower_is_positive: bool, rescale: bool) -> Scored:
    rescaling = _rescaling(dataset, index) if rescale else None
    pairs = (
        (batch.truth, rescaling(batch.outputs[index]) if rescaling else batch.outputs[index])
        for batch in dataset.batches()
    )
    return Scored(dataset.output_names[index], SortedScores(pairs, lower_is_positive), rescaling)


def _rescaling(dataset: Dataset, index: int) -> Rescaling:
    low, high = math.inf, -math.inf
    for batch in dataset.batches():
        scores = batch.outputs[index]
        low, high = min(low, float(scores.min())), max(high, float(scores.max()))
    if math.isinf(low) or math.isinf(high) or low == high:
        raise InputError(
            tr(
                "Column {name} runs from {low} to {high}. Infinite or constant scores cannot be "
                "rescaled, so leave out {rescale}.",
                name=quoted(dataset.output_names[index]),
                low=low,
                high=high,
                rescale=option("rescale", True),
            )
        )
    return Rescaling(low, high)


def refuse_prevalence_of_one_class(goal: Goal, positives: float, negatives: float) -> None:
    if goal.prevalence is not None and not (positives and negatives):
        raise InputError(
            tr(
                "{prevalence} needs both recall and specificity, but the data has only one class. "
                "Leave it out, or add rows of the other class.",
                prevalence=option("prevalence"),
            )
        )
