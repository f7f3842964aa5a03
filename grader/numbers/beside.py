"""Numbers that stand beside an answer: the same one again, or a rival."""

import re

from grader.marks import Reading
from grader.numbers import Number
from kiai_engine.exact import Rational
from kiai_engine.rounding import unit
from templates.vocabulary import pattern

_ARITHMETIC = re.compile(
    rf"{pattern('arithmetic', 'percent')}|[%‰]|\bx\d|\b(?:log\w*|l[ndg]|sqrt|max|min)\(", re.IGNORECASE
)
_NUMBER = re.compile(r"(?<![^\W\d])\d")
_TALLY = re.compile(r"(?<![\d.,/])\d+ (?=[^\W\d_]{2})")
_ENOUGH_PLACES = 3


def agrees(other: Reading, answer: Reading) -> bool:
    """Whether one is the other rounded. The answer must not lose by being the rounded one."""
    beside: Number = other.value
    own: Number = answer.value
    gap = abs(beside.value - own.value)
    places = min((x.places for x in (beside, own) if x.places is not None), default=None)
    if not gap or places is None or places < 2 or (own.places == places < _ENOUGH_PLACES):
        return not gap
    return gap <= unit(places) if None in (beside.places, own.places) else 2 * gap <= unit(places)


def has_rival(text: str, answer: Rational) -> bool:
    """A whole number before a word counts something else, unless the answer is a whole number too."""
    if _ARITHMETIC.search(text):
        return True
    return bool(_NUMBER.search(text if answer.denominator == 1 else _TALLY.sub("", text)))
