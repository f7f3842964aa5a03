"""The typical ways in which a number is copied wrongly."""

from collections.abc import Iterator
from functools import lru_cache
from string import digits

from kiai_engine.exact import Rational
from kiai_engine.rounding import decimals, fixed

_LONGEST = 12


def swaps(text: str) -> Iterator[Rational]:
    """What a decimal becomes when two neighbouring digits change places."""
    for place in range(len(text) - 1):
        one, other = text[place], text[place + 1]
        if one != other and one in digits and other in digits:
            yield Rational(text[:place] + other + one + text[place + 2 :])


def digit_changes(text: str) -> Iterator[Rational]:
    """What a decimal becomes when one of its significant digits is taken for another."""
    for place in range(len(text) - len(text.lstrip("-0.")), len(text)):
        if text[place] in digits:
            for digit in digits.replace(text[place], ""):
                yield Rational(text[:place] + digit + text[place + 1 :])


def as_text(value: Rational, places: int = 0) -> str:
    """A number as a decimal with at least so many places. Empty if it is too long to be copied by eye."""
    needed = decimals(value) if max(abs(value.numerator), value.denominator) < 10**_LONGEST else None
    if needed is None or max(needed, places) > _LONGEST:
        return ""
    return fixed(value, max(needed, places))


@lru_cache(maxsize=1 << 10)
def misreadings(value: Rational) -> tuple[Rational, ...]:
    """Swapped digits, a lost minus, a zero more or less, and one digit off.

    Nobody reads a number as 0, or 0.7 as 7.
    """
    text = as_text(value)
    tenfold = [] if abs(value) < 1 <= abs(value * 10) else [value * 10]
    found = dict.fromkeys([*swaps(text), abs(value), *tenfold, value / 10, *digit_changes(text)])
    return tuple(other for other in found if other and other != value)
