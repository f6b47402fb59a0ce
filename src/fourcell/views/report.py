"""Any result as a document."""

from fourcell.analysis.result import Result
from fourcell.views.classification import classification_parts
from fourcell.views.document import Part
from fourcell.views.regression import regression_parts


def report_parts(result: Result) -> list[Part]:
    if result.baseline_guess is not None:
        return regression_parts(result, result.baseline_guess)
    assert result.baselines is not None
    return classification_parts(result, result.baselines)
