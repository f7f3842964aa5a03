from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai_engine.errors import ModelError
from kiai_engine.mdp import updates
from kiai_engine.mdp.grid import ACTIONS
from tests.kiai_engine.mdp.oracles import WORLD, numbers, processes

PLAIN, DISCOUNTED = WORLD.process("-0.04"), WORLD.process("-0.04", "0.9")


def test_the_bellman_check_of_the_lecture():
    utilities = {(3, 3): "0.918", (3, 2): "0.660", (2, 3): "0.868"}
    assert updates.bellman_update(PLAIN, utilities, (3, 3)) == Fraction(4589, 5000)
    assert updates.best_actions(PLAIN, utilities, (3, 3)) == ["right"]


def test_the_best_action_need_not_head_for_the_best_neighbour():
    utilities = {(3, 1): "0.611", (3, 2): "0.660", (2, 1): "0.655", (4, 1): "0.388"}
    assert updates.expected_utility(PLAIN, utilities, (3, 1), "up") == Fraction("0.6323")
    assert updates.best_actions(PLAIN, utilities, (3, 1)) == ["left"]


def test_ties_are_all_kept():
    assert updates.best_actions(PLAIN, {(1, 1): 0, (1, 2): 1, (2, 1): 1}, (1, 1)) == ["up", "right"]
    q = {(action, (1, 1)): value for action, value in zip(ACTIONS, ["1/2", 0, "0.5", 0], strict=True)}
    assert updates.greedy_actions(PLAIN, q, (1, 1)) == ["up", "down"]


def test_discounted_updates():
    utilities = {(3, 3): "0.6", (3, 2): "0.4", (2, 3): "0.5"}
    assert updates.bellman_update(DISCOUNTED, utilities, (3, 3)) == Fraction("0.77")
    utilities = {(1, 3): "0.84", (2, 3): "0.92"}
    assert updates.td_update(DISCOUNTED, utilities, (1, 3), (2, 3), "0.2") == Fraction("0.8296")
    assert updates.td_update(PLAIN, utilities, (1, 3), (2, 3), 1) == Fraction("0.88")
    q = {("right", (1, 3)): "0.5", ("right", (2, 3)): "0.8"}
    q = {(action, (2, 3)): "0.2" for action in ACTIONS} | q
    assert updates.q_update(DISCOUNTED, q, (1, 3), "right", (2, 3), "0.2") == Fraction("0.536")


def test_a_step_into_a_terminal_uses_its_reward():
    assert updates.q_update(PLAIN, {("right", (3, 3)): 0}, (3, 3), "right", (4, 3), 1) == Fraction("0.96")
    assert updates.td_update(PLAIN, {(3, 2): 0}, (3, 2), (4, 2), 1) == Fraction("-1.04")


@given(processes(), st.lists(numbers, min_size=8, max_size=8), st.fractions(0, 1))
def test_sampled_updates_average_to_the_model(process, values, alpha):
    q = dict(zip([(action, state) for state in "pqrs" for action in "ab"], values, strict=True))
    utilities = {state: max(q["a", state], q["b", state]) for state in process.free}
    for action in "ab":
        outcomes, model = process.outcomes("p", action), updates.q_value(process, utilities, "p", action)
        mean_q = sum(p * updates.q_update(process, q, "p", action, after, alpha) for p, after, _ in outcomes)
        mean_u = sum(p * updates.td_update(process, utilities, "p", after, alpha) for p, after, _ in outcomes)
        assert mean_q == (1 - alpha) * q[action, "p"] + alpha * model
        assert mean_u == (1 - alpha) * utilities["p"] + alpha * model


def test_what_is_missing_or_impossible_is_named():
    with pytest.raises(ModelError, match=r"no utility is given for \(1, 2\)"):
        updates.bellman_update(PLAIN, {(1, 1): 0}, (1, 1))
    with pytest.raises(ModelError, match=r"\(2, 2\) is not a state"):
        updates.bellman_update(PLAIN, {}, (2, 2))
    with pytest.raises(ModelError, match=r"keys are \(action, state\)"):
        updates.q_utility(PLAIN, {((1, 1), "up"): 0}, (1, 1))
    with pytest.raises(ModelError, match="learning rate is 2"):
        updates.td_update(PLAIN, {(3, 3): 0}, (3, 3), (4, 3), 2)
