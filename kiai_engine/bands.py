"""Where a right method can end up when it rounds or cuts off on the way.

A band is pushed through the derivation and widened outward to a grid after every operation.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache, lru_cache, reduce
from typing import TypeAlias

from kiai_engine.derivation import EXACT, Arithmetic, Evaluation, Step
from kiai_engine.exact import ZERO, Rational
from kiai_engine.expressions import Expr, Operator
from kiai_engine.rounding import Precision
from kiai_engine.routes import regroupings

Band: TypeAlias = tuple[Rational, Rational]


def holds(band: Band, value: Rational) -> bool:
    return band[0] <= value <= band[1]


def meet(one: Band, other: Band) -> bool:
    return one[0] <= other[1] and other[0] <= one[1]


class Bands(Evaluation[Band]):
    """The band of each step along its written route."""

    def __init__(
        self,
        steps: Sequence[Step],
        precision: Precision,
        known: Mapping[int, Band] | None = None,
        changes: Mapping[int, Expr] | None = None,
    ) -> None:
        super().__init__(steps, arithmetic(precision), known, changes)


class BandsOfAllRoutes(Bands):
    """The same, along every usual route."""

    def routes(self, step: int) -> list[Band]:
        """A band per route that is defined. From right inputs they overlap; from wrong ones they need not."""
        written = self.changes.get(step, self.steps[step].expr)
        others = () if step in self.changes else self.steps[step].also
        bands = [super().afresh(step)]
        for route in (*regroupings(written), *others):
            try:
                bands.append(self.of(route))
            except ArithmeticError:
                continue
        return bands

    def afresh(self, step: int) -> Band:
        first, *others = self.routes(step)
        if not others:
            return first
        lows, highs = zip(first, *(band for band in others if meet(band, first)), strict=True)
        return min(lows), max(highs)


@cache
def arithmetic(precision: Precision) -> Arithmetic[Band]:
    down, up = precision.down, precision.up

    def add(a: Band, b: Band) -> Band:
        return down(a[0] + b[0]), up(a[1] + b[1])

    def subtract(a: Band, b: Band) -> Band:
        return down(a[0] - b[1]), up(a[1] - b[0])

    def negate(a: Band) -> Band:
        return down(-a[1]), up(-a[0])

    def multiply(a: Band, b: Band) -> Band:
        if a[0] >= 0 and b[0] >= 0:
            return down(a[0] * b[0]), up(a[1] * b[1])
        corners = (a[0] * b[0], a[0] * b[1], a[1] * b[0], a[1] * b[1])
        return down(min(corners)), up(max(corners))

    def divide(a: Band, b: Band) -> Band:
        if b[0] <= 0 <= b[1]:
            raise ZeroDivisionError("the divisor may be 0")
        return multiply(a, (1 / b[1], 1 / b[0]))

    def at_corners(operator: Operator) -> Callable[..., Band]:
        """The band function of an operator that rises or falls with each operand. Its results are cached."""
        function = EXACT.operators[operator]

        @lru_cache(maxsize=1 << 13)
        def band(a: Band, b: Band | None = None) -> Band:
            corners = [function(x) for x in a] if b is None else [function(x, y) for x in a for y in b]
            return down(min(corners)), up(max(corners))

        return band

    log2 = at_corners("log2")

    @lru_cache(maxsize=1 << 10)
    def entropy(*counts: Band) -> Band:
        present = [count for count in counts if any(count)]
        if len(present) < 2:
            return ZERO, ZERO
        shares = [divide(count, reduce(add, present)) for count in present]
        return negate(reduce(add, (multiply(share, log2(share)) for share in shares)))

    operators: dict[Operator, Callable[..., Band]] = {
        "+": lambda *terms: reduce(add, terms),
        "-": subtract,
        "*": lambda *factors: reduce(multiply, factors),
        "/": divide,
        "neg": negate,
        "max": lambda *bands: (down(max(a[0] for a in bands)), up(max(a[1] for a in bands))),
        "min": lambda *bands: (down(min(a[0] for a in bands)), up(min(a[1] for a in bands))),
        "^": at_corners("^"),
        "log2": log2,
        "ln": at_corners("ln"),
        "log10": at_corners("log10"),
        "entropy": entropy,
    }
    return Arithmetic(lru_cache(maxsize=1 << 12)(lambda value: (down(value), up(value))), operators, memo={})
