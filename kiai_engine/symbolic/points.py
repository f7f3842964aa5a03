"""The value of a formula at a point: a value for each symbol, and for each entry of the network's tables."""

import hashlib
from collections.abc import Callable, Iterator, Mapping
from functools import reduce
from itertools import pairwise, product
from operator import add, mul, neg, truediv

from kiai_engine.bayes.graph import ancestry
from kiai_engine.bayes.inference import query
from kiai_engine.bayes.network import Network, Variable
from kiai_engine.exact import LN_2, LOG10_2, MAX_BITS, ONE, PRECISE, Rational, bits
from kiai_engine.symbolic.terms import (
    ALPHA,
    GAMMA,
    Apply,
    Chance,
    Leaf,
    Notation,
    Number,
    Over,
    Symbol,
    Term,
    unrolled,
)

LOG_ERROR = Rational(1, 10**30)
"""Values with logarithms that differ by less are the same: those are computed to 45 digits."""


def _log2(value: Rational) -> Rational:
    if value <= 0:
        raise ArithmeticError("logarithm of a number that is not positive")
    return Rational(PRECISE.log2(value))


OPERATORS: Mapping[str, Callable[..., Rational]] = {
    "+": add,
    "*": mul,
    "/": truediv,
    "^": lambda base, exponent: base ** int(exponent),
    "max": max,
    "min": min,
    "neg": neg,
    "log2": _log2,
    "log": _log2,
    "ln": lambda value: _log2(value) * LN_2,
    "log10": lambda value: _log2(value) * LOG10_2,
}


class Point:
    """Each value follows from the seed, and is one of about `steps` numbers.

    A probability or a rate lies between 0 and 1, a utility on either side of 0, and any other symbol is a
    whole number from `steps` up.
    """

    def __init__(self, notation: Notation, seed: str, steps: int) -> None:
        self.notation, self._seed, self._steps = notation, seed, steps
        self._values: dict[Leaf, Rational] = dict(notation.numbers)
        self._rows: dict[tuple[str, tuple[str, ...]], tuple[Rational, ...]] = {}
        self._networks: dict[frozenset[str], Network] = {}

    def value(self, formula: Term) -> Rational:
        """Raises ArithmeticError where it has none, and OverflowError where it takes too many digits."""
        return evaluated(formula, self.of_leaf)

    def of_leaf(self, leaf: Leaf) -> Rational:
        if leaf not in self._values:
            self._values[leaf] = self._of_chance(leaf) if isinstance(leaf, Chance) else self._of_symbol(leaf)
        return self._values[leaf]

    def _drawn(self, *what: object) -> int:
        digest = hashlib.blake2b(repr((self._seed, what)).encode(), digest_size=8).digest()
        return int.from_bytes(digest, "big")

    def _of_symbol(self, symbol: Symbol) -> Rational:
        step = 1 + self._drawn(symbol.name, symbol.arguments) % (self._steps - 1)
        if symbol in (ALPHA, GAMMA):
            return Rational(step, self._steps)
        if not symbol.arguments:
            return Rational(self._steps + step)
        # Far beyond every reward, so that a move towards a terminal is neither always nor never the best.
        reach = 10 * max([ONE, *(abs(value) for _, value in self.notation.numbers)])
        return reach * (Rational(2 * step, self._steps) - 1)

    def _of_chance(self, chance: Chance) -> Rational:
        asked, given = dict(chance.asked), dict(chance.given)
        if self.notation.is_entry(chance):
            ((name, state),) = chance.asked
            row = tuple(given[parent] for parent in self.notation.parents[name])
            return self._row(name, row)[self.notation.states[name].index(state)]
        network = self._network(frozenset(ancestry(self.notation.parents, [*asked, *given])))
        return query(network, asked, given)

    def _row(self, name: str, row: tuple[str, ...]) -> tuple[Rational, ...]:
        """The gaps between different cuts of the stretch from 0 to 1."""
        if (name, row) not in self._rows:
            size = len(self.notation.states[name])
            steps = self._steps * (size - 1)
            cuts = sorted(self._drawn(name, row, x) % (steps - size + 1) for x in range(size - 1))
            apart = [0, *(cut + place for place, cut in enumerate(cuts, 1)), steps]
            self._rows[name, row] = tuple(Rational(high - low, steps) for low, high in pairwise(apart))
        return self._rows[name, row]

    def _network(self, names: frozenset[str]) -> Network:
        if names not in self._networks:
            self._networks[names] = Network(self._variable(x) for x in self.notation.parents if x in names)
        return self._networks[names]

    def _variable(self, name: str) -> Variable:
        table = {row: self._row(name, row) for row in rows(self.notation, name)}
        return Variable(name, self.notation.states[name], self.notation.parents[name], table)


def rows(notation: Notation, name: str) -> Iterator[tuple[str, ...]]:
    """The parents' states in each row of a variable's table."""
    return product(*(notation.states[parent] for parent in notation.parents[name]))


def evaluated(
    formula: Term,
    of_leaf: Callable[[Leaf], Rational],
    operators: Mapping[str, Callable[..., Rational]] = OPERATORS,
) -> Rational:
    match formula:
        case Number(value):
            return value
        case Over():
            return evaluated(unrolled(formula), of_leaf, operators)
        case Apply(operator, operands):
            function, numbers = operators[operator], [evaluated(x, of_leaf, operators) for x in operands]
            if len(numbers) == 1 and operator not in ("+", "*", "max", "min"):
                return function(numbers[0])
            return reduce(lambda left, right: _bounded(function(left, right)), numbers)
    return of_leaf(formula)


def _bounded(value: Rational) -> Rational:
    if bits(value) > MAX_BITS:
        raise OverflowError("too many digits")
    return value
