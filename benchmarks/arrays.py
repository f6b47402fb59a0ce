"""AUC, average precision and the best F1 from arrays, beside one np.sort and scikit-learn."""

import tracemalloc
from functools import partial
from typing import Any

import numpy as np
from sklearn import metrics
from timing import interleaved, made_up, print_machine, print_table

import fourcell as fc

ROWS = 10_000_000


def with_fourcell(truth: Any, score: Any) -> tuple[float, float, float]:
    sweep = fc.sweep(truth, score)
    return sweep.auc, sweep.average_precision, sweep.best("f1").value


def with_scikit_learn(truth: Any, score: Any) -> tuple[float, float, float]:
    precision, recall, _ = metrics.precision_recall_curve(truth, score)
    f1 = 2 * precision * recall / np.maximum(precision + recall, 1e-300)
    average_precision = -np.sum(np.diff(recall) * precision[:-1])
    return metrics.roc_auc_score(truth, score), average_precision, f1.max()


def measure(prevalence: float) -> list[str]:
    data = made_up(ROWS, prevalence)
    tracemalloc.start()
    ours = with_fourcell(*data)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    np.testing.assert_allclose(ours, with_scikit_learn(*data), rtol=1e-9)
    jobs = {
        "ours": partial(with_fourcell, *data),
        "sort": partial(np.sort, data[1]),
        "theirs": partial(with_scikit_learn, *data),
    }
    ours_s, sort_s, theirs_s = interleaved(jobs, rounds=5).values()
    return [
        f"{prevalence:.0%}",
        f"{ours_s * 1000:.0f} ms",
        f"{ours_s / sort_s:.2f}",
        f"{theirs_s / ours_s:.0f}",
        f"{peak / ROWS:.1f}",
    ]


if __name__ == "__main__":
    print_machine("numpy", "scikit-learn")
    print_table(
        ["Positive", "Time", "Times one np.sort", "Times as fast as scikit-learn", "Bytes a row"],
        map(measure, (0.02, 0.5)),
    )
