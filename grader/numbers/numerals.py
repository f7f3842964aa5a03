"""One written number: its decimal mark, its groups of thousands and its power of ten."""

import re

from msgspec import Struct

from grader.notes import Unreadable
from grader.numbers.arithmetic import power, times
from kiai_engine.exact import Rational

_PLAIN = re.compile(r"([0-9]*)(?:([.,])([0-9]+))?")
_GROUPED = re.compile(r"([1-9][0-9]{0,2}([., '_])[0-9]{3}(?:\2[0-9]{3})*)(?:(?!\2)[.,]([0-9]+))?")
_TWO_WAYS = re.compile(r"[1-9][0-9]{0,2}([.,])[0-9]{3}")
_TEN = Rational(10)


class Digits(Struct, frozen=True):
    """How precisely a number was written."""

    places: int
    significant: int


class Numeral(Struct, frozen=True):
    value: Rational
    text: str
    digits: Digits


def from_digits(whole: str, decimals: str) -> Numeral:
    significant = (whole + decimals).lstrip("0")
    value = Rational(int(significant or 0), 10 ** len(decimals))
    whole = whole.lstrip("0") or "0"
    return Numeral(
        value, f"{whole}.{decimals}" if decimals else whole, Digits(len(decimals), len(significant))
    )


def read_numeral(text: str, *, counting: bool) -> Numeral:
    """A single point or comma is the decimal mark, unless a count has three digits after it."""
    mantissa, _, exponent = text.partition("e")
    if exponent:
        return _scaled(read_numeral(mantissa.strip(), counting=False), int(exponent.replace(" ", "")))
    plain = _PLAIN.fullmatch(text)
    if plain and not (counting and doubtful_mark(text)):
        return from_digits(plain[1], plain[3] or "")
    if grouped := _GROUPED.fullmatch(text):
        return from_digits(grouped[1].replace(grouped[2], ""), grouped[3] or "")
    raise Unreadable("bad-number", text=text)


def doubtful_mark(text: str) -> str | None:
    """The mark in a number such as 50,000, where it may set off decimals or thousands."""
    match = _TWO_WAYS.fullmatch(text)
    return match[1] if match else None


def decimal_mark(text: str) -> str | None:
    """The mark in a number such as 0,5, where it can only set off decimals."""
    match = _PLAIN.fullmatch(text)
    return match[2] if match and not doubtful_mark(text) else None


def _scaled(mantissa: Numeral, exponent: int) -> Numeral:
    value = times(mantissa.value, power(_TEN, Rational(exponent)))
    digits = Digits(mantissa.digits.places - exponent, mantissa.digits.significant)
    return Numeral(value, f"{mantissa.text}e{exponent}", digits)
