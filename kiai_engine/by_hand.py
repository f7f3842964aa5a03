"""Whether a derivation can be worked without a calculator, and which logarithms that takes.

The effort of a derivation is its hardest multiplication: the digits of one factor times those of the other.
A quotient may stay a fraction, and a whole number's power a power, so these cost only where they are used.
"""

from collections.abc import Iterable, Sequence
from functools import reduce
from math import lcm
from typing import Literal, NamedTuple

from kiai_engine import exact
from kiai_engine.bands import holds
from kiai_engine.bits import Bits
from kiai_engine.derivation import EXACT, Arithmetic, Evaluation, Step, power
from kiai_engine.exact import ONE, ZERO, Rational
from kiai_engine.expressions import Expr, Operator, operations
from kiai_engine.freezing import require
from kiai_engine.keys.numbers import NumberKey
from kiai_engine.rounding import LOOSE, decimal, decimals, rounded
from kiai_engine.variant import Variant

MOST_EFFORT = 4
"""Two digits by two, or one by four."""

_SMALL = 20
"""A fraction of numbers up to this counts as one digit."""
_LOGS = {prime: rounded(exact.log2(Rational(prime)), LOOSE.decimals) for prime in (3, 5, 7, 11, 13, 17, 19)}
_LISTS_END_AT = (7, 13, 19)
"""A list of just the logarithms that are needed would give counts away."""


class Aids(NamedTuple):
    """What the question tells a student who has no calculator."""

    logs: dict[int, Rational]
    """The base 2 logarithms of some primes."""
    fractions: bool
    powers: bool

    @classmethod
    def of_all(cls, each: Sequence["Aids"]) -> "Aids":
        logs = {prime: log for one in each for prime, log in one.logs.items()}
        return cls(dict(sorted(logs.items())), any(x.fractions for x in each), any(x.powers for x in each))


def aids(steps: Sequence[Step], unwritten: Iterable[Expr] = ()) -> Aids:
    """What a sheet prints in place of a calculator. Raises Flaw if that would not be enough."""
    calculations, values = [*(step.expr for step in steps), *unwritten], Evaluation(steps, EXACT)
    done = [x for expr in calculations for x in operations(expr)]
    arguments = {values.of(x.operands[0]) for x in done if x.operator == "log2"}
    highest = max((prime for x in arguments for prime, _ in Bits.log2(x).terms), default=2)
    has_logs = highest in (2, *_LOGS) and all(x.operator not in ("ln", "log10") for x in done)
    require(has_logs, "by hand, it takes a logarithm that is not printed")
    require(effort(steps, calculations) <= MOST_EFFORT, "by hand, a multiplication is too long")
    end = next(x for x in _LISTS_END_AT if x >= highest) if highest > 2 else 0
    return Aids(
        {prime: log for prime, log in _LOGS.items() if prime <= end},
        any(x.operator == "/" for x in done),
        any(x.operator == "^" and values.of(x) > 2**10 for x in done),
    )


class OnPaper(Evaluation[Rational]):
    """The steps as a worked solution does them by hand: a result with printed logarithms in it is rounded."""

    def __init__(self, steps: Sequence[Step]) -> None:
        super().__init__(steps, _PRINTED_LOGS)
        self._true = Evaluation(steps, EXACT)

    def afresh(self, step: int) -> Rational:
        value = super().afresh(step)
        return value if value == self._true[step] else LOOSE.nearest(value)


def check_printed_logs(variant: Variant) -> None:
    """Raises Flaw unless the printed logarithms earn full marks, with and without rounding on the way."""
    exactly = Evaluation(variant.steps, _PRINTED_LOGS)
    roughly, on_paper = Evaluation(variant.steps, _BY_HAND), OnPaper(variant.steps)
    for part in variant.parts:
        if isinstance(key := part.key, NumberKey):
            step = key.step
            found = exactly[step], LOOSE.nearest(exactly[step]), roughly[step].value, on_paper[step]
            require(all(holds(key.loose, x) for x in found), "the printed logarithms are too coarse")


def printed_log(value: Rational) -> Rational:
    """The base 2 logarithm as it follows from the printed ones."""
    return sum(
        (times * (ONE if prime == 2 else _LOGS[prime]) for prime, times in Bits.log2(value).terms), ZERO
    )


def effort(steps: Sequence[Step], calculations: Iterable[Expr]) -> int:
    numbers = Evaluation(steps, _BY_HAND)
    return max((numbers.of(expr).effort for expr in calculations), default=0)


def digits(value: Rational) -> int:
    """The significant digits of a decimal, or of the longer number of a fraction."""
    if decimals(value) is None:
        return max(digits(Rational(x)) for x in (value.numerator, value.denominator))
    return len(decimal(abs(value)).replace(".", "").strip("0"))


class _Number(NamedTuple):
    """A number as it stands on the student's paper, with the effort that it took."""

    value: Rational
    form: Literal["decimal", "fraction", "rounded"] = "decimal"
    effort: int = 0

    @property
    def digits(self) -> int:
        terms = abs(self.value.numerator), self.value.denominator
        if terms in ((0, 1), (1, 1)):
            return 0
        if self.form != "fraction":
            return digits(self.value)
        longer = max(digits(Rational(x)) for x in terms)
        return 1 if max(terms) <= _SMALL else min(longer, digits(self.value))


def _result(value: Rational, a: _Number, b: _Number, cost: int = 0) -> _Number:
    """What holds a logarithm is rounded as the sheet asks, and all else is kept exact."""
    forms, cost = (a.form, b.form), max(cost, a.effort, b.effort)
    if "rounded" in forms:
        return _Number(LOOSE.nearest(value), "rounded", cost)
    return _Number(value, "fraction" if "fraction" in forms else "decimal", cost)


def _multiply(a: _Number, b: _Number) -> _Number:
    return _result(a.value * b.value, a, b, a.digits * b.digits)


def _add(a: _Number, b: _Number) -> _Number:
    """Fractions are first brought to one denominator."""
    cost, denominators = 0, (a.value.denominator, b.value.denominator)
    if decimals(a.value) is None or decimals(b.value) is None:
        factors = [Rational(lcm(*denominators), x) for x in denominators]
        cost = max(x.digits * _Number(factor).digits for x, factor in zip((a, b), factors, strict=True))
    return _result(a.value + b.value, a, b, cost)


def _negate(a: _Number) -> _Number:
    return a._replace(value=-a.value)


def _subtract(a: _Number, b: _Number) -> _Number:
    return _add(a, _negate(b))


def _divide(a: _Number, b: _Number) -> _Number:
    return _Number(a.value / b.value, "fraction", max(a.effort, b.effort))


def _power(base: _Number, exponent: _Number) -> _Number:
    value = power(base.value, exponent.value)
    if base.value.denominator == 1 or exponent.value < 1:
        return _result(value, base, exponent)
    return reduce(_multiply, [base] * int(exponent.value))


def _log(a: _Number) -> _Number:
    value = printed_log(a.value)
    return _Number(value, "decimal" if value.denominator == 1 else "rounded", a.effort)


def _extreme(operator: Operator, *numbers: _Number) -> _Number:
    best = EXACT.operators[operator](x.value for x in numbers)
    return next(x for x in numbers if x.value == best)._replace(effort=max(x.effort for x in numbers))


_PRINTED_LOGS = Arithmetic(EXACT.number, {**EXACT.operators, "log2": printed_log})
_BY_HAND: Arithmetic[_Number] = Arithmetic(
    _Number,
    {
        "+": lambda *terms: reduce(_add, terms),
        "-": _subtract,
        "*": lambda *factors: reduce(_multiply, factors),
        "/": _divide,
        "^": _power,
        "neg": _negate,
        "log2": _log,
        "max": lambda *numbers: _extreme("max", *numbers),
        "min": lambda *numbers: _extreme("min", *numbers),
    },
)
