"""Direct utility estimation: the reward-to-go of each visit to a cell, their mean, and a second cell."""

from collections.abc import Iterable
from dataclasses import dataclass

from exercises.mdp.direct_utility_working import estimate_step, moves_to_go, visit_steps
from exercises.mdp.options import GRID_OPTIONS
from exercises.scenarios.grids import FOUR_BY_THREE, GridScenario, draw_trials
from exercises.scenarios.own import data_options, draw_world
from exercises.working.updates import Rates
from kiai_engine.exact import ONE, ZERO, Rational, rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import Flaw, require
from kiai_engine.mdp.grid import Cell, Grid
from kiai_engine.work import Work

Trial = tuple[Cell, ...]

_LONGEST = 7
_MOST_RATES = 10
_SMALL = Rational(15, 100)
"""Rounding the powers of γ would swamp a smaller answer."""


@dataclass(frozen=True)
class Params:
    scenario: GridScenario
    grid: Grid
    trials: tuple[Trial, ...]
    cell: Cell
    other: Cell
    """A second cell, whose estimate is asked without the steps."""
    reward: Rational
    gamma: Rational


def draw(rng: Draw) -> Params:
    scenario, count = rng.option("scenario"), rng.option("trials")
    scenario, grid = draw_world(rng, scenario)
    starts = [
        cell
        for cell, steps in grid.distances(grid.goal).items()
        if steps in (3, 4) and cell not in grid.terminals
    ]
    require(bool(starts), "no cell lies far enough from the goal")
    ended = (x for x in draw_trials(rng, grid, rng.choice(starts), _LONGEST) if x[-1] in grid.terminals)
    cell, trials = _sharing_a_cell(ended, count)
    rng.shuffle(trials)
    samples = {
        at: [(n, grid.terminals[x[-1]]) for x in trials for n in moves_to_go(x, at)] for at in grid.free
    }
    others = [at for at, found in samples.items() if at != cell and len(set(found)) > 1 and len(found) < 4]
    require(bool(others), "no other cell has two or three different visits")
    other = rng.choice(others)
    for _ in range(_MOST_RATES):
        reward, gamma = rng.option("reward"), rng.option("gamma")
        if all(_is_sizeable(samples[at], reward, gamma) for at in (cell, other)):
            return Params(scenario, grid, tuple(trials), cell, other, reward, gamma)
    raise Flaw("a value is too small")


def _is_sizeable(samples: list[tuple[int, Rational]], reward: Rational, gamma: Rational) -> bool:
    """A sample is the number of moves to go, and the reward at the end."""
    values = [reward * sum(gamma**t for t in range(moves)) + gamma**moves * end for moves, end in samples]
    return all(abs(x) > _SMALL for x in (*values, sum(values, ZERO) / len(values)))


def _sharing_a_cell(trials: Iterable[Trial], count: int) -> tuple[Cell, list[Trial]]:
    """A cell, one trial that visits it twice, and others that visit it once, each with another outcome."""
    seen: list[Trial] = []
    for trial in trials:
        seen.append(trial)
        for cell in trial[:-1]:
            if twice := next((x for x in seen if x.count(cell) == 2), None):
                once = {(*moves_to_go(x, cell), x[-1]): x for x in seen if x.count(cell) == 1}
                taken = [(moves, twice[-1]) for moves in moves_to_go(twice, cell)]
                if len(others := [x for outcome, x in once.items() if outcome not in taken]) >= count - 1:
                    return cell, [twice, *others[: count - 1]]
    raise Flaw("the trials are too much alike")


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    rates = Rates.of(p.reward, p.gamma)
    work.say("to-go")
    visits = visit_steps(work, p.grid, p.trials, p.cell, rates)
    estimate_step(work, p.cell, visits, ask="final")
    visits = visit_steps(work, p.grid, p.trials, p.other, rates, answered=visits)
    estimate_step(work, p.other, visits, ask=True, points=2)


def lecture() -> dict[str, Params]:
    trial = ((1, 1), (1, 2), (1, 3), (1, 2), (1, 3), (2, 3), (3, 3), (4, 3))
    return {"four-by-three": Params(*FOUR_BY_THREE, (trial,), (1, 3), (1, 2), rational("-0.04"), ONE)}


EXERCISE = Exercise(
    "direct-utility",
    minutes=10,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        **GRID_OPTIONS,
        "trials": Option("The number of trials", (2, 3)),
        **data_options("grid"),
    },
)
