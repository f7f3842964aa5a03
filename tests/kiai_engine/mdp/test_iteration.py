from fractions import Fraction
from itertools import pairwise, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai_engine.errors import ModelError
from kiai_engine.mdp.evaluation import evaluate_policy
from kiai_engine.mdp.iteration import improve_policy, policy_iteration, value_iteration
from kiai_engine.mdp.optimal import optimum
from kiai_engine.mdp.process import Process
from tests.kiai_engine.mdp.oracles import WORLD, best_of_all_policies, evaluate, policies, processes

THREE_STATES = Process.of(
    {1: -1, 2: -2, 3: 0},
    {
        1: {"a": {2: "0.8", 1: "0.2"}, "b": {3: "0.1", 1: "0.9"}},
        2: {"a": {1: "0.8", 2: "0.2"}, "b": {3: "0.1", 2: "0.9"}},
    },
)
"""Russell and Norvig, exercise 17.12."""


def test_sweeps_are_synchronous_and_start_where_they_are_told():
    process = WORLD.process("-0.04", "0.9")
    _, first = value_iteration(process, dict.fromkeys(WORLD.free, 0), 1)
    assert (first[3, 3], first[2, 3]) == (Fraction("0.68"), Fraction("-0.04"))
    start, first = value_iteration(process, dict.fromkeys(WORLD.cells, 0), 1)
    assert (start[4, 3], first[4, 3], first[3, 3]) == (0, 1, Fraction("-0.04"))


@pytest.mark.parametrize(
    ("reward", "sweeps", "printed"),
    [
        (
            "-0.04",
            13,
            "0.5092854564622092 0.6495806461716868 0.7953609368471095 0.3981020383060546 0.48643676237737926 "
            "0.2954354062836363 0.25348746162470537 0.34461306281476806 0.12958868267972745",
        ),
        (
            "-0.1",
            13,
            "0.30596200514385086 0.5073901933808274 0.7167549361899784 0.14641970739896784 "
            "0.35830904365421257 0.00633408092008296 0.010092796415625799 0.1507224214521201 "
            "-0.0897388258468311",
        ),
        (
            "-2",
            12,
            "-6.106429359605883 -3.965354712124581 -1.7383376462930498 -7.800000957473718 "
            "-3.3543366255753995 -8.58722445327832 -7.101254958037676 -5.309946880290163 -3.5141584808407855",
        ),
    ],
)
def test_the_iterates_that_aima_python_prints(reward, sweeps, printed):
    last = value_iteration(WORLD.process(reward, "0.9"), dict.fromkeys(WORLD.cells, 0), sweeps)[-1]
    expected = [float(value) for value in printed.split()]
    assert [float(last[cell]) for cell in WORLD.free] == pytest.approx(expected, abs=1e-12)


def test_the_racing_car_of_cs188():
    """Its rewards depend on the action, so a state here is a pair, and an action plans the next one."""
    half = Fraction(1, 2)
    rewards = {("cool", "slow"): 1, ("cool", "fast"): 2, ("warm", "slow"): 1, ("warm", "fast"): -10}
    plans = {f"{c} {w}": (("cool", c), ("warm", w)) for c, w in product(["slow", "fast"], repeat=2)}
    mixed = {plan: {cool: half, warm: half} for plan, (cool, warm) in plans.items()}
    cooled = {plan: {cool: 1} for plan, (cool, _) in plans.items()}
    car = Process.of(
        rewards, {("cool", "slow"): cooled, ("cool", "fast"): mixed, ("warm", "slow"): mixed}, half
    )

    def values(table):
        return [max(table[state, "slow"], table[state, "fast"]) for state in ("cool", "warm")]

    _, first, second = value_iteration(car, dict.fromkeys(rewards, 0), 2)
    assert (values(first), values(second)) == ([2, 1], [Fraction(11, 4), Fraction(7, 4)])
    slow = evaluate_policy(car, dict.fromkeys(car.free, "slow slow"))
    assert slow["cool", "slow"] == slow["warm", "slow"] == 2
    assert values(optimum(car).utilities) == [Fraction(7, 2), Fraction(5, 2)]


@given(processes())
def test_each_sweep_comes_closer_by_the_discount(process):
    limit = best_of_all_policies(process, process.discount)
    tables = value_iteration(process, dict.fromkeys(process.states, 0), 6)
    errors = [max(abs(table[state] - limit[state]) for state in limit) for table in tables]
    assert all(after <= process.discount * before for before, after in pairwise(errors))


@pytest.mark.parametrize("sweeps", [-1, 1001])
def test_the_number_of_sweeps_is_limited(sweeps):
    with pytest.raises(ModelError, match="ask for 0 to 1000"):
        value_iteration(THREE_STATES, {1: 0, 2: 0}, sweeps)


@given(processes(), st.data())
def test_policy_iteration_against_brute_force(process, data):
    rounds = policy_iteration(process, data.draw(st.sampled_from(policies(process))))
    assert all(step.utilities == evaluate(process, step.policy, process.discount) for step in rounds)
    assert rounds[-1].utilities == best_of_all_policies(process, process.discount)


def test_policy_iteration_without_a_discount():
    first, last = policy_iteration(THREE_STATES, {1: "b", 2: "b"})
    assert first.utilities == {1: -10, 2: -20, 3: 0}
    assert (last.policy, last.utilities) == ({1: "b", 2: "a"}, {1: -10, 2: Fraction(-25, 2), 3: 0})


def test_a_policy_that_never_ends_has_no_utilities():
    with pytest.raises(ModelError, match="from 1 this policy never reaches a terminal"):
        evaluate_policy(THREE_STATES, {1: "a", 2: "a"})


def test_a_policy_that_never_ends_and_never_pays_is_worth_nothing():
    utilities = evaluate_policy(WORLD.process(0), dict.fromkeys(WORLD.free, "left"))
    assert (utilities[1, 1], utilities[4, 1]) == (0, Fraction(-1, 9))


def test_a_tie_keeps_the_old_action():
    assert improve_policy(THREE_STATES, {1: "b", 2: "a"}, {1: 0, 2: 0}) == {1: "b", 2: "a"}


def test_a_gap_in_a_policy_is_named():
    with pytest.raises(ModelError, match="no action for 2"):
        evaluate_policy(THREE_STATES, {1: "b"})


def test_terminals_are_no_unknowns():
    """As unknowns, so many would take minutes to put in order."""
    lottery = Process.of_rows((-1, "draw", n, Fraction(1, 40_000), n) for n in range(40_000))
    assert evaluate_policy(lottery, {-1: "draw"})[-1] == Fraction(39_999, 2)


def test_a_list_of_best_actions_is_no_policy():
    with pytest.raises(ModelError, match="give one action, or a probability for each"):
        evaluate_policy(THREE_STATES, optimum(THREE_STATES).actions)
