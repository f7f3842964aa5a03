"""The policy that belongs to given utilities: two close calls worked out, and then every cell."""

from collections.abc import Mapping
from dataclasses import dataclass

from exercises.mdp.options import WORLD_OPTIONS
from exercises.scenarios.grids import LECTURE_UTILITIES
from exercises.scenarios.settings import conventions_of, take_grid
from exercises.scenarios.worlds import LECTURE_WORLD, World
from exercises.working.model import Model
from exercises.working.policy import margin, policy_step
from kiai_engine.derivation import ANY
from kiai_engine.errors import ModelError
from kiai_engine.exact import ONE, Rational
from kiai_engine.exercise import Draw, Exercise
from kiai_engine.expressions import Expr, bare
from kiai_engine.freezing import require
from kiai_engine.learning.information import winners
from kiai_engine.mdp.grid import ACTIONS, Cell
from kiai_engine.mdp.optimal import optimum
from kiai_engine.rounding import LOOSE, rounded
from kiai_engine.work import Work

_CLEAR = Rational(7, 1000)
"""A lead that survives rounding every product to three decimals."""
_FREE_CELLS = range(2, 17)


@dataclass(frozen=True, kw_only=True)
class Params(World):
    utilities: Mapping[Cell, Rational]
    compared: Mapping[Cell, tuple[str, ...]]
    """The actions whose score is asked."""


def draw(rng: Draw) -> Params:
    scenario, reward, gamma = (rng.option(name) for name in ("scenario", "reward", "gamma"))
    require(gamma < 1 or reward < 0, "without a discount the reward must be negative")
    scenario, grid = take_grid(rng, scenario, small=True)
    if len(grid.free) not in _FREE_CELLS:
        raise ModelError(
            f"a policy is asked for 2 to {_FREE_CELLS[-1]} free cells, and it has {len(grid.free)}"
        )
    model = Model.of_grid(grid, reward, gamma, conventions_of(rng))
    utilities = {cell: rounded(value, 2) for cell, value in optimum(model.process).utilities.items()}
    utilities |= model.process.terminals
    shown = utilities | dict(grid.terminals)
    values = {cell: {x: model.score_of(utilities, cell, x) for x in ACTIONS} for cell in grid.free}
    clear = all(margin([*row.values()]) >= _CLEAR for row in values.values())
    rng.prefer(clear, "a choice is a near tie")
    slipped = (grid.noise / 2 * utility for utility in utilities.values())
    require(clear or all(LOOSE.nearest(x) == x for x in slipped), "rounding would decide a choice")
    aims = {cell: winners({x: shown[grid.move(cell, x)] for x in ACTIONS}) for cell in grid.free}
    traps = [cell for cell in grid.free if set(aims[cell]).isdisjoint(winners(values[cell]))]
    rng.prefer(bool(traps) or not grid.noise, "the best neighbour is right everywhere")
    trap = rng.choice(traps or grid.free)
    compared = {}
    for cell in sorted([trap, rng.choice([cell for cell in grid.free if cell != trap])]):
        rival = max((x for x in ACTIONS if x != aims[cell][0]), key=values[cell].__getitem__)
        compared[cell] = tuple(x for x in ACTIONS if x in (aims[cell][0], rival))
    return Params(scenario, grid, reward, gamma, model.conventions, utilities=utilities, compared=compared)


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    model = p.model
    model.introduce(work)
    values = {cell: bare(model.label(cell), value) for cell, value in p.utilities.items()}
    possible = min(-ONE, *p.utilities.values()), max(ONE, *p.utilities.values())
    scores: dict[Cell, dict[str, Expr]] = {}
    slips: dict[str, dict[Cell, dict[str, Expr]]] = {"best-neighbour": {}, "bump-dropped": {}}
    for cell in p.grid.free:
        for action in ACTIONS:
            score, wrong = model.score(cell, action, values), model.outcome_slips(cell, action, values)
            slips["best-neighbour"].setdefault(cell, {})[action] = wrong.get("move-certain", score)
            slips["bump-dropped"].setdefault(cell, {})[action] = wrong["bump-dropped"]
            scores.setdefault(cell, {})[action] = score
    for cell, actions in p.compared.items():
        for action in actions:
            others = {"outcomes-unweighted": model.unweighted(cell, action, values)} if p.grid.noise else {}
            if not model.on_transition and (model.process.reward(cell) or p.gamma != 1):
                others["reward-included"] = model.process.reward(cell) + p.gamma * scores[cell][action]
            label, bounds = model.score_label(action, cell), ANY if model.on_transition else possible
            scores[cell][action] = model.score_step(
                work, cell, action, values, label, others, ask=True, within=bounds
            )
    policy_step(work, "policy", scores, slips, p.grid, ask="final", points=4)


def lecture() -> dict[str, Params]:
    compared = {(3, 1): ("up", "left"), (3, 2): ("up", "left")}
    return {"four-by-three": Params(*LECTURE_WORLD, utilities=LECTURE_UTILITIES, compared=compared)}


EXERCISE = Exercise("optimal-policy", 15, draw, solve, WORLD_OPTIONS, lecture)
