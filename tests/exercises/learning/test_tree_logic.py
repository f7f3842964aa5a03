"""The exercise `tree-logic`."""

import pytest

from exercises.learning.tree_logic import EXERCISE
from grader.ladder import mark
from grader.marks import Verdict
from kiai_engine.exercise import draw, lecture_examples
from kiai_engine.learning.tree import classify, leaf_count
from tests.kiai_engine.learning.examples import every_example, truth
from tests.languages import mark_in

LECTURE = {drawn.lecture: drawn.variant for drawn in lecture_examples(EXERCISE)}


def fewest_leaves(table, rows, left, roots=None):
    """By trying every order of the attributes."""
    if len({row[table.target] for row in rows}) < 2:
        return 1
    return min(
        sum(fewest_leaves(table, [row for row in rows if row[x] == v], left - {x}) for v in table.values(x))
        for x in roots or left
    )


def keys(form, seed):
    drawn = draw(EXERCISE, seed, {"form": form})
    return drawn.params, [part.key for part in drawn.variant.parts]


@pytest.mark.parametrize("seed", range(20))
def test_the_formula_and_the_count_agree_with_the_tree(seed):
    p, (label, formula, count) = keys("formula", seed)
    examples = every_example(p.table.inputs)
    assert label.right == (classify(p.tree, p.example),)
    assert all(truth(formula.formula, x) == (classify(p.tree, x) == "yes") for x in examples)
    assert count.value == sum(classify(p.tree, x) == "yes" for x in examples)


@pytest.mark.parametrize("seed", range(20))
def test_the_tree_of_a_function_is_right_and_least(seed):
    p, (*trees, parity) = keys("function", seed)
    assert parity.value == 2**p.parity_inputs
    for function, key in zip(p.functions, trees, strict=True):
        for x in every_example(function.domains):
            on = [x[name] for name in function.counted].count("T")
            rule = on in {"formula": (0,), "xor": (1,), "majority": (2, 3), "parity": (0, 2)}[function.rule]
            assert (classify(key.tree, x) == "T") == (rule and truth(function.formula, x))
        assert leaf_count(key.tree) == fewest_leaves(key.table, key.table.rows, set("ABCD"))


@pytest.mark.parametrize("seed", range(20))
def test_whether_id3_is_smallest_agrees_with_trying_all_trees(seed):
    p, (_, rival, smallest) = keys("greedy", seed)
    names = set(p.table.attributes)
    assert leaf_count(rival.tree) == fewest_leaves(p.table, p.table.rows, names, names - {p.tree.attribute})
    assert (smallest.right == ("yes",)) == (leaf_count(p.tree) == fewest_leaves(p.table, p.table.rows, names))


def test_the_lectures_formulas_and_functions():
    answers = {
        "tennis": [
            "J",
            "(Weer = zon ∧ Vochtigheid = normaal) ∨ (Weer = bewolkt) ∨ (Weer = regen ∧ Wind = zwak)",
            "8",
        ],
        "restaurant": [
            "F",
            "∀x WillWait(x) ⇔ Pat(x, Some) ∨ (Pat(x, Full) ∧ Hun(x) ∧ Type(x, French)) ∨ (Pat(x, Full) ∧ "
            "Hun(x) ∧ Type(x, Thai) ∧ Fri(x)) ∨ (Pat(x, Full) ∧ Hun(x) ∧ Type(x, Burger))",
            "21",
        ],
        "functions": [
            "B(F: A(F: F, T: T), T: A(F: T, T: F))",
            "C(1: A(1: 1, 0: B(1: 1, 0: 0)), 0: B(0: 0, 1: A(1: 1, 0: 0)))",
            "A(0: B(0: C(0: 1, 1: 0), 1: C(0: 0, 1: 1)), 1: C(0: B(0: 0, 1: 1), 1: B(0: 1, 1: 0)))",
            "2^6",
        ],
    }
    for name, typed in answers.items():
        assert {result.verdict for result in mark_in("nl", LECTURE[name], typed)} == {Verdict.CORRECT}


def test_a_count_follows_from_the_students_own_formula():
    _, formula, count = mark(LECTURE["tennis"], ["", "Outlook=overcast or Outlook=rain and Wind=weak", "6"])
    assert (formula.verdict, count.verdict) == (Verdict.PARTIAL, Verdict.FOLLOW_THROUGH)
    assert mark(LECTURE["tennis"], ["", "true", "12"])[2].credit() == 0
