import random
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai_engine.errors import ModelError
from kiai_engine.mdp.grid import ACTIONS
from kiai_engine.mdp.optimal import optimum
from kiai_engine.mdp.trials import direct_estimates, draw_trial, q_learning, rewards_to_go, td_learning
from tests.kiai_engine.mdp.oracles import WORLD, discounts, numbers

PROCESS = WORLD.process("-0.04")
TRIAL = [(1, 1), (1, 2), (1, 3), (1, 2), (1, 3), (2, 3), (3, 3), (4, 3)]

trials = st.lists(st.sampled_from(WORLD.free[:3]), max_size=8).map(lambda cells: [*cells, (4, 2)])


def test_the_trial_of_the_lecture():
    assert rewards_to_go(PROCESS, TRIAL) == [Fraction(hundredths, 100) for hundredths in range(72, 101, 4)]
    estimates = direct_estimates(PROCESS, [TRIAL])
    assert (estimates[1, 3], estimates[2, 3]) == (Fraction("0.84"), Fraction("0.92"))


def test_visits_are_averaged_and_not_trials():
    assert direct_estimates(PROCESS, [TRIAL, TRIAL[4:]])[1, 3] == Fraction(80 + 88 + 88, 300)


@given(trials, numbers, discounts)
def test_rewards_to_go_are_discounted_sums(trial, reward, discount):
    rewards = [reward] * (len(trial) - 1) + [-1]
    expected = [sum(discount**t * r for t, r in enumerate(rewards[start:])) for start in range(len(trial))]
    assert rewards_to_go(WORLD.process(reward, discount), trial) == expected


@given(trials, numbers, discounts, st.fractions(0, 1, max_denominator=10), st.integers(0, 999))
def test_learning_against_tables_that_are_updated_in_place(trial, reward, discount, alpha, seed):
    rng, process = random.Random(seed), WORLD.process(reward, discount)
    actions = [rng.choice(ACTIONS) for _ in trial[1:]]
    u = {cell: rng.randint(-3, 3) for cell in WORLD.free} | {(4, 2): -1}
    q = {(action, cell): rng.randint(-3, 3) for cell in WORLD.free for action in ACTIONS}
    learned = td_learning(process, u, trial, alpha), q_learning(process, q, trial, actions, alpha)
    assert [tables[0] for tables in learned] == [u, q]
    for step, ((cell, after), action) in enumerate(zip(pairwise(trial), actions, strict=True), 1):
        u[cell] = (1 - alpha) * u[cell] + alpha * (reward + discount * u[after])
        best = max(q.get((other, after), -1) for other in ACTIONS)
        q[action, cell] = (1 - alpha) * q[action, cell] + alpha * (reward + discount * best)
        assert [tables[step] for tables in learned] == [u, q]


def test_drawn_trials_average_to_the_utility():
    rng, best = random.Random(1), optimum(PROCESS)
    totals = [rewards_to_go(PROCESS, draw_trial(rng, PROCESS, best.policy, (3, 2)))[0] for _ in range(3000)]
    assert float(sum(totals) / len(totals)) == pytest.approx(241 / 365, abs=0.035)


def test_a_trial_that_does_not_end_is_cut_off():
    trial = draw_trial(random.Random(1), PROCESS, dict.fromkeys(WORLD.free, "left"), (1, 1), steps=5)
    assert len(trial) == 6
    with pytest.raises(ModelError, match="does not end in a terminal"):
        rewards_to_go(PROCESS, trial)


def test_a_trial_that_cannot_be_is_refused():
    with pytest.raises(ModelError, match=r"after the terminal \(4, 3\)"):
        rewards_to_go(PROCESS, TRIAL + TRIAL)
    with pytest.raises(ModelError, match="7 steps and 1 actions"):
        q_learning(PROCESS, {}, TRIAL, ["up"], "0.1")
