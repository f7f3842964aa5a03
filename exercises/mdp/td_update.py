"""Temporal difference learning: one update in two steps, and then a run along a trial."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from exercises.mdp.options import ALPHA, GRID_OPTIONS
from exercises.scenarios.grids import FOUR_BY_THREE, GridScenario, draw_trials, draw_utilities
from exercises.scenarios.settings import data_options, take_grid
from exercises.working.updates import Rates, discounted_step, learning_step, utility_label
from kiai_engine.exact import Rational, rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.expressions import Expr
from kiai_engine.freezing import require
from kiai_engine.mdp.grid import Cell, Grid
from kiai_engine.work import Ask, Work
from templates.words import labels


@dataclass(frozen=True)
class Params:
    scenario: GridScenario
    grid: Grid
    utilities: Mapping[Cell, Rational]
    path: tuple[Cell, ...]
    reward: Rational
    gamma: Rational
    alpha: Rational


def draw(rng: Draw) -> Params:
    scenario, moves = rng.option("scenario"), rng.option("moves")
    scenario, grid = take_grid(rng, scenario)
    trials = draw_trials(rng, grid, rng.choice(grid.free), moves)
    path = next((x for x in trials if len(x) > moves and _builds_on_itself(x)), ())
    require(bool(path), "no update uses an earlier one")
    rates = (rng.option(name) for name in ("reward", "gamma", "alpha"))
    return Params(scenario, grid, draw_utilities(rng, grid), path, *rates)


def _builds_on_itself(path: tuple[Cell, ...]) -> bool:
    """The first update is a plain one, and the last needs a value that has changed."""
    return path[0] != path[1] and not set(path[-2:]).isdisjoint(path[:-2])


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words, labels("updates"))
    rates = Rates.of(p.reward, p.gamma)
    start = {
        x: work.given(utility_label(x), value) for x, value in {**p.utilities, **p.grid.terminals}.items()
    }
    now: dict[Cell, Expr] = dict(start)
    for move, (cell, after) in enumerate(pairwise(p.path), 1):
        changed = [x for x in dict.fromkeys((cell, after)) if now[x] != start[x]]
        facts: dict[str, Any] = {"move": move, "cell": cell, "after": after, "changed": changed}
        slips = {"stale-value": rates.reward + rates.gamma * start[after]}
        target = discounted_step(
            work, "target", r"\text{target}", rates, now[after], slips, ask=move == 1, **facts
        )
        slips = {"stale-value": start[cell] + p.alpha * (target - start[cell])} if cell in changed else {}
        ask: Ask = "final" if move == len(p.path) - 1 else True
        label = utility_label(cell, f"U_{move}")
        now[cell] = learning_step(work, "update", label, now[cell], target, p.alpha, slips, ask=ask, **facts)


def lecture() -> dict[str, Params]:
    utilities = {(1, 3): rational("0.84"), (2, 3): rational("0.92")}
    rates = map(rational, ("-0.04", "1", "0.2"))
    return {"four-by-three": Params(*FOUR_BY_THREE, utilities, ((1, 3), (2, 3)), *rates)}


EXERCISE = Exercise(
    "td-update",
    minutes=8,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        **GRID_OPTIONS,
        "alpha": ALPHA,
        "moves": Option("The number of updates", (3, 4)),
        **data_options("grid"),
    },
)
