"""Markov decision processes. A step earns the reward R(s) of the state that is left, and that of its outcome.

The lecture uses only the first, and most other courses only the second. A terminal is a state without
actions. Its utility is its reward.
"""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from kiai_engine.errors import ModelError
from kiai_engine.exact import ZERO, Exact, Rational, probability, rational
from kiai_engine.rounding import decimal

State = TypeVar("State", bound=Hashable)
"""A name such as "warm", or a cell such as (3, 2)."""

Policy: TypeAlias = Mapping[State, str | Mapping[str, Exact]]
"""A policy gives each state an action, or the probability of each action."""


class Outcome(NamedTuple, Generic[State]):
    """One way in which an action can turn out."""

    chance: Rational
    after: State
    reward: Rational = ZERO


@dataclass(frozen=True)
class Process(Generic[State]):
    rewards: Mapping[State, Rational]
    """R(s) of every state."""
    transitions: Mapping[State, Mapping[str, Sequence[Outcome[State]]]]
    """The outcomes of each action of each state that is not a terminal."""
    discount: Rational

    def __post_init__(self) -> None:
        if not self.rewards:
            raise ModelError("a decision process needs at least one state")
        check_discount(self.discount)
        for state, actions in self.transitions.items():
            self.reward(state)
            if not actions:
                raise ModelError(f"state {state} has no actions; leave a terminal out of the transitions")
            for action, outcomes in actions.items():
                chances = [x.chance for x in outcomes]
                if sum(chances) != 1 or min(chances) <= 0:
                    raise ModelError(f"the probabilities of {action} in {state} must be positive, with sum 1")
                for outcome in outcomes:
                    self.reward(outcome.after)

    @classmethod
    def of(
        cls,
        rewards: Mapping[State, Exact],
        transitions: Mapping[State, Mapping[str, Mapping[State, Exact]]],
        discount: Exact = 1,
    ) -> "Process[State]":
        """A process from `{s: R(s)}` and `{s: {a: {s': T(s, a, s')}}}`."""
        model = {
            state: {action: _outcomes(chances) for action, chances in actions.items()}
            for state, actions in transitions.items()
        }
        return cls({state: rational(reward) for state, reward in rewards.items()}, model, rational(discount))

    @classmethod
    def of_rows(
        cls, rows: Iterable[tuple[State, str, State, Exact, Exact]], discount: Exact = 1
    ) -> "Process[State]":
        """A process from rows (s, a, s', probability, reward). A state without rows is worth 0."""
        model: dict[State, dict[str, list[Outcome[State]]]] = {}
        reached = []
        for state, action, after, chance, reward in rows:
            outcomes = model.setdefault(state, {}).setdefault(action, [])
            if probability(chance):
                outcomes.append(Outcome(rational(chance), after, rational(reward)))
            reached.append(after)
        return cls(dict.fromkeys([*model, *reached], ZERO), model, rational(discount))

    @property
    def states(self) -> list[State]:
        return list(self.rewards)

    @property
    def free(self) -> list[State]:
        """The states in which the agent acts."""
        return [state for state in self.rewards if state in self.transitions]

    @property
    def terminals(self) -> dict[State, Rational]:
        """The reward of each terminal, which is also its utility."""
        return {state: reward for state, reward in self.rewards.items() if state not in self.transitions}

    @property
    def rows(self) -> list[tuple[State, str, State, Rational, Rational]]:
        """The outcomes as `of_rows` takes them."""
        return [
            (state, action, after, chance, reward)
            for state, actions in self.transitions.items()
            for action, outcomes in actions.items()
            for chance, after, reward in outcomes
        ]

    @cached_property
    def pays_on_transitions(self) -> bool:
        return any(reward for *_, reward in self.rows)

    def reward(self, state: State) -> Rational:
        if state not in self.rewards:
            raise ModelError(f"{state} is not a state: it has no reward")
        return self.rewards[state]

    def actions(self, state: State) -> list[str]:
        """What the agent can do in a state: nothing in a terminal."""
        self.reward(state)
        return list(self.transitions.get(state, ()))

    def outcomes(self, state: State, action: str) -> Sequence[Outcome[State]]:
        """How an action can turn out. One s' can occur twice: with another reward, or as another bump."""
        try:
            return self.transitions[state][action]
        except KeyError:
            choice = ", ".join(self.actions(state)) or "none, as it is a terminal"
            raise ModelError(f"{action} is not an action in {state}; its actions are {choice}") from None

    def outcomes_under(self, policy: Policy[State], state: State) -> Sequence[Outcome[State]]:
        """How a step from this state can turn out for an agent that follows the policy."""
        chosen = choice_of(policy, state)
        if isinstance(chosen, str):
            return self.outcomes(state, chosen)
        if not isinstance(chosen, Mapping):
            raise ModelError(f"the policy gives {state} {chosen}; give one action, or a probability for each")
        shares = {action: probability(share) for action, share in chosen.items()}
        if sum(shares.values()) != 1:
            raise ModelError(f"the policy's probabilities in {state} must have sum 1")
        return [
            outcome._replace(chance=share * outcome.chance)
            for action, share in shares.items()
            for outcome in self.outcomes(state, action)
            if share
        ]

    def expected_reward(self, state: State, outcomes: Iterable[Outcome[State]]) -> Rational:
        """What a step from this state with these outcomes earns on average."""
        return sum((x.chance * x.reward for x in outcomes if x.reward), self.reward(state))

    def step_reward(self, state: State, after: State, action: str | None = None) -> Rational:
        """What the step from `state` to `after` earns. Name the action if the reward depends on it."""
        if not self.pays_on_transitions:
            return self.reward(state)
        actions = self.actions(state) if action is None else [action]
        found = {x.reward for each in actions for x in self.outcomes(state, each) if x.after == after}
        if len(found) != 1:
            raise ModelError(
                f"the step from {state} to {after} has {len(found)} possible rewards; "
                "give episodes, which list their own"
            )
        return self.reward(state) + found.pop()

    def following(self, policy: Policy[State]) -> "Process[State]":
        """The process in which the only action, `policy`, is to follow the policy."""
        model = {state: {"policy": self.outcomes_under(policy, state)} for state in self.free}
        return Process(self.rewards, model, self.discount)

    def paying_on_arrival(self) -> "Process[State]":
        """The process in which R(s) is earned on each transition into s, so that a terminal is worth 0."""
        rows = ((s, a, after, chance, r + self.rewards[after]) for s, a, after, chance, r in self.rows)
        return Process(dict.fromkeys(self.rewards, ZERO), Process.of_rows(rows).transitions, self.discount)


def uniform_policy(process: Process[State]) -> dict[State, dict[str, Rational]]:
    """The policy in which all actions of a state are equally likely."""
    return {
        state: dict.fromkeys(actions, Rational(1, len(actions)))
        for state, actions in process.transitions.items()
    }


Choice = TypeVar("Choice")


def choice_of(policy: Mapping[State, Choice], state: State) -> Choice:
    if state not in policy:
        raise ModelError(f"the policy has no action for {state}; only a terminal may be left out")
    return policy[state]


def check_discount(discount: Rational) -> None:
    if not 0 <= discount <= 1:
        raise ModelError(f"the discount is {decimal(discount)}; it must lie between 0 and 1")


def _outcomes(chances: Mapping[State, Exact]) -> list[Outcome[State]]:
    return [Outcome(chance, after) for after, given in chances.items() if (chance := rational(given))]
