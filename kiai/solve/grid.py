"""The utilities of a grid world: in the limit, or after some sweeps of value iteration."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from exercises.scenarios.grids import FOUR_BY_THREE
from exercises.working.sweeps import Sweeps
from exercises.working.updates import Rates, discounted_step, expectation, utility_label
from kiai.compose import sections
from kiai.compose.figures import grid as grid_figure
from kiai.compose.voice import Voice
from kiai.compose.wording import worked_out
from kiai.render.document import Block, Passage, Table
from kiai.solve.solved import Solved, heading, shown
from kiai_engine.errors import KiaiError
from kiai_engine.exact import ZERO, Rational
from kiai_engine.mdp.evaluation import MAX_STATES
from kiai_engine.mdp.grid import ACTIONS, Cell, Grid
from kiai_engine.mdp.iteration import best_policy, value_iteration
from kiai_engine.mdp.optimal import optimum
from kiai_engine.mdp.process import Process
from kiai_engine.mdp.updates import expected_utility
from kiai_engine.work import Work

_MOST_CHECKED = 20
"""The cells whose Bellman equation is shown."""
_MOST_WORKED_SWEEPS, _MOST_UPDATES = 3, 30
_MOST_CELLS_SHOWN = 150
"""The cells of all the sweeps that are shown between the working and the result."""
_DRAWN_COLUMNS, _DRAWN_ROWS, _LISTED_COLUMNS = 12, 14, 6
_LONGEST_EXACT = 40

_Utilities = Mapping[Cell, Rational]
_Policy = Mapping[Cell, Sequence[str]]


class World(NamedTuple):
    grid: Grid
    reward: Rational
    gamma: Rational


def solve_grid(world: World) -> Solved:
    grid, reward, gamma = world
    if len(grid.free) > MAX_STATES:
        size = f"{MAX_STATES} free cells, and this grid has {len(grid.free):,}"
        raise KiaiError(f"the limit is found exactly for at most {size}; give --sweeps K for value iteration")
    process = grid.process(reward, gamma)
    best = optimum(process)
    # Where waiting is free, an action that never gets anywhere ties with one that does.
    is_free = gamma == 1 and not reward
    policy = {cell: [action] for cell, action in best.policy.items()} if is_free else best.actions
    explain = partial(_explain_limit, world, process, best.utilities, policy)
    return Solved("grid", _facts(grid, best.utilities, policy), (), explain)


def solve_sweeps(world: World, sweeps: int, all_zero: bool = False) -> Solved:
    """The terminals start at their rewards, or with `all_zero` at 0 like the other cells."""
    grid = world.grid
    process = grid.process(world.reward, world.gamma)
    tables = value_iteration(process, dict.fromkeys(grid.cells if all_zero else grid.free, ZERO), sweeps)
    policy = best_policy(process, tables[-1])
    explain = partial(_explain_sweeps, world, process, tables, policy, all_zero)
    return Solved("sweeps", _facts(grid, tables[-1], policy), (), explain)


def _facts(grid: Grid, utilities: _Utilities, policy: _Policy) -> dict[str, Any]:
    rows = [[(x, y) for x in range(1, grid.columns + 1)] for y in range(grid.rows, 0, -1)]
    return {
        "utilities": [[utilities.get(cell) for cell in row] for row in rows],
        "policy": [[policy.get(cell) for cell in row] for row in rows],
    }


def _voice(language: str) -> Voice:
    """A voice with the words of the exercise on value iteration."""
    glossary = FOUR_BY_THREE[0].words.translated(language)
    return Voice(language, sections.of_exercise(language, "value-iteration"), glossary)


def _explain_limit(
    world: World, process: Process[Cell], utilities: _Utilities, policy: _Policy, language: str
) -> Iterator[Block]:
    voice, free = _voice(language), world.grid.free
    yield from _introduction(voice, world)
    yield heading(voice, "result")
    yield from voice.passage("solve-limit")
    yield from _picture(voice, world.grid, utilities, policy)
    yield heading(voice, "check")
    cells = free if len(free) <= _MOST_CHECKED else free[: _MOST_CHECKED // 4]
    exact = all(len(str(utilities[cell])) <= _LONGEST_EXACT for cell in cells)
    rows = [
        (
            cell,
            *(shown(expected_utility(process, utilities, cell, x), bold=x in policy[cell]) for x in ACTIONS),
            *([str(utilities[cell]).replace("-", "−")] if exact else []),
        )
        for cell in cells
    ]
    yield from voice.passage("solve-check", actions=ACTIONS, rows=rows, exact=exact, is_all=cells is free)
    yield from worked_out(_equations(world, utilities, {cell: policy[cell][0] for cell in cells}), voice)


def _equations(world: World, utilities: _Utilities, actions: Mapping[Cell, str]) -> Work:
    work = Work()
    outcomes = {cell: world.grid.outcomes(cell, action) for cell, action in actions.items()}
    reached = dict.fromkeys(after for ways in outcomes.values() for _, after in ways)
    # As steps without a line, the utilities are printed to as many decimals as the equations need.
    known = {cell: work.step("", utility_label(cell), utilities[cell]) for cell in reached}
    work.lines.clear()
    rates = Rates.of(world.reward, world.gamma)
    for cell, ways in outcomes.items():
        discounted_step(work, "solve-equation", utility_label(cell), rates, expectation(ways, known), rule="")
    return work


def _explain_sweeps(
    world: World,
    process: Process[Cell],
    tables: Sequence[_Utilities],
    policy: _Policy,
    all_zero: bool,
    language: str,
) -> Iterator[Block]:
    voice, grid, last = _voice(language), world.grid, len(tables) - 1
    yield from _introduction(voice, world)
    yield heading(voice, "working")
    yield from voice.passage("solve-start", all_zero=all_zero)
    worked = min(last, _MOST_WORKED_SWEEPS, _MOST_UPDATES // len(grid.free))
    yield from worked_out(_updates(process, tables, worked), voice, p=world)
    if worked < last:
        yield from voice.passage("solve-sweeps-shortened", worked=worked)
    between = range(max(1, worked), last)[: _MOST_CELLS_SHOWN // len(grid.cells)]
    for sweep in between:
        yield from voice.passage("solve-after-sweep", sweep=sweep)
        yield from _picture(voice, grid, tables[sweep], {})
    yield heading(voice, "result")
    change = max(abs(tables[-1][cell] - tables[-2][cell]) for cell in grid.cells)
    yield from voice.passage("solve-swept", sweeps=last, change=shown(change))
    yield from _picture(voice, grid, tables[-1], policy)


def _updates(process: Process[Cell], tables: Sequence[_Utilities], count: int) -> Work:
    work = Work()
    work.say("sweep", sweep=1)
    sweeps = Sweeps(work, process, tables[0], max(1, count))
    for sweep in range(1, count + 1):
        if sweep > 1:
            work.say("sweep", sweep=sweep, before=tables[sweep - 1])
        for cell in process.free:
            sweeps.ask(sweep, cell, False)
    return work


def _introduction(voice: Voice, world: World) -> Passage:
    return voice.passage("solve-world", is_drawn=_is_drawn(world.grid), **world._asdict())


def _is_drawn(grid: Grid) -> bool:
    return grid.columns <= _DRAWN_COLUMNS and grid.rows <= _DRAWN_ROWS


def _picture(voice: Voice, grid: Grid, utilities: _Utilities, policy: _Policy) -> Iterator[Block]:
    """A picture of a large grid is too small to read, so that is listed some columns at a time."""
    figure = grid_figure.depict(voice, grid, values=utilities, policy=policy)
    table = figure.as_text[0]
    if _is_drawn(grid) or not isinstance(table, Table):
        yield figure
        return
    for start in range(1, grid.columns + 1, _LISTED_COLUMNS):
        header, *rows = (
            (row[0], *row[start : start + _LISTED_COLUMNS]) for row in (table.header, *table.rows)
        )
        yield Table(header, tuple(rows))
