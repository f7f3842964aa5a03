"""The lines of a worked solution: the rule, the numbers put in, and the result."""

from collections.abc import Sequence
from functools import reduce
from operator import sub
from typing import Any, NamedTuple

from kiai_engine import latex
from kiai_engine.bits import Bits
from kiai_engine.by_hand import OnPaper, printed_log
from kiai_engine.derivation import EXACT, Arithmetic, Evaluation, Step
from kiai_engine.exact import Rational
from kiai_engine.expressions import Const, Expr, Op, Ref, expression, operations, steps_in, total
from kiai_engine.printing import Printed, written
from kiai_engine.rounding import LOOSE, TIGHT, decimal, decimals, fixed, rounded, unit

_MOST_EXTRA_PLACES = 8
_WRITTEN_IN_FULL = 6
_SHORT_DENOMINATOR = 9999
_SHORT_TERMS = 4
_TELLING_DENOMINATOR = 100

_CLOSED: Arithmetic[Any] = Arithmetic(EXACT.number, {**EXACT.operators, "log2": Bits.log2})


class Working(NamedTuple):
    """Each side is LaTeX that starts with its relation. A side that adds nothing is empty."""

    label: str
    rule: str
    numbers: str
    by_hand: str
    """The calculation with the printed logarithms put in, or the fraction that it comes to."""
    result: str


class Solution:
    """Results get as many decimals as it takes for each printed line to add up on a calculator.

    By hand, it goes on as a student would: with the logarithms that the question prints, and with fractions.
    """

    def __init__(self, steps: Sequence[Step], values: Evaluation[Rational], by_hand: bool = False) -> None:
        self.steps, self._true, self._by_hand = steps, values, by_hand
        self.values = OnPaper(steps) if by_hand else values
        self.places = [self._places(index) for index in range(len(steps))]
        for _ in range(_MOST_EXTRA_PLACES):
            off = self._lines_that_are_off()
            if not off:
                break
            for index in set().union(*(steps_in(steps[x].expr) for x in off)):
                self.places[index] += self._printed(index) != self.values[index]

    def working(self, index: int, rule: str | None = None, bold: bool = False) -> Working:
        step = self.steps[index]
        result = self._text(index)
        numbers = written(step.expr, self._number).text
        rule = written(step.expr, self._label).text if rule is None else rule
        exact_inputs = all(self._is_exact(x) or self._kept_fraction(x) for x in steps_in(step.expr))
        return Working(
            step.label,
            f"= {rule}" if rule and rule not in (numbers, step.label) else "",
            f"{_relation(exact_inputs)} {numbers}" if isinstance(step.expr, Op) else "",
            self._hand_calculation(index, numbers) if self._by_hand else "",
            f"{_relation(self._is_exact(index))} " + (rf"\mathbf{{{result}}}" if bold else result),
        )

    def fraction(self, index: int) -> str | None:
        """The exact value, where that is a simple fraction which the working does not show."""
        value = self._true[index]
        is_simple = value.denominator <= _TELLING_DENOMINATOR and not self._is_exact(index)
        if not is_simple or self._by_hand:
            return None
        fraction = latex.fraction(value)
        return None if fraction == written(self.steps[index].expr, self._number).text else fraction

    def closed_form(self, index: int) -> str | None:
        """The exact value, where the decimal is not exact and this is short enough to read."""
        if self._is_exact(index):
            return None
        try:
            value = Evaluation(self.steps, _CLOSED)[index]
        except (TypeError, AttributeError):  # a product, quotient or logarithm of logarithms
            return None
        if isinstance(value, Bits):
            return value.latex() if len(value.terms) <= _SHORT_TERMS else None
        return latex.fraction(value) if value.denominator <= _SHORT_DENOMINATOR else None

    def _hand_calculation(self, index: int, numbers: str) -> str:
        expr = self.steps[index].expr
        if any(x.operator == "log2" for x in operations(expr)):
            relation = _relation(self.values[index] == self._true[index])
            return f"{relation} {written(with_printed_logs(expr, self._true), self._number).text}"
        fraction = self._kept_fraction(index)
        return f"= {fraction}" if fraction and fraction != numbers else ""

    def _kept_fraction(self, index: int) -> str | None:
        """By hand, a quotient whose decimals never end stays a fraction."""
        value = self._true[index]
        is_kept = self._by_hand and decimals(value) is None and value.denominator <= _SHORT_DENOMINATOR
        return latex.fraction(value) if is_kept else None

    def _places(self, index: int) -> int:
        """An exact decimal that ends soon is written in full."""
        value = self.values[index]
        needed, usual = decimals(self._true[index]), (LOOSE if self._by_hand else TIGHT).places(value)
        return max(needed, usual) if needed is not None and needed <= _WRITTEN_IN_FULL else usual

    def _printed(self, index: int) -> Rational:
        """The value with which later lines go on."""
        if self._kept_fraction(index):
            return self.values[index]
        return rounded(self.values[index], self.places[index])

    def _lines_that_are_off(self) -> list[int]:
        printed = {index: self._printed(index) for index in range(len(self.steps))}
        calculator = Evaluation(self.steps, self.values.arithmetic, printed)
        inexact = {index for index, value in printed.items() if value != self.values[index]}
        return [
            index
            for index, step in enumerate(self.steps)
            if not inexact.isdisjoint(step.uses)
            and abs(calculator.afresh(index) - printed[index]) > unit(self.places[index])
        ]

    def _is_exact(self, index: int) -> bool:
        return unit(self.places[index]).denominator % self._true[index].denominator == 0

    def _text(self, index: int) -> str:
        value = self.values[index]
        return decimal(value) if self._is_exact(index) else fixed(value, self.places[index])

    def _label(self, leaf: Const | Ref) -> Printed:
        label = self.steps[leaf.step].label if isinstance(leaf, Ref) else leaf.label
        if not label and isinstance(leaf, Const):
            return self._number(leaf)
        # A label is the author's own LaTeX, so only its text can tell what it holds.
        return Printed(label, label.startswith("-"), r"\frac" in label)

    def _number(self, leaf: Const | Ref) -> Printed:
        if isinstance(leaf, Ref):
            fraction = self._kept_fraction(leaf.step)
            return Printed(fraction or self._text(leaf.step), self._printed(leaf.step) < 0, bool(fraction))
        return Printed(latex.number(leaf.value), leaf.value < 0, decimals(leaf.value) is None)


def with_printed_logs(expr: Expr, values: Evaluation[Rational]) -> Expr:
    """The calculation with each logarithm taken apart into printed ones: log₂ ⅗ becomes 1.585 − 2.322."""
    if not isinstance(expr, Op):
        return expr
    if expr.operator != "log2":
        return Op(expr.operator, tuple(with_printed_logs(x, values) for x in expr.operands))
    added: list[Expr] = []
    subtracted: list[Expr] = []
    for prime, times in Bits.log2(values.of(expr.operands[0])).terms:
        count, log = abs(times), expression(printed_log(Rational(prime)))
        term = expression(count) if prime == 2 else log if count == 1 else expression(count) * log
        (added if times > 0 else subtracted).append(term)
    return reduce(sub, subtracted, total(added))


def _relation(exact: bool) -> str:
    return "=" if exact else r"\approx"
