"""The few pieces of LaTeX that labels are made of."""

import re
from collections.abc import Callable

from kiai_engine.exact import Rational
from kiai_engine.rounding import decimal, decimals

_ESCAPES = {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"} | {
    character: "\\" + character for character in "{}$&#%_"
}
_TABLE = str.maketrans(_ESCAPES)
_WORD = re.compile(r"\\text\{([^{}\\]*)\}")


class Tex(str):
    """LaTeX math, which a template prints as it is. Any other string is printed as text."""

    __slots__ = ()


def word(text: str) -> Tex:
    """A name inside math. It is translated with the rest of the exercise's names."""
    return Tex(rf"\text{{{escaped(text)}}}")


def escaped(text: str) -> str:
    return text.translate(_TABLE)


def gain_label(attribute: str) -> str:
    """By this label, a tree in a long question finds the gains that were asked before it."""
    return rf"\mathrm{{Gain}}({word(attribute)})"


def translated(math: str, translate: Callable[[str], str]) -> str:
    """The math with each `word` in it put in another language.

    This reads our own LaTeX, because an author builds a label as a string, before its language is known.
    """
    return _WORD.sub(lambda match: word(translate(match[1])), math)


def number(value: Rational) -> Tex:
    """The value without loss: as a decimal if that ends, and otherwise as a fraction."""
    return Tex(fraction(value) if decimals(value) is None else decimal(value))


def fraction(value: Rational) -> Tex:
    if value.denominator == 1:
        return Tex(value)
    sign = "-" if value < 0 else ""
    return Tex(rf"{sign}\frac{{{abs(value.numerator)}}}{{{value.denominator}}}")
