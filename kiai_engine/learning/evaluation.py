"""How good a tree is: accuracy, stumps, cross-validation and pruning."""

from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import NamedTuple

from kiai_engine.errors import ModelError
from kiai_engine.exact import ZERO, Rational
from kiai_engine.learning.id3 import descend, id3
from kiai_engine.learning.information import winners
from kiai_engine.learning.table import Table
from kiai_engine.learning.tree import Leaf, Path, Split, Tree, classify, grafted


class Pruning(NamedTuple):
    """A tree with one node made a leaf, and the errors of the whole tree on the validation set."""

    tree: Tree
    label: str
    errors_before: int
    errors_after: int

    @property
    def pays(self) -> bool:
        """Reduced-error pruning takes the smaller tree unless it makes more errors."""
        return self.errors_after <= self.errors_before


def errors(tree: Tree, table: Table) -> list[int]:
    """The rows, counted from 0, to which the tree gives the wrong class or none."""
    return [index for index, row in enumerate(table.rows) if classify(tree, row) != row[table.target]]


def accuracy(tree: Tree, table: Table) -> Rational:
    if not table.rows:
        raise ModelError("accuracy needs a table with at least one row")
    return 1 - Rational(len(errors(tree, table)), len(table.rows))


def majority_at(table: Table, path: Path) -> tuple[str, ...]:
    """The classes that a leaf at the end of this path may have. Without examples, its parent decides."""
    examples, parent = descend(table, path)
    return (examples if examples.rows else parent).majority()


def stump(table: Table, attribute: str) -> Split:
    """One split, with the first most frequent class in each leaf."""
    values = table.values(attribute)
    return Split.of(attribute, {value: majority_at(table, ((attribute, value),))[0] for value in values})


def best_stumps(table: Table) -> tuple[Split, ...]:
    """The stumps of the highest training accuracy. These need not have the highest gain."""
    stumps = [stump(table, attribute) for attribute in table.attributes]
    return winners({tree: accuracy(tree, table) for tree in stumps})


def folds(table: Table, count: int) -> list[tuple[Table, Table]]:
    """Training and test sets. The test sets are consecutive blocks of rows, the longer ones first."""
    rows = table.rows
    if not 2 <= count <= len(rows):
        raise ModelError(f"cannot make {count} folds of {len(rows)} rows; take from 2 up to one per row")
    length, longer = divmod(len(rows), count)
    ends = accumulate((length + (fold < longer) for fold in range(count)), initial=0)
    return [
        (table.with_rows(rows[:start] + rows[end:]), table.with_rows(rows[start:end]))
        for start, end in pairwise(ends)
    ]


def cross_validation(table: Table, count: int, learn: Callable[[Table], Tree] = id3) -> Rational:
    """The mean over the folds of the test accuracy."""
    return sum((accuracy(learn(training), test) for training, test in folds(table, count)), ZERO) / count


def prunings(tree: Tree, path: Path, training: Table, validation: Table) -> list[Pruning]:
    """A node replaced by the majority class of its training examples: one result for each tied class."""
    before = len(errors(tree, validation))
    pruned = {label: grafted(tree, path, Leaf(label)) for label in majority_at(training, path)}
    return [Pruning(new, label, before, len(errors(new, validation))) for label, new in pruned.items()]
