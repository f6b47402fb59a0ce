"""The reports, which take the commands' options as keywords."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Unpack

from fourcell.analysis import commands
from fourcell.analysis.options import (
    CellsOptions,
    DemoOptions,
    RegressionOptions,
    ReportOptions,
    refuse_unknown,
)
from fourcell.analysis.result import Result, Scorecard
from fourcell.messages import language, speaking
from fourcell.sources.loading import path_of
from fourcell.views.json import dumps, report_json
from fourcell.views.markdown import as_markdown
from fourcell.views.report import report_parts
from fourcell.views.saving import Identity, check_output, identity_of, writing


class Report:
    """A finished report: print it, read it with `to_dict`, or `save` it."""

    def __init__(self, result: Result, source: Identity | None = None) -> None:
        self._result, self._source, self._lang = result, source, language()

    def __str__(self) -> str:
        from fourcell.views.terminal import as_text

        with speaking(self._lang):
            return as_text(report_parts(self._result))

    __repr__ = __str__

    @property
    def decision(self) -> Scorecard | None:
        """The first model's rule, with its `threshold` and `cells`; None where none was chosen."""
        return self._result.models[0].decision

    @property
    def met(self) -> bool:
        """False where the command would exit with 1."""
        return self._result.met

    def to_dict(self) -> dict[str, Any]:
        """What `--json` prints."""
        with speaking(self._lang):
            return report_json(self._result)

    def to_markdown(self) -> str:
        with speaking(self._lang):
            return as_markdown(report_parts(self._result))

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the report in the format that the name ends in: .json, .md or .txt."""
        formats: dict[str, Callable[[], str]] = {
            ".json": lambda: dumps(self.to_dict()) + "\n",
            ".md": self.to_markdown,
            ".txt": lambda: f"{self}\n",
        }
        target = Path(path).expanduser()
        with speaking(self._lang):
            check_output(target, list(formats), self._source)
            with writing(target) as file:
                file.write(formats[target.suffix.lower()]().encode())


def _run(
    analyse: Callable[[], Result], options: Mapping[str, Any], group: type, data: Any = None
) -> Report:
    with speaking(options.get("lang")):
        refuse_unknown(options, group)
        return Report(analyse(), identity_of(path_of(data)))


def report(data: Any = None, **options: Unpack[ReportOptions]) -> Report:
    """Judge scores or predicted labels. `data` is a path or a frame, or is left out with arrays."""
    return _run(lambda: commands.run_report(data, options), options, ReportOptions, data)


def regression(data: Any = None, **options: Unpack[RegressionOptions]) -> Report:
    """Judge numeric predictions, beside always guessing one value."""
    return _run(lambda: commands.run_regression(data, options), options, RegressionOptions, data)


def cells(tp: int, fp: int, fn: int, tn: int, **options: Unpack[CellsOptions]) -> Report:
    """The report for four counts that you already have."""
    return _run(lambda: commands.run_cells((tp, fp, fn, tn), options), options, CellsOptions)


def demo(**options: Unpack[DemoOptions]) -> Report:
    """The report for the lesson's 1,000 people, on whole-number thresholds."""
    return _run(lambda: commands.run_demo(options), options, DemoOptions)
