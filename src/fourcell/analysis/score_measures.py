"""The metrics of a column of scores that need no threshold."""

import math

from fourcell.analysis.result import Measure
from fourcell.analysis.scored import Scored
from fourcell.core.curves import areas
from fourcell.core.metrics import NO_NEGATIVES, NO_POSITIVES, NOT_PROBABILITIES
from fourcell.inference.calibration import prevalence_losses, probability_losses
from fourcell.inference.delong import auc_interval
from fourcell.inference.score_bootstrap import average_precision_interval
from fourcell.inference.settings import Settings
from fourcell.sources.dataset import Dataset


def score_measures(
    dataset: Dataset, scored: Scored, resamples: int, settings: Settings
) -> dict[str, Measure]:
    ranking = scored.ranking
    auc, precision = areas(ranking)
    prevalence = ranking.positives / (ranking.positives + ranking.negatives)
    one_class = (NO_NEGATIVES if ranking.positives else NO_POSITIVES).reason
    measures = {
        "auc": Measure(
            auc, one_class if math.isnan(auc) else None, 0.5, auc_interval(ranking, auc, settings)
        ),
        "average_precision": Measure(
            precision,
            one_class if math.isnan(precision) else None,
            prevalence,
            average_precision_interval(ranking, precision, resamples, settings),
        ),
    }
    baselines = prevalence_losses(prevalence)
    if not scored.was_probability:
        return measures | {
            name: Measure(math.nan, NOT_PROBABILITIES.reason, b) for name, b in baselines.items()
        }
    losses = probability_losses(
        ((b.truth, b.outputs[scored.index]) for b in dataset.batches()), settings
    )
    return measures | {
        name: Measure(value, None, baselines[name], interval)
        for name, (value, interval) in losses.items()
    }
