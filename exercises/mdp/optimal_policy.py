"""The policy that belongs to given utilities: two close calls worked out, and then every cell."""

from collections.abc import Mapping
from dataclasses import dataclass

from exercises.mdp.options import GRID_OPTIONS
from exercises.scenarios.grids import FOUR_BY_THREE, LECTURE_UTILITIES, GridScenario, draw_grid
from kiai_engine.exact import ONE, Rational, rational
from kiai_engine.exercise import Draw, Exercise
from kiai_engine.expressions import Const, Expr, mean
from kiai_engine.freezing import require
from kiai_engine.mdp.grid import ACTIONS, Cell, Grid
from kiai_engine.mdp.optimal import optimum
from kiai_engine.mdp.updates import expected_utility, winners
from kiai_engine.mdp.working import expectation, expectation_slips, expected_label, expected_step
from kiai_engine.mdp.working_policy import margin, policy_step
from kiai_engine.rounding import rounded
from kiai_engine.work import Work

_CLEAR = Rational(7, 1000)
"""A lead that survives rounding every product to three decimals."""


@dataclass(frozen=True)
class Params:
    scenario: GridScenario
    grid: Grid
    utilities: Mapping[Cell, Rational]
    compared: Mapping[Cell, tuple[str, ...]]
    """The actions whose expected utility is asked."""
    reward: Rational
    gamma: Rational


def draw(rng: Draw) -> Params:
    scenario, reward, gamma = (rng.option(name) for name in ("scenario", "reward", "gamma"))
    require(gamma < 1 or reward < 0, "without a discount the reward must be negative")
    grid = draw_grid(rng, small=True)
    process = grid.process(reward, gamma)
    utilities = {cell: rounded(value, 2) for cell, value in optimum(process).utilities.items()}
    values = {cell: {x: expected_utility(process, utilities, cell, x) for x in ACTIONS} for cell in grid.free}
    require(all(margin([*row.values()]) >= _CLEAR for row in values.values()), "a choice is a near tie")
    aims = {cell: winners({x: utilities[grid.move(cell, x)] for x in ACTIONS}) for cell in grid.free}
    traps = [cell for cell in grid.free if set(aims[cell]).isdisjoint(winners(values[cell]))]
    require(bool(traps), "the best neighbour is right everywhere")
    trap = rng.choice(traps)
    compared = {}
    for cell in sorted([trap, rng.choice([cell for cell in grid.free if cell != trap])]):
        rival = max((x for x in ACTIONS if x != aims[cell][0]), key=values[cell].__getitem__)
        compared[cell] = tuple(x for x in ACTIONS if x in (aims[cell][0], rival))
    return Params(scenario, grid, utilities, compared, reward, gamma)


def solve(p: Params, work: Work) -> None:
    work.names(p.scenario.dutch)
    utilities = {cell: Const(value) for cell, value in p.utilities.items()}
    scores: dict[Cell, dict[str, Expr]] = {}
    slips: dict[str, dict[Cell, dict[str, Expr]]] = {"best-neighbour": {}, "bump-dropped": {}}
    for cell in p.grid.free:
        for action in ACTIONS:
            outcomes = p.grid.outcomes(cell, action)
            wrong = expectation_slips(cell, outcomes, utilities)
            slips["best-neighbour"].setdefault(cell, {})[action] = wrong["move-certain"]
            slips["bump-dropped"].setdefault(cell, {})[action] = wrong["bump-dropped"]
            scores.setdefault(cell, {})[action] = expectation(outcomes, utilities)
    for cell, actions in p.compared.items():
        for action in actions:
            outcomes, label = p.grid.outcomes(cell, action), expected_label(action, cell)
            others = {
                "outcomes-unweighted": mean(utilities[after] for _, after in outcomes),
                "reward-included": p.reward + p.gamma * scores[cell][action],
            }
            scores[cell][action] = expected_step(
                work, cell, action, outcomes, utilities, label, others, ask=True, within=(-ONE, ONE)
            )
    policy_step(work, "policy", scores, slips, p.grid, ask="final", points=4)


def lecture() -> dict[str, Params]:
    compared = {(3, 1): ("up", "left"), (3, 2): ("up", "left")}
    return {"four-by-three": Params(*FOUR_BY_THREE, LECTURE_UTILITIES, compared, rational("-0.04"), ONE)}


EXERCISE = Exercise("optimal-policy", 15, draw, solve, GRID_OPTIONS, lecture)
