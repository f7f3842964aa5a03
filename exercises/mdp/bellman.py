"""One Bellman update: the expected utility of each action, the best one, the new utility, and a Q-value."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial

from exercises.mdp.options import WORLD_OPTIONS, cell_option, draw_cell
from exercises.scenarios.grids import (
    LECTURE_UTILITIES,
    ceiling,
    draw_utilities,
    scale_of,
)
from exercises.scenarios.processes import SCENARIOS as PROCESS_SCENARIOS
from exercises.scenarios.processes import ProcessScenario
from exercises.scenarios.settings import conventions_of, data_options, either_file, take_grid, take_process
from exercises.scenarios.worlds import LECTURE_WORLD, World
from exercises.working.model import Model, borrowed
from exercises.working.updates import best_step, expected_label
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.expressions import Expr, largest
from kiai_engine.freezing import require
from kiai_engine.mdp.evaluation import evaluate_policy
from kiai_engine.mdp.grid import ACTIONS, Cell, Grid
from kiai_engine.mdp.optimal import optimum
from kiai_engine.mdp.process import Process, State, uniform_policy
from kiai_engine.mdp.updates import best_actions, expected_utility
from kiai_engine.rounding import rounded
from kiai_engine.work import Ask, Work

_CLEAR_LEAD = Rational(8, 1000)


@dataclass(frozen=True, kw_only=True)
class Params(World):
    utilities: Mapping[Cell, Rational]
    cell: Cell
    action: str
    """The one whose Q-value is asked, where actions are compared by something else."""


@dataclass(frozen=True)
class ProcessParams:
    scenario: ProcessScenario
    model: Model
    utilities: Mapping[str, Rational]
    cell: str
    """The state that is updated."""
    action: str
    grid = None


def draw(rng: Draw) -> Params | ProcessParams:
    return _on_a_process(rng) if rng.is_given("process") else _on_a_grid(rng)


def _on_a_process(rng: Draw) -> ProcessParams:
    """Drawn estimates are different whole numbers, of about the size of the rewards."""
    scenario, process = take_process(rng, rng.choice(PROCESS_SCENARIOS))
    model = Model.of_process(replace(process, discount=rng.option("gamma")), conventions_of(rng))
    process, free = model.process, model.process.free
    most = max(len(free), 9, *(int(abs(row[-1])) for row in process.rows))
    drawn = dict(zip(free, map(Rational, rng.sample(range(1, most + 1), len(free))), strict=True))
    utilities = drawn | _solved(process, rng.option("values")) | process.terminals
    if (state := rng.option("state")) is None:
        state = rng.choice([x for x in free if process.actions(x)[1:]] or free)
    elif state not in free:
        raise ModelError(f"{state} is not a state with actions; there are {', '.join(free)}")
    return ProcessParams(scenario, model, utilities, state, rng.choice(process.actions(state)))


def _on_a_grid(rng: Draw) -> Params:
    scenario, conventions = rng.option("scenario"), conventions_of(rng)
    # Grids are wider than they are high, so only the two ways along one axis are best equally often.
    axis, misleads = rng.once.choice((ACTIONS[::2], ACTIONS[1::2])), rng.once.randrange(4) > 0
    scenario, grid = take_grid(rng, scenario)
    reward, gamma, values = rng.option("reward"), rng.option("gamma"), rng.option("values")
    process = grid.process(reward, gamma, conventions)
    params = partial(Params, scenario, grid, reward, gamma, conventions)
    utilities = draw_utilities(rng, grid, ceiling(grid, reward, gamma))
    utilities |= _solved(process, values) | process.terminals

    def suits(cell: Cell, estimates: Mapping[Cell, Rational]) -> bool:
        """Some move is blocked, and it is not the best one."""
        best = best_actions(process, estimates, cell)
        blocked = [action for action in ACTIONS if grid.move(cell, action) == cell]
        return len(blocked) in (1, 2) and set(best).isdisjoint(blocked)

    if misleads and not values and "cell" not in rng.pinned:
        for cell, runner_up, estimates in _close_seconds(rng, grid, utilities):
            if (
                runner_up in axis
                and _wins_clearly(process, estimates, cell, runner_up)
                and suits(cell, estimates)
            ):
                return params(utilities=estimates, cell=cell, action=rng.choice(ACTIONS))
        is_settled = rng.fixed or bool(rng.shared) or "noise" in rng.pinned
        require(is_settled, "the best action aims at the best neighbour")
    cells = [
        cell
        for cell in grid.free
        if suits(cell, utilities) and best_actions(process, utilities, cell)[0] in axis
    ]
    cell = draw_cell(rng, grid, cells if cells or rng.filtered else grid.free)
    return params(utilities=utilities, cell=cell, action=rng.choice(ACTIONS))


def _close_seconds(
    rng: Draw, grid: Grid, utilities: Mapping[Cell, Rational]
) -> Iterator[tuple[Cell, str, dict[Cell, Rational]]]:
    """A cell, an action, and estimates in which that action aims just below the cell's best neighbour."""
    grain = scale_of(grid)[1] / (10 if rng.by_hand else 100)
    for cell in rng.sample(grid.free, len(grid.free)):
        ways = {action: grid.move(cell, action) for action in ACTIONS}
        first, second, *_ = sorted(ACTIONS, key=lambda action: utilities[ways[action]], reverse=True)
        if cell not in (ways[first], ways[second]) and grid.terminals.keys().isdisjoint(
            (ways[first], ways[second])
        ):
            high = utilities[ways[first]]
            for action, other in ((first, second), (second, first)):
                yield cell, action, {**utilities, ways[other]: high, ways[action]: high - grain}


def _wins_clearly(
    process: Process[Cell], utilities: Mapping[Cell, Rational], cell: Cell, action: str
) -> bool:
    scores = {x: expected_utility(process, utilities, cell, x) for x in ACTIONS}
    return scores.pop(action) - max(scores.values()) >= _CLEAR_LEAD


def _solved(process: Process[State], policy: str | None) -> dict[State, Rational]:
    if policy is None:
        return {}
    exact = (
        optimum(process).utilities
        if policy == "optimal"
        else evaluate_policy(process, uniform_policy(process))
    )
    return {cell: rounded(value, 2) for cell, value in exact.items()}


def solve(p: Params | ProcessParams, work: Work) -> None:
    work.use(p.scenario.words)
    model, cell, actions = p.model, p.cell, tuple(p.model.process.actions(p.cell))
    model.introduce(work)
    values = {x: work.given(model.label(x), value) for x, value in p.utilities.items()}
    labels = {x: model.q_label(x, cell) if model.on_transition else expected_label(x) for x in actions}
    scores = {x: model.score_step(work, cell, x, values, labels[x], ask=True) for x in actions}
    if actions[1:]:
        slips = {"best-neighbour": _to_best_neighbour(p)} if isinstance(p, Params) else {}
        work.choose("action", scores, slips=slips)
    options, new = list(scores.values()), model.label(cell, "'")
    if model.on_transition:
        best_step(
            work, "utility", new, options, ask="final", plain=True, rule=rf"\max_a Q({model.pair('a', 's')})"
        )
        return

    def backup(name: str, label: str, score: Expr, actions: tuple[str, ...], ask: Ask) -> None:
        right, slips = model.backed_up(cell, score), model.backup_slips(cell, score)
        ways = [model.borrowed_q(cell, action, values) for action in actions]
        others = {slip: largest(way[slip] for way in ways) for slip in ways[0]}
        work.step(name, label, right, ask=ask, slips=slips | borrowed(work, right, slips, others))

    backup(
        "utility", new, best_step(work, "best", r"\max_a \mathrm{EU}(a)", options, rule=""), actions, "final"
    )
    backup("q", model.q_label(p.action, cell), scores[p.action], (p.action,), True)


def _to_best_neighbour(p: Params) -> str:
    shown = {**p.utilities, **p.grid.terminals}
    return max(ACTIONS, key=lambda action: shown[p.grid.move(p.cell, action)])


def lecture() -> dict[str, Params]:
    return {"four-by-three": Params(*LECTURE_WORLD, utilities=LECTURE_UTILITIES, cell=(3, 3), action="up")}


EXERCISE = Exercise(
    "bellman",
    minutes=10,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        **WORLD_OPTIONS,
        **either_file(data_options("grid"), data_options("process", "grid", "reward", "noise", "cell")),
        "cell": cell_option("The cell that is updated"),
        "state": Option.text("The state of your process that is updated", "process"),
        "values": Option("The policy whose utilities are shown", (), on_request=("optimal", "uniform")),
    },
)
