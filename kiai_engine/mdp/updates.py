"""The one-step rules of the lecture. Each returns one new number, and changes no table.

A terminal is worth its reward wherever a table leaves it out. A Q-table is keyed as Q(a, s) is written.
"""

from collections.abc import Mapping

from kiai_engine.errors import ModelError
from kiai_engine.exact import ZERO, Exact, Rational, rational
from kiai_engine.learning.information import winners
from kiai_engine.mdp.process import Process, State


def utility(process: Process[State], utilities: Mapping[State, Exact], state: State) -> Rational:
    """U(s) from the table."""
    if state in utilities:
        return rational(utilities[state])
    if process.actions(state):
        raise ModelError(f"no utility is given for {state}; only a terminal may be left out")
    return process.reward(state)


def expected_utility(
    process: Process[State], utilities: Mapping[State, Exact], state: State, action: str
) -> Rational:
    """Σ T(s, a, s') U(s')."""
    outcomes = process.outcomes(state, action)
    return sum((chance * utility(process, utilities, after) for chance, after, _ in outcomes), ZERO)


def best_actions(process: Process[State], utilities: Mapping[State, Exact], state: State) -> list[str]:
    """Every action of maximal expected utility, with the rewards of its outcomes if there are such."""
    score = q_value if process.pays_on_transitions else expected_utility
    return list(winners({x: score(process, utilities, state, x) for x in process.actions(state)}))


def q_value(process: Process[State], utilities: Mapping[State, Exact], state: State, action: str) -> Rational:
    """Q(a, s) = R(s) + Σ T(s, a, s') (r + γ U(s')), where r is the reward of the outcome."""
    earned = process.expected_reward(state, process.outcomes(state, action))
    return earned + process.discount * expected_utility(process, utilities, state, action)


def bellman_update(process: Process[State], utilities: Mapping[State, Exact], state: State) -> Rational:
    """The highest Q(a, s); for a terminal, its reward."""
    values = (q_value(process, utilities, state, action) for action in process.actions(state))
    return max(values, default=process.reward(state))


def td_update(
    process: Process[State], utilities: Mapping[State, Exact], state: State, after: State, alpha: Exact
) -> Rational:
    """U(s) + α (R(s) + γ U(s') − U(s)), on seeing the step from `state` to `after`."""
    target = process.step_reward(state, after) + process.discount * utility(process, utilities, after)
    return towards(utility(process, utilities, state), target, alpha)


def q_utility(process: Process[State], q: Mapping[tuple[str, State], Exact], state: State) -> Rational:
    """U(s) = max Q(a, s); for a terminal, its reward."""
    values = (_entry(q, action, state) for action in process.actions(state))
    return max(values, default=process.reward(state))


def greedy_actions(process: Process[State], q: Mapping[tuple[str, State], Exact], state: State) -> list[str]:
    """Every action of maximal Q(a, s)."""
    return list(winners({action: _entry(q, action, state) for action in process.actions(state)}))


def q_update(
    process: Process[State],
    q: Mapping[tuple[str, State], Exact],
    state: State,
    action: str,
    after: State,
    alpha: Exact,
) -> Rational:
    """Q(a, s) + α (R(s) + γ max Q(a', s') − Q(a, s)), on seeing `action` lead from `state` to `after`."""
    target = process.step_reward(state, after, action) + process.discount * q_utility(process, q, after)
    return towards(_entry(q, action, state), target, alpha)


def towards(old: Rational, target: Rational, alpha: Exact) -> Rational:
    """old + α (target − old)."""
    rate = rational(alpha)
    if not 0 <= rate <= 1:
        raise ModelError(f"the learning rate is {alpha}; it must lie between 0 and 1")
    return old + rate * (target - old)


def _entry(q: Mapping[tuple[str, State], Exact], action: str, state: State) -> Rational:
    if (action, state) not in q:
        raise ModelError(f"the Q-table has no entry for {(action, state)}; its keys are (action, state)")
    return rational(q[action, state])
