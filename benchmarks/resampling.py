"""Resampling beside rapidstats, and what it adds to a default report."""

from functools import partial

import rapidstats
from timing import interleaved, made_up, print_machine, print_table

import fourcell as fc

ROWS, RESAMPLES = 100_000, 1000


def against_rapidstats(prevalence: float) -> list[str]:
    truth, score = made_up(ROWS, prevalence)
    bootstrap = rapidstats.Bootstrap(iterations=RESAMPLES, seed=0)
    jobs = {
        "ours": partial(fc.report, truth=truth, score=score, threshold=1, resamples=RESAMPLES),
        "theirs": partial(bootstrap.roc_auc, truth, score),
    }
    ours, theirs = interleaved(jobs, rounds=3).values()
    return [f"{prevalence:.0%}", f"{ours:.2f} s", f"{theirs / ours:.0f}"]


def added_by_default(rows: int) -> list[str]:
    cells = [f"{rows:,}"]
    for prevalence in (0.02, 0.5):
        truth, score = made_up(rows, prevalence)
        report = partial(fc.report, truth=truth, score=score, best="f1")
        default, without = interleaved(
            {"default": report, "none": partial(report, resamples=0)}, rounds=3
        ).values()
        resamples = report().to_dict()["terms"]["resamples"]
        cells.append(f"{default - without:.2f} s for {resamples:,}" if resamples else "left out")
    return cells


if __name__ == "__main__":
    print_machine("numpy", "rapidstats")
    print_table(
        ["Positive", "Time", "Times as fast as rapidstats"], map(against_rapidstats, (0.02, 0.5))
    )
    print_table(
        ["Rows", "2% positive", "50% positive"],
        map(added_by_default, (1000, 10_000, 100_000, 10**6)),
    )
