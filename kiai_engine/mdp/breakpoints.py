"""How the optimal policy depends on the reward r < 0 of the states that are not terminals.

Under one policy each utility is a line in r, and so is the advantage of each other action. The policy stays
optimal until the first of those advantages rises through 0; there it is improved, and the walk goes on.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple

from kiai_engine.errors import ModelError
from kiai_engine.exact import ONE, ZERO, Rational
from kiai_engine.mdp.evaluation import check_size, evaluate_rewards
from kiai_engine.mdp.optimal import ending_policy
from kiai_engine.mdp.process import Outcome, Process, State

MAX_STATES = 100
"""Lower than for one optimum: the number of breakpoints grows with the world too."""


class Linear(NamedTuple):
    """constant + slope · r."""

    constant: Rational
    slope: Rational

    def at(self, reward: Rational) -> Rational:
        return self.constant + self.slope * reward


@dataclass(frozen=True)
class RewardRange(Generic[State]):
    """Rewards that share their optimal actions. At either end the neighbour's are optimal too."""

    low: Rational | None
    """The lower end, or None for −∞."""
    high: Rational
    actions: dict[State, list[str]]
    utilities: dict[State, Linear]


def reward_ranges(process: Process[State]) -> list[RewardRange[State]]:
    """The ranges between the breakpoints, from −∞ up to 0. Only the terminals keep their own rewards."""
    check_size(process, MAX_STATES)
    if process.pays_on_transitions:
        raise ModelError("the ranges are those of a reward R(s), and this process has rewards on transitions")
    process = replace(process, rewards=dict(process.rewards) | dict.fromkeys(process.free, -ONE))
    policy = ending_policy(process)
    ranges: list[RewardRange[State]] = []
    low: Rational | None = None
    while low != 0:
        utilities = _utilities(process, policy)
        advantages = _advantages(process, policy, utilities)
        if not (better := _improvements(advantages, low)):
            high = min([ZERO, *(-gain.constant / gain.slope for *_, gain in advantages if gain.slope > 0)])
            ranges.append(RewardRange(low, high, _ties(advantages), utilities))
            low, better = high, _improvements(advantages, high)
        policy |= better
    return ranges


def _utilities(process: Process[State], policy: Mapping[State, str]) -> dict[State, Linear]:
    at_the_end = dict.fromkeys(policy, ZERO) | process.terminals
    per_step = dict.fromkeys(process.rewards, ZERO) | dict.fromkeys(policy, ONE)
    constants, slopes = evaluate_rewards(process, policy, [at_the_end, per_step])
    return {state: Linear(constants[state], slopes[state]) for state in process.rewards}


def _advantages(
    process: Process[State], policy: Mapping[State, str], utilities: Mapping[State, Linear]
) -> list[tuple[State, str, Linear]]:
    """By how much the expected utility of each action exceeds that of the policy's."""
    advantages = []
    for state, chosen in policy.items():
        lines = {action: _expected(ways, utilities) for action, ways in process.transitions[state].items()}
        constant, slope = lines[chosen]
        advantages += [(state, action, Linear(a - constant, b - slope)) for action, (a, b) in lines.items()]
    return advantages


def _expected(
    outcomes: Iterable[Outcome[State]], utilities: Mapping[State, Linear]
) -> tuple[Rational, Rational]:
    constant = slope = ZERO
    for chance, after, _ in outcomes:
        constant += chance * utilities[after].constant
        slope += chance * utilities[after].slope
    return constant, slope


def _improvements(advantages: Iterable[tuple[State, str, Linear]], low: Rational | None) -> dict[State, str]:
    """The best action of each state in which the policy can do better, for a reward just above `low`."""
    best: dict[State, tuple[Rational, Rational]] = {}
    actions = {}
    for state, action, gain in advantages:
        size = (-gain.slope, gain.constant) if low is None else (gain.at(low), gain.slope)
        if size > best.get(state, (ZERO, ZERO)):
            best[state], actions[state] = size, action
    return actions


def _ties(advantages: Iterable[tuple[State, str, Linear]]) -> dict[State, list[str]]:
    actions: dict[State, list[str]] = {}
    for state, action, gain in advantages:
        if not any(gain):
            actions.setdefault(state, []).append(action)
    return actions
