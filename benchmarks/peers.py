"""The same work by scors, rapidstats, polars-ds and scikit-learn.

Each gets its input in the form that it likes best, made before the clock starts.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
import polars_ds
import rapidstats.metrics as rapidstats
import scors
from sklearn import metrics

Jobs = dict[str, Callable[[], Any]]


def auc(truth: Any, score: Any) -> Jobs:
    booleans, frame = truth.astype(bool), pl.DataFrame({"y": truth.astype(np.uint32), "s": score})
    return {
        "scors": lambda: scors.roc_auc(booleans, score),
        "rapidstats": lambda: rapidstats.roc_auc(booleans, score),
        "polars-ds": lambda: frame.select(polars_ds.query_roc_auc("y", "s")).item(),
        "scikit-learn": lambda: metrics.roc_auc_score(truth, score),
    }


def areas(truth: Any, score: Any) -> tuple[float, float]:
    order = score.argsort()
    rising = truth.astype(bool)[order], score[order], None, scors.Order.ASCENDING
    return scors.roc_auc(*rising), scors.average_precision(*rising)


def auc_of_sorted(truth: Any, score: Any) -> Jobs:
    booleans = truth.astype(bool)
    return {"scors": lambda: scors.roc_auc(booleans, score, order=scors.Order.ASCENDING)}


def weighted_auc(truth: Any, score: Any, weight: Any) -> Jobs:
    booleans = truth.astype(bool)
    return {
        "scors": lambda: scors.roc_auc(booleans, score, weight),
        "rapidstats": lambda: rapidstats.roc_auc(booleans, score, weight),
    }


def table(truth: Any, score: Any) -> Jobs:
    booleans, frame = truth.astype(bool), pl.DataFrame({"y": truth.astype(np.uint32), "s": score})
    cells = ["tp", "fp", "fn", "tn"]
    return {
        "rapidstats": lambda: rapidstats.confusion_matrix_at_thresholds(
            booleans, score, metrics=cells
        ),
        "polars-ds": lambda: frame.select(polars_ds.query_tpr_fpr("y", "s")),
        "scikit-learn": lambda: metrics.confusion_matrix_at_thresholds(truth, score),
    }


def caught_in(peer: str, result: Any, positives: int) -> Any:
    """From a peer's `table`: TP at each distinct score, rising."""
    if peer == "rapidstats":
        return result.filter(metric="tp").sort("threshold")["value"].to_numpy()
    if peer == "polars-ds":
        rates = result.to_series().struct.unnest().filter(pl.first().is_finite()).sort(pl.first())
        return (rates["tpr"] * positives).round().to_numpy()
    return result[3][::-1]


def count(truth: Any, predicted: Any) -> Jobs:
    frame = pl.DataFrame({"y": truth, "p": predicted.astype(np.uint8)})

    def by_rapidstats() -> tuple[float, ...]:
        cells = rapidstats.confusion_matrix(truth, predicted)
        return cells.tp, cells.fp, cells.fn, cells.tn

    def by_polars_ds() -> tuple[float, ...]:
        cells = frame.select(polars_ds.query_confusion_matrix("y", "p")).item()
        return cells["tp"], cells["fp"], cells["fn"], cells["tn"]

    return {
        "rapidstats": by_rapidstats,
        "polars-ds": by_polars_ds,
        "scikit-learn": lambda: metrics.confusion_matrix(truth, predicted).ravel()[[3, 1, 2, 0]],
    }
