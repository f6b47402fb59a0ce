"""A report with its board from 2e8 rows of Parquet, beside the same from 1e7.

It needs 8 GB of temporary disk, and 6 GB of memory to check the figures against arrays.
"""

import tempfile
from functools import partial

from processes import assert_equal, report, run
from timing import duration, interleaved, print_machine, print_table

SMALL, LARGE = 10_000_000, 200_000_000

WRITE = """
import sys, numpy as np, pyarrow as pa, pyarrow.parquet as pq
path, rows, prevalence, tied = sys.argv[1], int(sys.argv[2]), *map(float, sys.argv[3:])
random, step = np.random.default_rng(0), 1_000_000
with pq.ParquetWriter(path, pa.schema({"y": pa.int64(), "s": pa.float64()})) as writer:
    for _ in range(rows // step):
        truth = (random.random(step) < prevalence).astype(np.int64)
        score = 1 / (1 + np.exp(2 - random.normal(size=step) - 1.5 * truth))
        score[random.random(step) < tied] = 0.125
        writer.write_table(pa.table({"y": truth, "s": score}))
"""
IN_MEMORY = """
import sys, polars as pl, fourcell as fc
frame = pl.scan_parquet(sys.argv[1]).cast({"y": pl.Int8}).collect(engine="streaming")
sweep = fc.sweep(frame["y"].to_numpy(), frame["s"].to_numpy())
print(sweep.auc, sweep.average_precision, sweep.best("f1").value)
"""


def measure(folder: str, prevalence: float, tied: float) -> list[str]:
    jobs = {}
    for rows in (SMALL, LARGE):
        run("-c", WRITE, path := f"{folder}/{rows}.parquet", str(rows), str(prevalence), str(tied))
        jobs[path] = partial(report, path, f"--html={folder}/board.html")
    figures, memory = jobs[path]()
    assert_equal(figures, run("-c", IN_MEMORY, path)[0])
    small, large = interleaved(jobs, rounds=3).values()
    return [
        f"{prevalence:.0%}",
        f"{tied:.0%}",
        duration(large),
        f"{memory:.0f} MiB",
        f"{large / LARGE / (small / SMALL):.2f}",
    ]


if __name__ == "__main__":
    print_machine("numpy", "polars")
    with tempfile.TemporaryDirectory() as scratch:
        print_table(
            ["Positive", "In one tie", "Time", "Memory", "Time a row, over that at 1e7"],
            (
                measure(scratch, *shares)
                for shares in ((0.02, 0), (0.5, 0), (0.02, 0.9), (0.5, 0.9))
            ),
        )
