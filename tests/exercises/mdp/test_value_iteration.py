from collections import Counter
from dataclasses import replace
from itertools import pairwise

import pytest

from exercises.mdp.value_iteration import EXERCISE
from kiai_engine.exercise import draw, example
from kiai_engine.mdp.iteration import value_iteration
from kiai_engine.mdp.updates import best_actions
from tests.exercises.mdp_marking import keys, lecture, outcomes, values, variants


@pytest.mark.parametrize("world", ["grid", "diagram"])
def test_the_answers_are_those_of_the_solver(world):
    for drawn in variants("value-iteration", world=world):
        p = drawn.params
        tables = value_iteration(p.process, p.model.start, len(p.asked))
        asked = [tables[sweep][state] for sweep, states in enumerate(p.asked, 1) for state in states]
        assert values(drawn, "update") == asked
        if world == "diagram":
            assert list(keys(drawn, "action")[0].right) == best_actions(
                p.process, tables[-2], p.asked[-1][-1]
            )


@pytest.mark.parametrize("by_hand", [False, True])
def test_no_sweep_on_a_diagram_repeats_a_value(by_hand):
    for seed in range(40):
        p = draw(EXERCISE, seed, {"world": "diagram"}, by_hand=by_hand).params
        tables = value_iteration(p.process, p.model.start, len(p.asked))[1:]
        assert all(old[x] != new[x] for old, new in pairwise(tables) for x in p.process.free)


def test_the_world_of_the_lecture():
    answers = "0.76", "-0.04", "0.832", "0.56", "0.464", "0.8896"
    assert outcomes(lecture("value-iteration"), *answers) == ["full"] * 6


def test_a_sweep_in_place_is_named():
    p = lecture("value-iteration").params
    discounted = example(EXERCISE, replace(p, model=replace(p.model, process=p.grid.process("-0.04", "0.9"))))
    assert outcomes(discounted, "0.68", "-0.04") == ["full", "full"]
    assert outcomes(discounted, "0.68", "0.4496") == ["full", "new-value-reused"]


def test_a_wrong_value_costs_once():
    answers = "0.76", "-0.04", "0.78", "0.56", "0.464", "0.8844"
    assert outcomes(lecture("value-iteration"), *answers) == ["full", "full", "wrong", *["full"] * 3]


def test_every_story_is_told_about_as_often():
    stories = Counter(x.params.scenario.id for x in variants("value-iteration", 90, world="diagram"))
    assert len(stories) == 6
    assert 7 <= min(stories.values()) <= max(stories.values()) <= 24


def test_three_sweeps_of_a_grid_keep_a_value_of_the_second_among_the_final_answers():
    for drawn in variants("value-iteration", 5, world="grid", sweeps=3):
        final = example(EXERCISE, drawn.params, final_only=True).variant
        assert [final.steps[part.key.step].label[:3] for part in final.parts] == ["U_2", "U_3"]
