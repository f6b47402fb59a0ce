"""Whole processes, with their peak memory. Linux and macOS."""

import json
import os
import subprocess
import sys
from pathlib import Path


def run(*words: str) -> tuple[str, float]:
    """A Python process's output, and its peak memory in MiB.

    A child's peak starts from its parent's size, so the caller must hold no data.
    """
    with subprocess.Popen(
        [sys.executable, *words], stdout=subprocess.PIPE, text=True, cwd=Path(__file__).parent
    ) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    return output, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def report(path: str, *more: str) -> tuple[list[float], float]:
    """AUC, average precision and the best F1 by the command; and its peak memory."""
    output, memory = run(
        "-m", "fourcell", "report", path, "--truth=y", "--score=s", "--best=f1", "--json", *more
    )
    model = json.loads(output)["models"][0]
    measures = model["metrics"] | model["decision"]["metrics"]
    return [measures[name]["value"] for name in ("auc", "average_precision", "f1")], memory


def assert_equal(figures: list[float], printed: str) -> None:
    assert all(abs(a - float(b)) < 1e-9 for a, b in zip(figures, printed.split(), strict=True))
