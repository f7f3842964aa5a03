"""Grid worlds: their stories, and drawing a world and estimates of its utilities."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from math import floor

from exercises.scenarios.base import Scenario
from kiai_engine.exact import ONE, ZERO, Rational
from kiai_engine.exercise import is_by_hand
from kiai_engine.mdp.grid import ACTIONS, Cell, Grid
from kiai_engine.mdp.process import Policy
from kiai_engine.mdp.trials import draw_trial
from templates.words import Words

_SMALL_SIZES = ((3, 3, 1), (4, 3, 1), (4, 3, 2))
"""Columns, rows and walls of the worlds in which a whole policy can be found by hand."""
_SIZES = (*_SMALL_SIZES, (5, 3, 1), (5, 3, 2), (4, 4, 1), (4, 4, 2))
_MOST_TRIALS = 40
_HIGHEST = 97
_LONG_WAY = Rational(10)
NOISES = (Rational(2, 10), Rational(3, 10), Rational(4, 10))


def grid_scenario(id: str) -> Scenario:
    """Its story says who moves, what the two terminals are, and why moves go astray."""
    return Scenario(Words("stories/grids", id))


SCENARIOS = tuple(map(grid_scenario, ("warehouse", "skater", "drone", "rover", "boat", "mouse")))

FOUR_BY_THREE = (
    grid_scenario("four-by-three"),
    Grid.of(". . . +1", ". # . -1", ". . . ."),
)
"""The world of Russell and Norvig, as the lecture uses it."""

LECTURE_UTILITIES: Mapping[Cell, Rational] = {
    cell: Rational(thousandths, 1000)
    for cell, thousandths in zip(
        FOUR_BY_THREE[1].cells, (812, 868, 918, 1000, 762, 660, -1000, 705, 655, 611, 388), strict=True
    )
}
"""The utilities as the lecture prints them, for a reward of −0.04 and no discount."""


def draw_grid(rng: random.Random, small: bool = False) -> Grid:
    """A world in which every cell, both terminals included, can be reached from every free cell."""
    columns, rows, walls = rng.choice(_SMALL_SIZES if small else _SIZES)
    grid = Grid(columns, rows, frozenset(), {}, rng.choice(NOISES))
    for reward in (ONE, -ONE):
        options = (replace(grid, terminals={**grid.terminals, cell: reward}) for cell in _shuffled(rng, grid))
        grid = next(filter(_connected, options))
    for _ in range(walls):
        options = (replace(grid, walls=grid.walls | {cell}) for cell in _shuffled(rng, grid))
        grid = next(filter(_connected, options))
    return grid


def _shuffled(rng: random.Random, grid: Grid) -> list[Cell]:
    cells = grid.free
    rng.shuffle(cells)
    return cells


def _connected(grid: Grid) -> bool:
    return len(grid.distances(grid.free[0])) == len(grid.cells)


def scale_of(grid: Grid) -> tuple[Rational, Rational]:
    """An origin and a unit in which the goal is worth 1. Without a prize, the way there is what costs."""
    goal = grid.terminals[grid.goal]
    return (ZERO, goal) if goal > 0 else (goal - _LONG_WAY, _LONG_WAY)


def ceiling(grid: Grid, reward: Rational, gamma: Rational) -> int:
    """The most that an estimate can be, in hundredths of the scale: the goal is at best one move away."""
    origin, unit = scale_of(grid)
    return min(_HIGHEST, floor(100 * (reward + gamma * grid.terminals[grid.goal] - origin) / unit))


def draw_utilities(rng: random.Random, grid: Grid, top: int = _HIGHEST) -> dict[Cell, Rational]:
    """Estimates in hundredths of the scale, as halfway through learning: all different, never 0 or ±0.5,
    and at most `top`. By hand they are tenths, and may repeat.
    """
    to_goal, to_pit = grid.distances(grid.goal), grid.distances(grid.pit)
    fear = {
        cell: 24 // to_pit[cell] ** 2 for cell in grid.free if cell in to_pit and grid.terminals[grid.pit] < 0
    }
    wanted = {x: top - 10 * (to_goal[x] - 1) - fear.get(x, 0) - rng.randint(0, 14) for x in grid.free}
    utilities, hundredths = dict(grid.terminals), top + 1
    origin, unit = scale_of(grid)
    for cell in sorted(wanted, key=wanted.__getitem__, reverse=True):
        hundredths = min(wanted[cell], hundredths - 1)
        hundredths -= hundredths % 50 == 0
        shown = hundredths
        if is_by_hand(rng):
            shown = 10 * (min(top // 10, wanted[cell] // 10 + rng.randint(0, 1)) or -1)
        utilities[cell] = origin + Rational(shown, 100) * unit
    return {cell: utilities[cell] for cell in grid.cells}


def draw_trials(rng: random.Random, grid: Grid, start: Cell, steps: int) -> Iterator[tuple[Cell, ...]]:
    """Some trials of an agent that aims for the goal by a shortest route, cut off after so many steps.

    A list of cells does not say on which side a bump was, and a figure must. So bumps are kept to cells
    with one blocked side. Where moves cannot go astray, or only by bumping, the agent itself wanders.
    """
    shunned = {cell: len(grid.cells) for cell in grid.terminals if cell != grid.goal}
    process, to_goal = grid.process(0), grid.distances(grid.goal) | shunned
    ways = {cell: {action: grid.move(cell, action) for action in ACTIONS} for cell in grid.free}
    aims = {cell: min(rng.sample(ACTIONS, 4), key=lambda x: to_goal[ways[cell][x]]) for cell in grid.free}
    policy: Policy[Cell] = aims
    if not grid.noise or 1 in (grid.columns, grid.rows):
        process = replace(grid, noise=ZERO).process(0)
        policy = {
            cell: _wandering(aim, [x for x in ACTIONS if ways[cell][x] != cell]) for cell, aim in aims.items()
        }
    for _ in range(_MOST_TRIALS):
        trial = draw_trial(rng, process, policy, start, steps)
        if all(cell != after or [*ways[cell].values()].count(cell) == 1 for cell, after in pairwise(trial)):
            yield tuple(trial)


def _wandering(aim: str, open_ways: Sequence[str]) -> dict[str, Rational]:
    """The way to the goal is twice as likely as each other one."""
    return {way: Rational(2 if way == aim else 1, len(open_ways) + 1) for way in open_ways}
