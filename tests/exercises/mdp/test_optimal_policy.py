from dataclasses import replace

import pytest

from exercises.mdp.optimal_policy import EXERCISE
from kiai_engine.exact import rational
from kiai_engine.exercise import example
from kiai_engine.mdp.iteration import best_policy
from kiai_engine.mdp.updates import expected_utility
from tests.exercises.mdp_marking import keys, lecture, outcomes, values, variants

SUMS = "0.6323", "0.6511", "0.7004", "0.6809"
POLICY = "R R R / U U / U L L L"


def test_the_answers_are_those_of_the_solver():
    for drawn in variants("optimal-policy"):
        p = drawn.params
        process = p.grid.process(p.reward, p.gamma)
        sums = [expected_utility(process, p.utilities, x, a) for x, both in p.compared.items() for a in both]
        assert values(drawn, "expected") == sums
        best = [list(decision.best) for decision in keys(drawn, "policy")[0].decisions]
        assert best == list(best_policy(process, p.utilities).values())


def test_the_policy_of_the_lecture():
    assert outcomes(lecture("optimal-policy"), *SUMS, POLICY) == ["full"] * 5


def test_heading_for_the_best_neighbour_is_named():
    assert outcomes(lecture("optimal-policy"), *SUMS, "R R R / U U / U L U L")[-1] == "best-neighbour"


def test_a_wrong_sum_costs_once_and_excuses_only_its_own_cell():
    drawn, sums = lecture("optimal-policy"), ("0.6723", *SUMS[1:])
    assert outcomes(drawn, *sums, "R R R / U U / U L U L") == ["wrong", *["full"] * 4]
    assert outcomes(drawn, *sums, "R R R / U U / U R U L")[-1] == "partial"


@pytest.mark.parametrize(
    ("utilities", "policy"),
    [
        ("0.509 0.650 0.795 1 0.398 0.486 -1 0.295 0.253 0.345 0.130", "R R R . / U # U . / U R U L"),
        ("-6.106 -3.965 -1.738 1 -7.8 -3.354 -1 -8.587 -7.101 -5.31 -3.514", "R R R . / U # R . / R R R U"),
    ],
)
def test_the_published_policies_with_a_discount(utilities, policy):
    p = lecture("optimal-policy").params
    table = dict(zip(p.grid.cells, map(rational, utilities.split()), strict=True))
    assert outcomes(example(EXERCISE, replace(p, utilities=table), final_only=True), policy) == ["full"]
