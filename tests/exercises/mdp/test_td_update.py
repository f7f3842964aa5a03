from dataclasses import replace
from itertools import pairwise

import pytest

from exercises.mdp.td_update import EXERCISE
from kiai_engine.exact import rational
from kiai_engine.exercise import example
from kiai_engine.mdp.grid import ACTIONS
from kiai_engine.mdp.trials import td_learning
from tests.exercises.mdp_marking import lecture, outcomes, values, variants


def test_the_answers_are_those_of_the_solver():
    for drawn in variants("td-update"):
        p = drawn.params
        tables = td_learning(p.grid.process(p.reward, p.gamma), p.utilities, p.path, p.alpha)
        assert values(drawn, "update") == [x[cell] for x, cell in zip(tables[1:], p.path[:-1], strict=True)]
        assert "stale-value" in {slip.name for slip in drawn.variant.slips}


def test_a_bump_has_only_one_side_on_which_it_can_be_drawn():
    drawn = [each.params for each in variants("td-update", 40)]
    bumps = [(p.grid, cell) for p in drawn for cell, after in pairwise(p.path) if cell == after]
    assert {[grid.move(cell, x) for x in ACTIONS].count(cell) for grid, cell in bumps} == {1}


def test_the_step_of_the_lecture():
    assert outcomes(lecture("td-update"), "0.88", "0.848") == ["full", "full"]


@pytest.mark.parametrize(
    ("answer", "outcome"),
    [
        ("0.8296", "full"),
        ("0.9976", "old-not-subtracted"),
        ("0.788", "target-as-result"),
        ("0.7984", "rate-swapped"),
        ("0.848", "no-discount"),
        ("0.8376", "no-reward"),
    ],
)
def test_the_usual_mistakes_are_named(answer, outcome):
    p = replace(lecture("td-update").params, gamma=rational("0.9"))
    assert outcomes(example(EXERCISE, p, final_only=True), answer) == [outcome]
