"""An instructor's own episodes, as the exercises on learning from rewards take them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from exercises.scenarios.processes import ProcessScenario
from exercises.working.model import Model
from kiai_engine.errors import ModelError
from kiai_engine.exact import ZERO, Rational
from kiai_engine.mdp.conventions import Conventions
from kiai_engine.mdp.episodes import Transition, estimated_process, start_table, steps_of, with_next_action


@dataclass(frozen=True)
class Observed:
    scenario: ProcessScenario
    episodes: Sequence[Sequence[Transition[str]]]
    gamma: Rational
    conventions: Conventions
    alpha: Rational = ZERO
    initial: Rational = ZERO
    """What every estimate starts from."""
    actions: Sequence[str] = ()
    """Those that a state has even where it did not try them all."""
    grid = None

    @cached_property
    def model(self) -> Model:
        return Model(estimated_process(self.episodes, self.gamma), self.conventions.for_tables)

    @property
    def moves(self) -> list[Transition[Any]]:
        return steps_of(self.episodes)

    @property
    def next_actions(self) -> list[str | None]:
        """What the agent does after each move, if its episode goes on."""
        return [action for _, action in with_next_action(self.episodes)]

    @property
    def utilities(self) -> Mapping[Any, Rational]:
        return dict.fromkeys(self.model.process.free, self.initial)

    @property
    def q(self) -> Mapping[Any, Mapping[str, Rational]]:
        if not all(move.action for move in self.moves):
            raise ModelError("Q-values need the action of every step; fill in the column action")
        return start_table(self.episodes, self.initial, self.actions)

    @property
    def stops_short(self) -> bool:
        """Whether an episode ends in a state that is no terminal."""
        return any(episode[-1].after in self.model.process.transitions for episode in self.episodes)
