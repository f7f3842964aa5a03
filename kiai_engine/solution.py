"""The lines of a worked solution: the rule, the numbers put in, and the result."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from kiai_engine import latex
from kiai_engine.bits import Bits
from kiai_engine.derivation import EXACT, Arithmetic, Evaluation, Step
from kiai_engine.exact import Rational
from kiai_engine.expressions import Const, Op, Ref, steps_in
from kiai_engine.printing import Printed, written
from kiai_engine.rounding import TIGHT, decimal, decimals, fixed, rounded, unit

_MOST_EXTRA_PLACES = 8
_WRITTEN_IN_FULL = 6
_SHORT_DENOMINATOR = 9999
_SHORT_TERMS = 4

_CLOSED: Arithmetic[Any] = Arithmetic(EXACT.number, {**EXACT.operators, "log2": Bits.log2})


class Working(NamedTuple):
    """Each side is LaTeX that starts with its relation. A side that adds nothing is empty."""

    label: str
    rule: str
    numbers: str
    result: str


class Solution:
    """Results get as many decimals as it takes for each printed line to add up on a calculator."""

    def __init__(self, steps: Sequence[Step], values: Evaluation[Rational]) -> None:
        self.steps, self.values = steps, values
        self.places = [_places(values[index]) for index in range(len(steps))]
        for _ in range(_MOST_EXTRA_PLACES):
            off = self._lines_that_are_off()
            if not off:
                break
            for index in set().union(*(steps_in(steps[x].expr) for x in off)):
                self.places[index] += not self._is_exact(index)

    def working(self, index: int, rule: str | None = None, bold: bool = False) -> Working:
        step = self.steps[index]
        result = self._text(index)
        numbers = written(step.expr, self._number).text
        rule = written(step.expr, self._label).text if rule is None else rule
        exact_inputs = all(map(self._is_exact, steps_in(step.expr)))
        return Working(
            step.label,
            f"= {rule}" if rule and rule not in (numbers, step.label) else "",
            f"{_relation(exact_inputs)} {numbers}" if isinstance(step.expr, Op) else "",
            f"{_relation(self._is_exact(index))} " + (rf"\mathbf{{{result}}}" if bold else result),
        )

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

    def _printed(self, index: int) -> Rational:
        return rounded(self.values[index], self.places[index])

    def _lines_that_are_off(self) -> list[int]:
        printed = {index: self._printed(index) for index in range(len(self.steps))}
        calculator = Evaluation(self.steps, EXACT, printed)
        inexact = {index for index, value in printed.items() if value != self.values[index]}
        return [
            index
            for index, step in enumerate(self.steps)
            if not inexact.isdisjoint(step.uses)
            and abs(calculator.afresh(index) - printed[index]) > unit(self.places[index])
        ]

    def _is_exact(self, index: int) -> bool:
        return unit(self.places[index]).denominator % self.values[index].denominator == 0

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
            return Printed(self._text(leaf.step), self._printed(leaf.step) < 0)
        return Printed(latex.number(leaf.value), leaf.value < 0, decimals(leaf.value) is None)


def _places(value: Rational) -> int:
    """A decimal that ends soon is written in full."""
    needed, usual = decimals(value), TIGHT.places(value)
    return max(needed, usual) if needed is not None and needed <= _WRITTEN_IN_FULL else usual


def _relation(exact: bool) -> str:
    return "=" if exact else r"\approx"
