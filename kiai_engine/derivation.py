"""A derivation as frozen data, and the one walk that evaluates it in any arithmetic."""

import operator
from collections.abc import Callable, Container, Mapping, Sequence
from functools import reduce
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from msgspec import Struct

from kiai_engine import exact
from kiai_engine.exact import ONE, ZERO, Rational
from kiai_engine.expressions import Const, Expr, Op, Operator

T = TypeVar("T")

Bounds: TypeAlias = tuple[Rational | None, Rational | None]
ANY: Bounds = (None, None)
NOT_NEGATIVE: Bounds = (ZERO, None)
PROBABILITY: Bounds = (ZERO, ONE)

_MOST_BITS = 1 << 16
_MEMO_SIZE = 1 << 11


class Step(Struct, frozen=True, array_like=True, omit_defaults=True):
    label: str
    """LaTeX."""
    expr: Expr
    uses: tuple[int, ...] = ()
    """The earlier steps that `expr`, `also` or a slip refers to."""
    also: tuple[Expr, ...] = ()
    """Other usual routes to the same value."""
    bounds: Bounds = ANY
    general: Expr | None = None
    """The calculation for any givens, where the written one takes a short cut that only these allow."""
    via: tuple[Expr, ...] = ()
    """Routes that matter only after an error, such as those through other answers. They widen no band."""

    @property
    def in_general(self) -> Expr:
        return self.expr if self.general is None else self.general


def within(bounds: Bounds, value: Rational) -> bool:
    low, high = bounds
    return (low is None or low <= value) and (high is None or value <= high)


class Slip(Struct, frozen=True, array_like=True):
    """A named wrong method: what it computes instead, per step. Several forms may share a name."""

    name: str
    changes: dict[int, Expr]


class Arithmetic(NamedTuple, Generic[T]):
    """What numbers and operators stand for. An operator raises ArithmeticError where it is undefined."""

    number: Callable[[Rational], T]
    operators: Mapping[Operator, Callable[..., T]]
    memo: dict[Expr, T] | None = None
    """Results of steps that use no others. The same entropy recurs in many variants and slips."""


class Evaluation(Generic[T]):
    """The steps in one arithmetic, each worked out once and only when needed."""

    def __init__(
        self,
        steps: Sequence[Step],
        arithmetic: Arithmetic[T],
        known: Mapping[int, T] | None = None,
        changes: Mapping[int, Expr] | None = None,
    ) -> None:
        self.steps, self.arithmetic = steps, arithmetic
        self.known = dict(known or {})
        self.changes = changes or {}
        self._number, self._operators, self._memo = arithmetic

    def __getitem__(self, step: int) -> T:
        if step not in self.known:
            self.known[step] = self.afresh(step)
        return self.known[step]

    def afresh(self, step: int) -> T:
        """The step's own calculation, whether or not its result is known."""
        written, memo = self.steps[step], self._memo
        expr = self.changes.get(step, written.expr)
        if memo is None or written.uses:
            return self.of(expr)
        if (result := memo.get(expr)) is None:
            if len(memo) > _MEMO_SIZE:
                memo.clear()
            result = memo[expr] = self.of(expr)
        return result

    def of(self, expr: Expr) -> T:
        if type(expr) is Op:
            return self._operators[expr.operator](*map(self.of, expr.operands))
        return self._number(expr.value) if type(expr) is Const else self[expr.step]  # type: ignore[union-attr]


class Detour(Evaluation[T]):
    """A slip's way through the `hidden` steps, from the results of another evaluation everywhere else."""

    def __init__(self, base: Evaluation[T], changes: Mapping[int, Expr], hidden: Container[int]) -> None:
        super().__init__(base.steps, base.arithmetic, changes=changes)
        self._base, self._hidden = base, hidden

    def __getitem__(self, step: int) -> T:
        return super().__getitem__(step) if step in self._hidden else self._base[step]


def upstream(steps: Sequence[Step], step: int, stop: Container[int] = ()) -> set[int]:
    """The steps that feed this one. Those in `stop` are included, but what feeds them is not."""
    found: set[int] = set()
    waiting = list(steps[step].uses)
    while waiting:
        earlier = waiting.pop()
        if earlier not in found:
            found.add(earlier)
            if earlier not in stop:
                waiting += steps[earlier].uses
    return found


def power(base: Rational, exponent: Rational) -> Rational:
    """A whole power. The exponent may be a student's, so the size is estimated first."""
    if exponent.denominator != 1 or exact.bits(base) * abs(exponent) > _MOST_BITS:
        raise ArithmeticError("this power is not a whole one of a workable size")
    return base ** int(exponent)


def entropy(*counts: Rational) -> Rational:
    size = sum(counts)
    return -sum((count / size * exact.log2(count / size) for count in counts if count), ZERO)


def _same(value: Any) -> Any:
    return value


EXACT: Arithmetic[Rational] = Arithmetic(
    _same,
    {
        "+": lambda *terms: reduce(operator.add, terms),
        "-": operator.sub,
        "*": lambda *factors: reduce(operator.mul, factors),
        "/": operator.truediv,
        "^": power,
        "neg": operator.neg,
        "log2": exact.log2,
        "ln": lambda value: exact.log2(value) * exact.LN_2,
        "log10": lambda value: exact.log2(value) * exact.LOG10_2,
        "max": max,
        "min": min,
        "entropy": entropy,
    },
    memo={},
)
