"""What the equations of an answer come to: one formula, with its sums and definitions written out."""

from collections.abc import Callable, Iterator, Set
from typing import NamedTuple

from grader.limits import check_depth
from grader.notes import Unreadable
from kiai_engine.exact import ONE
from kiai_engine.keys.symbolic import SymbolicKey
from kiai_engine.symbolic.printing import as_text
from kiai_engine.symbolic.terms import (
    ALPHA,
    Apply,
    Chance,
    Leaf,
    Notation,
    Number,
    Outcome,
    Over,
    Symbol,
    Term,
    at_index,
    in_order,
    joined,
    leaves,
    nodes,
    substituted,
)

MAX_SIZE, MAX_SIZE_WITHOUT_NETWORK = 3000, 300
"""The most symbols, numbers and operations in a formula, once it is written out."""
MAX_UNKNOWN = 40
"""The most different probabilities that are no table entries. Each of them takes an inference."""
_MOST_GENERAL = 3


class Meaning(NamedTuple):
    formula: Term
    """Written out."""
    typed: Term
    definitions: dict[Leaf, Term]
    """Those of the student's own that were put in."""


def meaning(equations: list[list[Term]], key: SymbolicKey, general: Set[str]) -> Meaning:
    """The last side of the equation for the subject counts. Other equations say what its terms stand for.

    They do so for each value of the `general` variables, as P(B, j) = … does for P(¬b, j).
    """
    subject, definitions = in_order(key.subject), dict[Leaf, Term]()
    for sides in equations:
        defined, formula = _ends(sides, subject)
        if defined in definitions and not _carries_on(sides, defined):
            raise Unreadable("symbolic-several")
        if defined not in definitions or leaves(formula):
            definitions[defined] = formula
    if subject not in definitions:
        raise Unreadable("symbolic-other-subject", subject=as_text(key.subject))
    typed = definitions.pop(subject)
    definitions = dict(_for_other_values(definitions, general, key.notation)) | definitions
    writer = _Writer(key, definitions)
    formula = writer.written_out(typed, 0, ())
    if isinstance(subject, Chance) and ALPHA in leaves(formula):
        formula = writer.written_out(_normalised(formula, key), 0, tuple(definitions))
    unknown = [x for x in leaves(formula) if isinstance(x, Chance) and not key.notation.is_entry(x)]
    if len(unknown) > MAX_UNKNOWN:
        raise Unreadable("symbolic-too-large")
    return Meaning(formula, typed, writer.used)


def _for_other_values(
    definitions: dict[Leaf, Term], general: Set[str], notation: Notation
) -> Iterator[tuple[Leaf, Term]]:
    for defined, formula in definitions.items():
        cases = [(defined, formula)]
        outcomes: tuple[Outcome, ...] = ()
        if isinstance(defined, Chance):  # P(¬a | b) is 1 − P(a | b) as it is
            outcomes = defined.given if notation.complement(defined) else (*defined.asked, *defined.given)
        for name, state in [x for x in outcomes if x[0] in general][:_MOST_GENERAL]:
            swaps = [_swap(name, state, other) for other in notation.states[name]]
            cases = [(swap(left), substituted(right, swap)) for left, right in cases for swap in swaps]
        yield from ((in_order(left), right) for left, right in cases)


def _swap(variable: str, one: str, other: str) -> Callable[[Leaf], Leaf]:
    """What puts two states of a variable in each other's place."""
    swapped = {(variable, one): (variable, other), (variable, other): (variable, one)}

    def swap(leaf: Leaf) -> Leaf:
        if not isinstance(leaf, Chance):
            return leaf
        asked, given = (tuple(swapped.get(x, x) for x in side) for side in (leaf.asked, leaf.given))
        return Chance(asked, given)

    return swap


def _ends(sides: list[Term], subject: Leaf) -> tuple[Leaf, Term]:
    """What an equation is for, and its last side. Sides of only numbers at the end work out its value."""
    while len(sides) > 2 and not leaves(sides[-1]):
        sides = sides[:-1]
    if len(sides) == 2 and not leaves(sides[1]) and not isinstance(sides[0], Symbol | Chance):
        sides = sides[:-1]
    if len(sides) > 1 and _is(sides[-1], subject):
        sides = [sides[-1], *sides[:-1]]
    first = sides[0]
    return in_order(first) if len(sides) > 1 and isinstance(first, Symbol | Chance) else subject, sides[-1]


def _is(side: Term, leaf: Leaf) -> bool:
    return isinstance(side, Symbol | Chance) and in_order(side) == leaf


def _carries_on(sides: list[Term], defined: Leaf) -> bool:
    """Whether an equation says what it is for, as the next line of a derivation does."""
    return len(sides) > 1 and _is(sides[0], defined)


class _Writer:
    def __init__(self, key: SymbolicKey, definitions: dict[Leaf, Term]) -> None:
        self.key, self.definitions = key, definitions
        self.used: dict[Leaf, Term] = {}
        self.left = MAX_SIZE if key.notation.parents else MAX_SIZE_WITHOUT_NETWORK

    def written_out(self, formula: Term, depth: int, inside: tuple[Leaf, ...]) -> Term:
        """`inside` holds the definitions that are being put in, so that a circle of them ends."""
        check_depth(depth)
        self.spend(1)
        match formula:
            case Number():
                return formula
            case Apply(operator, operands):
                return Apply(operator, tuple(self.written_out(x, depth + 1, inside) for x in operands))
            case Over(operator, index, values, body):
                self.spend(sum(1 for _ in nodes(body)) // 10)
                cases = (at_index(body, index, value, values) for value in values)
                return joined(operator, (self.written_out(x, depth + 1, inside) for x in cases))
        return self.defined(formula, depth, inside)

    def spend(self, size: int) -> None:
        self.left -= size
        if self.left < 0:
            raise Unreadable("symbolic-too-large")

    def defined(self, leaf: Leaf, depth: int, inside: tuple[Leaf, ...]) -> Term:
        """What the question gives keeps its meaning, whatever the student says it is."""
        is_normaliser = leaf == ALPHA and bool(self.key.notation.parents)
        if self.key.knows(leaf) and not is_normaliser:
            return leaf
        for other in (leaf, self.key.notation.complement(leaf)):
            if other and (name := in_order(other)) in self.definitions and name not in inside:
                self.used[name] = self.definitions[name]
                formula = self.written_out(self.definitions[name], depth + 1, (*inside, name))
                return formula if other is leaf else 1 - formula
        return leaf


def _normalised(formula: Term, key: SymbolicKey) -> Term:
    """α f(x) is f(x) divided by the sum of f over the states of X."""
    assert isinstance(key.subject, Chance)
    ((variable, state),) = key.subject.asked
    plain = substituted(formula, lambda leaf: Number(ONE) if leaf == ALPHA else leaf)
    cases = [substituted(plain, _swap(variable, state, other)) for other in key.notation.states[variable]]
    constant = Number(ONE) / joined("+", cases)
    return substituted(formula, lambda leaf: constant if leaf == ALPHA else leaf)
