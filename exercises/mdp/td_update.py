"""Temporal difference learning: one update in two steps, and then a run along a trial."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from exercises.mdp.options import LEARNING_OPTIONS, own_episodes
from exercises.scenarios.episodes import Observed
from exercises.scenarios.grids import ceiling, draw_trials, draw_utilities
from exercises.scenarios.settings import conventions_of, take_grid
from exercises.scenarios.worlds import LECTURE_WORLD, World
from exercises.working.q_learning import target_step
from exercises.working.updates import learning_step, move_facts, update_asks
from kiai_engine.exact import Rational, rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.expressions import Expr
from kiai_engine.freezing import require
from kiai_engine.mdp.episodes import Transition
from kiai_engine.mdp.grid import Cell
from kiai_engine.work import Work


@dataclass(frozen=True, kw_only=True)
class Params(World):
    utilities: Mapping[Cell, Rational]
    path: tuple[Cell, ...]
    alpha: Rational

    @property
    def moves(self) -> list[Transition[Any]]:
        return [self.model.move(*step) for step in pairwise(self.path)]


def draw(rng: Draw) -> Params | Observed:
    if observed := own_episodes(rng, learns=True):
        return observed
    scenario, moves = rng.option("scenario"), rng.option("moves")
    scenario, grid = take_grid(rng, scenario)
    trials = draw_trials(rng, grid, rng.choice(grid.free), moves)
    path = next((x for x in trials if len(x) > moves and _builds_on_itself(x)), ())
    require(bool(path), "no update uses an earlier one")
    reward, gamma, alpha = (rng.option(name) for name in ("reward", "gamma", "alpha"))
    utilities = draw_utilities(rng, grid, ceiling(grid, reward, gamma))
    return Params(
        scenario, grid, reward, gamma, conventions_of(rng), utilities=utilities, path=path, alpha=alpha
    )


def _builds_on_itself(path: tuple[Cell, ...]) -> bool:
    """The first update is a plain one, the last needs a value that has changed, and one bump is enough."""
    bumps = sum(cell == after for cell, after in pairwise(path))
    return path[0] != path[1] and bumps < 2 and not set(path[-2:]).isdisjoint(path[:-2])


def solve(p: Params | Observed, work: Work) -> None:
    work.use(p.scenario.words)
    model, moves = p.model, p.moves
    model.introduce(work)
    given = {**p.utilities, **model.process.terminals}
    start = {x: work.given(model.label(x), value) for x, value in given.items()}
    now: dict[Any, Expr] = dict(start)
    for number, (move, ask) in enumerate(zip(moves, update_asks([x.state for x in moves]), strict=True), 1):
        cell, after, rates = move.state, move.after, model.rates_of(move)
        changed = [x for x in dict.fromkeys((cell, after)) if now[x] != start[x]]
        facts = move_facts(number, move) | {"changed": changed}
        slips = {"stale-value": rates.reward + rates.gamma * start[after]}
        target = target_step(work, model, move, now[after], slips, ask=number == 1, **facts)
        slips = {"stale-value": start[cell] + p.alpha * (target - start[cell])} if cell in changed else {}
        label = model.label(cell, f"_{{{number}}}")
        now[cell] = learning_step(work, "update", label, now[cell], target, p.alpha, slips, ask=ask, **facts)


def lecture() -> dict[str, Params]:
    utilities = {(1, 3): rational("0.84"), (2, 3): rational("0.92")}
    params = Params(*LECTURE_WORLD, utilities=utilities, path=((1, 3), (2, 3)), alpha=rational("0.2"))
    return {"four-by-three": params}


EXERCISE = Exercise(
    "td-update",
    minutes=8,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={**LEARNING_OPTIONS, "moves": Option("The number of updates", (3, 4), excludes=("episodes",))},
)
