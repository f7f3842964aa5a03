"""The policy that belongs to given utilities: two close calls worked out, and then every cell."""

from collections.abc import Mapping
from dataclasses import dataclass

from exercises.mdp.options import WORLD_OPTIONS
from exercises.scenarios.grids import FOUR_BY_THREE, LECTURE_UTILITIES, GridScenario
from exercises.scenarios.own import draw_world
from exercises.working.policy import margin, policy_step
from exercises.working.updates import (
    expectation,
    expectation_slips,
    expected_label,
    expected_step,
    utility_label,
)
from kiai_engine.errors import ModelError
from kiai_engine.exact import ONE, Rational, rational
from kiai_engine.exercise import Draw, Exercise
from kiai_engine.expressions import Expr, bare, mean
from kiai_engine.freezing import require
from kiai_engine.mdp.grid import ACTIONS, Cell, Grid
from kiai_engine.mdp.optimal import optimum
from kiai_engine.mdp.updates import expected_utility, winners
from kiai_engine.rounding import LOOSE, rounded
from kiai_engine.work import Work

_CLEAR = Rational(7, 1000)
"""A lead that survives rounding every product to three decimals."""
_FREE_CELLS = range(2, 17)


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
    scenario, grid = draw_world(rng, scenario, small=True)
    if len(grid.free) not in _FREE_CELLS:
        raise ModelError(
            f"a policy is asked for 2 to {_FREE_CELLS[-1]} free cells, and it has {len(grid.free)}"
        )
    process = grid.process(reward, gamma)
    utilities = {cell: rounded(value, 2) for cell, value in optimum(process).utilities.items()}
    values = {cell: {x: expected_utility(process, utilities, cell, x) for x in ACTIONS} for cell in grid.free}
    clear = all(margin([*row.values()]) >= _CLEAR for row in values.values())
    rng.prefer(clear, "a choice is a near tie")
    slipped = (grid.noise / 2 * utility for utility in utilities.values())
    require(clear or all(LOOSE.nearest(x) == x for x in slipped), "rounding would decide a choice")
    aims = {cell: winners({x: utilities[grid.move(cell, x)] for x in ACTIONS}) for cell in grid.free}
    traps = [cell for cell in grid.free if set(aims[cell]).isdisjoint(winners(values[cell]))]
    rng.prefer(bool(traps), "the best neighbour is right everywhere")
    trap = rng.choice(traps or grid.free)
    compared = {}
    for cell in sorted([trap, rng.choice([cell for cell in grid.free if cell != trap])]):
        rival = max((x for x in ACTIONS if x != aims[cell][0]), key=values[cell].__getitem__)
        compared[cell] = tuple(x for x in ACTIONS if x in (aims[cell][0], rival))
    return Params(scenario, grid, utilities, compared, reward, gamma)


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    utilities = {cell: bare(utility_label(cell), value) for cell, value in p.utilities.items()}
    possible = min(-ONE, *p.utilities.values()), max(ONE, *p.utilities.values())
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
                work, cell, action, outcomes, utilities, label, others, ask=True, within=possible
            )
    policy_step(work, "policy", scores, slips, p.grid, ask="final", points=4)


def lecture() -> dict[str, Params]:
    compared = {(3, 1): ("up", "left"), (3, 2): ("up", "left")}
    return {"four-by-three": Params(*FOUR_BY_THREE, LECTURE_UTILITIES, compared, rational("-0.04"), ONE)}


EXERCISE = Exercise("optimal-policy", 15, draw, solve, WORLD_OPTIONS, lecture)
