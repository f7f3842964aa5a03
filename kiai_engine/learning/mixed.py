"""Gain and ID3 for tables with numeric columns and missing values, in the way of C4.5 but without pruning.

A numeric column is split in two, and may be split again further down. An example without a value goes down
every branch, for that branch's share of the examples that have one. So examples have weights.
"""

from bisect import bisect_left
from collections.abc import Collection, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational, rational
from kiai_engine.learning.id3 import MAX_DEPTH, Case
from kiai_engine.learning.information import MISSING, ROUGHNESS, Counts, Measure, best_splits, spread, winners
from kiai_engine.learning.table import Table
from kiai_engine.learning.thresholds import sides
from kiai_engine.learning.tree import Leaf, Split, Tree
from kiai_engine.rounding import amount

MAX_NODES = 500_000

_PARTS = 10_000
"""A weight is a whole number of these parts of an example. Exact ones double their digits at every level."""
_UNKNOWN = -1

_Array = NDArray[np.int64]


class Test(NamedTuple):
    """A way to split the examples of a node."""

    attribute: str
    known: dict[str, Counts]
    """The class counts of each branch that has examples with a value."""
    unknown: Counts
    threshold: Rational | None = None

    @property
    def name(self) -> str:
        """The attribute, with its threshold if it has one."""
        return self.attribute if self.threshold is None else f"{self.attribute} {sides(self.threshold)[0]}"

    @property
    def branches(self) -> Sequence[Counts]:
        known = list(self.known.values())
        return spread(known, self.unknown) if any(self.unknown) else known


Route: TypeAlias = tuple[tuple[Test, str], ...]
"""The tests above a node, each with the branch that leads to it."""


class Node(NamedTuple):
    """A node of the tree, with all that ID3 knew when it made it."""

    classes: Sequence[str]
    places: _Array
    """Where its examples stand in the table."""
    counts: Counts
    case: Case
    options: tuple[str, ...]
    """The best attributes in case 4, and otherwise the classes that the leaf may have. The first is taken."""
    tests: "dict[str, Test]"
    children: "dict[str, Node]"

    @property
    def test(self) -> Test:
        return self.tests[self.options[0]]

    @property
    def rows(self) -> list[int]:
        """The numbers of its examples, from 1."""
        return sorted((self.places + 1).tolist())

    @property
    def size(self) -> str:
        """The number of its examples, as it is printed."""
        return amount(Rational(sum(self.counts)))

    @property
    def present(self) -> dict[str, str]:
        """The classes that occur, each with its count as it is printed."""
        return {label: amount(Rational(n)) for label, n in zip(self.classes, self.counts, strict=True) if n}

    def tree(self) -> Tree:
        below = {value: child.tree() for value, child in self.children.items()}
        return Split.of(self.options[0], below) if below else Leaf(self.options[0])

    def walk(self, route: Route = ()) -> "Iterator[tuple[Route, Node]]":
        """Each node with its route, a parent before its children."""
        yield route, self
        for value, child in self.children.items():
            yield from child.walk((*route, (self.test, value)))


def root_tests(table: Table, numeric: Collection[str] = (), measure: Measure = "entropy") -> dict[str, Test]:
    """The best test on each attribute. An attribute without any known value has none."""
    learner = _Learner(table, numeric, whole=1, measure=measure)
    return learner.tests(table.attributes, learner.all_rows)


def grow(table: Table, numeric: Collection[str] = ()) -> Node:
    """The root of the tree. Without numbers and missing values, that is the tree of `id3`."""
    is_complete = all(MISSING not in values for values in table.domains.values())
    learner = _Learner(table, numeric, whole=1 if is_complete else _PARTS)
    return learner.grow(table.attributes, learner.all_rows, 0)


class _Rows(NamedTuple):
    places: _Array
    """Where the examples stand in the table."""
    weights: _Array

    def only(self, which: NDArray[Any]) -> "_Rows":
        return _Rows(self.places[which], self.weights[which])


class _Learner:
    """Holds a value as its place in its domain, which for a number is its rank, and a weight in parts."""

    def __init__(
        self, table: Table, numeric: Collection[str], whole: int, measure: Measure = "entropy"
    ) -> None:
        self.measure = measure
        self.classes, self.whole, self.nodes = table.classes, whole, 0
        self.values = {name: [x for x in domain if x != MISSING] for name, domain in table.domains.items()}
        self.numbers = {name: sorted(set(map(rational, self.values[name]))) for name in numeric}
        self.codes = {name: self._coded(table, name) for name in table.domains}
        self.labels = self.codes[table.target]
        self.all_rows = _Rows(np.arange(len(table.rows)), np.full(len(table.rows), whole))

    def _coded(self, table: Table, name: str) -> _Array:
        code = {value: place for place, value in enumerate(self.values[name])}
        if name in self.numbers:
            code = {value: bisect_left(self.numbers[name], rational(value)) for value in code}
        return np.array([code.get(row[name], _UNKNOWN) for row in table.rows])

    def grow(self, attributes: Sequence[str], rows: _Rows, depth: int) -> Node:
        counts = self._counts(rows)
        majority = winners(dict(zip(self.classes, counts, strict=True)))
        node = partial(Node, self.classes, rows.places, counts)
        # Parts of examples would keep nearly every node mixed.
        if sum(counts) - max(counts) < 1:
            return node(Case.ONE_CLASS, majority, {}, {})
        if not (tests := self.tests(attributes, rows)):
            return node(Case.NO_ATTRIBUTES, majority, {}, {})
        best = best_splits({name: test.branches for name, test in tests.items()}, self.measure)
        test = tests[best[0]]
        branches = self.values[test.attribute] if test.threshold is None else list(test.known)
        self.nodes += len(branches)
        if depth >= MAX_DEPTH or self.nodes > MAX_NODES:
            limit = f"{MAX_DEPTH} tests deep" if depth >= MAX_DEPTH else f"{MAX_NODES:,} nodes"
            raise ModelError(f"the tree gets over {limit}; leave out columns that say little about the class")
        left = [name for name in tests if name != test.attribute or name in self.numbers]
        empty = Node(self.classes, rows.places[:0], (0,) * len(counts), Case.NO_EXAMPLES, majority, {}, {})
        children = {value: self.grow(left, part, depth + 1) for value, part in self._divided(test, rows)}
        return node(Case.SPLIT, best, tests, dict.fromkeys(branches, empty) | children)

    def tests(self, attributes: Sequence[str], rows: _Rows) -> dict[str, Test]:
        found = (self._test(name, rows) for name in attributes)
        return {test.attribute: test for test in found if test}

    def _test(self, name: str, rows: _Rows) -> Test | None:
        """The test on one attribute. A threshold is the best one for the examples that have a value."""
        codes, counts = self._tallied(name, rows)
        unknown: Counts = (0,) * len(self.classes)
        if codes[0] == _UNKNOWN:
            unknown, codes, counts = self._exact(counts[0]), codes[1:], counts[1:]
        if len(codes) < 1 + (name in self.numbers):
            return None
        if name not in self.numbers:
            values = [self.values[name][code] for code in codes]
            return Test(name, dict(zip(values, map(self._exact, counts), strict=True)), unknown)
        below = counts.cumsum(axis=0)[:-1]
        above = counts.sum(axis=0) - below
        near = {
            cut: (self._exact(below[cut]), self._exact(above[cut]))
            for cut in _contenders(below, above, self.measure)
        }
        cut = best_splits(near, self.measure)[0]
        middle = (self.numbers[name][codes[cut]] + self.numbers[name][codes[cut + 1]]) / 2
        return Test(name, dict(zip(sides(middle), near[cut], strict=True)), unknown, middle)

    def _tallied(self, name: str, rows: _Rows) -> tuple[_Array, _Array]:
        """The codes that occur, rising, and a row of class counts for each."""
        codes, groups = np.unique(self.codes[name][rows.places], return_inverse=True)
        counts = np.zeros((len(codes), len(self.classes)), np.int64)
        np.add.at(counts, (groups, self.labels[rows.places]), rows.weights)
        return codes, counts

    def _counts(self, rows: _Rows) -> Counts:
        counts = np.zeros(len(self.classes), np.int64)
        np.add.at(counts, self.labels[rows.places], rows.weights)
        return self._exact(counts)

    def _exact(self, parts: _Array) -> Counts:
        counts = parts.tolist()
        return tuple(counts if self.whole == 1 else [Rational(count, self.whole) for count in counts])

    def _divided(self, test: Test, rows: _Rows) -> Iterator[tuple[str, _Rows]]:
        """The examples of each branch that has any."""
        codes = self.codes[test.attribute][rows.places]
        unknown, known = rows.only(codes == _UNKNOWN), rows.only(codes != _UNKNOWN)
        codes = codes[codes != _UNKNOWN]
        if test.threshold is not None:
            codes = (codes >= bisect_left(self.numbers[test.attribute], test.threshold)).astype(np.int64)
        order = codes.argsort()
        total = int(known.weights.sum())
        for value, group in zip(
            test.known, np.split(order, np.diff(codes[order]).nonzero()[0] + 1), strict=True
        ):
            own = known.only(group)
            shares = (unknown.weights * own.weights.sum() + total // 2) // total
            extra = _Rows(unknown.places, shares).only(shares > 0)
            yield value, _Rows(*map(np.concatenate, zip(own, extra, strict=True)))


def _contenders(below: _Array, above: _Array, measure: Measure) -> list[int]:
    """The thresholds that floats cannot rule out, from the class counts on both sides of each."""

    def left(counts: _Array) -> NDArray[np.float64]:
        shares = np.maximum(counts, 1) / counts.sum(axis=1, keepdims=True)
        each = 1 - shares if measure == "gini" else -np.log2(shares)
        return np.asarray((counts * each).sum(axis=1))

    rough = (left(below) + left(above)) / (below[0] + above[0]).sum()
    return [int(cut) for cut in (rough <= rough.min() + ROUGHNESS).nonzero()[0]]
