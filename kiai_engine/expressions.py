"""Arithmetic as data, kept as it was written. Value, band and LaTeX are three walks over this one tree."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import and_
from typing import Literal, NoReturn, TypeAlias

from msgspec import Struct

from kiai_engine.errors import ExerciseError
from kiai_engine.exact import Exact, Rational, rational

Operator: TypeAlias = Literal["+", "-", "*", "/", "^", "neg", "log2", "ln", "log10", "max", "min", "entropy"]
"""The last is the entropy of counts, any of which may be 0. It is for marking, and is never printed."""


class _Term(Struct, frozen=True, array_like=True, gc=False):
    def __add__(self, other: "Operand") -> "Op":
        return _chain("+", self, other)

    def __radd__(self, other: "Operand") -> "Op":
        return op("+", other, self)

    def __sub__(self, other: "Operand") -> "Op":
        return op("-", self, other)

    def __rsub__(self, other: "Operand") -> "Op":
        return op("-", other, self)

    def __mul__(self, other: "Operand") -> "Op":
        return _chain("*", self, other)

    def __rmul__(self, other: "Operand") -> "Op":
        return op("*", other, self)

    def __truediv__(self, other: "Operand") -> "Op":
        return op("/", self, other)

    def __rtruediv__(self, other: "Operand") -> "Op":
        return op("/", other, self)

    def __pow__(self, other: "Operand") -> "Op":
        return op("^", self, other)

    def __rpow__(self, other: "Operand") -> "Op":
        return op("^", other, self)

    def __neg__(self) -> "Op":
        return op("neg", self)

    def __bool__(self) -> NoReturn:
        raise ExerciseError("a derivation cannot branch on an expression: use work.choose, or work.value")


class Rows(Struct, frozen=True, array_like=True, gc=False, tag="n"):
    """The rows of the question's table that meet some conditions."""

    conditions: tuple[tuple[str, str], ...]
    """Each is a column, and a 1 or a 0 for each row: whether it has the value in question there."""

    def members(self) -> int:
        """A bit per row."""
        return _members(self.conditions)


@lru_cache(maxsize=1 << 10)
def _members(conditions: tuple[tuple[str, str], ...]) -> int:
    return reduce(and_, (int(marks or "0", 2) for _, marks in conditions))


class Const(_Term, frozen=True, tag="c", omit_defaults=True):
    """A number. With a label it is a given of the question, which label and value together identify."""

    value: Rational
    label: str = ""
    origin: "Expr | Rows | None" = None
    """How it comes from the givens, where it is printed as one number: 0.7 may be 1 − P(a)."""


class Ref(_Term, frozen=True, tag="r"):
    """The result of an earlier step."""

    step: int


class Op(_Term, frozen=True, tag="o", cache_hash=True):
    operator: Operator
    operands: "tuple[Expr, ...]"


Expr: TypeAlias = Const | Ref | Op
Operand: TypeAlias = _Term | Exact


def expression(operand: Operand) -> Expr:
    return operand if isinstance(operand, _Term) else _constant(operand)  # type: ignore[return-value]


@lru_cache(maxsize=1 << 10, typed=True)
def _constant(value: Exact) -> Const:
    return Const(rational(value))


def bare(label: str, value: Rational) -> Const:
    """A given that a rule prints as its number, and not as its label."""
    return Const(value, origin=Const(value, label))


def op(operator: Operator, *operands: Operand) -> Op:
    return Op(operator, tuple(map(expression, operands)))


def _chain(operator: Operator, left: _Term, right: Operand) -> Op:
    if isinstance(left, Op) and left.operator == operator:
        return Op(operator, (*left.operands, expression(right)))
    return op(operator, left, right)


def _several(operator: Operator, operands: Iterable[Operand], empty: int | None = None) -> Expr:
    nodes = tuple(map(expression, operands))
    if len(nodes) > 1:
        return Op(operator, nodes)
    if nodes:
        return nodes[0]
    if empty is None:
        raise ExerciseError(f"{operator} of nothing")
    return expression(empty)


def total(terms: Iterable[Operand]) -> Expr:
    return _several("+", terms, empty=0)


def product(factors: Iterable[Operand]) -> Expr:
    return _several("*", factors, empty=1)


def largest(operands: Iterable[Operand]) -> Expr:
    return _several("max", operands)


def smallest(operands: Iterable[Operand]) -> Expr:
    return _several("min", operands)


def mean(terms: Iterable[Operand]) -> Expr:
    nodes = list(terms)
    return total(nodes) / len(nodes)


def ratio(numerator: Operand, denominator: Operand) -> Op:
    """A fraction that prints as written: 6/12, not 0.5."""
    return op("/", numerator, denominator)


def log2(operand: Operand) -> Op:
    return op("log2", operand)


@lru_cache(maxsize=1 << 12)
def steps_in(expr: Expr) -> frozenset[int]:
    """The earlier steps that it refers to."""
    return frozenset([leaf.step for leaf in leaves(expr) if type(leaf) is Ref])


def givens_in(expr: Expr) -> frozenset[Rational]:
    return frozenset([leaf.value for leaf in leaves(expr) if type(leaf) is Const and leaf.label])


def operations(expr: Expr) -> list[Op]:
    """Each operation in it, the outermost first."""
    found = [expr] if type(expr) is Op else []
    for node in found:
        found += [operand for operand in node.operands if type(operand) is Op]
    return found


def leaves(expr: Expr) -> list[Const | Ref]:
    nodes = [expr]
    for node in nodes:
        if type(node) is Op:
            nodes += node.operands
    return [node for node in nodes if not isinstance(node, Op)]
