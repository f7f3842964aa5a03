"""Arithmetic on what students type: exact where it can be, and never large enough to be slow."""

import gmpy2

from grader.notes import Unreadable
from kiai_engine.exact import MAX_BITS, PRECISE, Rational, bits, log2


def plus(left: Rational, right: Rational) -> Rational:
    return _bounded(left + right)


def times(left: Rational, right: Rational) -> Rational:
    return _bounded(left * right)


def divided(left: Rational, right: Rational) -> Rational:
    if not right:
        raise Unreadable("division-by-zero")
    return _bounded(left / right)


def power(base: Rational, exponent: Rational) -> Rational:
    """The size is estimated first, from below; the result then has at most twice that size."""
    if abs(exponent) * max(bits(base) - 1, 1) > MAX_BITS:
        raise Unreadable("too-large")
    if (not base and exponent <= 0) or (base < 0 and exponent.denominator != 1):
        raise Unreadable("no-value")
    if base in (0, 1):
        return base
    root = base if exponent.denominator == 1 else _exact_root(base, exponent.denominator)
    if root is None:
        return _bounded(Rational(PRECISE.exp2(gmpy2.mpfr(exponent * log2(base), PRECISE.precision))))
    return _bounded(root**exponent.numerator)


def logarithm(value: Rational) -> Rational:
    """To base 2."""
    if value <= 0:
        raise Unreadable("no-value")
    return log2(value)


def _exact_root(value: Rational, degree: int) -> Rational | None:
    if degree > bits(value):
        return None
    top, top_is_exact = gmpy2.iroot(value.numerator, degree)
    bottom, bottom_is_exact = gmpy2.iroot(value.denominator, degree)
    return Rational(top, bottom) if top_is_exact and bottom_is_exact else None


def _bounded(value: Rational) -> Rational:
    if bits(value) > MAX_BITS:
        raise Unreadable("too-large")
    return value
