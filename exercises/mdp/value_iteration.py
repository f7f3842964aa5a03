"""Two or three synchronous sweeps of value iteration, on a grid or on a state diagram."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from exercises.mdp.options import GRID_OPTIONS, cell_option, draw_cell
from exercises.scenarios import processes
from exercises.scenarios.base import Scenario
from exercises.scenarios.grids import FOUR_BY_THREE, SCENARIOS
from exercises.scenarios.settings import (
    NOISE,
    conventions_of,
    data_options,
    either_file,
    take_grid,
    take_process,
)
from exercises.working.model import Model
from exercises.working.sweeps import Sweeps, first_sweep
from exercises.working.updates import State
from kiai_engine.errors import ModelError
from kiai_engine.exact import ONE, Rational, rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import require
from kiai_engine.mdp.conventions import LECTURE
from kiai_engine.mdp.grid import ACTIONS, Cell, Grid
from kiai_engine.mdp.iteration import best_policy, value_iteration
from kiai_engine.mdp.process import Process
from kiai_engine.mdp.updates import best_actions
from kiai_engine.rounding import TIGHT
from kiai_engine.work import Work

_MOST_UPDATES, _MOST_OWN_UPDATES = 6, 18
_COSTLY_MOVES = (rational("-0.2"), rational("-0.3"))
"""The rewards on transitions. An error in a term with a smaller one would pass for rounding."""


@dataclass(frozen=True)
class Params:
    scenario: Scenario
    model: Model
    asked: tuple[tuple[State, ...], ...]
    """The states whose value is asked, for each sweep."""

    @property
    def grid(self) -> Grid | None:
        return self.model.grid

    @property
    def process(self) -> Process[Any]:
        return self.model.process


def draw(rng: Draw) -> Params:
    world = rng.option("world", shared="grid" if rng.is_given("grid") else "diagram")
    if rng.shared and (world == "grid") != rng.is_given("grid"):
        raise ModelError(f"the setting is a {rng.shared}; leave out the option world")
    in_a_grid = world == "grid" or rng.is_given("grid") or not rng.pinned.keys().isdisjoint(("noise", "cell"))
    on = _on_a_grid if in_a_grid and not rng.is_given("process") else _on_a_diagram
    return on(rng, rng.option("sweeps"), rng.option("gamma"))


def _on_a_grid(rng: Draw, sweeps: int, gamma: Rational) -> Params:
    """The values spread from the goal, a cell further with each sweep."""
    scenario, grid = take_grid(rng, rng.once.choice(SCENARIOS))
    conventions = conventions_of(rng)
    idle = first_sweep(conventions) - 1
    depth = sweeps - idle if "sweeps" in rng.pinned else sweeps
    route = _route(rng, grid, depth)
    is_costly = conventions.on_transition and "reward" not in rng.pinned
    reward = rng.choice(_COSTLY_MOVES) if is_costly else rng.option("reward")
    model, first = Model.of_grid(grid, reward, gamma, conventions), tuple(route[1:3])
    asked = [first, first] if depth > 1 else [first[::-1]]
    if depth > 2:
        last, table = rng.choice(route[1:]), value_iteration(model.process, model.start, idle + 2)[-1]
        needed = [cell for _, cell in grid.outcomes(last, best_actions(model.process, table, last)[0])]
        second = {table[cell]: cell for cell in (*needed, *first) if cell not in grid.terminals}
        asked[1:] = tuple(sorted(second.values(), key=grid.distances(grid.goal).__getitem__)), (last,)
    if "cell" in rng.pinned:
        cell = draw_cell(rng, grid, ())
        asked[-1] = (*(other for other in asked[-1] if other != cell), cell)
    return Params(scenario, model, ((), *asked) if idle else tuple(asked))


def _route(rng: Draw, grid: Grid, length: int) -> list[Cell]:
    """A route from the goal outward, of two moves or more. An instructor's grid may be too small for that."""
    to_goal, route = grid.distances(grid.goal), [grid.goal]
    for distance in range(1, max(2, length) + 1):
        onward = [grid.move(route[-1], action) for action in ACTIONS]
        onward = [cell for cell in onward if to_goal[cell] == distance and cell not in grid.terminals]
        rng.prefer(bool(onward), "no cell lies far enough from the goal")
        route += [rng.choice(onward)] if onward else []
    return route


def _on_a_diagram(rng: Draw, sweeps: int, gamma: Rational) -> Params:
    """A third sweep is too much work with three states, or by hand. So each story has a number of sweeps."""
    stories = [x for x in processes.SCENARIOS if sweeps * len(x.moves) <= _MOST_UPDATES]
    if "sweeps" not in rng.pinned:
        filling = [x for x in stories if sweeps * len(x.moves) == _MOST_UPDATES]
        sweeps, stories = (2, list(processes.SCENARIOS)) if rng.by_hand else (sweeps, filling)
    scenario, process = take_process(rng, rng.once.choice(stories))
    most = _MOST_OWN_UPDATES if "process" in rng.pinned else _MOST_UPDATES
    require(sweeps * len(process.free) <= most, f"the sweeps take more than {most} updates")
    model, states = Model.of_process(replace(process, discount=gamma), conventions_of(rng)), process.free
    tables = value_iteration(model.process, model.start, sweeps)
    before_last = tables[sweeps - 1]
    if "process" in rng.pinned:
        last = _state_with_a_choice(model, before_last)
    else:
        last = _state_to_choose_in(rng, model, before_last, scenario.tempting)
        is_moving = all(old[x] != new[x] for old, new in pairwise(tables[1:]) for x in states)
        rng.prefer(is_moving, "a sweep repeats a value of the one before")
    asked = [tuple(states)] * (sweeps - 1)
    return Params(scenario, model, (*asked, (*(x for x in states if x != last), last)))


def _state_with_a_choice(model: Model, table: Mapping[State, Rational]) -> State:
    """The last state whose best action has changed since the start, or else in which some action is worse."""
    process = model.process
    first, last = best_policy(process, model.start), best_policy(process, table)
    state: State = max(
        reversed(process.free), key=lambda x: (last[x] != process.actions(x), last[x] != first[x])
    )
    return state


def _state_to_choose_in(rng: Draw, model: Model, table: Mapping[State, Rational], tempting: int) -> State:
    """The start values point at the tempting action there, and each action is as often the best."""
    process, place = model.process, rng.once.random()

    def suits(state: State) -> bool:
        actions, best = process.actions(state), best_actions(process, table, state)
        is_tempted = best_actions(process, model.start, state) == [actions[tempting]]
        return is_tempted and best == [actions[int(place * len(actions))]]

    suited = [x for x in process.free if suits(x)]
    rng.prefer(bool(suited), "another action was to be best")
    state: State = (suited or process.free)[-1]
    return state


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    p.model.introduce(work)
    last = len(p.asked), p.asked[-1][-1]
    finals = {last}
    if p.grid and sum(map(bool, p.asked)) > 2:
        # An error far from the goal hardly moves a value two sweeps later, and would earn full marks.
        finals.add((len(p.asked) - 1, p.asked[-2][-1]))
    sweeps = Sweeps(work, p.model, p.model.start, len(p.asked))
    for sweep, states in enumerate(p.asked, 1):
        work.say("sweep", sweep=sweep, before=sweeps.tables[sweep - 1], is_idle=not states)
        for state in states:
            sweeps.ask(sweep, state, "final" if (sweep, state) in finals else True)
    if not p.grid and p.process.actions(last[1])[1:]:
        scores = sweeps.scores(*last)
        sums = [TIGHT.nearest(work.value(x)) for x in scores.values()]
        work.choose("action", scores, sweep=last[0], state=last[1], sums=sums)


def lecture() -> dict[str, Params]:
    scenario, grid = FOUR_BY_THREE
    asked = (((3, 3), (2, 3)), ((3, 3), (2, 3), (3, 2)), ((3, 3),))
    return {"four-by-three": Params(scenario, Model.of_grid(grid, rational("-0.04"), ONE, LECTURE), asked)}


EXERCISE = Exercise(
    "value-iteration",
    minutes=12,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        "world": Option("A grid or a state diagram", ("grid", "diagram")),
        "sweeps": Option("The number of sweeps. Unless it is pinned, a diagram by hand has 2", (2, 3)),
        "gamma": GRID_OPTIONS["gamma"],
        "reward": replace(
            GRID_OPTIONS["reward"],
            about="The reward in each non-terminal cell of a grid; on transitions, -0.2 or -0.3 is drawn",
        ),
        "noise": replace(NOISE, excludes=("world",)),
        "cell": cell_option("The cell that is asked last", "world"),
        "conventions": GRID_OPTIONS["conventions"],
        **either_file(
            data_options("grid", "world"), data_options("process", "world", "grid", "reward", "noise", "cell")
        ),
    },
)
