from itertools import product

import pytest

from exercises.learning.tree_depth import EXERCISE
from kiai_engine.exercise import draw, lecture_examples
from kiai_engine.learning.id3 import id3
from kiai_engine.learning.tree import Split, depth, one_line
from tests.exercises.answering import marks, verdicts


def fitting_trees(table):
    """Every choice of a root and of one more test per branch that leaves no leaf with both classes."""
    for root in table.attributes:
        others = [name for name in table.attributes if name != root]
        for tests in product(others, repeat=len(table.values(root))):
            below = dict(zip(table.values(root), tests, strict=True))
            found = {(row[root], row[below[row[root]]], row[table.target]) for row in table.rows}
            labels = {(first, second): label for first, second, label in found}
            if len(labels) == len(found):
                subtrees = {
                    value: Split.of(test, {x: labels.get((value, x), "no") for x in table.values(test)})
                    for value, test in below.items()
                }
                yield Split.of(root, subtrees)


@pytest.mark.parametrize("seed", range(10))
def test_every_fitting_tree_of_depth_two_is_right_and_that_of_id3_is_not(seed):
    drawn = draw(EXERCISE, seed)
    trees = list(fitting_trees(drawn.params.table))
    roots = ", ".join({tree.attribute for tree in trees})
    assert trees
    for tree in trees:
        assert verdicts(drawn, [one_line(tree), roots]) == ["correct", "correct"]
    greedy, _ = marks(drawn, [one_line(id3(drawn.params.table)), ""])
    assert (greedy.slip, greedy.note.code) == ("greedy-tree", "tree-too-deep")
    assert 0 < greedy.credit() < 0.5


def test_a_shallow_tree_that_does_not_fit_earns_nothing():
    tennis, _ = lecture_examples(EXERCISE)
    assert marks(tennis, ["Outlook(sunny: no, overcast: yes, rain: yes)", ""])[0].credit() == 0


def test_the_lectures_tables():
    tennis, restaurant = lecture_examples(EXERCISE)
    assert tennis.variant.parts[0].key.tree == id3(tennis.params.table)
    assert (depth(restaurant.variant.parts[0].key.tree), depth(id3(restaurant.params.table))) == (2, 4)
