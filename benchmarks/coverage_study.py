"""Do the intervals, the guarantee and the out-of-bag figure do what they say?

Scores are normal in each class, so the truth is known. Usage: coverage_study.py [TRIALS]
"""

import math
import sys
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.special import expit, ndtr, ndtri
from timing import print_table

import fourcell as fc

SIZES = {20: (1000, 0.02), 100: (2000, 0.05), 1000: (10_000, 0.1)}
"""Rows and prevalence, by the expected number of positives."""
RESAMPLES = 400
COST_OF_A_MISS = 50
AT_THRESHOLD = (
    "accuracy precision recall specificity npv f1 balanced_accuracy youden mcc kappa "
    "lr_positive lr_negative cost"
)

Trial = dict[str, float]


@dataclass(frozen=True)
class Population:
    rows: int
    prevalence: float
    auc: float = 0.9

    @property
    def gap(self) -> float:
        return float(math.sqrt(2) * ndtri(self.auc))

    def draw(self, random: np.random.Generator) -> dict[str, Any]:
        truth = random.random(self.rows) < self.prevalence
        return {"truth": truth, "score": random.normal(size=self.rows) + self.gap * truth}

    def cells(self, threshold: Any, prevalence: float | None = None) -> Any:
        share, threshold = (
            prevalence or self.prevalence,
            math.inf if threshold is None else threshold,
        )
        recall, fpr = ndtr(self.gap - threshold), ndtr(-threshold)
        shares = share * recall, (1 - share) * fpr, share * (1 - recall), (1 - share) * (1 - fpr)
        return fc.Cells(*(self.rows * cell for cell in shares))

    def value(self, name: str, threshold: float | None) -> float:
        cells = self.cells(threshold)
        return float(
            COST_OF_A_MISS * cells.fn + cells.fp if name == "cost" else getattr(cells, name)
        )

    def probability(self, score: Any) -> Any:
        return expit(
            self.gap * (score - self.gap / 2) + math.log(self.prevalence / (1 - self.prevalence))
        )

    def without_threshold(self) -> Trial:
        scores = self.gap + ndtri((np.arange(20_000) + 0.5) / 20_000)
        cells, hit, false = (
            self.cells(scores),
            self.probability(scores),
            self.probability(scores - self.gap),
        )
        share = self.prevalence
        return {
            "auc": self.auc,
            "average_precision": np.mean(cells.tp / (cells.tp + cells.fp)),
            "brier": share * np.mean((1 - hit) ** 2) + (1 - share) * np.mean(false**2),
            "log_loss": -share * np.mean(np.log(hit)) - (1 - share) * np.mean(np.log1p(-false)),
        }


def covered(measures: dict[str, Any], truths: Trial, prefix: str = "") -> Trial:
    intervals = {name: measures[name]["interval"] for name in truths}
    return {
        prefix + name: float(ends[0]) <= truths[name] <= float(ends[1])
        for name, ends in intervals.items()
        if ends
    }


def given_threshold(population: Population, random: np.random.Generator) -> Trial:
    data, threshold = population.draw(random), 0.8 * population.gap
    model = fc.report(
        truth=data["truth"],
        score=population.probability(data["score"]),
        threshold=population.probability(threshold),
        cost_fn=COST_OF_A_MISS,
        prevalence=0.3,
        resamples=RESAMPLES,
    ).to_dict()["models"][0]
    restated, card = population.cells(threshold, 0.3), model["decision"]
    return {
        **covered(
            card["metrics"],
            {name: population.value(name, threshold) for name in AT_THRESHOLD.split()},
        ),
        **covered(
            card["at_prevalence"]["metrics"],
            {"precision": restated.precision, "npv": restated.npv},
            "restated ",
        ),
        **covered(model["metrics"], population.without_threshold()),
    }


def high_auc(population: Population, random: np.random.Generator) -> Trial:
    data = Population(population.rows, population.prevalence, 0.98).draw(random)
    model = fc.report(**data, threshold=0, resamples=0).to_dict()["models"][0]
    return covered(model["metrics"], {"auc": 0.98}, "at 0.98, ")


def errors(population: Population, random: np.random.Generator) -> Trial:
    """As many rows as the others have positives."""
    rows = round(population.rows * population.prevalence)
    truth, found = 10 + 2 * random.normal(size=rows), {}
    kinds = {
        "": (
            random.normal(size=rows),
            {
                "mae": math.sqrt(2 / math.pi),
                "rmse": 1,
                "r2": 0.75,
                "median_ae": ndtri(0.75),
                "bias": 0,
            },
        ),
        "heavy-tailed ": (
            random.standard_t(3, rows),
            {"mae": 2 * math.sqrt(3) / math.pi, "rmse": math.sqrt(3)},
        ),
    }
    for prefix, (noise, truths) in kinds.items():
        model = fc.regression(truth=truth, predicted=truth + noise, resamples=RESAMPLES).to_dict()[
            "models"
        ][0]
        found |= covered(model["metrics"], truths, prefix)
    return found


def guarantee(population: Population, random: np.random.Generator) -> Trial:
    data, found = population.draw(random), {}
    sweep = fc.sweep(**data)
    for name, bound in (("recall", 0.8), ("specificity", 0.9)):
        for label, confidence in (("plain", None), ("guaranteed", 0.95)):
            try:
                threshold = sweep.best(require=f"{name}>={bound}", guarantee=confidence).threshold
            except fc.NoThreshold:
                continue
            found[f"{name}>={bound}, {label}"] = population.value(name, threshold) >= bound
    return found


def biases(population: Population, random: np.random.Generator) -> Trial:
    data, found = population.draw(random), {}
    for name in ("f1", "cost"):
        card = fc.report(
            **data, best=name, cost_fn=COST_OF_A_MISS, resamples=RESAMPLES // 2
        ).decision
        assert card is not None
        truth = population.value(name, card.threshold)
        found[f"{name}, in sample"] = card.metrics[name].value - truth
        found[f"{name}, out of bag"] = card.expected[name].value - truth
    return found


def means(
    study: Callable[[Population, np.random.Generator], Trial], positives: int, trials: int
) -> Trial:
    results = defaultdict(list)
    for trial in range(trials):
        for name, value in study(
            Population(*SIZES[positives]), np.random.default_rng([positives, trial])
        ).items():
            results[name].append(value)
    return {name: float(np.mean(values)) for name, values in results.items()}


if __name__ == "__main__":
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 1000
    for title, studies, style, times in (
        ("Interval", (given_threshold, high_auc, errors), ".1%", 1),
        ("Requirement kept", (guarantee,), ".1%", 4),
        ("Bias", (biases,), "+.3f", 0.5),
    ):
        lines = []
        for one in studies:
            columns = [means(one, size, int(count * times)) for size in SIZES]
            lines += [
                [name, *(format(column[name], style) for column in columns)] for name in columns[-1]
            ]
        print_table([title, *(f"{size:,}" for size in SIZES)], lines)
