"""An instructor's own grid, process or episodes as the rows that a spec stores, if a sheet can hold them."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

from kiai.data.episodes import read_episodes
from kiai.data.grids import read_grid
from kiai.data.processes import read_process
from kiai.data.source import Note, listed
from kiai_engine.errors import ModelError
from kiai_engine.mdp.episodes import Transition, episode, steps_of
from kiai_engine.mdp.grid import Grid
from kiai_engine.mdp.process import Process

Rows = tuple[tuple[str, ...], ...]

MOST_SIDE = 7
MOST_STATES, MOST_OUTCOMES, MOST_STEPS = 8, 40, 24


def _grid_rows(name: str, content: bytes) -> tuple[Rows, Sequence[Note]]:
    grid = read_grid(name, content)
    if max(grid.columns, grid.rows) > MOST_SIDE:
        raise ModelError(f"it is {grid.columns}x{grid.rows}, and a sheet holds {MOST_SIDE}x{MOST_SIDE}")
    if not grid.terminals:
        raise ModelError("it needs a terminal, such as +1 or 0")
    reached = grid.distances(grid.goal)
    if cut_off := [cell for cell in grid.free if cell not in reached]:
        raise ModelError(f"the best terminal cannot be reached from {listed(cut_off)}; put a wall there")
    marks = dict.fromkeys(grid.walls, "#") | {cell: str(reward) for cell, reward in grid.terminals.items()}
    marks |= {cell: f"({reward})" for cell, reward in grid.rewards.items()}
    columns = range(1, grid.columns + 1)
    return tuple(tuple(marks.get((x, y), ".") for x in columns) for y in range(grid.rows, 0, -1)), ()


def _process_rows(name: str, content: bytes) -> tuple[Rows, Sequence[Note]]:
    process, notes, _ = read_process(name, content)
    _check_size(len(process.free), MOST_STATES, "states with actions")
    _check_size(len(process.rows), MOST_OUTCOMES, "outcomes")
    return tuple(tuple(map(str, row)) for row in process.rows), notes


def _episode_rows(name: str, content: bytes) -> tuple[Rows, Sequence[Note]]:
    episodes, notes, states = read_episodes(name, content)
    _check_size(len(steps_of(episodes)), MOST_STEPS, "steps")
    _check_size(len(states), MOST_STATES, "states that a step leaves")
    return tuple((str(n), *map(str, step)) for n, steps in enumerate(episodes, 1) for step in steps), notes


def _check_size(size: int, most: int, what: str) -> None:
    if size > most:
        raise ModelError(f"it has {size:,} {what}, and a sheet holds {most}")


def _episodes(rows: Rows) -> list[tuple[Transition[str], ...]]:
    groups = groupby(rows, key=lambda row: row[0])
    return [episode(*((s, a, after, reward) for _, s, a, after, reward in steps)) for _, steps in groups]


READERS: Mapping[str, Callable[[str, bytes], tuple[Rows, Sequence[Note]]]] = {
    "grid": _grid_rows,
    "process": _process_rows,
    "episodes": _episode_rows,
}
MODELS: Mapping[str, Callable[[Rows], object]] = {
    "grid": lambda rows: Grid.of(*map(" ".join, rows)),
    "process": lambda rows: Process.of_rows((s, a, after, p, r) for s, a, after, p, r in rows),
    "episodes": _episodes,
}
