"""The result of an analysis, as frozen data that every view reads."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple

from fourcell.core.cells import Cells
from fourcell.core.choice import Tie
from fourcell.core.counts import Counts, Floats
from fourcell.core.goals import Goal
from fourcell.core.ranking import Ranking
from fourcell.core.regression import Errors
from fourcell.core.rescaling import Rescaling
from fourcell.inference.settings import Interval, Settings
from fourcell.sources.columns import Task
from fourcell.sources.table import Place

Rule = Literal[">=", "<=", "nobody", "everybody", "given"]

MAX_LISTED_TIES = 20


@dataclass(frozen=True)
class Measure:
    value: float
    """NaN where it is undefined."""
    undefined: str | None = None
    """The reason, as a catalogue entry."""
    baseline: float = math.nan
    interval: Interval | None = None


@dataclass(frozen=True)
class Scorecard:
    """One rule: its cells and metrics."""

    rule: Rule
    threshold: float | None
    shown_threshold: str | None
    cells: Cells
    metrics: Mapping[str, Measure]
    goal: Goal | None = None
    """What chose it, where something did."""
    ties: tuple[Tie, ...] = ()
    at_prevalence: "Scorecard | None" = None
    expected: Mapping[str, Measure] = field(default_factory=dict)
    """On new data, for a threshold that was chosen on this data."""
    threshold_interval: Interval | None = None
    shown_interval: tuple[str | None, str | None] | None = None
    """None stands for "flag nobody"."""

    @property
    def counts(self) -> Counts:
        return Counts.of(*self.cells, math.nan if self.threshold is None else self.threshold)

    @property
    def judged(self) -> "Scorecard":
        """The figures that goals and requirements were held against."""
        return self.at_prevalence or self


class Baselines(NamedTuple):
    nobody: Scorecard
    everybody: Scorecard


class RowError(NamedTuple):
    place: Place
    truth: float
    predicted: float


@dataclass(frozen=True)
class Model:
    name: str
    metrics: Mapping[str, Measure] = field(default_factory=dict)
    """Those that need no threshold."""
    decision: Scorecard | None = None
    candidates: tuple[Scorecard, ...] = ()
    rescaling: Rescaling | None = None
    largest_errors: tuple[RowError, ...] = ()
    ranking: Ranking | None = field(default=None, repr=False)
    """For scores: what pages and figures are drawn from."""
    errors: Errors | None = field(default=None, repr=False)
    """The same for regression."""
    is_probability: bool = False


@dataclass(frozen=True)
class Comparison:
    a: str
    b: str
    differences: Mapping[str, Measure]
    """By metric: a minus b."""
    p_value: float


@dataclass(frozen=True)
class Finding:
    code: str
    model: str | None = None
    values: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Data:
    rows: int
    dropped: int = 0
    origin: str | None = None
    truth: str | None = None
    positive: str | None = None
    positives: float | None = None


@dataclass(frozen=True)
class Result:
    task: Task
    data: Data
    models: tuple[Model, ...]
    findings: tuple[Finding, ...]
    goal: Goal = field(default_factory=Goal)
    has_costs: bool = False
    baselines: Baselines | None = None
    baseline_guess: float | None = None
    """For regression, the one value that the baseline always predicts."""
    guess_is_mean: bool = False
    grid: Floats | None = None
    settings: Settings = field(default_factory=Settings)
    resamples: int = 0
    comparisons: tuple[Comparison, ...] = ()
    command: str = ""
    """How the command line begins that would read the same data. It names no folder."""
    board_start: float | None = None
    """Where a board's line begins when no threshold was chosen."""

    @property
    def met(self) -> bool:
        """False where a requirement fails or no threshold qualifies."""
        return not any(f.code in ("requirement-not-met", "goal-undefined") for f in self.findings)

    def without_rows(self) -> "Result":
        """Without the values of single rows: the largest errors, and the ends of a rescaling."""
        models = (replace(model, largest_errors=(), rescaling=None) for model in self.models)
        return replace(self, models=tuple(models))
