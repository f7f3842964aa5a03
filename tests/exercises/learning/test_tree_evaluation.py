from fractions import Fraction

import pytest

from exercises.learning.tree_evaluation import EXERCISE
from kiai_engine.exercise import draw
from kiai_engine.learning.tree import leaves
from tests.exercises.answering import bits, earns_all, variants


def reaches(row, path):
    return all(row[attribute] == value for attribute, value in path)


def accuracy(paths, training, test, target):
    """Of the tree with these paths. A leaf without examples goes by the node above it."""

    def label(path):
        classes = [row[target] for row in training if reaches(row, path)]
        return max(("yes", "no"), key=classes.count) if classes else label(path[:-1])

    right = sum(label(path) == row[target] for path in paths for row in test if reaches(row, path))
    return Fraction(right, len(test))


def stump(table, attribute):
    return [((attribute, value),) for value in table.values(attribute)]


def test_stumps_agree_with_counting():
    for drawn in variants(EXERCISE, "stumps"):
        p, table = drawn.params, drawn.params.table
        training, test = table.rows[: p.trained], table.rows[p.trained :]
        scores = {x: accuracy(stump(table, x), training, training, table.target) for x in table.attributes}
        tested = accuracy(stump(table, p.attribute), training, test, table.target)
        assert earns_all(drawn, [*scores.values(), max(scores, key=scores.get), tested])


@pytest.mark.parametrize("form", ["test-set", "pruning"])
def test_two_trees_agree_with_counting_and_either_can_win(form):
    choices = set()
    for drawn in variants(EXERCISE, form):
        p, table = drawn.params, drawn.params.table
        training, test = table.rows[: p.trained], table.rows[p.trained :]
        large = [path for path, _ in leaves(p.tree)]
        small = {path[:1] if p.node in ((), path[:1]) else path for path in large}
        scores = [
            accuracy(x, training, rows, table.target) for x in (large, small) for rows in (training, test)
        ]
        choice = (("tree", "stump") if form == "test-set" else ("no", "yes"))[scores[3] >= scores[1]]
        assert earns_all(drawn, [*scores, choice])
        assert scores[0] > scores[2]
        choices.add(choice)
    assert len(choices) == 2


def test_a_validation_example_reaches_the_node_that_may_be_pruned():
    for drawn in variants(EXERCISE, "pruning", 40):
        assert any(reaches(row, drawn.params.node) for row in drawn.params.held_out.rows)


def test_cross_validation_agrees_with_counting():
    for drawn in variants(EXERCISE, "cross-validation"):
        table = drawn.params.table
        paths, rows = stump(table, drawn.params.attribute), table.rows
        rounds = [
            accuracy(paths, rows[:n] + rows[n + 5 :], rows[n : n + 5], table.target) for n in (0, 5, 10)
        ]
        assert earns_all(drawn, [accuracy(paths, rows, rows, table.target), *rounds, sum(rounds) / 3])


def test_thresholds_agree_with_floats():
    def information(classes):
        return len(classes) * bits(map(classes.count, ("yes", "no")))

    for drawn in variants(EXERCISE, "threshold"):
        p = drawn.params
        pairs = [(int(row[p.scenario.numeric.name]), row[p.table.target]) for row in p.table.rows]
        before, gains = information([label for _, label in pairs]) / len(pairs), {}
        for point in p.thresholds:
            sides = [[label for x, label in pairs if (x < point) == below] for below in (True, False)]
            gains[point] = before - sum(map(information, sides)) / len(pairs)
        assert earns_all(drawn, [before, *gains.values(), max(gains, key=gains.get)])


def test_methods_beyond_the_lecture_come_only_on_request():
    assert {draw(EXERCISE, n).params.form for n in range(30)} == {"stumps", "test-set", "cross-validation"}
