"""Work on a few threads, which NumPy's sorts and searches run on side by side."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Out = TypeVar("Out")

# The work is bound by memory and by the interpreter's lock, so more threads gain little.
_THREADS = min(os.cpu_count() or 1, 4)


def map_on_threads(
    work: Callable[[Item], Out], items: Sequence[Item], *, worthwhile: bool
) -> list[Out]:
    """`map`, in order. Starting threads is not `worthwhile` for small data."""
    if not worthwhile:
        return [work(item) for item in items]
    pool = ThreadPoolExecutor(_THREADS)
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)
