"""Runs a program from a clean start, within a limit on what it prints."""

import builtins
import io
import json
import math
import random
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from typing import Any, NoReturn

from .checks import check
from .errors import Flood, NoInputError, explain
from .reading import FILE

MOST_LINES = 3_000
MOST_CHARACTERS = 200_000


class Output(io.TextIOBase):
    """Passes on each line at once, so that it is on the page even if the worker is then ended."""

    def __init__(self, send: Callable[[str], object]) -> None:
        self.send, self.waiting = send, ""
        self.lines, self.characters = MOST_LINES, MOST_CHARACTERS

    def write(self, text: str) -> int:
        kept = "".join(text[: self.characters].splitlines(keepends=True)[: self.lines])
        self.characters -= len(kept)
        self.lines = max(0, self.lines - kept.count("\n"))
        self.waiting += kept
        if "\n" in kept:
            self.pass_on()
        if kept != text:
            raise Flood
        return len(text)

    def pass_on(self) -> None:
        if self.waiting:
            self.send(self.waiting)
        self.waiting = ""


def _no_input(*_: object) -> NoReturn:
    raise NoInputError


@contextmanager
def _undone_after(output: Any) -> Iterator[None]:
    """One interpreter serves every run, so put back what a beginner might overwrite."""
    before = [(vars(module), dict(vars(module))) for module in (builtins, math, random)]
    depth = sys.getrecursionlimit()
    vars(builtins)["input"] = _no_input
    try:
        with redirect_stdout(output), redirect_stderr(output), warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        for names, saved in before:
            names.update(saved)
            for name in names.keys() - saved.keys():
                del names[name]
        sys.setrecursionlimit(depth)


def run(source: str, send: Callable[[str], object]) -> dict[str, Any] | None:
    """Returns what went wrong, if anything did."""
    output = Output(send)
    try:
        with _undone_after(output):
            exec(compile(source, FILE, "exec", dont_inherit=True), {"__name__": "__main__"})
    except SystemExit:
        pass
    except BaseException as error:
        return explain(error, source)
    finally:
        output.pass_on()
    return None


def serve(source: str, post: Callable[[str], object]) -> None:
    """Posts the `Reply`s of web/exercise/protocol.ts. Checks go first: the run may never end."""

    def reply(kind: str, **fields: object) -> None:
        post(json.dumps({"kind": kind, **fields}))

    try:
        with _undone_after(io.StringIO()):
            checks = check(source)
    except (Exception, KeyboardInterrupt) as error:
        reply("done", problem=explain(error, source))
        return
    reply("checked", checks=checks)
    reply("done", problem=run(source, lambda text: reply("output", text=text)))
