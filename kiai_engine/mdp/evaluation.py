"""Exact policy evaluation: U(s) = R(s) + γ Σ T(s, π(s), s') U(s') is a system of linear equations."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from kiai_engine.errors import ModelError
from kiai_engine.exact import ONE, ZERO, Rational
from kiai_engine.mdp.process import Process, State

MAX_STATES = 400
"""Not counting terminals. The fractions of an open 20x20 grid already have hundreds of digits."""


class EndlessError(ModelError):
    """A utility that is not finite, because rewards never stop coming and there is no discount."""


def evaluate_policy(process: Process[State], policy: Mapping[State, str]) -> dict[State, Rational]:
    """The utility of every state under the policy.

    With discount 1 the policy must end, or else stay among states whose reward is 0.
    """
    return evaluate_rewards(process, policy, [process.rewards])[0]


def evaluate_rewards(
    process: Process[State], policy: Mapping[State, str], rewards: Sequence[Mapping[State, Rational]]
) -> list[dict[State, Rational]]:
    """The policy's utilities under each of several reward functions, from one elimination."""
    check_size(process)
    moves = {state: process.outcomes(state, action_of(policy, state)) for state in process.free}
    if process.discount == 1:
        moves = _unsettled(process, moves, rewards)
    # An equation U(s) − γ Σ T U(s') = R(s) for each state, with the right-hand sides as further columns
    column = {state: index for index, state in enumerate(process.rewards)}
    sides = range(len(column), len(column) + len(rewards))
    rows = {}
    for state, index in column.items():
        row = {index: ONE} | {side: reward[state] for side, reward in zip(sides, rewards, strict=True)}
        for chance, after in moves.get(state, ()):
            row[column[after]] = row.get(column[after], ZERO) - process.discount * chance
        rows[index] = {place: entry for place, entry in row.items() if entry}
    solved = DomainMatrix(rows, (len(rows), sides.stop), QQ).rref(method="GJ")[0].to_dod()
    return [{state: solved[index].get(side, ZERO) for state, index in column.items()} for side in sides]


def check_size(process: Process[State], most: int = MAX_STATES) -> None:
    if len(process.transitions) > most:
        raise ModelError(
            f"this is solved exactly for at most {most} states besides the terminals, and here are "
            f"{len(process.transitions)}; take a smaller world, or some sweeps of value iteration"
        )


def action_of(policy: Mapping[State, str], state: State) -> str:
    if state not in policy:
        raise ModelError(f"the policy has no action for {state}; only a terminal may be left out")
    return policy[state]


def steps_to(
    targets: Iterable[State], moves: Mapping[State, Collection[tuple[Rational, State]]]
) -> dict[State, int]:
    """The least number of moves to a target, from each state that can reach one."""
    sources: dict[State, list[State]] = {}
    for state, outcomes in moves.items():
        for _, after in outcomes:
            sources.setdefault(after, []).append(state)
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
    moves: Mapping[State, Sequence[tuple[Rational, State]]],
    rewards: Sequence[Mapping[State, Rational]],
) -> dict[State, Sequence[tuple[Rational, State]]]:
    """The moves of the states that still have a reward ahead. The others are as good as terminals."""
    paying = steps_to((state for state in process.rewards if any(reward[state] for reward in rewards)), moves)
    unsettled = {state: outcomes for state, outcomes in moves.items() if state in paying}
    ending = steps_to((state for state in process.rewards if state not in unsettled), moves)
    for state in unsettled:
        if state not in ending:
            raise EndlessError(
                f"from {state} this policy never reaches a terminal, so with discount 1 its rewards have no "
                "finite sum; take a policy that ends, or a discount below 1"
            )
    return unsettled
