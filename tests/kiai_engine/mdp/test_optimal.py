from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kiai_engine.errors import ModelError
from kiai_engine.mdp.evaluation import evaluate_policy
from kiai_engine.mdp.grid import Grid
from kiai_engine.mdp.optimal import optimum
from tests.kiai_engine.mdp.oracles import WORLD, best_of_all_policies, letters, processes

POCKET = Grid.of(". # . +1")


def test_the_world_of_the_lecture():
    best = optimum(WORLD.process("-0.04"))
    true = "9479/11680 1267/1460 67/73 1779/2336 241/365 4119/5840 3827/5840 1339/2190 3823/9855"
    assert [best.utilities[cell] for cell in WORLD.free] == [Fraction(value) for value in true.split()]
    assert letters(best.actions) == "R R R U U U L L L"


@pytest.mark.parametrize(
    ("reward", "true", "policy"),
    [
        (
            "-0.04",
            "0.509415595415 0.649586359613 0.795362242893 0.39851125451 0.486440455915 "
            "0.296466541094 0.253960546093 0.344788399717 0.129942470106",
            "R R R U U U R U L",
        ),
        (
            "-0.1",
            "0.306085132101 0.507395679223 0.716756190227 0.146806457454 0.358312590069 "
            "0.00730631259007 0.0105343898869 0.150886388482 -0.0894085717503",
            "R R R U U U R U L",
        ),
        (
            "-2",
            "-6.10677529177 -3.96537378695 -1.73834236847 -7.8010709879 -3.35435061452 "
            "-8.58807544191 -7.1014614767 -5.30999779291 -3.51417560589",
            "R R R U R R R R U",
        ),
    ],
)
def test_the_discounted_world(reward, true, policy):
    best = optimum(WORLD.process(reward, "0.9"))
    expected = [float(value) for value in true.split()]
    assert [float(best.utilities[cell]) for cell in WORLD.free] == pytest.approx(expected, abs=1e-10)
    assert letters(best.actions) == policy


@given(processes())
def test_against_brute_force(process):
    assert optimum(process).utilities == best_of_all_policies(process, process.discount)


@settings(max_examples=150)
@given(processes(rewards=st.sampled_from([0, 0, -1, "0.3701"]), discount=st.just(1)))
def test_no_discount_is_the_limit_of_a_small_one(process):
    nearly = best_of_all_policies(process, 1 - Fraction(1, 10**20))
    if any(abs(value) > 10**8 for value in nearly.values()):
        with pytest.raises(ModelError, match="unbounded"):
            optimum(process)
    else:
        utilities = optimum(process).utilities
        assert all(abs(utilities[state] - nearly[state]) < Fraction(1, 10**8) for state in nearly)


def test_ties_are_all_kept():
    assert optimum(Grid.of(". +1", ". .").process("-0.04")).actions[1, 1] == ["up", "right"]


def test_when_time_is_free_the_pit_is_never_risked():
    process = WORLD.process(0)
    best = optimum(process)
    assert {best.utilities[cell] for cell in WORLD.free} == {1}
    assert evaluate_policy(process, best.policy) == best.utilities


def test_staying_for_ever_beats_the_pit():
    assert optimum(Grid.of(". . -1").process(0)).utilities == {(1, 1): 0, (2, 1): 0, (3, 1): -1}


def test_a_cell_that_cannot_reach_a_terminal():
    assert optimum(POCKET.process(0)).utilities[1, 1] == 0
    assert optimum(POCKET.process("-0.04", "0.9")).utilities[1, 1] == Fraction("-0.4")
    with pytest.raises(ModelError, match=r"no terminal can be reached from \(1, 1\)"):
        optimum(POCKET.process("-0.04"))


def test_a_positive_reward_is_unbounded_only_if_the_end_can_be_avoided():
    with pytest.raises(ModelError, match="positive reward for ever"):
        optimum(WORLD.process("0.01"))
    assert optimum(Grid.of("+1 . +1").process("0.1")).utilities[2, 1] == Fraction("1.5")


def test_a_world_past_the_limit_is_refused():
    with pytest.raises(ModelError, match="at most 400 states"):
        optimum(Grid(30, 30, frozenset(), {(1, 1): Fraction(1)}, Fraction(1, 5)).process("-0.04"))
