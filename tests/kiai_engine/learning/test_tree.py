import msgspec
import pytest

from kiai_engine.errors import ModelError
from kiai_engine.learning.tree import (
    Leaf,
    Split,
    Tree,
    classify,
    depth,
    grafted,
    leaf_count,
    missing_branches,
    outline,
    route,
    size,
    split_count,
)
from tests.kiai_engine.learning.examples import RESTAURANT, RESTAURANT_TREE, TENNIS, TENNIS_TREE, column


def test_the_lectures_trees_classify_their_tables():
    assert [classify(RESTAURANT_TREE, row) for row in RESTAURANT.rows] == column(RESTAURANT, "WillWait")
    assert route(TENNIS_TREE, TENNIS.rows[5]) == ((("Outlook", "rain"), ("Wind", "strong")), Leaf("no"))


@pytest.mark.parametrize(
    ("tree", "measures"),
    [(RESTAURANT_TREE, (12, 4, 8, 4)), (TENNIS_TREE, (8, 3, 5, 2)), (Leaf("T"), (1, 0, 1, 0))],
)
def test_measures(tree, measures):
    assert (size(tree), split_count(tree), leaf_count(tree), depth(tree)) == measures


def test_a_missing_branch_gives_no_class():
    tree = grafted(TENNIS_TREE, (("Outlook", "rain"),), Split.of("Wind", {"weak": "yes"}))
    assert classify(tree, TENNIS.rows[5]) is None
    assert missing_branches(tree, TENNIS.domains) == [(("Outlook", "rain"), ("Wind", "strong"))]
    assert missing_branches(TENNIS_TREE, TENNIS.domains) == []


def test_a_tree_can_be_stored():
    assert msgspec.json.decode(msgspec.json.encode(RESTAURANT_TREE), type=Tree) == RESTAURANT_TREE


def test_outline():
    assert outline(Leaf("yes")) == "yes"
    assert outline(TENNIS_TREE).splitlines()[:4] == [
        "Outlook = sunny",
        "  Humidity = high: no",
        "  Humidity = normal: yes",
        "Outlook = overcast: yes",
    ]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Split("A", (("a", Leaf("T")), ("a", Leaf("F")))), "two branches"),
        (lambda: classify(TENNIS_TREE, {"Outlook": "rain"}), "no value for Wind"),
        (lambda: grafted(TENNIS_TREE, (("Wind", "weak"),), Leaf("no")), "no branch Wind = weak"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ModelError, match=message):
        call()
