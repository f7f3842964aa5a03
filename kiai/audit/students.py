"""Simulated students: they work through a derivation with a calculator, in their own way."""

import random
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

from grader.causes import NO_CAUSE, Cause, Supposing
from kiai_engine.by_hand import printed_log
from kiai_engine.derivation import EXACT, Arithmetic, Evaluation
from kiai_engine.exact import HALF, ONE, ZERO, Rational
from kiai_engine.expressions import Const, Expr, Op, Operator, leaves, op, operations
from kiai_engine.keys import Key
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.rounding import LOOSE, Precision, decimal, rounded, unit
from kiai_engine.variant import Variant

_OTHER_OPERATORS: Mapping[Operator, Sequence[Operator]] = {
    "+": ("-", "*"),
    "-": ("+", "*"),
    "*": ("+", "/"),
    "/": ("*", "-"),
    "^": ("*",),
    "max": ("min",),
    "min": ("max",),
    "log2": ("ln", "log10"),
}


def step_of(key: Key) -> int | None:
    return key.step if isinstance(key, NumberKey | CountKey) else None


def chosen(key: ChoiceKey, values: Evaluation[Rational]) -> str:
    """The option that scores best by these values."""
    scores = {option: values[step] for option, step in zip(key.options, key.scores, strict=True)}
    return (min if key.lowest else max)(scores, key=scores.__getitem__)


class SimulatedStudent(Supposing[Rational]):
    """Rounds or cuts off at random places on the loose grid, and takes any valid route.

    `changes` are the steps done wrongly, `known` the answers that are simply put down, and `cause` what is
    misread. All else is carried on correctly.
    """

    def __init__(
        self,
        variant: Variant,
        rng: random.Random,
        changes: Mapping[int, Expr] | None = None,
        known: Mapping[int, Rational] | None = None,
        printed_logs: bool = False,
        cause: Cause = NO_CAUSE,
    ) -> None:
        self.variant, self.rng = variant, rng
        self._eagerness, self._cuts_off = rng.random(), rng.random() < 0.3
        self._printed_logs = printed_logs
        self._wanders = not changes and not known and cause is NO_CAUSE
        self._precision = LOOSE
        self._logarithm: Operator = rng.choice(("log2", "ln", "log10")) if self._wanders else "log2"
        operators = {name: self._rounding(name) for name in EXACT.operators}
        super().__init__(variant.steps, Arithmetic(EXACT.number, operators), cause, known or {}, changes)

    def roughly(self, precision: Precision, on_the_way: bool) -> "SimulatedStudent":
        """Makes this student round every answer to a coarser grid, and perhaps every step too."""
        self._precision, self._eagerness, self._cuts_off = precision, float(on_the_way), False
        return self

    def answers(self) -> list[str]:
        return [self._answer(part.key) for part in self.variant.parts]

    def afresh(self, step: int) -> Rational:
        written = self.steps[step]
        if self.cause is not NO_CAUSE:
            return super().afresh(step)
        if not self._wanders:
            return self.of(self.changes.get(step, written.expr))
        return self.of(self._rearranged(self.rng.choice((written.expr, *written.also, *written.via))))

    def of(self, expr: Expr) -> Rational:
        """Printed logarithms are taken of the share itself, and not of a rounded one."""
        if isinstance(expr, Const) and self.cause is NO_CAUSE:
            return expr.value
        if isinstance(expr, Op) and expr.operator == "log2":
            if self._printed_logs:
                return printed_log(Evaluation(self.steps, EXACT).of(expr.operands[0]))
            if self._logarithm != "log2":
                return self.of(op(self._logarithm, *expr.operands) / op(self._logarithm, 2))
        return super().of(expr)

    def _answer(self, key: Key) -> str:
        try:
            if (step := step_of(key)) is not None:
                return decimal(self._shortened(self[step]))
            if isinstance(key, ChoiceKey) and key.scores:
                return chosen(key, self)
        except ArithmeticError:
            return ""
        return key.answer()

    def _shortened(self, value: Rational) -> Rational:
        places = self._precision.places(value) + (self._precision is LOOSE and self.rng.random() < 0.2)
        return int(value / unit(places)) * unit(places) if self._cuts_off else rounded(value, places)

    def _rounding(self, name: Operator) -> Callable[..., Rational]:
        def once(*operands: Any) -> Rational:
            value = EXACT.operators[name](*operands)
            return self._shortened(value) if self.rng.random() < self._eagerness else value

        return (lambda *operands: reduce(once, operands)) if name in ("+", "*") else once

    def _rearranged(self, expr: Expr) -> Expr:
        """The calculation in any order, now and then dividing first or multiplying a bracket out."""
        if not isinstance(expr, Op):
            return expr
        operands = [self._rearranged(operand) for operand in expr.operands]
        if expr.operator in ("+", "*"):
            self.rng.shuffle(operands)
        first, *rest = operands
        if isinstance(first, Op) and self.rng.random() < 0.3:
            if (expr.operator, first.operator) == ("/", "*"):
                return Op("*", (first.operands[0] / rest[0], *first.operands[1:]))
            if expr.operator == "*" and first.operator in ("+", "-"):
                return Op(first.operator, tuple(Op("*", (term, *rest)) for term in first.operands))
        return Op(expr.operator, tuple(operands))


def wrong_operation(variant: Variant, rng: random.Random) -> dict[int, Expr]:
    """One step with one operation gone wrong: another operator or operand, a term lost, or two swapped."""
    steps = [index for index, step in enumerate(variant.steps) if isinstance(step.expr, Op) and step.label]
    if not steps:
        return {}
    step = rng.choice(steps)
    expr = variant.steps[step].expr
    victim = rng.choice(operations(expr))
    return {step: _replaced(expr, victim, _spoiled(victim, givens(variant), rng))}


def givens(variant: Variant) -> list[Rational]:
    found = (leaf for step in variant.steps if step.label for leaf in leaves(step.expr))
    return sorted({leaf.value for leaf in found if isinstance(leaf, Const)}) or [ONE]


def guess(variant: Variant, rng: random.Random) -> list[str]:
    """0, 1, a half or a given, in each numeric part."""
    pool = (ZERO, ONE, HALF, rng.choice(givens(variant)))
    return ["" if step_of(part.key) is None else decimal(rng.choice(pool)) for part in variant.parts]


def _replaced(expr: Expr, old: Op, new: Expr) -> Expr:
    if expr is old:
        return new
    return (
        Op(expr.operator, tuple(_replaced(x, old, new) for x in expr.operands))
        if isinstance(expr, Op)
        else expr
    )


def _spoiled(victim: Op, numbers: Sequence[Rational], rng: random.Random) -> Expr:
    name, operands = victim.operator, victim.operands
    place = rng.randrange(len(operands))
    before, after = operands[:place], operands[place + 1 :]
    rest = (*before, *after) or operands
    ways = [Op(name, (*before, Const(rng.choice(numbers)), *after)), Op(name, rest) if rest[1:] else rest[0]]
    if name in ("-", "/", "^"):
        ways.append(Op(name, operands[::-1]))
    if name in _OTHER_OPERATORS:
        other = rng.choice(_OTHER_OPERATORS[name])
        if len(operands) > 2 and name in ("+", "*"):
            ways.append(Op(other, (Op(name, rest), operands[place])))
        else:
            ways.append(Op(other, operands))
    return rng.choice(ways)
