"""Markov decision processes, in the lecture's form: the reward R(s) belongs to the state that is left.

A terminal is a state without actions. Its utility is its reward.
"""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from kiai_engine.errors import ModelError
from kiai_engine.exact import Exact, Rational, rational
from kiai_engine.rounding import decimal

State = TypeVar("State", bound=Hashable)
"""A name such as "warm", or a cell such as (3, 2)."""


@dataclass(frozen=True)
class Process(Generic[State]):
    rewards: Mapping[State, Rational]
    """R(s) of every state."""
    transitions: Mapping[State, Mapping[str, Sequence[tuple[Rational, State]]]]
    """T(s, a, s') as (probability, s'), for each action of each state that is not a terminal."""
    discount: Rational

    def __post_init__(self) -> None:
        if not self.rewards:
            raise ModelError("a decision process needs at least one state")
        if not 0 <= self.discount <= 1:
            raise ModelError(f"the discount is {decimal(self.discount)}; it must lie between 0 and 1")
        for state, actions in self.transitions.items():
            self.reward(state)
            if not actions:
                raise ModelError(f"state {state} has no actions; leave a terminal out of the transitions")
            for action, outcomes in actions.items():
                if sum(chance for chance, _ in outcomes) != 1 or any(chance <= 0 for chance, _ in outcomes):
                    raise ModelError(f"the probabilities of {action} in {state} must be positive, with sum 1")
                for _, after in outcomes:
                    self.reward(after)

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

    def reward(self, state: State) -> Rational:
        if state not in self.rewards:
            raise ModelError(f"{state} is not a state: it has no reward")
        return self.rewards[state]

    def actions(self, state: State) -> list[str]:
        """What the agent can do in a state: nothing in a terminal."""
        self.reward(state)
        return list(self.transitions.get(state, ()))

    def outcomes(self, state: State, action: str) -> Sequence[tuple[Rational, State]]:
        """T(s, a, s') as (probability, s'). In a grid one s' can occur twice: each bump is listed."""
        try:
            return self.transitions[state][action]
        except KeyError:
            choice = ", ".join(self.actions(state)) or "none, as it is a terminal"
            raise ModelError(f"{action} is not an action in {state}; its actions are {choice}") from None


def _outcomes(chances: Mapping[State, Exact]) -> list[tuple[Rational, State]]:
    return [(chance, after) for after, given in chances.items() if (chance := rational(given))]
