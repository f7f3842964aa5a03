"""One Bellman update: the expected utility of each action, the best one, the new utility, and a Q-value."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from exercises.mdp.options import WORLD_OPTIONS, cell_option, draw_cell
from exercises.scenarios.grids import FOUR_BY_THREE, LECTURE_UTILITIES, GridScenario, draw_utilities
from exercises.scenarios.settings import conventions_of, take_grid
from exercises.working.model import Model, borrowed
from exercises.working.updates import best_step, expected_label
from kiai_engine.exact import ONE, Rational, rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.expressions import Expr, largest
from kiai_engine.mdp.conventions import LECTURE, Conventions
from kiai_engine.mdp.evaluation import evaluate_policy
from kiai_engine.mdp.grid import ACTIONS, Cell, Grid
from kiai_engine.mdp.optimal import optimum
from kiai_engine.mdp.process import Process, uniform_policy
from kiai_engine.mdp.updates import best_actions
from kiai_engine.rounding import rounded
from kiai_engine.work import Ask, Work


@dataclass(frozen=True)
class Params:
    scenario: GridScenario
    grid: Grid
    utilities: Mapping[Cell, Rational]
    cell: Cell
    reward: Rational
    gamma: Rational
    action: str
    """The one whose Q-value is asked, where actions are compared by something else."""
    conventions: Conventions = LECTURE

    @cached_property
    def model(self) -> Model:
        return Model.of_grid(self.grid, self.reward, self.gamma, self.conventions)


def draw(rng: Draw) -> Params:
    scenario, best, conventions = rng.option("scenario"), rng.once.choice(ACTIONS), conventions_of(rng)
    scenario, grid = take_grid(rng, scenario)
    utilities = draw_utilities(rng, grid)
    reward, gamma = rng.option("reward"), rng.option("gamma")
    process = grid.process(reward, gamma, conventions)
    utilities |= _solved(process, rng.option("values")) | process.terminals
    cells = [
        cell
        for cell in grid.free
        if [grid.move(cell, action) for action in ACTIONS].count(cell) in (1, 2)
        and best in best_actions(process, utilities, cell)
    ]
    cell = draw_cell(rng, grid, cells if cells or rng.filtered else grid.free)
    return Params(scenario, grid, utilities, cell, reward, gamma, rng.choice(ACTIONS), conventions)


def _solved(process: Process[Cell], policy: str | None) -> dict[Cell, Rational]:
    if policy is None:
        return {}
    exact = (
        optimum(process).utilities
        if policy == "optimal"
        else evaluate_policy(process, uniform_policy(process))
    )
    return {cell: rounded(value, 2) for cell, value in exact.items()}


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    model, cell = p.model, p.cell
    model.introduce(work)
    values = {x: work.given(model.label(x), value) for x, value in p.utilities.items()}
    labels = {x: model.q_label(x, cell) if model.on_transition else expected_label(x) for x in ACTIONS}
    scores = {x: model.score_step(work, cell, x, values, labels[x], ask=True) for x in ACTIONS}
    shown = {**p.utilities, **p.grid.terminals}
    work.choose(
        "action", scores, slips={"best-neighbour": max(ACTIONS, key=lambda x: shown[p.grid.move(cell, x)])}
    )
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
        "utility", new, best_step(work, "best", r"\max_a \mathrm{EU}(a)", options, rule=""), ACTIONS, "final"
    )
    backup("q", model.q_label(p.action, cell), scores[p.action], (p.action,), True)


def lecture() -> dict[str, Params]:
    return {"four-by-three": Params(*FOUR_BY_THREE, LECTURE_UTILITIES, (3, 3), rational("-0.04"), ONE, "up")}


EXERCISE = Exercise(
    "bellman",
    minutes=10,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        **WORLD_OPTIONS,
        "cell": cell_option("The cell that is updated"),
        "values": Option("The policy whose utilities are shown", (), on_request=("optimal", "uniform")),
    },
)
