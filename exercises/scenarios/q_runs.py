"""A short run through a grid by an agent that learns Q-values."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from exercises.scenarios.grids import GridScenario, draw_utilities, scale_of
from exercises.working.model import Model
from kiai_engine.exact import HALF, Rational
from kiai_engine.exercise import Draw
from kiai_engine.freezing import require
from kiai_engine.mdp.conventions import LECTURE, Conventions
from kiai_engine.mdp.episodes import Transition
from kiai_engine.mdp.grid import ACTIONS, Cell, Grid


@dataclass(frozen=True)
class QRun:
    scenario: GridScenario
    grid: Grid
    q: Mapping[Cell, Mapping[str, Rational]]
    path: tuple[Cell, ...]
    actions: tuple[str, ...]
    """What the agent chooses in each cell of the path: in the last one too, unless that is a terminal."""
    reward: Rational
    gamma: Rational
    alpha: Rational
    conventions: Conventions = LECTURE

    @cached_property
    def model(self) -> Model:
        return Model.of_grid(self.grid, self.reward, self.gamma, self.conventions)

    @property
    def moves(self) -> list[Transition[Any]]:
        return [self.model.move(*step, x) for step, x in zip(pairwise(self.path), self.actions, strict=False)]

    @property
    def next_actions(self) -> list[str | None]:
        return [*self.actions[1:], None][: len(self.path) - 1]


def draw_run(
    rng: Draw, grid: Grid, start: Cell, moves: int
) -> tuple[dict[Cell, dict[str, Rational]], tuple[Cell, ...], tuple[str, ...]]:
    """The Q-values, path and actions of a run in which the second action is not the greedy one."""
    path = [start]
    actions: list[str] = []
    while len(actions) <= moves and path[-1] not in grid.terminals:
        # Turning back makes a later update use an earlier one.
        ways = [action for action in ACTIONS if grid.move(path[-1], action) != path[-1]]
        actions.append(rng.choice(ways + [x for x in ways if [grid.move(path[-1], x)] == path[-2:-1]]))
        path.append(grid.move(path[-1], actions[-1]))
    require(len(path) > moves and path[1] not in grid.terminals, "the run ends too soon")
    del path[moves + 1 :]
    utilities = draw_utilities(rng, grid)
    q = {cell: _estimates(rng, grid, utilities, cell) for cell in sorted(set(path) - set(grid.terminals))}
    require(q[path[1]][actions[1]] < max(q[path[1]].values()), "the next action is the greedy one")
    return q, tuple(path), tuple(actions)


def _estimates(rng: Draw, grid: Grid, utilities: Mapping[Cell, Rational], cell: Cell) -> dict[str, Rational]:
    """Early estimates: they lean the right way, but still have far to go."""
    (origin, unit), grain = scale_of(grid), 10 if rng.by_hand else 1
    q = {}
    for action, lag in zip(ACTIONS, rng.sample(range(45), 4), strict=True):
        share = (utilities[grid.move(cell, action)] - origin) / unit
        hundredths = int(80 * max(share, -HALF)) + 12 - lag
        q[action] = origin + Rational(hundredths - hundredths % grain, 100) * unit
    # Tenths are too few for all four to differ.
    values = sorted(q.values())
    require(0 not in values and values[-1] > values[-2] and len(set(values)) >= len(ACTIONS) - rng.by_hand)
    return q
