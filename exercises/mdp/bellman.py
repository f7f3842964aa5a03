"""One Bellman update: the expected utility of each action, the best one, the new utility, and a Q-value."""

from collections.abc import Mapping
from dataclasses import dataclass

from exercises.mdp.options import WORLD_OPTIONS, cell_option, draw_cell
from exercises.scenarios.grids import (
    FOUR_BY_THREE,
    LECTURE_UTILITIES,
    GridScenario,
    draw_utilities,
)
from exercises.scenarios.settings import take_grid
from exercises.working.updates import (
    Rates,
    best_step,
    discounted_step,
    expected_step,
    q_label,
    utility_label,
)
from kiai_engine.exact import ONE, Rational, rational
from kiai_engine.exercise import Draw, Exercise
from kiai_engine.mdp.grid import ACTIONS, Cell, Grid
from kiai_engine.mdp.updates import best_actions
from kiai_engine.work import Work


@dataclass(frozen=True)
class Params:
    scenario: GridScenario
    grid: Grid
    utilities: Mapping[Cell, Rational]
    cell: Cell
    reward: Rational
    gamma: Rational
    action: str
    """The one whose Q-value is asked."""


def draw(rng: Draw) -> Params:
    scenario, best = rng.option("scenario"), rng.once.choice(ACTIONS)
    scenario, grid = take_grid(rng, scenario)
    utilities = draw_utilities(rng, grid)
    process = grid.process(0)
    cells = [
        cell
        for cell in grid.free
        if [grid.move(cell, action) for action in ACTIONS].count(cell) in (1, 2)
        and best in best_actions(process, utilities, cell)
    ]
    reward, gamma = rng.option("reward"), rng.option("gamma")
    return Params(scenario, grid, utilities, draw_cell(rng, grid, cells), reward, gamma, rng.choice(ACTIONS))


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    utilities = {cell: work.given(utility_label(cell), value) for cell, value in p.utilities.items()}
    expected = {
        action: expected_step(work, p.cell, action, p.grid.outcomes(p.cell, action), utilities, ask=True)
        for action in ACTIONS
    }
    nearest = max(ACTIONS, key=lambda action: p.utilities[p.grid.move(p.cell, action)])
    work.choose("action", expected, slips={"best-neighbour": nearest})
    best = best_step(work, "best", r"\max_a \mathrm{EU}(a)", list(expected.values()), rule="")
    rates = Rates.of(p.reward, p.gamma)
    discounted_step(work, "utility", utility_label(p.cell, "U'"), rates, best, ask="final")
    discounted_step(work, "q", q_label(p.action, p.cell), rates, expected[p.action], ask=True)


def lecture() -> dict[str, Params]:
    return {"four-by-three": Params(*FOUR_BY_THREE, LECTURE_UTILITIES, (3, 3), rational("-0.04"), ONE, "up")}


EXERCISE = Exercise(
    "bellman",
    minutes=10,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={**WORLD_OPTIONS, "cell": cell_option("The cell that is updated")},
)
