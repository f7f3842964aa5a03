"""A grid world, with utilities, a policy or a trial in it."""

import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise

from kiai.compose.voice import Voice
from kiai.render.document import Figure, Table, escape
from kiai.render.measure import text_width
from kiai.render.shapes import Box, Fill, Label, Line, Point, Shape
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational
from kiai_engine.mdp.grid import ARROWS, MOVES, Cell, Grid
from kiai_engine.rounding import LOOSE, TIGHT, decimal, decimals, fixed

_AXIS = 14
"""Room for the numbers of the rows and columns."""
_EDGE = 1.5
"""Room for the outline of a marked cell."""
_ARM = 10
"""Half the length of a policy's arrow."""
_REACH = 10
"""How far a step of a trial reaches into the cell on either side."""
_LANE = 4.5
"""Steps keep to the right by this much, so that a step back has a lane of its own."""
_STEP_SIZE = 7


def depict(
    voice: Voice,
    grid: Grid,
    values: Mapping[Cell, Rational | str] | None = None,
    policy: Mapping[Cell, str | Sequence[str]] | None = None,
    marked: Collection[Cell] = (),
    path: Sequence[Cell] = (),
) -> Figure:
    """A terminal always shows its reward, and another cell its own in brackets.

    The steps of `path` are numbered from 1.
    """
    texts = _texts(voice, grid, values or {})
    arrows = {cell: [does] if isinstance(does, str) else does for cell, does in (policy or {}).items()}
    steps = _steps(grid, path)
    own = {cell: f"({signed(reward)})" for cell, reward in grid.rewards.items()}
    side = _side(texts, arrows, steps) + (2 * _STEP_SIZE if own else 0)

    def centre(cell: Cell) -> Point:
        return _AXIS + (cell[0] - 0.5) * side, _EDGE + (grid.rows - cell[1] + 0.5) * side

    shapes: list[Shape] = []
    for cell in [*sorted(grid.walls), *grid.cells]:
        shapes.append(Box(centre(cell), side, side, _fill(grid, cell)))
        shapes += _contents(centre(cell), texts.get(cell, ""), arrows.get(cell, ()))
    for cell, text in own.items():
        x, y = centre(cell)
        shapes.append(
            Label((x - side / 2 + text_width(text, _STEP_SIZE) / 2 + 2, y - side / 2 + 6), text, _STEP_SIZE)
        )
    shapes += [Box(centre(cell), side, side, weight=2.4) for cell in sorted(marked)]
    for (cell, direction), numbers in steps.items():
        shapes += _step(centre(cell), side / 2, direction, numbers, bump=grid.move(cell, direction) == cell)
    width, height = _AXIS + grid.columns * side + _EDGE, _EDGE + grid.rows * side + _AXIS
    shapes += [_axis((centre((x, 1))[0], height - 6), x) for x in range(1, grid.columns + 1)]
    shapes += [_axis((6, centre((1, y))[1]), y) for y in range(1, grid.rows + 1)]
    trial = (voice.say("grid-trial", path=path),) if path else ()
    texts |= {cell: f"{texts.get(cell, '')} {text}" for cell, text in own.items()}
    as_text = (_table(voice, grid, texts, arrows, marked), *trial)
    return Figure(width, height, tuple(shapes), voice.plain("grid-description", grid=grid), as_text)


def signed(reward: Rational) -> str:
    return (f"+{decimal(reward)}" if reward > 0 else decimal(reward)).replace("-", "−")


def _texts(voice: Voice, grid: Grid, values: Mapping[Cell, Rational | str]) -> dict[Cell, str]:
    """Numbers are printed in full where they all are short, and otherwise rounded."""
    numbers = {cell: value for cell, value in values.items() if not isinstance(value, str)}
    needed = [decimals(value) for cell, value in numbers.items() if cell not in grid.terminals]
    short = [places for places in needed if places is not None and places <= TIGHT.decimals]
    places = max(short, default=0) if short == needed else LOOSE.decimals
    return (
        {cell: voice.name(value) for cell, value in values.items() if isinstance(value, str)}
        | {cell: fixed(value, places).replace("-", "−") for cell, value in numbers.items()}
        | {cell: signed(reward) for cell, reward in grid.terminals.items()}
    )


def _steps(grid: Grid, path: Sequence[Cell]) -> dict[tuple[Cell, str], str]:
    """The numbers of the steps that leave a cell on each side. A bump takes the first blocked side."""
    steps: dict[tuple[Cell, str], list[str]] = {}
    for number, (cell, after) in enumerate(pairwise(path), 1):
        direction = next((way for way in MOVES if grid.move(cell, way) == after), None)
        if direction is None:
            raise ModelError(f"step {number} of the path is impossible: no move leads from {cell} to {after}")
        steps.setdefault((cell, direction), []).append(str(number))
    return {key: ", ".join(found if len(found) <= 3 else [*found[:2], "…"]) for key, found in steps.items()}


def _side(
    texts: Mapping[Cell, str], arrows: Mapping[Cell, Sequence[str]], steps: Mapping[tuple[Cell, str], str]
) -> float:
    """The side of a cell, which grows with what it has to hold."""
    stacked = any(texts.get(cell) for cell in arrows)
    arrow_room = 2 * _ARM + (12 if stacked else 0)
    core = max([*map(text_width, texts.values()), arrow_room if arrows else 0])
    if not steps:
        return max(36, core + 10)
    numbers = max(text_width(text, _STEP_SIZE) for text in steps.values())
    return 2 * max(23, core / 2 + _REACH + 3, numbers + (core / 2 + 4 if arrows else _LANE + 7))


def _fill(grid: Grid, cell: Cell) -> Fill:
    return "dark" if cell in grid.walls else "shade" if cell in grid.terminals else "white"


def _axis(centre: Point, number: int) -> Label:
    return Label(centre, str(number), size=8, ink="grey")


def _contents(centre: Point, text: str, actions: Sequence[str]) -> Iterator[Shape]:
    """The text above the arrows. Tied actions fan out from one point."""
    x, y = centre
    if text:
        yield Label((x, y - (_ARM + 1) if actions else y), text)
        y += 6
    for action in actions:
        dx, dy = _ARM * MOVES[action][0], -_ARM * MOVES[action][1]
        tail = (x - dx, y - dy) if len(actions) == 1 else (x, y)
        yield Line((tail, (x + dx, y + dy)), arrow=True)


def _step(centre: Point, half: float, direction: str, numbers: str, bump: bool) -> Iterator[Shape]:
    """An arrow across one side of a cell, or a loop just inside it, with the numbers on its right."""
    dx, dy = MOVES[direction][0], -MOVES[direction][1]

    def at(ahead: float, right: float) -> Point:
        return centre[0] + ahead * dx - right * dy, centre[1] + ahead * dy + right * dx

    if bump:
        turn = [math.pi * (eighth / 8 - 0.5) for eighth in range(9)]
        bend = [(half - 5 + 3.5 * math.cos(angle), 3.5 * math.sin(angle)) for angle in turn]
        route = [(half - _REACH, -3.5), *bend, (half - _REACH - 1, 3.5)]
    else:
        route = [(half - _REACH, _LANE), (half + _REACH, _LANE)]
    yield Line(tuple(at(*point) for point in route), arrow=True, ink="accent")
    size = text_width(numbers, _STEP_SIZE), _STEP_SIZE
    along, across = size if dx else size[::-1]
    yield Label(at(half - 2 - along / 2, _LANE + 2 + across / 2), numbers, _STEP_SIZE, ink="accent")


def _table(
    voice: Voice,
    grid: Grid,
    texts: Mapping[Cell, str],
    arrows: Mapping[Cell, Sequence[str]],
    marked: Collection[Cell],
) -> Table:
    def entry(cell: Cell) -> str:
        if cell in grid.walls:
            return voice.say("grid-wall")
        shown = texts.get(cell, "") + " " + "".join(ARROWS[action] for action in arrows.get(cell, ()))
        shown = shown.strip() or "·"
        return escape(f"[{shown}]" if cell in marked else shown)

    columns = range(1, grid.columns + 1)
    rows = tuple((str(y), *(entry((x, y)) for x in columns)) for y in range(grid.rows, 0, -1))
    return Table((voice.say("grid-axes"), *map(str, columns)), rows)
