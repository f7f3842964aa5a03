"""Learning from episodes, which list their own rewards. A state that no step leaves is worth 0."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Generic, NamedTuple, TypeAlias

from kiai_engine.errors import ModelError
from kiai_engine.exact import ZERO, Exact, Rational, rational
from kiai_engine.grouping import grouped
from kiai_engine.mdp.evaluation import evaluate_policy
from kiai_engine.mdp.process import Process, State, check_discount
from kiai_engine.mdp.updates import towards

END = ""
"""The terminal of an episode that does not name one."""


class Transition(NamedTuple, Generic[State]):
    """One step that the agent saw. The action is empty where it does not matter."""

    state: State
    action: str
    after: State
    reward: Rational


Episode: TypeAlias = Sequence[Transition[State]]


def episode(*steps: tuple[State, str, State, Exact]) -> tuple[Transition[State], ...]:
    """An episode from its steps (s, a, s', reward)."""
    for number, (before, step) in enumerate(pairwise(steps), 2):
        if step[0] != before[2]:
            raise ModelError(f"step {number} starts in {step[0]}, but the one before it ends in {before[2]}")
    return tuple(Transition(state, action, after, rational(reward)) for state, action, after, reward in steps)


def steps_of(episodes: Iterable[Episode[State]]) -> list[Transition[State]]:
    return [step for each in episodes for step in each]


def discounted_sums(rewards: Sequence[Rational], discount: Exact) -> list[Rational]:
    """Σ γᵗ rₜ from each place in the list to its end."""
    gamma, totals = _discount(discount), [ZERO]
    for reward in reversed(rewards):
        totals.append(reward + gamma * totals[-1])
    return totals[:0:-1]


def returns(
    episodes: Iterable[Episode[State]], discount: Exact, first_visit: bool = False
) -> dict[State, list[Rational]]:
    """What each visit to a state went on to earn. With `first_visit`, an episode gives a state one sample."""
    samples: dict[State, list[Rational]] = {}
    for each in episodes:
        seen = set()
        for step, total in zip(each, discounted_sums([x.reward for x in each], discount), strict=True):
            if not (first_visit and step.state in seen):
                samples.setdefault(step.state, []).append(total)
            seen.add(step.state)
    return samples


def direct_values(
    episodes: Iterable[Episode[State]], discount: Exact, first_visit: bool = False
) -> dict[State, Rational]:
    """The mean return of each state: direct evaluation, or Monte Carlo."""
    samples = returns(episodes, discount, first_visit)
    return {state: sum(totals, ZERO) / len(totals) for state, totals in samples.items()}


def estimated_process(episodes: Iterable[Episode[State]], discount: Exact = 1) -> Process[State]:
    """The process in which each outcome is as likely as it was frequent, and has its mean reward."""
    steps = steps_of(episodes)
    tried = Counter(step[:2] for step in steps)
    rows = [
        (*move, Rational(len(seen), tried[move[:2]]), sum((x.reward for x in seen), ZERO) / len(seen))
        for move, seen in grouped(steps, lambda step: step[:3]).items()
    ]
    return Process.of_rows(rows, discount)


def without_actions(episodes: Iterable[Episode[State]], discount: Exact = 1) -> Process[State]:
    """The estimated process under the policy that the episodes show. Its one action has an empty name."""
    return estimated_process([[step._replace(action="") for step in steps_of(episodes)]], discount)


def batch_td(episodes: Iterable[Episode[State]], discount: Exact) -> dict[State, Rational]:
    """Where TD learning ends up if it goes over these episodes again and again, with a small enough rate.

    Those are the utilities in the estimated process, of the policy that the episodes show.
    """
    process = without_actions(episodes, discount)
    utilities = evaluate_policy(process, dict.fromkeys(process.free, ""))
    return {state: utilities[state] for state in process.free}


def td_values(
    episodes: Iterable[Episode[State]], discount: Exact, alpha: Exact, initial: Exact = 0
) -> dict[State, Rational]:
    """The estimates after one TD update for each step in turn."""
    steps, gamma = steps_of(episodes), _discount(discount)
    values = dict.fromkeys((step.state for step in steps), rational(initial))
    for state, _, after, reward in steps:
        values[state] = towards(values[state], reward + gamma * values.get(after, ZERO), alpha)
    return values


def start_table(
    episodes: Iterable[Episode[State]], initial: Exact = 0, actions: Sequence[str] = ()
) -> dict[State, dict[str, Rational]]:
    """A state has the actions that were tried in it. If one of them is in `actions`, it has all of those."""
    leaving = grouped(steps_of(episodes), lambda step: step.state)
    tried = {state: [step.action for step in steps] for state, steps in leaving.items()}
    having = {state for state, own in tried.items() if not set(actions).isdisjoint(own)}
    if actions and not having:
        raise ModelError(f"no step takes {' or '.join(actions)}; spell the actions as in the episodes")
    return {
        state: dict.fromkeys([*actions, *own] if state in having else own, rational(initial))
        for state, own in tried.items()
    }


def q_values(
    episodes: Sequence[Episode[State]],
    discount: Exact,
    alpha: Exact,
    initial: Exact = 0,
    sarsa: bool = False,
    actions: Sequence[str] = (),
) -> dict[State, dict[str, Rational]]:
    """The Q-values after one update for each step in turn, from the `start_table`.

    Q-learning looks ahead to the best action, and SARSA to the one that was taken next. So SARSA skips the
    last step of an episode that stops short of a terminal.
    """
    gamma, q = _discount(discount), start_table(episodes, initial, actions)
    for (state, action, after, reward), following in with_next_action(episodes):
        if after not in q:
            future = ZERO
        elif not sarsa:
            future = max(q[after].values())
        elif following is None:
            continue
        else:
            future = q[after][following]
        q[state][action] = towards(q[state][action], reward + gamma * future, alpha)
    return q


def with_next_action(episodes: Iterable[Episode[State]]) -> Iterator[tuple[Transition[State], str | None]]:
    """Each step with the action after it, which the last step of an episode does not have."""
    for each in episodes:
        yield from zip(each, [*(step.action for step in each[1:]), None], strict=False)


def _discount(discount: Exact) -> Rational:
    check_discount(gamma := rational(discount))
    return gamma
