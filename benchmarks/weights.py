"""Weights beside scikit-learn's weighted roc_curve, and segments beside the plain report."""

from functools import partial

import numpy as np
from sklearn.metrics import roc_curve
from timing import interleaved, made_up, print_machine, print_table

import fourcell as fc

ROWS = 10_000_000


def measure(prevalence: float) -> list[str]:
    truth, score = made_up(ROWS, prevalence)
    random = np.random.default_rng(1)
    weight, groups = random.exponential(size=ROWS), random.integers(100, size=ROWS)
    report = partial(fc.report, truth=truth, score=score, best="f1")

    def sweep() -> tuple[float, float]:
        weighted = fc.sweep(truth, score, weight=weight)
        return weighted.auc, weighted.best("f1").value

    jobs = {
        "ours": sweep,
        "theirs": partial(roc_curve, truth, score, sample_weight=weight),
        "plain": report,
        "segments": partial(report, by=groups),
    }
    ours, theirs, plain, segments = interleaved(jobs, rounds=3).values()
    return [
        f"{prevalence:.0%}",
        f"{ours:.2f} s",
        f"{theirs / ours:.1f}",
        f"{segments:.2f} s",
        f"{segments / plain:.1f}",
    ]


if __name__ == "__main__":
    print_machine("numpy", "scikit-learn")
    print_table(
        ["Positive", "Weighted sweep", "Times as fast", "100 segments", "Times the plain report"],
        map(measure, (0.02, 0.5)),
    )
