"""The smallest tree that fits a table, which greedy ID3 does not always find."""

from collections.abc import Callable, Iterator
from typing import TypeAlias

from kiai_engine.errors import ModelError
from kiai_engine.learning.evaluation import errors
from kiai_engine.learning.table import Table
from kiai_engine.learning.tree import Leaf, Split, Tree, missing_branches, size

Measure: TypeAlias = Callable[[Tree], int]
"""`size`, `depth`, `leaf_count` or `split_count`: none of them grows when a subtree gets smaller."""

_Rows: TypeAlias = int
"""A set of rows, with a bit for each."""

MAX_SUBSETS = 20_000
"""How many sets of rows the search may visit. The problem is NP-hard; parity of 9 inputs just fits."""


def contradiction(table: Table) -> tuple[int, int] | None:
    """Two rows, counted from 0, that agree on every attribute and differ in class."""
    attributes = table.attributes
    seen: dict[tuple[str, ...], int] = {}
    for index, row in enumerate(table.rows):
        first = seen.setdefault(tuple(row[name] for name in attributes), index)
        if table.rows[first][table.target] != row[table.target]:
            return first, index
    return None


def check_consistent(table: Table) -> None:
    if pair := contradiction(table):
        raise ModelError(f"rows {pair[0] + 1} and {pair[1] + 1} differ only in class, so nothing fits both")


def smallest_tree(table: Table, measure: Measure = size) -> Tree:
    """A least tree among those that have every branch and give each row its own class."""
    check_consistent(table)
    if not table.rows:
        return Leaf(table.majority()[0])
    return _Search(table, measure).best((1 << len(table.rows)) - 1)


def smallest_by_root(table: Table, measure: Measure = size) -> dict[str, Split]:
    """A least tree that starts with each attribute that divides the rows."""
    check_consistent(table)
    splits = _Search(table, measure).splits((1 << len(table.rows)) - 1, table.majority()[0])
    return {tree.attribute: tree for tree in splits}


def is_smallest(tree: Tree, table: Table, measure: Measure = size) -> bool:
    """Whether the tree has every branch, fits the table, and no such tree is smaller."""
    if missing_branches(tree, table.inputs) or errors(tree, table):
        return False
    return measure(tree) == measure(smallest_tree(table, measure))


class _Search:
    """The best subtree depends only on the rows that reach it, so each set of rows is solved once."""

    def __init__(self, table: Table, measure: Measure) -> None:
        self.measure = measure
        self.classes = _rows_by_value(table, table.target)
        self.columns = {name: _rows_by_value(table, name) for name in table.attributes}
        self.solved: dict[_Rows, Tree] = {}

    def best(self, rows: _Rows) -> Tree:
        if rows not in self.solved:
            if len(self.solved) > MAX_SUBSETS:
                raise ModelError("this table is too large to search for its smallest tree; use fewer columns")
            label = max(self.classes, key=lambda label: (self.classes[label] & rows).bit_count())
            pure = not rows & ~self.classes[label]
            self.solved[rows] = Leaf(label) if pure else min(self.splits(rows, label), key=self.measure)
        return self.solved[rows]

    def splits(self, rows: _Rows, majority: str) -> Iterator[Split]:
        for attribute, column in self.columns.items():
            parts = {value: rows & having for value, having in column.items()}
            if rows not in parts.values():
                below = {value: self.best(part) if part else majority for value, part in parts.items()}
                yield Split.of(attribute, below)


def _rows_by_value(table: Table, column: str) -> dict[str, _Rows]:
    found = dict.fromkeys(table.values(column), 0)
    for index, row in enumerate(table.rows):
        found[row[column]] |= 1 << index
    return found
