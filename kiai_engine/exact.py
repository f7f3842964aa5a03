"""Exact numbers.

`Rational` is the element type of sympy's `QQ`, whose ground type is gmpy2. It compares and hashes equal to
the `Fraction` of the same value.
"""

from fractions import Fraction
from functools import lru_cache
from typing import TYPE_CHECKING, TypeAlias

import gmpy2
from sympy import QQ, factorint

from kiai_engine.errors import ModelError

if TYPE_CHECKING:
    Rational = Fraction  # sympy ships no type information, and the interface is the same
else:
    Rational = QQ.dtype

Exact: TypeAlias = Rational | Fraction | int | str
"""What public functions take: a rational, a whole number, or text such as "0.8" or "4/5"."""

ZERO, HALF, ONE = Rational(0), Rational(1, 2), Rational(1)

MAX_BITS = 13_288
"""The most bits in a numerator or denominator: 4,000 digits, below what Python refuses to print."""
PRECISE = gmpy2.context(precision=160)

_NEGLIGIBLE = Rational(1, 10**12)
_LONGEST_EXPONENT = len("-999")
_FIXED_BELOW = 200
"""Primes below this have a logarithm of their own."""


def rational(value: Exact) -> Rational:
    """The exact value. A float is refused: 0.8 is not 4/5."""
    if isinstance(value, float):
        raise ModelError(f'{value!r} is a float, and so not exact; write "{value!r}" or a Fraction')
    try:
        # gmpy2 would work out 1e99999999999, and end the process when memory runs out.
        if isinstance(value, str) and len(value.lower().partition("e")[2]) > _LONGEST_EXPONENT:
            raise ValueError
        return Rational(value)
    except (ValueError, TypeError, ZeroDivisionError):
        raise ModelError(f'{value!r} is not a number; write it like "0.8" or "4/5"') from None


def probability(value: Exact) -> Rational:
    """The exact value, which must lie between 0 and 1."""
    number = rational(value)
    if not 0 <= number <= 1:
        raise ModelError(f"{value} is not a probability: it must lie between 0 and 1")
    return number


def log2(value: Rational) -> Rational:
    """The base 2 logarithm of a positive rational, to 45 digits.

    Each prime below 200 has one fixed stand-in for its logarithm, and the rest is added up exactly. So
    sums of such logarithms that are equal in truth are equal here: a tie stays a tie, and 0 stays 0.
    """
    if value <= 0:
        raise ArithmeticError("logarithm of a number that is not positive")
    return _log2_whole(value.numerator) - _log2_whole(value.denominator)


@lru_cache(maxsize=1 << 14)
def _log2_whole(number: int) -> Rational:
    factors = factorint(int(number), limit=_FIXED_BELOW, use_rho=False, use_pm1=False, use_ecm=False)
    return sum((times * Rational(PRECISE.log2(factor)) for factor, times in factors.items()), ZERO)


LN_2 = Rational(PRECISE.log(2))
LOG10_2 = 1 / log2(Rational(10))


def is_same(one: Rational, other: Rational) -> bool:
    """Whether two values are equal, but for how their logarithms were approximated."""
    return abs(one - other) < _NEGLIGIBLE


def bits(value: Rational) -> int:
    """The size of its numerator or denominator, whichever is larger."""
    return max(value.numerator.bit_length(), value.denominator.bit_length())
