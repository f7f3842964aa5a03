"""Exact amounts of information.

An entropy of rational probabilities is a rational combination of the logarithms of primes. A whole number
has one factorisation, so two such combinations are equal only if their coefficients are: a tie between two
gains is seen exactly, where floats miss about one in twenty.

sympy factorises, and settles near ties. The sums are kept as coefficients and not as sympy's expressions,
which do not see that log 6 is log 2 + log 3 until they are expanded, and are too slow for a batch.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, total_ordering
from typing import Any, TypeAlias

import sympy

from kiai_engine import exact
from kiai_engine.errors import ModelError
from kiai_engine.exact import ZERO, Exact, Rational, rational
from kiai_engine.latex import Tex, fraction

Term: TypeAlias = tuple[int, Rational]
"""A prime, and the coefficient of its logarithm. As log2 2 = 1, the term of 2 is the rational part."""

Operand: TypeAlias = "Bits | Rational | Fraction | int"

MAX_DIGITS = 30
"""The most digits of a number without small factors. Factorising a longer one can take minutes."""

_RATIONALS = (Rational, Fraction, int)
_SMALL_FACTOR = 1000
_LOGARITHM_ERROR = Rational(1, 10**44)
_MOST_DIGITS_COMPARED = 100_000


@total_ordering
@dataclass(frozen=True, eq=False, repr=False)
class Bits:
    """A number such as 4/3 − ½·log2 3. Make one with `Bits.of` or `Bits.log2`; `Bits()` is 0."""

    terms: tuple[Term, ...] = ()
    """Its terms, by rising prime. None has the coefficient 0."""

    @classmethod
    def of(cls, value: "Bits | Exact") -> "Bits":
        return value if isinstance(value, Bits) else _collected([(2, rational(value))])

    @classmethod
    def log2(cls, value: Exact) -> "Bits":
        number = rational(value)
        if number <= 0:
            raise ModelError(f"{value} has no logarithm: it must be above 0")
        return _log2_whole(int(number.numerator)) - _log2_whole(int(number.denominator))

    @cached_property
    def approximation(self) -> Rational:
        """The value to 45 digits, and exactly if it is rational."""
        return sum((times * exact.log2(Rational(prime)) for prime, times in self.terms), ZERO)

    @property
    def is_rational(self) -> bool:
        return all(prime == 2 for prime, _ in self.terms)

    def __add__(self, other: Operand) -> "Bits":
        if not isinstance(other, _OPERANDS):
            return NotImplemented
        return _collected(self.terms + Bits.of(other).terms)

    __radd__ = __add__

    def __neg__(self) -> "Bits":
        return Bits(tuple((prime, -times) for prime, times in self.terms))

    def __abs__(self) -> "Bits":
        return -self if _is_negative(self) else self

    def __sub__(self, other: Operand) -> "Bits":
        return self + -other

    def __rsub__(self, other: Operand) -> "Bits":
        return -self + other

    def __mul__(self, factor: Rational | Fraction | int) -> "Bits":
        if not isinstance(factor, _RATIONALS):
            return NotImplemented
        scale = Rational(factor)
        return Bits(tuple((prime, times * scale) for prime, times in self.terms) if scale else ())

    __rmul__ = __mul__

    def __truediv__(self, divisor: Rational | Fraction | int) -> "Bits":
        if not isinstance(divisor, _RATIONALS):
            return NotImplemented
        return self * (1 / Rational(divisor))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _OPERANDS):
            return NotImplemented
        return self.terms == Bits.of(other).terms

    def __hash__(self) -> int:
        return hash(self.approximation if self.is_rational else self.terms)

    def __lt__(self, other: Operand) -> bool:
        if not isinstance(other, _OPERANDS):
            return NotImplemented
        return _is_negative(self - other)

    def __bool__(self) -> bool:
        return bool(self.terms)

    def __float__(self) -> float:
        return float(self.approximation)

    def __str__(self) -> str:
        """The closed form, as a student could type it: `4/3 - 1/2*log2(3)`."""
        return self._written(str, "{}*", "log2({})")

    def __repr__(self) -> str:
        return f"Bits({self})"

    def latex(self) -> Tex:
        return Tex(self._written(fraction, "{}", r"\log_2 {}"))

    def to_sympy(self) -> Any:
        return sympy.Add(*(sympy.QQ.to_sympy(times) * sympy.log(prime, 2) for prime, times in self.terms))

    def _written(self, number: Callable[[Rational], str], factor: str, logarithm: str) -> str:
        """The terms that are added come first, so that a positive number does not open with a minus."""
        text = ""
        for prime, times in sorted(self.terms, key=lambda term: term[1] < 0):
            size = number(abs(times))
            if prime != 2:
                size = ("" if abs(times) == 1 else factor.format(size)) + logarithm.format(prime)
            signs = (" + ", " - ") if text else ("", "-")
            text += signs[times < 0] + size
        return text or "0"


_OPERANDS = (Bits, *_RATIONALS)


def _collected(terms: Iterable[Term]) -> Bits:
    total: dict[int, Rational] = {}
    for prime, times in terms:
        total[prime] = total.get(prime, ZERO) + times
    return Bits(tuple(term for term in sorted(total.items()) if term[1]))


def _is_negative(number: Bits) -> bool:
    """Whether it is below 0. Where the 45 digits at hand leave that open, sympy works out more."""
    error = _LOGARITHM_ERROR * sum((abs(times) for _, times in number.terms), ZERO)
    if abs(number.approximation) >= error:
        return number.approximation < 0
    return bool(number.to_sympy().evalf(2, maxn=_MOST_DIGITS_COMPARED, strict=True) < 0)


@lru_cache(maxsize=1 << 14)
def _log2_whole(number: int) -> Bits:
    if max(sympy.factorint(number, limit=_SMALL_FACTOR), default=1) >= 10**MAX_DIGITS:
        raise ModelError(f"an exact logarithm takes numbers of up to {MAX_DIGITS} digits; round them first")
    return _collected((int(prime), Rational(times)) for prime, times in sympy.factorint(number).items())
