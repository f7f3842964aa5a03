"""The room that a formula takes in print. Its width is in em, and is estimated on the wide side."""

from functools import lru_cache
from math import fsum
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
    role_of,
)
from kiai.render.markup import CACHE_SIZE
from kiai.render.measure import text_width

_DIGIT = 0.5
_SCRIPT = 0.8
_SIGNS = {"⋅": 0.28, ".": 0.28, ",": 0.28, "∣": 0.28, "(": 0.39, ")": 0.39, "…": 1.2, "⟹": 1.5, "⟺": 1.6}


def width(row: Row) -> float:
    return fsum(map(_item, row))


@lru_cache(CACHE_SIZE)
def _item(item: Item) -> float:
    match item:
        case Atom():
            return _atom(item) * (1 if item.style == "plain" else 1.4 if item.style == "tall" else 1.15)
        case Space(em):
            return em
        case Fraction(top, bottom):
            return max(width(top), width(bottom)) + 0.25
        case Binomial(top, bottom):
            return max(width(top), width(bottom)) + 1.6
        case Script(base, below, above, stacked):
            scripts = _SCRIPT * max(width(below), width(above))
            arrowhead = 0.8 if role_of(item) == "relation" else 0
            return max(width(base), scripts + arrowhead) if stacked else width(base) + scripts
        case Root(body):
            return width(body) + 1.1
        case Accent(body):
            return width(body)
        case Fenced(_, body):
            return width(body) + 1.7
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


def is_tall(row: Row) -> bool:
    """Whether a formula needs more than the height of a line of text."""
    return any(_is_tall(item) for item in row if not isinstance(item, (Atom, Space)))


def _is_tall(item: Item) -> bool:
    match item:
        case Script(base, below, above, stacked):
            return (stacked and role_of(item) != "large") or is_tall(base + below + above)
        case Root(body) | Accent(body) | Fenced(_, body):
            return is_tall(body)
    return isinstance(item, Fraction | Binomial)
