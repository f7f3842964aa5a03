"""Whether two formulas are the same function of the symbols and the table entries.

Seeded points come first, and settle nearly every pair that differs. Then sympy multiplies out: each table
entry is a symbol of a polynomial ring, and each probability a quotient of two polynomials in those.
"""

import hashlib
from collections.abc import Iterable
from contextlib import suppress
from functools import reduce
from itertools import product
from math import prod
from typing import Any, TypeAlias

from sympy import QQ
from sympy.polys.rings import ring

from kiai_engine.bayes.graph import ancestry
from kiai_engine.bayes.network import Event
from kiai_engine.symbolic.points import LOG_ERROR, Point, rows
from kiai_engine.symbolic.terms import Apply, Chance, Notation, Number, Symbol, Term, nodes, unrolled

MAX_PRODUCTS = 20_000
"""The most products of two polynomial terms in one proof. Past that, the points decide."""

_POINTS, _STEPS = 3, 1 << 32
# A maximum shows only its winner, so each operand has to win somewhere.
_POINTS_FOR_MAXIMA, _STEPS_FOR_MAXIMA = 200, 1 << 10
_LOGARITHMS = frozenset({"log2", "log", "ln", "log10"})
_RATIONAL = frozenset({"+", "*", "/", "^", "neg"})

_Polynomial: TypeAlias = Any
_Quotient: TypeAlias = tuple[_Polynomial, _Polynomial]


def are_identical(one: Term, other: Term, notation: Notation) -> bool:
    """A formula without a value is identical to none. Raises OverflowError for one with too many digits."""
    one, other = unrolled(one), unrolled(other)
    if one == other:
        return True
    every = [*nodes(one), *nodes(other)]
    operators = {node.operator for node in every if isinstance(node, Apply)}
    if not _agree_at_points(one, other, notation, operators):
        return False
    if operators <= _RATIONAL:
        with suppress(_TooMuchWork):
            return _Proof(notation, every).holds(one, other)
    return True


def _agree_at_points(one: Term, other: Term, notation: Notation, operators: set[Any]) -> bool:
    """The points depend on the formulas, so that no formula can be made to fit them."""
    seed = hashlib.sha256(repr((one, other)).encode()).hexdigest()
    has_maxima = not operators.isdisjoint({"max", "min"})
    count, steps = (_POINTS_FOR_MAXIMA, _STEPS_FOR_MAXIMA) if has_maxima else (_POINTS, _STEPS)
    room = 0 if operators.isdisjoint(_LOGARITHMS) else LOG_ERROR
    undefined = 0
    for number in range(count):
        point = Point(notation, f"{seed}/{number}", steps)
        try:
            if abs(point.value(one) - point.value(other)) > room:
                return False
        except OverflowError:
            raise
        except ArithmeticError:
            undefined += 1
    return undefined <= count // 20


class _TooMuchWork(Exception):
    pass


class _Proof:
    """Quotients are never reduced, since a greatest common divisor has no bound on its work."""

    def __init__(self, notation: Notation, every: Iterable[Term]) -> None:
        self.notation, self.numbers, self.left = notation, dict(notation.numbers), MAX_PRODUCTS
        leaves = list(dict.fromkeys(node for node in every if isinstance(node, Symbol | Chance)))
        named = [name for x in leaves if isinstance(x, Chance) for name, _ in (*x.asked, *x.given)]
        free: list[object] = [x for x in leaves if isinstance(x, Symbol)]
        free += [
            (name, row, state)
            for name in sorted(ancestry(notation.parents, named))
            for row in rows(notation, name)
            for state in notation.states[name][:-1]
        ]
        self.ring, *symbols = ring([f"x{number}" for number in range(len(free))], QQ)
        self.symbols = dict(zip(free, symbols, strict=True))

    def holds(self, one: Term, other: Term) -> bool:
        (top, bottom), (other_top, other_bottom) = self.quotient(one), self.quotient(other)
        if bottom == other_bottom:
            return bool(top == other_top)
        return bool(self.times(top, other_bottom) == self.times(other_top, bottom))

    def spend(self, products: int) -> None:
        self.left -= products
        if self.left < 0:
            raise _TooMuchWork

    def times(self, left: _Polynomial, right: _Polynomial) -> _Polynomial:
        self.spend(len(left) * len(right))
        return left * right

    def quotient(self, formula: Term) -> _Quotient:
        match formula:
            case Number(value):
                return self.ring(value), self.ring.one
            case Symbol():
                return self.ring(self.numbers.get(formula, self.symbols[formula])), self.ring.one
            case Chance():
                return self.chance(formula)
            case Apply("^", (base, Number(exponent))):
                factors = [
                    self.quotient(base)[:: -1 if exponent < 0 else 1] for _ in range(abs(int(exponent)))
                ]
                return reduce(self.product, factors, (self.ring.one, self.ring.one))
        assert isinstance(formula, Apply)
        first, *rest = map(self.quotient, formula.operands)
        if formula.operator == "neg":
            return -first[0], first[1]
        if formula.operator == "/":
            return self.product(first, rest[0][::-1])
        return reduce(self.sum if formula.operator == "+" else self.product, rest, first)

    def product(self, left: _Quotient, right: _Quotient) -> _Quotient:
        return self.times(left[0], right[0]), self.times(left[1], right[1])

    def sum(self, left: _Quotient, right: _Quotient) -> _Quotient:
        if left[1] == right[1]:
            return left[0] + right[0], left[1]
        return self.times(left[0], right[1]) + self.times(right[0], left[1]), self.times(left[1], right[1])

    def chance(self, chance: Chance) -> _Quotient:
        asked, given = dict(chance.asked), dict(chance.given)
        if self.notation.is_entry(chance):
            return self.entry(chance.asked[0][0], given | asked), self.ring.one
        if any(given.get(name, state) != state for name, state in asked.items()):
            return self.ring.zero, self.ring.one
        return self.joint(given | asked), self.joint(given)

    def entry(self, name: str, event: Event) -> _Polynomial:
        """The last state of a row takes what the others leave."""
        row = tuple(event[parent] for parent in self.notation.parents[name])
        *others, last = self.notation.states[name]
        if event[name] == last:
            return self.ring.one - sum(self.symbols[name, row, state] for state in others)
        return self.symbols[name, row, event[name]]

    def joint(self, event: Event) -> _Polynomial:
        names = sorted(ancestry(self.notation.parents, event))
        choices = [(event[name],) if name in event else self.notation.states[name] for name in names]
        self.spend(prod(map(len, choices)))
        total = self.ring.zero
        for states in product(*choices):
            case = dict(zip(names, states, strict=True))
            total += reduce(self.times, (self.entry(name, case) for name in names), self.ring.one)
        return total
