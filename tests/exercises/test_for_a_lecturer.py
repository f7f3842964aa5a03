"""What a lecturer would be ashamed of: answers that can be had without the method, and silly numbers."""

import pytest

import exercises
from exercises.bayes import noisy_or
from kiai.audit.shortcuts import shortcut_outcomes
from kiai.compose.wording import word
from kiai_engine.bayes.inference import query_kind
from kiai_engine.exercise import draw, example
from kiai_engine.learning.formula import atoms, equivalent, shortenings
from kiai_engine.mdp.updates import best_actions

SEEDS = range(20)


def drawn(exercise_id, by_hand=False, count=None, **pinned):
    return [draw(exercises.load(exercise_id), seed, pinned, by_hand=by_hand) for seed in SEEDS[:count]]


def earned(variant, figure):
    return [amount for name, amount in shortcut_outcomes(variant, word(variant, "en")) if name == figure]


def test_the_student_finds_an_answer_that_is_1_minus_a_printed_number():
    assert earned(example(noisy_or.EXERCISE, noisy_or.lecture()["wet-grass"]), "shortcuts") == [1]


@pytest.mark.parametrize("by_hand", [False, True])
def test_the_updates_mostly_change_the_greedy_action(by_hand):
    unchanged = 0
    for variant in drawn("q-update", by_hand):
        before = variant.params.q[variant.params.path[0]]
        stays = max(before, key=before.get) in variant.variant.parts[-1].key.right
        assert earned(variant, "stale_choice") == [stays - 0.25]
        unchanged += stays
    assert 0 < unchanged < len(SEEDS) / 2


def test_no_two_updates_have_one_label():
    for variant in drawn("q-update", moves=3):
        labels = [variant.work.steps[x.step].label for x in variant.work.lines if x.name == "update"]
        assert len(set(labels)) == 3


@pytest.mark.parametrize("by_hand", [False, True])
@pytest.mark.parametrize("exercise_id", ["bellman", "td-update", "q-update", "sarsa"])
def test_no_estimate_is_above_a_move_into_the_goal(exercise_id, by_hand):
    for p in (x.params for x in drawn(exercise_id, by_hand, 8)):
        if hasattr(p, "q"):
            estimates = [value for row in p.q.values() for value in row.values()]
        else:
            estimates = [p.utilities[cell] for cell in p.grid.free]
        assert max(estimates) <= p.reward + p.gamma


def test_the_best_move_is_not_into_a_wall():
    for p in (x.params for x in drawn("bellman")):
        assert all(
            p.grid.move(p.cell, x) != p.cell for x in best_actions(p.model.process, p.utilities, p.cell)
        )


def test_model_hypotheses_are_simplified_and_generalised_by_dropping_a_condition():
    for p in (x.params for x in drawn("current-best", change="generalise")):
        assert len(atoms(p.hypotheses[1])) < len(atoms(p.hypotheses[0]))
        for formula in p.hypotheses:
            assert not any(equivalent(x, formula, p.table.inputs) for x in shortenings(formula))


def test_explaining_away_is_named_only_where_the_common_effect_is_a_child():
    drawn = (draw(exercises.load("inference"), seed).params for seed in range(80))
    asked = set()
    for p in (x for x in drawn if query_kind(x.scenario.graph, x.node, x.given) == "intercausal"):
        is_direct = any({p.node, *p.given} - {x} <= set(p.scenario.graph[x]) for x in p.given)
        assert p.name_the_kind == is_direct
        asked.add(is_direct)
    assert asked == {False, True}
