"""Learning from trials. A trial is the list of states that the agent passed through."""

import random
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from math import lcm

from kiai_engine.errors import ModelError
from kiai_engine.exact import ZERO, Exact, Rational, rational
from kiai_engine.mdp.episodes import discounted_sums
from kiai_engine.mdp.process import Policy, Process, State
from kiai_engine.mdp.updates import q_update, td_update, utility


def draw_trial(
    rng: random.Random, process: Process[State], policy: Policy[State], start: State, steps: int = 1000
) -> list[State]:
    """Follow the policy to a terminal, or for so many steps if that is sooner."""
    trial = [start]
    while process.actions(trial[-1]) and len(trial) <= steps:
        outcomes = process.outcomes_under(policy, trial[-1])
        tickets = lcm(*(x.chance.denominator for x in outcomes))
        drawn = Rational(rng.randrange(tickets), tickets)
        bounds = accumulate(x.chance for x in outcomes)
        trial.append(next(x.after for x, bound in zip(outcomes, bounds, strict=True) if drawn < bound))
    return trial


def rewards_to_go(process: Process[State], trial: Sequence[State]) -> list[Rational]:
    """Σ γᵗ R(sₜ) from each place in the trial to its end, the reward of that place included."""
    _check(process, trial)
    if not trial or process.actions(trial[-1]):
        raise ModelError("the trial does not end in a terminal, so its rewards-to-go are not known")
    rewards = [process.step_reward(state, after) for state, after in pairwise(trial)]
    return discounted_sums([*rewards, process.reward(trial[-1])], process.discount)


def direct_estimates(process: Process[State], trials: Iterable[Sequence[State]]) -> dict[State, Rational]:
    """The mean reward-to-go of each state that was visited. Every visit counts."""
    samples: dict[State, list[Rational]] = {}
    for trial in trials:
        for state, total in zip(trial, rewards_to_go(process, trial), strict=True):
            samples.setdefault(state, []).append(total)
    return {state: sum(totals, ZERO) / len(totals) for state, totals in samples.items()}


def td_learning(
    process: Process[State], utilities: Mapping[State, Exact], trial: Sequence[State], alpha: Exact
) -> list[dict[State, Rational]]:
    """The utilities at the start and after each step. An update uses the ones before it."""
    _check(process, trial)
    tables = [{state: utility(process, utilities, state) for state in [*utilities, *trial]}]
    for state, after in pairwise(trial):
        tables.append(tables[-1] | {state: td_update(process, tables[-1], state, after, alpha)})
    return tables


def q_learning(
    process: Process[State],
    q: Mapping[tuple[str, State], Exact],
    trial: Sequence[State],
    actions: Sequence[str],
    alpha: Exact,
) -> list[dict[tuple[str, State], Rational]]:
    """The Q-table at the start and after each step, with `actions` as what the agent did at each."""
    _check(process, trial)
    steps = list(pairwise(trial))
    if len(actions) != len(steps):
        raise ModelError(f"the trial has {len(steps)} steps and {len(actions)} actions; give one per step")
    tables = [{entry: rational(value) for entry, value in q.items()}]
    for (state, after), action in zip(steps, actions, strict=True):
        new = q_update(process, tables[-1], state, action, after, alpha)
        tables.append(tables[-1] | {(action, state): new})
    return tables


def _check(process: Process[State], trial: Sequence[State]) -> None:
    """The learner does not know T, so any step is believed but one out of a terminal."""
    for state in trial[:-1]:
        if not process.actions(state):
            raise ModelError(f"the trial goes on after the terminal {state}; start a new trial there")
