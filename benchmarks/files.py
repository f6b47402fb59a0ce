"""`fourcell report` and `fourcell demo` as whole processes, beside pandas with scikit-learn."""

import tempfile
from collections.abc import Iterator
from functools import partial

from processes import assert_equal, report, run
from timing import duration, interleaved, print_machine, print_table

ROWS = 10_000_000

WRITE = """
import sys, polars as pl
from timing import made_up
frame = pl.DataFrame(dict(zip("ys", made_up(int(sys.argv[2]), float(sys.argv[3])))))
frame.write_csv(sys.argv[1] + ".csv"), frame.write_parquet(sys.argv[1] + ".parquet")
"""


def measure(folder: str) -> Iterator[list[str]]:
    for prevalence in (0.02, 0.5):
        run("-c", WRITE, f"{folder}/rows", str(ROWS), str(prevalence))
        for suffix in ("csv", "parquet"):
            path = f"{folder}/rows.{suffix}"
            jobs = {"ours": partial(report, path), "theirs": partial(run, "common_choice.py", path)}
            (figures, our_memory), (printed, their_memory) = (job() for job in jobs.values())
            assert_equal(figures, printed)
            ours, theirs = interleaved(jobs, rounds=5).values()
            yield [
                suffix,
                f"{prevalence:.0%}",
                duration(ours),
                f"{theirs / ours:.1f}",
                f"{our_memory:.0f} MiB",
                f"{our_memory / their_memory:.0%}",
            ]


def start_up() -> list[str]:
    jobs = {
        "ours": partial(run, "-m", "fourcell", "demo"),
        "theirs": partial(run, "-c", "import sklearn.metrics"),
    }
    return list(map(duration, interleaved(jobs, rounds=9).values()))


if __name__ == "__main__":
    print_machine("polars", "pandas", "scikit-learn")
    with tempfile.TemporaryDirectory() as scratch:
        print_table(
            ["File", "Positive", "Time", "Times as fast", "Memory", "Of theirs"], measure(scratch)
        )
    print_table(["`fourcell demo`", "`import sklearn.metrics`"], [start_up()])
