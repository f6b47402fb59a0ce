"""One column of scores, counted."""

import math
from dataclasses import dataclass, replace

import numpy as np

from fourcell.core.counts import Bools, Scores
from fourcell.core.goals import Goal
from fourcell.core.ranking import Ranking
from fourcell.core.rescaling import Rescaling
from fourcell.core.sorted_scores import SortedScores
from fourcell.core.weighted_scores import LoadedRows, WeightedScores
from fourcell.messages import InputError, option, quoted, tr
from fourcell.sources.dataset import Batch, Dataset
from fourcell.sources.loads import rows_differ


@dataclass(frozen=True)
class Scored:
    name: str
    index: int
    """Among a batch's outputs."""
    ranking: Ranking
    rescaling: Rescaling | None

    def scores(self, batch: Batch) -> Scores:
        return _rescaled(batch.outputs[self.index], self.rescaling)

    def flags(self, threshold: float | None, batch: Batch) -> Bools:
        scores = self.scores(batch)
        with np.errstate(over="ignore"):
            line = self.ranking.dtype.type(math.nan if threshold is None else threshold)
        return np.asarray(scores <= line if self.ranking.lower_is_positive else scores >= line)

    @property
    def was_probability(self) -> bool:
        """Whether the scores lie in 0..1 as given, with higher meaning positive."""
        low, high = self.rescaling or self.ranking.ends
        return not self.ranking.lower_is_positive and low >= 0 and high <= 1

    @property
    def is_probability(self) -> bool:
        """Whether its thresholds are probabilities too."""
        return self.was_probability and self.rescaling is None

    def suited(self, goal: Goal) -> Goal:
        return replace(goal, on_probabilities=self.is_probability)


def _rescaled(scores: Scores, rescaling: Rescaling | None) -> Scores:
    return rescaling(scores) if rescaling else scores


def count_scores(
    dataset: Dataset, index: int, *, lower_is_positive: bool, rescale: bool | Rescaling
) -> Scored:
    rescaling = (
        rescale
        if isinstance(rescale, Rescaling)
        else _rescaling(dataset, index)
        if rescale
        else None
    )
    rows = (
        LoadedRows(b.truth, _rescaled(b.outputs[index], rescaling), b.weight, b.amount)
        for b in dataset.batches()
    )
    if rows_differ(dataset.columns):
        ranking: Ranking = WeightedScores(rows, lower_is_positive, is_sampled=dataset.is_sampled)
    else:
        ranking = SortedScores((loaded[:2] for loaded in rows), lower_is_positive)
    return Scored(dataset.output_names[index], index, ranking, rescaling)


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
