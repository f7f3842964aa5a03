"""How wide a formula is in print, in em. The estimate is on the wide side."""

import re
from functools import lru_cache
from typing import assert_never

from kiai.render.formula.tree import (
    Accent,
    Atom,
    Binomial,
    Fenced,
    Fraction,
    Item,
    Root,
    Row,
    Script,
    Space,
    parse,
    role_of,
)
from kiai.render.measure import text_width
from kiai.render.skeleton import CACHE_SIZE
from kiai_engine.errors import ExerciseError

_DIGIT = 0.5
_SCRIPT = 0.8
_SIGNS = {"⋅": 0.28, ".": 0.28, ",": 0.28, "∣": 0.28, "(": 0.39, ")": 0.39, "…": 1.2, "⟹": 1.5, "⟺": 1.6}
_ZEROS = str.maketrans("123456789", "0" * 9)
_LETTER = re.compile(r"[b-ln-vx-z](?<![\w\\].)(?!\w)")
_FRACTION = re.compile(r"\\frac\{([^{}\\]*(?:\\[a-z][^{}\\]*)*)\}\{([^{}\\]*(?:\\[a-z][^{}\\]*)*)\}")
_DECIMALS_OUTSIDE_BRACES = re.compile(r"\.00+(?![^{}]*\})")


@lru_cache(CACHE_SIZE)
def width(source: str) -> float:
    try:
        return _zeroed(source.translate(_ZEROS))
    except ExerciseError:  # raised again, in a message with the formula as it was written
        return _measured(source)


@lru_cache(CACHE_SIZE)
def _zeroed(source: str) -> float:
    """Parsing is slow, so what differs between variants is taken out first: digits, letters and fractions."""
    fractions = sum(max(map(_zeroed, halves)) for halves in _FRACTION.findall(source))
    rest = _FRACTION.sub(r"\\frac{}{}", source) if fractions else source
    shape = _DECIMALS_OUTSIDE_BRACES.sub(".0", rest)
    return _measured(_LETTER.sub("a", shape)) + _DIGIT * (len(rest) - len(shape)) + fractions


@lru_cache(CACHE_SIZE)
def _measured(source: str) -> float:
    return _row(parse(source, display=True))


def _row(row: Row) -> float:
    return sum(map(_item, row))


def _item(item: Item) -> float:
    match item:
        case Atom():
            return _atom(item) * (1 if item.style == "plain" else 1.4 if item.style == "tall" else 1.15)
        case Space(em):
            return em
        case Fraction(top, bottom):
            return max(_row(top), _row(bottom)) + 0.25
        case Binomial(top, bottom):
            return max(_row(top), _row(bottom)) + 1.6
        case Script(base, below, above, stacked):
            scripts = _SCRIPT * max(_row(below), _row(above))
            return (
                max(_row(base), scripts + 0.8 * (role_of(item) == "relation"))
                if stacked
                else _row(base) + scripts
            )
        case Root(body):
            return _row(body) + 1.1
        case Accent(body):
            return _row(body)
        case Fenced(_, body):
            return _row(body) + 1.7
    assert_never(item)


def _atom(atom: Atom) -> float:
    if atom.text in _SIGNS:
        return _SIGNS[atom.text]
    match atom.role:
        case "number":
            return _DIGIT * len(atom.text) - 0.22 * atom.text.count(".")
        case "binary" | "relation" | "prefix":
            return max(0.78, text_width(atom.text, 1))
        case "large":
            return 1.45
        case "variable":
            return text_width(atom.text, 1) + (0.08 if atom.text.isupper() else 0.02)
    return text_width(atom.text.replace("\xa0", " "), 1)
