"""`fourcell report` as a whole process, beside pandas with scikit-learn. Linux and macOS."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from timing import interleaved, print_machine, print_table

ROWS = 10_000_000

WRITE = """
import sys, polars as pl
from timing import made_up
frame = pl.DataFrame(dict(zip("ys", made_up(int(sys.argv[2]), float(sys.argv[3])))))
frame.write_csv(sys.argv[1] + ".csv"), frame.write_parquet(sys.argv[1] + ".parquet")
"""
THEIRS = """
import sys, pandas as pd
from arrays import with_scikit_learn
frame = (pd.read_csv if sys.argv[1].endswith("csv") else pd.read_parquet)(sys.argv[1])
print(*with_scikit_learn(frame["y"], frame["s"]))
"""


def run(*words: str) -> tuple[str, float]:
    """A Python process's output, and its peak memory in MiB."""
    here = Path(__file__).parent
    with subprocess.Popen(
        [sys.executable, *words], stdout=subprocess.PIPE, text=True, cwd=here
    ) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return output, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def report(path: str) -> tuple[list[float], float]:
    output, memory = run(
        "-m", "fourcell", "report", path, "--truth=y", "--score=s", "--best=f1", "--json"
    )
    model = json.loads(output)["models"][0]
    measures = model["metrics"] | model["decision"]["metrics"]
    return [measures[name]["value"] for name in ("auc", "average_precision", "f1")], memory


def measure(folder: str) -> Iterator[list[str]]:
    for prevalence in (0.02, 0.5):
        run("-c", WRITE, f"{folder}/rows", str(ROWS), str(prevalence))
        for suffix in ("csv", "parquet"):
            path = f"{folder}/rows.{suffix}"
            jobs = {"ours": partial(report, path), "theirs": partial(run, "-c", THEIRS, path)}
            (figures, our_memory), (output, their_memory) = report(path), run("-c", THEIRS, path)
            assert all(
                abs(a - float(b)) < 1e-9 for a, b in zip(figures, output.split(), strict=True)
            )
            ours, theirs = interleaved(jobs, rounds=3).values()
            yield [
                suffix,
                f"{prevalence:.0%}",
                f"{ours:.2f} s",
                f"{theirs / ours:.1f}",
                f"{our_memory:.0f} MiB",
                f"{our_memory / their_memory:.0%}",
            ]


if __name__ == "__main__":
    print_machine("polars", "pandas", "scikit-learn")
    with tempfile.TemporaryDirectory() as scratch:
        print_table(
            ["File", "Positive", "Time", "Times as fast", "Memory", "Of theirs"], measure(scratch)
        )
