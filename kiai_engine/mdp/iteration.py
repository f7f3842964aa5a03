"""Value iteration and policy iteration, with every round kept."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Generic

from kiai_engine.errors import ModelError
from kiai_engine.exact import Exact, Rational
from kiai_engine.mdp.evaluation import evaluate_policy
from kiai_engine.mdp.process import Process, State, choice_of
from kiai_engine.mdp.updates import bellman_update, best_actions, utility

MAX_SWEEPS = 1_000
MAX_UPDATES = 100_000
"""States times sweeps. Each sweep adds digits to every fraction."""


@dataclass(frozen=True)
class Round(Generic[State]):
    """A policy with its exact utilities."""

    policy: dict[State, str]
    utilities: dict[State, Rational]


def value_iteration(
    process: Process[State], start: Mapping[State, Exact], sweeps: int
) -> list[dict[State, Rational]]:
    """U₀, U₁ and so on. Sweeps are synchronous: each uses only the values of the one before."""
    most = min(MAX_SWEEPS, MAX_UPDATES // len(process.rewards))
    if not 0 <= sweeps <= most:
        raise ModelError(f"cannot do {sweeps} sweeps over {len(process.rewards)} states; ask for 0 to {most}")
    tables = [{state: utility(process, start, state) for state in process.states}]
    for _ in range(sweeps):
        tables.append({state: bellman_update(process, tables[-1], state) for state in process.states})
    return tables


def best_policy(process: Process[State], utilities: Mapping[State, Exact]) -> dict[State, list[str]]:
    """The best actions of every state, by these utilities."""
    return {state: best_actions(process, utilities, state) for state in process.free}


def improve_policy(
    process: Process[State], policy: Mapping[State, str], utilities: Mapping[State, Exact]
) -> dict[State, str]:
    """A best action for every state. On a tie the old action stays, so that iteration cannot go round."""
    return {
        state: policy[state] if choice_of(policy, state) in best else best[0]
        for state, best in best_policy(process, utilities).items()
    }


def policy_iteration(process: Process[State], start: Mapping[State, str]) -> list[Round[State]]:
    """Evaluate and improve in turn. The last round has the policy that no longer changes.

    That policy is optimal, except that with discount 1 it can overlook staying for ever at reward 0.
    """
    policy = {state: choice_of(start, state) for state in process.free}
    rounds: list[Round[State]] = []
    while not rounds or policy != rounds[-1].policy:
        rounds.append(Round(policy, evaluate_policy(process, policy)))
        policy = improve_policy(process, policy, rounds[-1].utilities)
    return rounds
