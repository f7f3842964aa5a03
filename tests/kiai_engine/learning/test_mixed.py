"""Numeric columns and missing values, against the plain solvers and a direct recursion in fractions."""

from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai_engine.errors import ModelError
from kiai_engine.learning.id3 import id3
from kiai_engine.learning.information import best_splits, gain_of, spread_missing
from kiai_engine.learning.mixed import grow, root_tests
from kiai_engine.learning.table import Table
from kiai_engine.learning.thresholds import threshold_splits


def tables(*columns):
    rows = st.lists(
        st.tuples(*map(st.sampled_from, columns), st.sampled_from("pqr")), min_size=1, max_size=14
    )
    return rows.map(lambda rows: Table.of([*"ABC"[: len(columns)], "Class"], rows))


@given(tables("ab", "abc", "abcd"))
def test_a_plain_table_gives_the_tree_of_id3(table):
    assert grow(table).tree() == id3(table)


@given(tables("ab?", "0123456789?"))
def test_the_root_agrees_with_trying_every_threshold(table):
    tests = root_tests(table, ["B"])
    assert list(tests["A"].branches if "A" in tests else []) == spread_missing(table, "A")
    splits = threshold_splits(table.with_rows(row for row in table.rows if row["B"] != "?"), "B")
    best = max(splits, key=lambda point: gain_of(splits[point]), default=None)
    assert (tests["B"].threshold if "B" in tests else None) == best


@given(tables("ab?", "abc?", "012345?"))
def test_each_node_holds_the_examples_that_reach_it(table):
    def check(node, weighted):
        counts = [sum(w for row, w in weighted if row["Class"] == label) for label in table.classes]
        assert list(map(float, node.counts)) == pytest.approx(counts, abs=0.01)
        for value, child in node.children.items():
            name, point = node.test.attribute, node.test.threshold
            known = [(row, w) for row, w in weighted if row[name] != "?"]
            own = [
                (row, w)
                for row, w in known
                if (row[name] == value if point is None else (int(row[name]) <= point) == (value[0] == "≤"))
            ]
            share = sum(w for _, w in own) / sum(w for _, w in known)
            check(child, own + [(row, w * share) for row, w in weighted if row[name] == "?"])

    check(grow(table, ["C"]), [(row, Fraction(1)) for row in table.rows])


def test_a_numeric_column_is_split_again():
    table = Table.of(["X", "Class"], zip("1234", "pqqp", strict=True))
    root = grow(table, ["X"])
    assert [node.test.threshold for _, node in root.walk() if node.children] == [1.5, 3.5]


def test_a_tie_that_floats_miss_is_kept():
    splits = {"A": [(1, 4), (5, 2)], "B": [(0, 2), (2, 1), (4, 3)], "C": [(3, 3), (3, 3)]}
    assert best_splits(splits) == ("A", "B")


def test_a_tree_that_gets_too_deep_is_refused():
    table = Table.of(["X", "Class"], [(str(n), "pq"[n % 2]) for n in range(150)])
    with pytest.raises(ModelError, match="over 100 tests deep"):
        grow(table, ["X"])
