"""What the parameters of every exercise on a grid start with."""

from dataclasses import dataclass
from functools import cached_property

from exercises.scenarios.base import Scenario
from exercises.scenarios.grids import FOUR_BY_THREE
from exercises.working.model import Model
from kiai_engine.exact import ONE, Rational, rational
from kiai_engine.mdp.conventions import LECTURE, Conventions
from kiai_engine.mdp.grid import Grid

LECTURE_WORLD = (*FOUR_BY_THREE, rational("-0.04"), ONE)
"""The first fields of a World as the lecture has it."""


@dataclass(frozen=True)
class World:
    """A grid with its story, and the numbers that make it a decision process."""

    scenario: Scenario
    grid: Grid
    reward: Rational
    gamma: Rational
    conventions: Conventions = LECTURE

    @cached_property
    def model(self) -> Model:
        return Model.of_grid(self.grid, self.reward, self.gamma, self.conventions)
