"""Exact policy evaluation: U(s) = R(s) + Σ T(s, π(s), s') (r + γ U(s')) is a system of linear equations."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from kiai_engine.errors import ModelError
from kiai_engine.exact import ZERO, Rational
from kiai_engine.mdp.linear import solve_linear
from kiai_engine.mdp.process import Outcome, Policy, Process, State

MAX_STATES = 400
"""Not counting terminals. The fractions of an open 20x20 grid already have hundreds of digits."""


class EndlessError(ModelError):
    """A utility that is not finite, because rewards never stop coming and there is no discount."""

    def __init__(self, problem: str, state: object = None) -> None:
        super().__init__(problem)
        self.state = state


def evaluate_policy(process: Process[State], policy: Policy[State]) -> dict[State, Rational]:
    """The utility of every state under the policy.

    With discount 1 the policy must end, or else stay among states whose reward is 0.
    """
    earned = {x: process.expected_reward(x, process.outcomes_under(policy, x)) for x in process.free}
    return evaluate_rewards(process, policy, [process.terminals | earned])[0]


def evaluate_rewards(
    process: Process[State], policy: Policy[State], rewards: Sequence[Mapping[State, Rational]]
) -> list[dict[State, Rational]]:
    """The policy's utilities under each of several functions R(s), in place of the process's own rewards."""
    check_size(process)
    moves = {state: process.outcomes_under(policy, state) for state in process.free}
    if process.discount == 1:
        moves = _unsettled(process, moves, rewards)
    values = {state: [reward[state] for reward in rewards] for state in process.rewards}
    weights: dict[State, dict[State, Rational]] = {state: {} for state in moves}
    for state, outcomes in moves.items():
        for chance, after, _ in outcomes:
            weight = process.discount * chance
            if after in moves:
                weights[state][after] = weights[state].get(after, ZERO) + weight
            else:
                values[state] = [x + weight * y for x, y in zip(values[state], values[after], strict=True)]
    values |= solve_linear(weights, {state: values[state] for state in weights})
    return [{state: sides[side] for state, sides in values.items()} for side in range(len(rewards))]


def check_size(process: Process[State], most: int = MAX_STATES) -> None:
    if len(process.transitions) > most:
        raise ModelError(
            f"this is solved exactly for at most {most} states besides the terminals, and here are "
            f"{len(process.transitions)}; take a smaller world, or some sweeps of value iteration"
        )


def steps_to(targets: Iterable[State], moves: Mapping[State, Collection[Outcome[State]]]) -> dict[State, int]:
    """The least number of moves to a target, from each state that can reach one."""
    sources: dict[State, list[State]] = {}
    for state, outcomes in moves.items():
        for outcome in outcomes:
            sources.setdefault(outcome.after, []).append(state)
    steps = dict.fromkeys(targets, 0)
    queue = list(steps)
    for after in queue:
        for state in sources.get(after, ()):
            if state not in steps:
                steps[state] = steps[after] + 1
                queue.append(state)
    return steps


def _unsettled(
    process: Process[State],
    moves: Mapping[State, Sequence[Outcome[State]]],
    rewards: Sequence[Mapping[State, Rational]],
) -> dict[State, Sequence[Outcome[State]]]:
    """The moves of the states that still have a reward ahead. The others are as good as terminals."""
    paying = steps_to((state for state in process.rewards if any(reward[state] for reward in rewards)), moves)
    unsettled = {state: outcomes for state, outcomes in moves.items() if state in paying}
    ending = steps_to((state for state in process.rewards if state not in unsettled), moves)
    for state in unsettled:
        if state not in ending:
            raise EndlessError(
                f"from {state} this policy never reaches a terminal, so with discount 1 its rewards have no "
                "finite sum; take a policy that ends, or a discount below 1",
                state,
            )
    return unsettled
