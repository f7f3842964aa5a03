"""Q-learning: the best next value, the target and the new Q, in a short run; then U and the greedy action."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from exercises.mdp.options import ALPHA, GRID_OPTIONS, cell_option, draw_cell
from exercises.scenarios.grids import FOUR_BY_THREE, GridScenario, draw_utilities
from exercises.scenarios.own import data_options, draw_world
from exercises.working.updates import (
    Rates,
    best_step,
    discounted_step,
    learning_step,
    q_label,
    reward_of,
    state_label,
    utility_label,
)
from kiai_engine.exact import HALF, Rational, rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.expressions import Expr
from kiai_engine.freezing import require
from kiai_engine.mdp.grid import ACTIONS, Cell, Grid
from kiai_engine.work import Ask, Work
from templates.words import labels


@dataclass(frozen=True)
class Params:
    scenario: GridScenario
    grid: Grid
    q: Mapping[Cell, Mapping[str, Rational]]
    path: tuple[Cell, ...]
    actions: tuple[str, ...]
    """What the agent chooses in each cell of the path: in the last one too, unless that is a terminal."""
    reward: Rational
    gamma: Rational
    alpha: Rational


def draw(rng: Draw) -> Params:
    scenario, moves = rng.option("scenario"), rng.option("moves")
    scenario, grid = draw_world(rng, scenario)
    path = [draw_cell(rng, grid, grid.free)]
    actions: list[str] = []
    while len(actions) <= moves and path[-1] not in grid.terminals:
        # Turning back makes a later update use an earlier one.
        ways = [action for action in ACTIONS if grid.move(path[-1], action) != path[-1]]
        actions.append(rng.choice(ways + [x for x in ways if [grid.move(path[-1], x)] == path[-2:-1]]))
        path.append(grid.move(path[-1], actions[-1]))
    require(len(path) > moves and path[1] not in grid.terminals)
    del path[moves + 1 :]
    utilities = draw_utilities(rng, grid)
    q = {cell: _estimates(rng, grid, utilities, cell) for cell in sorted(set(path) - set(grid.terminals))}
    require(q[path[1]][actions[1]] < max(q[path[1]].values()))
    rates = (rng.option(name) for name in ("reward", "gamma", "alpha"))
    return Params(scenario, grid, q, tuple(path), tuple(actions), *rates)


def _estimates(rng: Draw, grid: Grid, utilities: Mapping[Cell, Rational], cell: Cell) -> dict[str, Rational]:
    """Early estimates: they lean the right way, but still have far to go."""
    goal, grain = grid.terminals[grid.goal], 10 if rng.by_hand else 1
    q = {}
    for action, lag in zip(ACTIONS, rng.sample(range(45), 4), strict=True):
        hundredths = int(80 * max(utilities[grid.move(cell, action)] / goal, -HALF)) + 12 - lag
        q[action] = Rational(hundredths - hundredths % grain, 100) * goal
    # Tenths are too few for all four to differ.
    values = sorted(q.values())
    require(0 not in values and values[-1] > values[-2] and len(set(values)) >= len(ACTIONS) - rng.by_hand)
    return q


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words, labels("updates"))
    q: dict[Cell, dict[str, Expr]] = {
        cell: {action: work.given(q_label(action, cell), value) for action, value in row.items()}
        for cell, row in p.q.items()
    }
    for move, (cell, after) in enumerate(zip(p.path, p.path[1:], strict=False), 1):
        action, first, label = p.actions[move - 1], move == 1, rf"\max_{{a'}} Q(a', {state_label(after)})"
        facts: dict[str, Any] = {"move": move, "cell": cell, "after": after, "action": action}
        if after in p.grid.terminals:
            best = work.step("terminal", label, reward_of(after, p.grid.terminals[after]), **facts)
        else:
            slips = {"action-taken-next": q[after][p.actions[move]]}
            best = best_step(work, "next", label, list(q[after].values()), slips, ask=first, rule="", **facts)
        target = discounted_step(
            work, "target", r"\text{target}", Rates.of(p.reward, p.gamma), best, ask=first, **facts
        )
        ask: Ask = "final" if move == len(p.path) - 1 else True
        q[cell][action] = learning_step(
            work, "update", q_label(action, cell, "Q'"), q[cell][action], target, p.alpha, ask=ask, **facts
        )
    start = p.path[0]
    best_step(
        work,
        "utility",
        utility_label(start),
        list(q[start].values()),
        ask=True,
        plain=True,
        rule=r"\max_a Q(a, s)",
    )
    work.choose("greedy", q[start])


def lecture() -> dict[str, Params]:
    rows = {(1, 3): "0.45 0.5 0.3 0.42", (2, 3): "0.65 0.8 0.55 0.2"}
    q = {cell: dict(zip(ACTIONS, map(rational, row.split()), strict=True)) for cell, row in rows.items()}
    rates = map(rational, ("-0.04", "0.9", "0.2"))
    return {"four-by-three": Params(*FOUR_BY_THREE, q, ((1, 3), (2, 3)), ("right", "left"), *rates)}


EXERCISE = Exercise(
    "q-update",
    minutes=10,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        **GRID_OPTIONS,
        "alpha": ALPHA,
        "moves": Option("The number of updates", (1, 2, 3)),
        "cell": cell_option("The cell in which the agent starts"),
        **data_options("grid"),
    },
)
