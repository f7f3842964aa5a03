"""A formula in symbols as a tree, kept as it was written, and the notation that it is written in."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Literal, TypeAlias

from msgspec import Struct

from kiai_engine.exact import Rational, rational

Operator: TypeAlias = Literal["+", "*", "/", "^", "neg", "log2", "ln", "log10", "log", "max", "min"]
Outcome: TypeAlias = tuple[str, str]
"""A variable with one of its states."""


class _TermBase(Struct, frozen=True, array_like=True, cache_hash=True):
    def __add__(self, other: "Operand") -> "Term":
        return joined("+", (self, other))

    def __sub__(self, other: "Operand") -> "Term":
        return joined("+", (self, -term(other)))

    def __rsub__(self, other: "Operand") -> "Term":
        return joined("+", (other, -self))

    def __mul__(self, other: "Operand") -> "Term":
        return joined("*", (self, other))

    def __truediv__(self, other: "Operand") -> "Term":
        return apply("/", self, other)

    def __neg__(self) -> "Term":
        return apply("neg", self)


class Number(_TermBase, frozen=True, tag="number"):
    value: Rational


class Symbol(_TermBase, frozen=True, tag="symbol"):
    """Such as γ, p or U(1,2). An argument is an action, or a cell that is written as "(1,2)"."""

    name: str
    arguments: tuple[str, ...] = ()


class Chance(_TermBase, frozen=True, tag="chance"):
    """P(asked | given)."""

    asked: tuple[Outcome, ...]
    given: tuple[Outcome, ...] = ()

    @classmethod
    def of(cls, asked: Mapping[str, str], given: Mapping[str, str] | None = None) -> "Chance":
        return cls(tuple(asked.items()), tuple((given or {}).items()))


class Apply(_TermBase, frozen=True, tag="apply"):
    """A difference is a sum with a negated term. The base of "log" is not said."""

    operator: Operator
    operands: "tuple[Term, ...]"


class Over(_TermBase, frozen=True, tag="over"):
    """The sum over a variable's states, or the maximum over the actions.

    In the body, `index` stands where a state or an action would. "¬" before it means the other state.
    """

    operator: Literal["+", "max"]
    index: str
    values: tuple[str, ...]
    body: "Term"


Leaf: TypeAlias = Symbol | Chance
Term: TypeAlias = Number | Symbol | Chance | Apply | Over
Operand: TypeAlias = _TermBase | Rational | int

ALPHA, GAMMA = Symbol("α"), Symbol("γ")
INDEX = "#"
"""An index starts with this, so that it is never taken for a state or an action."""


class Notation(Struct, frozen=True, omit_defaults=True):
    """What a formula may be written in: the variables of a network, or symbols."""

    parents: dict[str, tuple[str, ...]] = {}
    """The parents of each variable, by its letter, with parents before children."""
    states: dict[str, tuple[str, ...]] = {}
    names: dict[str, str] = {}
    """The English name of each letter."""
    symbols: dict[str, int] = {}
    """The number of arguments of each symbol."""
    actions: tuple[str, ...] = ()
    arguments: dict[str, str] = {}
    """The cell or action that a letter such as s stands for."""
    numbers: tuple[tuple[Symbol, Rational], ...] = ()
    """The symbols whose value the question gives, so that either may be written."""
    state_first: bool = False
    """Whether it is Q(s, a), and not Q(a, s)."""
    one_reward: bool = False
    """Whether every move in the formula earns R, so that R(s, a, s′) can only mean that."""

    def is_entry(self, leaf: Leaf) -> bool:
        """Whether it stands in a table of the network, or is 1 minus what stands there."""
        if not isinstance(leaf, Chance) or len(leaf.asked) != 1:
            return False
        return {name for name, _ in leaf.given} == set(self.parents[leaf.asked[0][0]])

    def complement(self, leaf: Leaf) -> Chance | None:
        """P(¬a | b) for P(a | b), where A has two states."""
        if not isinstance(leaf, Chance) or len(leaf.asked) != 1:
            return None
        ((name, state),) = leaf.asked
        others = [x for x in self.states[name] if x != state]
        return Chance(((name, others[0]),), leaf.given) if len(others) == 1 else None


def term(operand: Operand) -> Term:
    return operand if isinstance(operand, _TermBase) else Number(rational(operand))  # type: ignore[return-value]


def apply(operator: Operator, *operands: Operand) -> Apply:
    return Apply(operator, tuple(map(term, operands)))


def joined(operator: Operator, operands: Iterable[Operand]) -> Term:
    """A sum, product or maximum of one operand or more, without brackets around one of its own sort."""
    flat: list[Term] = []
    for operand in map(term, operands):
        flat += operand.operands if isinstance(operand, Apply) and operand.operator == operator else [operand]
    return Apply(operator, tuple(flat)) if len(flat) > 1 else flat[0]


def in_order(leaf: Leaf) -> Leaf:
    """One spelling for P(a | b, e) and P(a | e, b)."""
    return Chance(tuple(sorted(leaf.asked)), tuple(sorted(leaf.given))) if isinstance(leaf, Chance) else leaf


def nodes(formula: Term) -> Iterator[Term]:
    queue = [formula]
    for node in queue:
        yield node
        queue += node.operands if isinstance(node, Apply) else [node.body] if isinstance(node, Over) else []


def leaves(formula: Term) -> list[Leaf]:
    """Each symbol and probability, once."""
    return list(dict.fromkeys(node for node in nodes(formula) if isinstance(node, Symbol | Chance)))


def substituted(formula: Term, replacement: Callable[[Leaf], Term]) -> Term:
    match formula:
        case Apply(operator, operands):
            return Apply(operator, tuple(substituted(x, replacement) for x in operands))
        case Over(operator, index, values, body):
            return Over(operator, index, values, substituted(body, replacement))
        case Number():
            return formula
    return replacement(formula)


def at_index(formula: Term, index: str, value: str, values: tuple[str, ...]) -> Term:
    """The body of an `Over` for one of its values. An inner one with the same index keeps its own."""
    match formula:
        case Apply(operator, operands):
            return Apply(operator, tuple(at_index(x, index, value, values) for x in operands))
        case Over(operator, inner, own, body) if inner != index:
            return Over(operator, inner, own, at_index(body, index, value, values))
        case Symbol(name, arguments):
            return Symbol(name, tuple(value if x == index else x for x in arguments))
        case Chance(asked, given):
            states = {index: value, f"¬{index}": values[values.index(value) - 1]}
            asked, given = (tuple((x, states.get(state, state)) for x, state in y) for y in (asked, given))
            return Chance(asked, given)
    return formula


def unrolled(formula: Term) -> Term:
    """The formula with the cases of each `Over` written out."""
    match formula:
        case Apply(operator, operands):
            return Apply(operator, tuple(map(unrolled, operands)))
        case Over(operator, index, values, body):
            return joined(operator, (unrolled(at_index(body, index, x, values)) for x in values))
    return formula
