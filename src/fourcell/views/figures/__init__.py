"""A result as a Matplotlib figure. Matplotlib is an extra, so it is imported only on a call."""

from importlib.util import find_spec
from io import BytesIO
from typing import TYPE_CHECKING, Any

from fourcell.analysis.result import Result
from fourcell.messages import InputError, tr

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SUFFIXES = (".png", ".svg", ".pdf")

_UNDATED: dict[str, dict[str, Any]] = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


def require_matplotlib() -> None:
    if not (find_spec("matplotlib") and find_spec("koreanize_matplotlib")):
        raise InputError(
            tr(
                "Figures need Matplotlib and a Korean font, which the plot extra installs. "
                "In a clone of fourcell, run: {command}",
                command='pip install ".[plot]"',
            )
        )


def draw(result: Result) -> "Figure":
    require_matplotlib()
    from fourcell.views.figures import layout, sheet, style

    with style.applied():
        return sheet.compose(layout.rows_of(result))


def figure_bytes(result: Result, suffix: str) -> bytes:
    """A file of one of the `SUFFIXES`. The same result always gives the same bytes."""
    figure, file, suffix = draw(result), BytesIO(), suffix.lower()
    from fourcell.views.figures import style

    with style.applied():
        figure.savefig(file, format=suffix[1:], metadata=_UNDATED.get(suffix))
    return file.getvalue()
