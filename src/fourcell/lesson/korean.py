"""What Korean prose needs of a template: particles that suit a computed number, and bold."""

import re
from collections.abc import Callable
from functools import partial

from fourcell.lesson.facts import shown

# Each is the form after a consonant, then the form after a vowel.
_PARTICLES = (("은", "는"), ("이", "가"), ("을", "를"), ("과", "와"), ("으로", "로"))
_DIGITS = str.maketrans("0123456789", "영일이삼사오육칠팔구")
_FINALS, _RIEUL = 28, 8
JOINER = "\u2060"


def _with_particle(forms: tuple[str, str], value: object) -> str:
    text = shown(value)
    last = text[-1:].translate(_DIGITS)
    final = (ord(last) - ord("가")) % _FINALS if "가" <= last <= "힣" else 0
    like_vowel = final == 0 or (final == _RIEUL and forms[1] == "로")
    return text + forms[like_vowel]


def particle_filters() -> dict[str, Callable[[object], str]]:
    """`{{ 59 | 을 }}` gives "59를"."""
    return {form: partial(_with_particle, forms) for forms in _PARTICLES for form in forms}


def closable_bold(markdown: str) -> str:
    """CommonMark leaves `**98%**가` open. A JOINER, dropped after rendering, closes it."""
    return re.sub(r"(?<=[^\w\s*])(?=\*\*[가-힣])", JOINER, markdown)
