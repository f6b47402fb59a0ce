"""A progress bar on standard error, for long waits on a terminal."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fourcell.messages.quoting import printable

PATIENCE_SECONDS = 0.4


@contextmanager
def progress(description: str, *, is_wanted: bool = True) -> Iterator[Callable[[float], None]]:
    """Yields a function to call with the share done so far. Until then, the bar only pulses."""
    if not (is_wanted and sys.stderr and sys.stderr.isatty()):
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

    bar = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    task = bar.add_task(printable(description), total=None)
    delay = threading.Timer(PATIENCE_SECONDS, bar.start)
    delay.start()
    try:
        yield lambda done: bar.update(task, total=1, completed=done)
    finally:
        delay.cancel()
        delay.join()
        if bar.live.is_started:
            bar.stop()
