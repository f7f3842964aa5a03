"""Two or three synchronous sweeps of value iteration, on a grid or on a state diagram."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from exercises.mdp.options import GRID_OPTIONS
from exercises.scenarios import processes
from exercises.scenarios.grids import FOUR_BY_THREE, SCENARIOS, GridScenario
from exercises.scenarios.settings import NOISE, data_options, take_grid, take_process
from exercises.working.sweeps import Sweeps
from exercises.working.updates import State
from kiai_engine.errors import ModelError
from kiai_engine.exact import ZERO, Rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import require
from kiai_engine.mdp.grid import ACTIONS, Grid
from kiai_engine.mdp.iteration import value_iteration
from kiai_engine.mdp.process import Process
from kiai_engine.mdp.updates import best_actions
from kiai_engine.rounding import TIGHT
from kiai_engine.work import Work


@dataclass(frozen=True)
class Params:
    scenario: GridScenario | processes.ProcessScenario
    grid: Grid | None
    process: Process[Any]
    asked: tuple[tuple[State, ...], ...]
    """The states whose value is asked, for each sweep."""

    @property
    def start(self) -> Mapping[Any, Rational]:
        """From 0, the first sweep over a diagram would mostly copy its rewards."""
        return dict.fromkeys(self.grid.free, ZERO) if self.grid else self.process.rewards


def draw(rng: Draw) -> Params:
    world = rng.option("world", shared="grid" if rng.is_given("grid") else "diagram")
    if rng.shared and (world == "grid") != rng.is_given("grid"):
        raise ModelError(f"the setting is a {rng.shared}; leave out the option world")
    in_a_grid = world == "grid" or rng.is_given("grid") or ("noise" in rng.pinned and not rng.shared)
    on = _on_a_grid if in_a_grid else _on_a_diagram
    return on(rng, rng.option("sweeps"), rng.option("gamma"))


def _on_a_grid(rng: Draw, sweeps: int, gamma: Rational) -> Params:
    """The values spread from the goal, a cell further with each sweep."""
    scenario, grid = take_grid(rng, rng.once.choice(SCENARIOS))
    to_goal, route = grid.distances(grid.goal), [grid.goal]
    for distance in range(1, sweeps + 1):
        onward = [grid.move(route[-1], action) for action in ACTIONS]
        onward = [cell for cell in onward if to_goal[cell] == distance and cell not in grid.terminals]
        require(bool(onward), "no cell lies far enough from the goal")
        route.append(rng.choice(onward))
    process, first = grid.process(rng.option("reward"), gamma), tuple(route[1:3])
    if sweeps == 2:
        return Params(scenario, grid, process, (first, first))
    last, table = rng.choice(route[1:]), value_iteration(process, dict.fromkeys(grid.free, 0), 2)[-1]
    needed = [cell for _, cell in grid.outcomes(last, best_actions(process, table, last)[0])]
    second = {table[cell]: cell for cell in (*needed, *first) if cell not in grid.terminals}
    return Params(
        scenario, grid, process, (first, tuple(sorted(second.values(), key=to_goal.__getitem__)), (last,))
    )


def _on_a_diagram(rng: Draw, sweeps: int, gamma: Rational) -> Params:
    """A third sweep is too much work with three states."""
    scenario = rng.once.choice([x for x in processes.SCENARIOS if sweeps * len(x.moves) <= 6])
    scenario, process = take_process(rng, scenario)
    require(sweeps * len(process.free) <= 6, "the sweeps are too much work")
    best, process = rng.once.choice(scenario.actions), replace(process, discount=gamma)
    table = value_iteration(process, process.rewards, sweeps - 1)[-1]
    require(best_actions(process, table, process.free[-1]) == [best], "another action was to be best")
    return Params(scenario, None, process, (tuple(process.free),) * sweeps)


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    last = len(p.asked), p.asked[-1][-1]
    sweeps = Sweeps(work, p.process, p.start, len(p.asked))
    for sweep, states in enumerate(p.asked, 1):
        work.say("sweep", sweep=sweep, before=sweeps.tables[sweep - 1])
        for state in states:
            sweeps.ask(sweep, state, "final" if (sweep, state) == last else True)
    if not p.grid:
        expected = sweeps.expected(*last)
        sums = [TIGHT.nearest(work.value(x)) for x in expected.values()]
        work.choose("action", expected, sweep=last[0], state=last[1], sums=sums)


def lecture() -> dict[str, Params]:
    scenario, grid = FOUR_BY_THREE
    asked = (((3, 3), (2, 3)), ((3, 3), (2, 3), (3, 2)), ((3, 3),))
    return {"four-by-three": Params(scenario, grid, grid.process("-0.04"), asked)}


EXERCISE = Exercise(
    "value-iteration",
    minutes=12,
    draw=draw,
    solve=solve,
    lecture=lecture,
    drawn_settings=("process",),
    options={
        "world": Option("A grid or a state diagram", ("grid", "diagram")),
        "sweeps": Option("The number of sweeps", (2, 3)),
        "gamma": GRID_OPTIONS["gamma"],
        "reward": replace(GRID_OPTIONS["reward"], about="The reward in each non-terminal cell of a grid"),
        "noise": replace(NOISE, excludes=("world",)),
        **data_options("grid", "world"),
    },
)
