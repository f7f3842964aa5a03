"""Exact amounts of information, as sympy's closed forms.

An entropy of rational probabilities is a rational combination of the logarithms of primes. Each logarithm is
taken apart into those when it is made, so that equal amounts are the same expression: a tie between two gains
is seen exactly, where floats miss about one in twenty.
"""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache, total_ordering
from typing import Any, TypeAlias

import sympy
from sympy import QQ

from kiai_engine import exact
from kiai_engine.errors import ModelError
from kiai_engine.exact import ZERO, Exact, Rational, rational
from kiai_engine.latex import Tex, fraction

Factor: TypeAlias = Rational | Fraction | int
Operand: TypeAlias = "Bits | Factor"

MAX_DIGITS = 30
"""The most digits of a number without small factors. Factorising a longer one can take minutes."""

_ONE_BIT = sympy.log(2)
_SMALL_FACTOR = 1000
_LOGARITHM_ERROR = Rational(1, 10**44)
_MOST_DIGITS_COMPARED = 100_000


@total_ordering
@dataclass(frozen=True, eq=False, repr=False)
class Bits:
    """A number such as 4/3 − ½·log2 3. Make one with `Bits.of` or `Bits.log2`; `Bits()` is 0."""

    nats: Any = sympy.S.Zero
    """The same amount in natural logarithms, which are sympy's own."""

    @classmethod
    def of(cls, value: "Bits | Exact") -> "Bits":
        return value if isinstance(value, Bits) else cls(QQ.to_sympy(rational(value)) * _ONE_BIT)

    @classmethod
    def log2(cls, value: Exact) -> "Bits":
        number = rational(value)
        if number <= 0:
            raise ModelError(f"{value} has no logarithm: it must be above 0")
        return _logarithm(number)

    @cached_property
    def terms(self) -> tuple[tuple[int, Rational], ...]:
        """Each prime with the coefficient of its logarithm. As log2 2 = 1, that of 2 is the rational part."""
        found = self.nats.as_coefficients_dict().items()
        return tuple(sorted((int(x.args[0]), QQ.from_sympy(y)) for x, y in found if y))

    @cached_property
    def approximation(self) -> Rational:
        """The value to 45 digits, and exactly if it is rational."""
        return sum((times * exact.log2(Rational(prime)) for prime, times in self.terms), ZERO)

    @cached_property
    def _error(self) -> Rational:
        return _LOGARITHM_ERROR * sum((abs(times) for _, times in self.terms), ZERO)

    def __add__(self, other: Operand) -> "Bits":
        if not isinstance(other, Bits | Factor):
            return NotImplemented
        return Bits(self.nats + Bits.of(other).nats)

    __radd__ = __add__

    def __neg__(self) -> "Bits":
        return Bits(-self.nats)

    def __abs__(self) -> "Bits":
        return max(self, -self)

    def __sub__(self, other: Operand) -> "Bits":
        return self + -other

    def __rsub__(self, other: Operand) -> "Bits":
        return -self + other

    def __mul__(self, factor: Factor) -> "Bits":
        if not isinstance(factor, Factor):
            return NotImplemented
        return Bits(self.nats * QQ.to_sympy(Rational(factor)))

    __rmul__ = __mul__

    def __truediv__(self, divisor: Factor) -> "Bits":
        return self * (1 / Rational(divisor)) if isinstance(divisor, Factor) else NotImplemented

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Bits | Factor):
            return NotImplemented
        return bool(self.nats == Bits.of(other).nats)

    def __hash__(self) -> int:
        return hash(self.approximation)

    def __lt__(self, other: Operand) -> bool:
        """Where the 45 digits at hand leave it open, sympy works out more."""
        if not isinstance(other, Bits | Factor):
            return NotImplemented
        other = Bits.of(other)
        if abs(self.approximation - other.approximation) > self._error + other._error or self == other:
            return self.approximation < other.approximation
        return bool((self - other).to_sympy().evalf(2, maxn=_MOST_DIGITS_COMPARED, strict=True) < 0)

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
        return sympy.expand_mul(self.nats / _ONE_BIT)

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


@lru_cache(maxsize=1 << 14)
def _logarithm(number: Rational) -> Bits:
    value = QQ.to_sympy(number)
    if max(sympy.factorrat(value, limit=_SMALL_FACTOR), default=1) >= 10**MAX_DIGITS:
        raise ModelError(f"an exact logarithm takes numbers of up to {MAX_DIGITS} digits; round them first")
    return Bits(sympy.Add(*(times * sympy.log(prime) for prime, times in sympy.factorrat(value).items())))
