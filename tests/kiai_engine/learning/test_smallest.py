from itertools import product

import pytest
from hypothesis import given, settings

from kiai_engine.errors import ModelError
from kiai_engine.learning import smallest
from kiai_engine.learning.evaluation import errors
from kiai_engine.learning.formula import truth_table
from kiai_engine.learning.id3 import id3_trees
from kiai_engine.learning.smallest import contradiction, is_smallest, smallest_tree
from kiai_engine.learning.tree import Leaf, Split, depth, leaf_count, size, split_count
from tests.kiai_engine.learning.examples import DOMAINS, RESTAURANT, TENNIS, TENNIS_TREE, table, tables

MEASURES = [size, depth, leaf_count, split_count]


def boolean(inputs, of_ones):
    return truth_table(dict.fromkeys(inputs, ("0", "1")), lambda row: of_ones([*row.values()].count("1")))


def fitting(rows, domains):
    """Every shape of tree that can be labelled to fit the rows."""
    trees = [Leaf("")] if len({row["Y"] for row in rows}) <= 1 else []
    for name, values in domains.items():
        rest = {other: domains[other] for other in domains if other != name}
        below = [fitting([row for row in rows if row[name] == value], rest) for value in values]
        trees += [Split(name, tuple(zip(values, row, strict=True))) for row in product(*below)]
    return trees


@settings(max_examples=25)
@given(tables(consistent=True))
def test_no_fitting_tree_is_smaller(examples):
    trees = fitting(examples.rows, DOMAINS)
    for measure in MEASURES:
        best = smallest_tree(examples, measure)
        assert measure(best) == min(map(measure, trees))
        assert errors(best, examples) == []
        assert is_smallest(best, examples, measure)


@pytest.mark.parametrize(
    ("examples", "least_leaves"),
    [
        (boolean("AB", lambda ones: ones == 1), 4),
        (boolean("ABC", lambda ones: ones >= 2), 6),
        (boolean("ABCDE", lambda ones: ones >= 3), 20),
        (boolean("ABCDE", lambda ones: ones % 2 == 0), 32),
        (TENNIS, 5),
        (TENNIS.with_rows([]), 1),
    ],
)
def test_xor_majority_and_parity_need_large_trees(examples, least_leaves):
    assert leaf_count(smallest_tree(examples)) == least_leaves


def test_id3_can_miss_the_smallest_tree():
    examples = table("A B C Y", "1 1 1 +", "1 0 1 -", "0 1 0 -", "0 0 1 +")
    assert (depth(smallest_tree(examples, depth)), {*map(depth, id3_trees(examples))}) == (2, {3})


def test_a_smallest_tree_must_fit_and_have_every_branch():
    examples = table("A Y", "a yes", "b no", "c no")
    examples = examples.with_rows(examples.rows[:2])
    assert is_smallest(TENNIS_TREE, TENNIS)
    assert not is_smallest(Split.of("A", {"a": "yes", "b": "no"}), examples, depth)
    assert not is_smallest(Split.of("A", {"a": "no", "b": "no", "c": "no"}), examples)


def test_contradicting_rows_are_named():
    examples = table("A Y", "a yes", "b no", "a yes", "b yes")
    assert (contradiction(examples), contradiction(TENNIS)) == ((1, 3), None)
    with pytest.raises(ModelError, match="rows 2 and 4"):
        smallest_tree(examples)


def test_the_search_is_bounded(monkeypatch):
    monkeypatch.setattr(smallest, "MAX_SUBSETS", 20)
    with pytest.raises(ModelError, match="too large"):
        smallest_tree(RESTAURANT)
