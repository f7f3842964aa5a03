"""ID3 on any table, node by node: the gains, and the case that ends each branch.

Its words are in `common/id3.md`.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kiai_engine.bits import Bits
from kiai_engine.exact import ZERO
from kiai_engine.latex import Tex
from kiai_engine.learning.id3 import Case, choice, id3
from kiai_engine.learning.information import entropy, gain, remainder
from kiai_engine.learning.table import Table
from kiai_engine.learning.tree import Path, Split, Tree
from kiai_engine.rounding import decimal, fixed
from kiai_engine.work import Work

_PLACES = 4
_MOST_NUMBERED, _MOST_ATTRIBUTES, _MOST_TERMS, _MOST_CLASSES = 16, 10, 4, 5
"""What is still read at a node: rows by number, attributes compared, terms of a sum, counts in a branch."""


class Node(NamedTuple):
    path: Path
    examples: Table
    rows: tuple[int, ...]
    """The numbers of its examples in the whole table, from 1."""
    case: Case
    options: tuple[str, ...]
    """The best attributes in case 4, and otherwise the classes that the leaf may have. The first is taken."""

    @property
    def counts(self) -> dict[str, int]:
        """Only of the classes that are present."""
        return {label: n for label, n in zip(self.examples.classes, self.examples.counts(), strict=True) if n}

    @property
    def has_many_classes(self) -> bool:
        return len(self.counts) > _MOST_CLASSES

    @property
    def named_rows(self) -> tuple[int, ...]:
        return self.rows if len(self.rows) <= _MOST_NUMBERED else ()


def explain_id3(work: Work, table: Table) -> Tree:
    """Record the working, and return the tree that it leads to."""
    tree = id3(table)
    root = Node((), table, tuple(range(1, len(table.rows) + 1)), *choice(table, table))
    for node, children in _splits(root):
        names = _compared(node.examples)
        work.say(
            "id3-split",
            node=node,
            before=Tex(_rounded(entropy(node.examples.counts()))),
            gains=[_gain_row(node, name) for name in names],
            left_out=len(node.examples.attributes) - len(names),
            gains_nothing=gain(node.examples, node.options[0]) == ZERO,
            children=children,
        )
    if not isinstance(tree, Split):
        work.say("id3-no-split", node=root)
    return tree


def _splits(node: Node) -> Iterator[tuple[Node, list[Node]]]:
    if node.case is Case.SPLIT:
        attribute = node.options[0]
        children = [_child(node, attribute, value) for value in node.examples.values(attribute)]
        yield node, children
        for child in children:
            yield from _splits(child)


def _child(node: Node, attribute: str, value: str) -> Node:
    examples = node.examples.where(attribute, value)
    rows = tuple(n for n, row in zip(node.rows, node.examples.rows, strict=True) if row[attribute] == value)
    return Node((*node.path, (attribute, value)), examples, rows, *choice(examples, node.examples))


def _compared(examples: Table) -> Sequence[str]:
    """In the order of the columns, or if there are many, the best ones by falling gain."""
    names = examples.attributes
    if len(names) <= _MOST_ATTRIBUTES:
        return names
    return sorted(names, key=lambda name: gain(examples, name), reverse=True)[:_MOST_ATTRIBUTES]


def _gain_row(node: Node, attribute: str) -> tuple[str, str, Tex, Tex]:
    """The attribute, its class counts per branch, the entropy after it, and its gain."""
    examples = node.examples
    present = [index for index, count in enumerate(examples.counts()) if count]
    branches = [[counts[index] for index in present] for counts in examples.split(attribute).values()]
    branches = [counts for counts in branches if any(counts)]
    after, won = _rounded(remainder(examples, attribute)), _rounded(gain(examples, attribute))
    if len(branches) <= _MOST_TERMS:
        terms = (rf"\frac{{{sum(x)}}}{{{len(node.rows)}}} \cdot {_rounded(entropy(x))}" for x in branches)
        after = f"{' + '.join(terms)} = {after}"
    listed = [[sum(counts)] for counts in branches] if node.has_many_classes else branches
    shown = ", ".join(":".join(map(str, counts)) for counts in listed)
    return attribute, shown, Tex(after), Tex(rf"\mathbf{{{won}}}" if attribute in node.options else won)


def _rounded(bits: Bits) -> str:
    value = bits.approximation
    return decimal(value) if value.denominator == 1 else fixed(value, _PLACES)
