"""Propositional formulas over `attribute = value`, compared by what they mean over given domains."""

from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from math import prod
from operator import and_, or_
from typing import TypeAlias

import msgspec

from kiai_engine.errors import ModelError
from kiai_engine.latex import Tex, word
from kiai_engine.learning.table import Domains, Example, Table, all_examples, check_value, value_of
from kiai_engine.learning.tree import Tree, leaves

MAX_EXAMPLES = 1 << 20
"""The combinations of values that a comparison or a truth table may go through."""

BOOLEAN = ("T", "F")


class Is(msgspec.Struct, frozen=True, tag="is"):
    attribute: str
    value: str


class Not(msgspec.Struct, frozen=True, tag="not"):
    operand: "Is | Not | And | Or"


class And(msgspec.Struct, frozen=True, tag="and"):
    operands: "tuple[Is | Not | And | Or, ...]"


class Or(msgspec.Struct, frozen=True, tag="or"):
    operands: "tuple[Is | Not | And | Or, ...]"


Formula: TypeAlias = Is | Not | And | Or

TRUE, FALSE = And(()), Or(())


def all_of(*formulas: Formula) -> Formula:
    """The conjunction, without needless brackets."""
    return _joined(And, formulas)


def any_of(*formulas: Formula) -> Formula:
    """The disjunction, without needless brackets."""
    return _joined(Or, formulas)


def conjunction(tests: Iterable[tuple[str, str]]) -> Formula:
    """That each attribute has its value: the formula of a path."""
    return all_of(*(Is(attribute, value) for attribute, value in tests))


def tree_formula(tree: Tree, label: str) -> Formula:
    """When the tree gives this class: a conjunction for each path to such a leaf."""
    return any_of(*(conjunction(path) for path, leaf in leaves(tree) if leaf.label == label))


def holds(formula: Formula, example: Example) -> bool:
    return bool(_evaluate(formula, lambda test: value_of(example, test.attribute) == test.value, 1))


def atoms(formula: Formula) -> list[Is]:
    """Each `attribute = value` in the formula, from left to right."""
    if isinstance(formula, Is):
        return [formula]
    operands = (formula.operand,) if isinstance(formula, Not) else formula.operands
    return [test for operand in operands for test in atoms(operand)]


def witness(formula: Formula, domains: Domains) -> Example | None:
    """An example for which the formula holds, or None if there is none."""
    found, strides, total = _models(formula, domains)
    if not found:
        return None
    first = (found & -found).bit_length() - 1
    return {name: values[first // strides.get(name, total) % len(values)] for name, values in domains.items()}


def coverage(formula: Formula, domains: Domains) -> int:
    """The number of combinations of values for which the formula holds."""
    found, _, total = _models(formula, domains)
    return found.bit_count() * prod(map(len, domains.values())) // total


def counterexample(first: Formula, second: Formula, domains: Domains) -> Example | None:
    """An example for which one of the two holds and the other does not, or None if they are equivalent."""
    return witness(Or((And((first, Not(second))), And((Not(first), second)))), domains)


def equivalent(first: Formula, second: Formula, domains: Domains) -> bool:
    return counterexample(first, second, domains) is None


def implies(first: Formula, second: Formula, domains: Domains) -> bool:
    return witness(And((first, Not(second))), domains) is None


def simplified(formula: Formula, domains: Domains) -> Formula:
    """The formula without the conditions that make no difference to its meaning."""
    same = (shorter for shorter in shortenings(formula) if equivalent(shorter, formula, domains))
    shorter = next(same, None)
    return formula if shorter is None else simplified(shorter, domains)


def shortenings(formula: Formula) -> Iterator[Formula]:
    """The formula with one operand of an ∧ or ∨ left out, in each way."""
    if isinstance(formula, Not):
        yield from map(Not, shortenings(formula.operand))
    elif not isinstance(formula, Is):
        for index, operand in enumerate(formula.operands):
            before, after = formula.operands[:index], formula.operands[index + 1 :]
            yield _joined(type(formula), (*before, *after))
            yield from (_joined(type(formula), (*before, x, *after)) for x in shortenings(operand))


def truth_table(domains: Domains, function: Callable[[Example], bool], target: str = "f") -> Table:
    """Every combination of values, with T or F for what the function says of it."""
    if target in domains:
        raise ModelError(f"{target} is an attribute already; give the target another name")
    _check_size(prod(map(len, domains.values())))
    rows = tuple(example | {target: "T" if function(example) else "F"} for example in all_examples(domains))
    return Table({**domains, target: BOOLEAN}, target, rows)


def text(formula: Formula, domains: Domains | None = None, name: Callable[[str], str] = str) -> str:
    """The formula in writing. With `domains`, an attribute that is T or F stands bare: `Hun ∧ ¬Fri`."""
    return _written(formula, domains or {}, name, "¬", " ∧ ", " ∨ ")


def latex(formula: Formula, domains: Domains | None = None) -> Tex:
    return Tex(_written(formula, domains or {}, word, r"\neg ", r" \wedge ", r" \vee "))


def _joined(kind: type[And] | type[Or], formulas: Iterable[Formula]) -> Formula:
    operands: list[Formula] = []
    for formula in formulas:
        operands += formula.operands if isinstance(formula, kind) else [formula]
    return operands[0] if len(operands) == 1 else kind(tuple(operands))


def _models(formula: Formula, domains: Domains) -> tuple[int, dict[str, int], int]:
    """All combinations of the attributes that it mentions are tried at once, each as one bit of a number.

    Gives the bits for which it holds, the distance between the values of each attribute, and the bit count.
    """
    strides, total = {}, 1
    for test in atoms(formula):
        check_value(domains, test.attribute, test.value)
        if test.attribute not in strides:
            strides[test.attribute], total = total, total * len(domains[test.attribute])
    _check_size(total)

    def passing(test: Is) -> int:
        values, stride = domains[test.attribute], strides[test.attribute]
        period = "".join("01"[value == test.value] * stride for value in reversed(values))
        return int(period * (total // len(period)), 2)

    return _evaluate(formula, passing, (1 << total) - 1), strides, total


def _evaluate(formula: Formula, passing: Callable[[Is], int], everything: int) -> int:
    """The examples for which the formula holds, as bits, from those that pass each test."""
    if isinstance(formula, Is):
        return passing(formula)
    if isinstance(formula, Not):
        return everything ^ _evaluate(formula.operand, passing, everything)
    parts = (_evaluate(operand, passing, everything) for operand in formula.operands)
    return reduce(and_, parts, everything) if isinstance(formula, And) else reduce(or_, parts, 0)


def _check_size(combinations: int) -> None:
    if combinations > MAX_EXAMPLES:
        raise ModelError(f"these attributes have over {MAX_EXAMPLES} combinations of values; use fewer")


def _written(
    formula: Formula, domains: Domains, name: Callable[[str], str], negation: str, both: str, either: str
) -> str:
    """The formula with brackets around every inner ∧ and ∨, as the lecture writes them."""

    def write(part: Formula, inner: bool) -> str:
        if isinstance(part, Is) and domains.get(part.attribute) == BOOLEAN:
            return (negation if part.value == "F" else "") + name(part.attribute)
        if isinstance(part, Is):
            return f"{name(part.attribute)} = {name(part.value)}"
        if isinstance(part, Not):
            operand = write(part.operand, inner=False)
            return negation + (f"({operand})" if " " in operand else operand)
        if not part.operands:
            return name("true" if isinstance(part, And) else "false")
        sign = both if isinstance(part, And) else either
        joined = sign.join(write(operand, inner=True) for operand in part.operands)
        return f"({joined})" if inner else joined

    return write(formula, inner=False)
