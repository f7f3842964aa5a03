"""The one reader of typed numbers.

`spelling` turns Unicode and LaTeX into plain signs, `sides` sets labels and units aside, `tokens` and
`numerals` find the numbers, and `grammar` works out each side with `arithmetic`. What can be read in two
ways is `Unreadable`.
"""

import re

import gmpy2
from msgspec import Struct

from grader.limits import check_size
from grader.names import folded
from grader.notes import Unreadable
from grader.numbers.grammar import Term, calculate, calculate_in_any_base
from grader.numbers.numerals import from_digits
from grader.numbers.sides import numeric_sides
from grader.numbers.spelling import plain_spelling
from grader.numbers.tokens import END, Token, tokenise
from grader.reading.lines import joined_lines
from kiai_engine.exact import Rational
from kiai_engine.rounding import Precision, decimal, fixed, unit
from templates.vocabulary import numbers

_DECIMAL = re.compile(r" *(-?)([0-9]{1,30})(?:[.,]([0-9]{1,30}))? *")
_BARE = re.compile(r"(?:[-+/^()0-9e]|[.,*](?=[0-9(]))*[0-9]\)*")  # nothing to respell or set aside
_IN_WORDS = numbers()
_LARGEST = 10**300  # so that a number fits a float, in JSON or a spreadsheet
_SHOWN = Precision(decimals=2, digits=6)
_SHOWN_PLACES = 12
_SHOWN_BELOW = 10**30
_NOISE = unit(30)  # logarithms and roots are good to 45 digits


class Number(Struct, frozen=True):
    """A typed answer, as it was read."""

    value: Rational
    places: int | None
    """The decimal place of the last typed digit: 3 for 0.660 and 28.4%, -3 for 2e3. None if calculated."""
    significant: int | None
    """Significant digits as typed: 3 for 0.660, and 0 for a zero. None if calculated."""
    shown: str
    """One line of plain text, such as `3/8 = 0.375`."""


def read_number(text: str) -> Number:
    """The value of a number or a calculation. In `x = y` it is that of y."""
    check_size(text)
    if match := _DECIMAL.fullmatch(text):
        sign, whole, decimals = match.groups("")
        numeral = from_digits(whole, decimals)
        value = -numeral.value if sign else numeral.value
        return Number(value, numeral.digits.places, numeral.digits.significant, sign + numeral.text)
    number = _read(text, counting=False)
    if abs(number.value) > _LARGEST:
        raise Unreadable("too-large")
    return number


def read_count(text: str) -> Number:
    """A whole number. Here 1.024 and 1,024 are both 1024."""
    check_size(text)
    number = _read(text, counting=True)
    if number.value.denominator != 1:
        raise Unreadable("not-whole", read=number.shown)
    return number


def _read(text: str, *, counting: bool) -> Number:
    *earlier, result = tokenise(_sides(text, counting), counting=counting)
    working, last = list(map(calculate_in_any_base, earlier)), calculate(result)
    for values in working:
        if not any(_agree(value, last) for value in values):
            raise Unreadable("sides-disagree", left=_shown(values[0]), right=_shown(last))
    if _is_explained(result):
        raise Unreadable("several-numbers")
    places, significant = (last.digits.places, last.digits.significant) if last.digits else (None, None)
    return Number(last.value, places, significant, _shown(last))


def _sides(text: str, counting: bool) -> list[str]:
    if _BARE.fullmatch(text):
        return [text]
    if "\n" in joined_lines(text.strip()):
        raise Unreadable("several-numbers")
    if (value := _IN_WORDS.get(folded(text))) is not None:
        return [str(value)]
    return numeric_sides(plain_spelling(text), counting=counting)


def _is_explained(tokens: list[Token]) -> bool:
    """`0.55 (0.25 + 0.3)` is a number with its working, and too much of a coincidence for a product."""
    first, *rest = tokens[tokens[0].kind == "-" :]
    if not first.numeral or len(first.text.strip("0.,")) < 2 or rest[0].kind != "(":
        return False
    return _agree(calculate(rest), calculate([*tokens[: -len(rest)], END]))


def _agree(side: Term, last: Term) -> bool:
    """Within one unit of the last typed digit."""
    gap = abs(side.value - last.value)
    digits = last.digits or side.digits
    if digits is None:
        return gap < _NOISE
    # A full unit comes from rounding on the way. That does not explain 0.3 = 0.4 or 2^5 = 31.
    rounded_on_the_way = side.digits is None and digits.places > 0
    return gap <= unit(digits.places) if rounded_on_the_way else gap < unit(digits.places)


def _shown(term: Term) -> str:
    value = term.value
    if term.digits and "e" not in term.text and "%" not in term.text:
        return term.text
    if value and not unit(_SHOWN_PLACES) <= abs(value) < _SHOWN_BELOW:
        return term.text if term.digits else f"{term.text} ≈ {gmpy2.mpfr(value, 53):.5e}"
    if 10**_SHOWN_PLACES % value.denominator == 0:
        return f"{term.text} = {decimal(value)}"
    return f"{term.text} ≈ {fixed(value, _SHOWN.places(value))}"
