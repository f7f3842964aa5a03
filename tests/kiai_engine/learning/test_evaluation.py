from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai_engine.errors import ModelError
from kiai_engine.learning.evaluation import accuracy, best_stumps, cross_validation, errors, folds, prunings
from kiai_engine.learning.id3 import id3
from kiai_engine.learning.tree import Leaf, Split, classify, nodes
from tests.kiai_engine.learning.examples import (
    DOMAINS,
    RESTAURANT,
    TENNIS,
    TENNIS_TREE,
    every_tree,
    table,
    tables,
)


def right(tree, rows):
    return sum(classify(tree, row) == row["Y"] for row in rows)


def test_the_best_stumps_of_the_lectures_tables():
    assert [(tree.attribute, accuracy(tree, TENNIS)) for tree in best_stumps(TENNIS)] == [
        ("Outlook", Fraction(10, 14)),
        ("Humidity", Fraction(10, 14)),
    ]
    (best,) = best_stumps(RESTAURANT)
    assert best == Split.of("Pat", {"None": "F", "Some": "T", "Full": "F"})
    assert errors(best, RESTAURANT) == [3, 11]


@given(tables())
def test_no_labelling_of_any_stump_beats_the_best(examples):
    stumps = [
        tree for name in DOMAINS for tree in every_tree({name: DOMAINS[name]}) if isinstance(tree, Split)
    ]
    most = max(right(tree, examples.rows) for tree in stumps)
    best = best_stumps(examples)
    assert {tree.attribute for tree in best} == {
        t.attribute for t in stumps if right(t, examples.rows) == most
    }
    assert {accuracy(tree, examples) for tree in best} == {Fraction(most, len(examples.rows))}


@pytest.mark.parametrize("count", range(2, 15))
def test_each_row_is_tested_once_and_never_trained_on_then(count):
    parts = folds(TENNIS, count)
    sizes = [len(test.rows) for _, test in parts]
    assert [row for _, test in parts for row in test.rows] == list(TENNIS.rows)
    assert all(list(train.rows) == [r for r in TENNIS.rows if r not in test.rows] for train, test in parts)
    assert (len(parts), sizes) == (count, sorted(sizes, reverse=True))
    assert sizes[0] - sizes[-1] <= 1


def test_leaving_one_out_of_a_balanced_table_defeats_the_majority_vote():
    assert cross_validation(RESTAURANT, 12, lambda training: Leaf(training.majority()[0])) == 0


def test_cross_validation_is_the_mean_over_folds_and_not_over_rows():
    examples = table("A Y", "a yes", "b no", "b yes", "a yes", "b no")
    assert cross_validation(examples, 2) == (Fraction(2, 3) + Fraction(1, 2)) / 2


def test_pruning_by_hand():
    days = table("Outlook Humidity Wind Tennis", "rain high strong yes", "sunny normal weak yes")
    (rain,) = prunings(TENNIS_TREE, (("Outlook", "rain"),), TENNIS, days)
    (sunny,) = prunings(TENNIS_TREE, (("Outlook", "sunny"),), TENNIS, days)
    assert (*rain[1:], rain.pays, rain.tree.child("rain")) == ("yes", 1, 0, True, Leaf("yes"))
    assert (*sunny[1:], sunny.pays) == ("no", 1, 2, False)


@given(tables(), tables(), st.data())
def test_pruning_is_decided_by_the_rows_that_reach_the_node(training, validation, data):
    tree = id3(training)
    path, node = data.draw(st.sampled_from(list(nodes(tree))))
    taught, tried = ([r for r in t.rows if dict(path).items() <= r.items()] for t in (training, validation))
    results = prunings(tree, path, training, validation)
    assert [r.pays for r in results] == [right(Leaf(r.label), tried) >= right(node, tried) for r in results]
    if taught:
        majority = [label for label in training.classes if 2 * right(Leaf(label), taught) >= len(taught)]
        assert [result.label for result in results] == majority


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: folds(TENNIS, 1), "1 folds of 14 rows"),
        (lambda: folds(TENNIS, 15), "15 folds of 14 rows"),
        (lambda: accuracy(TENNIS_TREE, TENNIS.with_rows([])), "at least one row"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ModelError, match=message):
        call()
