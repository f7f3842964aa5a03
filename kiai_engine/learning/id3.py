"""ID3, with all its ties: any attribute of maximal gain may be chosen, and any most frequent class."""

from collections.abc import Iterator
from enum import IntEnum, StrEnum
from itertools import product
from math import prod
from typing import NamedTuple

import msgspec

from kiai_engine.errors import ModelError
from kiai_engine.learning.information import best_attributes
from kiai_engine.learning.table import Table
from kiai_engine.learning.tree import Leaf, Path, Split, Tree

MAX_TREES = 20_000
MAX_DEPTH = 100


class Case(IntEnum):
    """The four cases, numbered as in the lecture."""

    NO_EXAMPLES = 1
    ONE_CLASS = 2
    NO_ATTRIBUTES = 3
    SPLIT = 4


class Choice(NamedTuple):
    """What ID3 may do at a node. The options are attributes in case 4, and otherwise classes."""

    case: Case
    options: tuple[str, ...]


class Reason(StrEnum):
    """Why a node is not one that ID3 could have made."""

    NOT_BEST = "not-best"
    MISSING_BRANCH = "missing-branch"
    WRONG_LEAF = "wrong-leaf"
    STOPPED_EARLY = "stopped-early"
    NEEDLESS_SPLIT = "needless-split"
    REPEATED_ATTRIBUTE = "repeated-attribute"
    UNKNOWN_ATTRIBUTE = "unknown-attribute"
    UNKNOWN_BRANCH = "unknown-branch"


class Flaw(msgspec.Struct, frozen=True):
    """A wrong node, with what ID3 may do there. For a missing or unknown branch, the node is its split."""

    path: Path
    reason: Reason
    found: str
    """The class or attribute that stands there, or the value whose branch is missing or unknown."""
    expected: Choice


def choice(examples: Table, parent: Table) -> Choice:
    """The four cases. A gain of 0 is no reason to stop: XOR is learned by going on."""
    if not examples.rows:
        return Choice(Case.NO_EXAMPLES, parent.majority())
    if max(examples.counts()) == len(examples.rows):
        return Choice(Case.ONE_CLASS, examples.majority())
    if not examples.attributes:
        return Choice(Case.NO_ATTRIBUTES, examples.majority())
    best = best_attributes(examples)
    return Choice(Case.SPLIT, tuple(name for name in examples.attributes if name in best))


def descend(table: Table, path: Path) -> tuple[Table, Table]:
    """The examples at the end of a path, and those of the nearest node above it that has any."""
    parent = table
    for attribute, value in path:
        table, parent = table.where(attribute, value), table if table.rows else parent
    return table, parent


def choice_at(table: Table, path: Path = ()) -> Choice:
    return choice(*descend(table, path))


def id3(table: Table) -> Tree:
    """The tree that settles each tie by taking the first attribute or class."""

    def grow(examples: Table, parent: Table) -> Tree:
        case, (first, *_) = choice(examples, parent)
        if case is not Case.SPLIT:
            return Leaf(first)
        _check_depth(table, examples)
        values = examples.values(first)
        return Split.of(first, {value: grow(examples.where(first, value), examples) for value in values})

    return grow(table, table)


def id3_trees(table: Table, *, class_ties: bool = False) -> list[Tree]:
    """A tree for each way to settle the ties between attributes, and on request those between classes."""

    def grow(examples: Table, parent: Table) -> list[Tree]:
        case, options = choice(examples, parent)
        if case is not Case.SPLIT:
            return [Leaf(label) for label in (options if class_ties else options[:1])]
        _check_depth(table, examples)
        trees: list[Tree] = []
        for attribute in options:
            values = examples.values(attribute)
            below = [grow(examples.where(attribute, value), examples) for value in values]
            if len(trees) + prod(map(len, below)) > MAX_TREES:
                raise ModelError(f"this table has over {MAX_TREES} ID3 trees; check one with `flaws` instead")
            trees += (Split(attribute, tuple(zip(values, row, strict=True))) for row in product(*below))
        return trees

    return grow(table, table)


def flaws(tree: Tree, table: Table) -> list[Flaw]:
    """Each place where the tree is not an ID3 tree of the table; none if it is one.

    Below a split that is not the best, the tree is held to ID3 from there on, so a mistake counts once.
    """
    return list(_flaws(tree, table, table, ()))


def _check_depth(table: Table, examples: Table) -> None:
    if len(table.domains) - len(examples.domains) >= MAX_DEPTH:
        raise ModelError(
            f"the tree gets over {MAX_DEPTH} tests deep; look for rows that differ only in class"
        )


def _flaws(tree: Tree, examples: Table, parent: Table, path: Path) -> Iterator[Flaw]:
    expected = choice(examples, parent)
    reason = _reason(tree, expected, examples, path)
    if reason is not None:
        yield Flaw(path, reason, tree.label if isinstance(tree, Leaf) else tree.attribute, expected)
    if isinstance(tree, Leaf) or reason not in (None, Reason.NOT_BEST):
        return
    attribute, values = tree.attribute, examples.values(tree.attribute)
    for value in values:
        if tree.child(value) is None:
            yield Flaw(path, Reason.MISSING_BRANCH, value, expected)
    for value, child in tree.branches:
        if value in values:
            yield from _flaws(child, examples.where(attribute, value), examples, (*path, (attribute, value)))
        else:
            yield Flaw(path, Reason.UNKNOWN_BRANCH, value, expected)


def _reason(node: Tree, expected: Choice, examples: Table, path: Path) -> Reason | None:
    if isinstance(node, Leaf):
        if expected.case is Case.SPLIT:
            return Reason.STOPPED_EARLY
        return None if node.label in expected.options else Reason.WRONG_LEAF
    if expected.case is not Case.SPLIT:
        return Reason.NEEDLESS_SPLIT
    if node.attribute in dict(path):
        return Reason.REPEATED_ATTRIBUTE
    if node.attribute not in examples.attributes:
        return Reason.UNKNOWN_ATTRIBUTE
    return None if node.attribute in expected.options else Reason.NOT_BEST
