"""The exact solution of the Bellman equations, by policy iteration from a start that is safe.

With discount 1 only some policies have utilities: those that end, or come to rest among states of reward 0.
Improving such a policy gives another, unless it finds a loop that pays, and then no optimum exists.
"""

from dataclasses import dataclass
from typing import Generic

from kiai_engine.exact import ZERO, Rational
from kiai_engine.mdp.evaluation import EndlessError, check_size, steps_to
from kiai_engine.mdp.iteration import best_policy, policy_iteration
from kiai_engine.mdp.process import Process, State


@dataclass(frozen=True)
class Optimum(Generic[State]):
    utilities: dict[State, Rational]
    actions: dict[State, list[str]]
    """Every action of maximal expected utility."""
    policy: dict[State, str]
    """One policy that earns the utilities. With discount 1 and reward 0, dawdling ties but does not."""


def optimum(process: Process[State]) -> Optimum[State]:
    """The optimal utilities and actions."""
    check_size(process)
    start = ending_policy(process)
    try:
        last = policy_iteration(process, start)[-1]
    except EndlessError as error:
        raise EndlessError(
            "the utilities are unbounded: with discount 1 the agent can collect a positive reward for ever; "
            "take a negative reward, or a discount below 1",
            error.state,
        ) from None
    return Optimum(last.utilities, best_policy(process, last.utilities), last.policy)


def ending_policy(process: Process[State]) -> dict[State, str]:
    """A policy that has utilities: it rests where that is free, and otherwise heads for the nearest end."""
    resting = _resting(process) if process.discount == 1 else {}
    moves = {
        state: [outcome for outcomes in actions.values() for outcome in outcomes]
        for state, actions in process.transitions.items()
    }
    steps = steps_to([*process.terminals, *resting], moves)
    for state in process.free:
        if state not in steps and process.discount == 1:
            raise EndlessError(
                f"no terminal can be reached from {state}, so with discount 1 its utility is unbounded; "
                "open a way to a terminal, or take a discount below 1",
                state,
            )

    def heading(state: State) -> str:
        def progress(action: str) -> Rational:
            outcomes = process.outcomes(state, action)
            return sum(
                (p for p, after, _ in outcomes if after in steps and steps[after] < steps[state]), ZERO
            )

        return max(process.actions(state), key=progress)

    return {state: heading(state) for state in process.free} | resting


def _resting(process: Process[State]) -> dict[State, str]:
    """Where the agent can stay for ever at reward 0, and how. Improvement alone would not find that out."""
    calm = set(process.free)
    while True:
        staying = {
            state: action
            for state in process.free
            if state in calm
            for action, outcomes in process.transitions[state].items()
            if not process.expected_reward(state, outcomes) and all(x.after in calm for x in outcomes)
        }
        if len(staying) == len(calm):
            return staying
        calm = set(staying)
