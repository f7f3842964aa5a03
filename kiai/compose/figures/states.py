"""A small decision process as a state diagram.

The states stand in a row, with their loops on top. Neighbours are joined directly, and an arrow that skips a
state runs below the row at a depth of its own. Its label stands between two states, where no line goes up or
down. So nothing collides, whatever the process.
"""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from kiai.compose.figures.grid import signed
from kiai.compose.voice import Voice
from kiai.render.document import Figure, Table, escape
from kiai.render.measure import text_width
from kiai.render.shapes import Box, Label, Line, Point, Shape
from kiai_engine.exact import ZERO, Rational
from kiai_engine.mdp.process import Process
from kiai_engine.rounding import decimal

Edge = tuple[int, int]
"""An arrow from one place in the row to another."""

_SIZE = 8.5
_LINE = 10
"""The height of a line of a label."""
_HALF = 17
"""Half the height of a state."""
_LOOP = 9
"""The radius of a loop, and of the corners of a state."""
_APART = 8
"""The distance between arrows that run side by side."""
_BEND = 6
_MOST_STATES, _MOST_ARROWS, _LONGEST = 5, 16, 12


class _Row(NamedTuple):
    first: float
    y: float
    width: float
    """The width of a state."""
    gap: float

    def x(self, place: float) -> float:
        return self.first + place * (self.width + self.gap)


def _fits(process: Process[str]) -> bool:
    """Whether its diagram is still legible at the width of a page."""
    names = [len(name) for row in process.rows for name in row[:3]]
    return (
        len(process.states) <= _MOST_STATES and len(process.rows) <= _MOST_ARROWS and max(names) <= _LONGEST
    )


def depict(voice: Voice, process: Process[str]) -> Figure | Table:
    """Terminals are shaded. Actions that lead to the same state share an arrow.

    A process that is too large for a diagram is given as a table.
    """
    if not _fits(process):
        return _table(voice, process)
    labels = _labels(voice, process)
    texts = [
        (voice.name(state), f"R = {signed(reward)}" if _pays_in_states(process) else "")
        for state, reward in process.rewards.items()
    ]
    skips = sorted((edge for edge in labels if _span(edge) > 1), key=_span)
    widest = max((text_width(line, _SIZE) for lines in labels.values() for line in lines), default=0)
    ports = max(sum(place in edge for edge in skips) for place in range(len(texts)))
    width = max(ports * _APART + 2 * _LOOP, *(text_width(line) + 8 for text in texts for line in text))
    # How far the labels between neighbours reach above and below the row
    band = max([_HALF, *(_APART + _LINE * len(lines) for edge, lines in labels.items() if _span(edge) == 1)])
    loops = [len(lines) for edge, lines in labels.items() if _span(edge) == 0]
    above = max(band, _HALF + 1.7 * _LOOP + 2)
    row = _Row(max(width, widest) / 2 + 1, above + _LINE * max(loops, default=0) + 1, width, widest + 14)

    shapes: list[Shape] = []
    for place, (state, (name, reward)) in enumerate(zip(process.states, texts, strict=True)):
        x = row.x(place)
        shapes.append(
            Box((x, row.y), width, 2 * _HALF, "white" if process.actions(state) else "shade", _LOOP)
        )
        shapes.append(Label((x, row.y - 6 if reward else row.y), name))
        if reward:
            shapes.append(Label((x, row.y + 7), reward, _SIZE))
    for edge, lines in labels.items():
        if _span(edge) == 0:
            shapes += _loop(row, edge[0], lines, row.y - above)
        elif _span(edge) == 1:
            shapes += _straight(row, edge, lines)
    depth = row.y + band
    for edge in skips:
        depth += _APART
        shapes += _skip(row, edge, labels[edge], depth, skips)
        depth += _LINE * len(labels[edge])
    description = voice.plain("states-description", states=process.states)
    size = row.x(len(texts) - 1) + row.first, depth + 3
    return Figure(*size, tuple(shapes), description, (_table(voice, process),))


def _span(edge: Edge) -> int:
    return abs(edge[1] - edge[0])


def _pays_in_states(process: Process[str]) -> bool:
    return any(process.rewards.values()) or not process.pays_on_transitions


def _chances(process: Process[str], state: str, action: str) -> Iterator[tuple[str, str]]:
    """Each next state with its probability, and with the reward where transitions have one."""
    chances: dict[tuple[str, Rational], Rational] = {}
    for chance, after, reward in process.outcomes(state, action):
        chances[after, reward] = chances.get((after, reward), ZERO) + chance
    for (after, reward), chance in chances.items():
        yield after, decimal(chance) + (f" ({signed(reward)})" if process.pays_on_transitions else "")


def _with(voice: Voice, process: Process[str], name: str, chance: str) -> str:
    """A name with a probability. Where names are numbers, a colon keeps 2 with 1/3 from reading as 2 1/3."""
    has_numbers = any(x[-1:].isdigit() for row in process.rows for x in row[:3])
    return f"{voice.name(name)}{':' if has_numbers else ''} {chance}"


def _labels(voice: Voice, process: Process[str]) -> dict[Edge, list[str]]:
    places = {state: place for place, state in enumerate(process.states)}
    labels: dict[Edge, list[str]] = {}
    for state in process.free:
        for action in process.actions(state):
            for after, chance in _chances(process, state, action):
                labels.setdefault((places[state], places[after]), []).append(
                    _with(voice, process, action, chance)
                )
    return labels


def _stack(x: float, top: float, lines: Sequence[str]) -> list[Label]:
    return [Label((x, top + (index + 0.5) * _LINE), line, _SIZE) for index, line in enumerate(lines)]


def _arc(centre: Point, radius: float, start: int, end: int) -> list[Point]:
    """Points on a circle between two angles in degrees, which run clockwise from the right."""
    step = 15 if start < end else -15
    angles = map(math.radians, range(start, end + step, step))
    return [(centre[0] + radius * math.cos(angle), centre[1] + radius * math.sin(angle)) for angle in angles]


def _loop(row: _Row, place: int, lines: Sequence[str], bottom: float) -> Iterator[Shape]:
    x, top = row.x(place), row.y - _HALF
    bow = _arc((x, top - 0.7 * _LOOP), _LOOP, 180, 360)
    yield Line(((x - 0.7 * _LOOP, top), *bow, (x + 0.7 * _LOOP, top)), arrow=True)
    yield from _stack(x, bottom - _LINE * len(lines), lines)


def _straight(row: _Row, edge: Edge, lines: Sequence[str]) -> Iterator[Shape]:
    """An arrow between neighbours: above the middle if it goes right, and with its label on the outside."""
    way = edge[1] - edge[0]
    middle, y = row.x(sum(edge) / 2), row.y - way * _APART / 2
    yield Line(((middle - way * row.gap / 2, y), (middle + way * row.gap / 2, y)), arrow=True)
    yield from _stack(middle, y - 2 - _LINE * len(lines) if way > 0 else y + 2, lines)


def _skip(
    row: _Row, edge: Edge, lines: Sequence[str], depth: float, skips: Sequence[Edge]
) -> Iterator[Shape]:
    """An arrow that goes down, across and up again, with the label in the first gap that it passes."""
    left, right = (_port(row, place, edge, skips) for place in sorted(edge))
    route = [
        (left, row.y + _HALF),
        *_arc((left + _BEND, depth - _BEND), _BEND, 180, 90),
        *_arc((right - _BEND, depth - _BEND), _BEND, 90, 0),
        (right, row.y + _HALF),
    ]
    way = 1 if edge[0] < edge[1] else -1
    yield Line(tuple(route[::way]), arrow=True)
    yield from _stack(row.x(edge[0] + way / 2), depth + 2, lines)


def _port(row: _Row, place: int, edge: Edge, skips: Sequence[Edge]) -> float:
    """Where an arrow meets the underside of a state. The deeper ones go round the others."""
    leftward = [skip for skip in skips if max(skip) == place]
    rightward = [skip for skip in reversed(skips) if min(skip) == place]
    ports = leftward + rightward
    return row.x(place) + _APART * (ports.index(edge) - (len(ports) - 1) / 2)


def _table(voice: Voice, process: Process[str]) -> Table:
    def outcomes(state: str, action: str) -> str:
        return escape(
            ", ".join(_with(voice, process, x, chance) for x, chance in _chances(process, state, action))
        )

    rows, has_rewards = [], _pays_in_states(process)
    for state, reward in process.rewards.items():
        own = [escape(signed(reward))] if has_rewards else []
        moves = [(voice.inline(action), outcomes(state, action)) for action in process.actions(state)]
        rows += [(voice.inline(state), *own, *move) for move in moves or [("", voice.say("states-terminal"))]]
    last = voice.say("states-outcomes", has_rewards=process.pays_on_transitions)
    return Table(("$s$", *(["$R(s)$"] if has_rewards else []), "$a$", last), tuple(rows))
