"""The lesson's illustrations."""

from markupsafe import Markup

DRAWINGS: dict[str, object] = {}


def figure(name: str, caption: Markup, words: dict[str, str]) -> str:
    return caption


def fraction(name: str, above: object, below: object) -> str:
    return name
