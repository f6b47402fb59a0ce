"""The lesson's Python exercise: its program, and what a page needs to run and check it."""

from base64 import b64encode
from pathlib import Path
from typing import Any

from markupsafe import Markup

from fourcell.messages import language
from fourcell.views.page.assets import STATIC, words

HERE = Path(__file__).parent
BLANK = "?????"
BLANKS = ("precision", "recall", "f1", "flag", "rescale", "loss")
SOLUTIONS = {
    "precision": "divide(TP, TP + FP)",
    "recall": "divide(TP, TP + FN)",
    "f1": "divide(2 * precision * recall, precision + recall)",
    "flag": "score >= threshold",
    "rescale": "(score - lowest) / (highest - lowest)",
    "loss": "FN * miss_cost + FP * alarm_cost",
}


def program(filled: bool) -> str:
    """The program in the current language, with its six blanks or with their solutions."""
    text = (HERE / f"program.{language()}.txt").read_text(encoding="utf-8")
    for name in BLANKS if filled else ():
        text = text.replace(BLANK, SOLUTIONS[name], 1)
    return text


def exercise_payload() -> dict[str, Any]:
    """The `ExerciseData` of web/exercise/exercise.ts."""
    sources = sorted((HERE / "sandbox").glob("*.py"))
    return {
        "program": program(filled=False),
        "sandbox": {path.name: path.read_text(encoding="utf-8") for path in sources},
        "words": words("exercise"),
    }


def runtime_path() -> Path:
    """Pyodide and its worker, as one archive that the page unpacks. Serve it as plain bytes."""
    return STATIC / "python.bin"


def runtime_element(src: str | None = None) -> Markup:
    """The element that carries the runtime's licences, and the runtime itself or else its URL."""
    notices = Markup((STATIC / "python.licences.txt").read_text(encoding="utf-8"))
    element = Markup('<script type="text/plain" id="fc-python" data-src="{}">{}\n{}</script>')
    packed = "" if src else b64encode(runtime_path().read_bytes()).decode("ascii")
    return element.format(src or "", notices, packed)
