"""Grid worlds: their stories, and drawing a world and estimates of its utilities."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import pairwise

from kiai_engine.exact import ONE, Rational
from kiai_engine.exercise import is_by_hand
from kiai_engine.mdp.grid import ACTIONS, Cell, Grid
from kiai_engine.mdp.trials import draw_trial

_SMALL_SIZES = ((3, 3, 1), (4, 3, 1), (4, 3, 2))
"""Columns, rows and walls of the worlds in which a whole policy can be found by hand."""
_SIZES = (*_SMALL_SIZES, (5, 3, 1), (5, 3, 2), (4, 4, 1), (4, 4, 2))
_MOST_TRIALS = 40
NOISES = (Rational(2, 10), Rational(3, 10), Rational(4, 10))
_ACTIONS = {"up": "omhoog", "right": "rechts", "down": "omlaag", "left": "links"}


@dataclass(frozen=True)
class GridScenario:
    id: str
    story: str
    """Who moves, what the two terminals are, and why moves go astray."""
    dutch: Mapping[str, str]


def grid_scenario(id: str, english: str, dutch: str) -> GridScenario:
    return GridScenario(id, english, {english: dutch} | _ACTIONS)


SCENARIOS = (
    grid_scenario(
        "warehouse",
        "A warehouse robot has to reach its charging dock (+1) without driving off the loading bay (−1). "
        "Its wheels sometimes slip on the polished floor.",
        "Een magazijnrobot moet zijn oplaadpunt (+1) bereiken zonder van het laadperron (−1) te rijden. "
        "Op de gladde vloer slippen zijn wielen soms.",
    ),
    grid_scenario(
        "skater",
        "A skater on a frozen lake is heading for the cocoa stall (+1) and has to avoid a hole in the ice "
        "(−1). Cracks in the ice sometimes throw her off course.",
        "Een schaatsster op een bevroren plas wil naar de koek-en-zopie (+1) en moet een wak (−1) "
        "vermijden. Door scheuren in het ijs raakt ze soms uit de koers.",
    ),
    grid_scenario(
        "drone",
        "A drone is taking a parcel to a landing pad (+1) and has to keep clear of a pylon (−1). "
        "Gusts of wind sometimes blow it sideways.",
        "Een drone brengt een pakje naar een landingsplaats (+1) en moet daarbij een hoogspanningsmast (−1) "
        "ontwijken. Windvlagen blazen hem soms opzij.",
    ),
    grid_scenario(
        "rover",
        "A rover on Mars is driving to a patch of ice (+1) and must not end up in a crater (−1). "
        "In the loose sand it sometimes slides sideways.",
        "Een Marswagentje rijdt naar een ijsveld (+1) en mag niet in een krater (−1) belanden. "
        "In het mulle zand glijdt het soms opzij.",
    ),
    grid_scenario(
        "boat",
        "A sailing boat on the Wadden Sea is making for the harbour (+1) and must not run aground on a "
        "sandbank (−1). The current sometimes pushes it off course.",
        "Een zeilboot op de Waddenzee is op weg naar de haven (+1) en mag niet vastlopen op een zandbank "
        "(−1). Door de stroming raakt de boot soms uit de koers.",
    ),
    grid_scenario(
        "mouse",
        "A mouse in a cellar is looking for the cheese (+1) and has to stay out of the trap (−1). "
        "In the dark it sometimes takes a wrong turn.",
        "Een muis zoekt in een kelder naar de kaas (+1) en moet uit de val (−1) zien te blijven. "
        "In het donker loopt ze soms de verkeerde kant op.",
    ),
)

FOUR_BY_THREE = (
    grid_scenario(
        "four-by-three",
        "An agent moves through the 4×3 world of the lecture until it reaches the goal (+1) or the pit (−1). "
        "Its moves do not always go as intended.",
        "Een agent loopt door de 4×3-wereld van het college tot hij het doel (+1) of de valkuil (−1) "
        "bereikt. Zijn stappen gaan niet altijd in de bedoelde richting.",
    ),
    Grid.of(". . . +1", ". # . -1", ". . . ."),
)
"""The world of Russell and Norvig, as the lecture uses it."""

LECTURE_UTILITIES: Mapping[Cell, Rational] = {
    cell: Rational(thousandths, 1000)
    for cell, thousandths in zip(
        FOUR_BY_THREE[1].cells, (812, 868, 918, 1000, 762, 660, -1000, 705, 655, 611, 388), strict=True
    )
}
"""As printed, for a reward of −0.04 and no discount."""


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


def draw_utilities(rng: random.Random, grid: Grid) -> dict[Cell, Rational]:
    """Estimates in hundredths of the goal's reward, as halfway through learning: all different, and never
    0 or ±0.5. By hand they are tenths, and may repeat.
    """
    to_goal, to_pit = grid.distances(grid.goal), grid.distances(grid.pit)
    fear = {
        cell: 24 // to_pit[cell] ** 2 for cell in grid.free if cell in to_pit and grid.terminals[grid.pit] < 0
    }
    wanted = {cell: 97 - 12 * to_goal[cell] - fear.get(cell, 0) + rng.randint(-8, 8) for cell in grid.free}
    utilities, hundredths = dict(grid.terminals), 100
    for cell in sorted(wanted, key=wanted.__getitem__, reverse=True):
        hundredths = min(wanted[cell], hundredths - 1)
        hundredths -= hundredths % 50 == 0
        shown = 10 * (min(9, wanted[cell] // 10 + rng.randint(-1, 1)) or 1) if is_by_hand(rng) else hundredths
        utilities[cell] = Rational(shown, 100) * grid.terminals[grid.goal]
    return {cell: utilities[cell] for cell in grid.cells}


def draw_trials(rng: random.Random, grid: Grid, start: Cell, steps: int) -> Iterator[tuple[Cell, ...]]:
    """Some trials of an agent that aims for the goal by a shortest route, cut off after so many steps.

    A list of cells does not say on which side a bump was, and a figure must. So bumps are kept to cells
    with one blocked side.
    """
    shunned = {cell: len(grid.cells) for cell in grid.terminals if cell != grid.goal}
    process, to_goal = grid.process(0), grid.distances(grid.goal) | shunned
    ways = {cell: {action: grid.move(cell, action) for action in ACTIONS} for cell in grid.free}
    policy = {cell: min(rng.sample(ACTIONS, 4), key=lambda x: to_goal[ways[cell][x]]) for cell in grid.free}
    for _ in range(_MOST_TRIALS):
        trial = draw_trial(rng, process, policy, start, steps)
        if all(cell != after or [*ways[cell].values()].count(cell) == 1 for cell, after in pairwise(trial)):
            yield tuple(trial)
