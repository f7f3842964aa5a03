"""The transition model of a grid world: where a move that is meant to go up ends."""

from kiai.compose.voice import Voice
from kiai.render.document import Figure, Table
from kiai.render.measure import text_width
from kiai.render.shapes import Box, Label, Line, Shape
from kiai_engine.mdp.grid import Grid
from kiai_engine.rounding import decimal

_HALF = 11
"""Half the side of the cell."""
_ASIDE, _AHEAD = 16, 26
"""The lengths of the arrows."""


def depict(voice: Voice, grid: Grid) -> Figure:
    ahead, aside = decimal(1 - grid.noise), decimal(grid.noise / 2)
    caption = voice.plain("transition-intended")
    reach = _HALF + _ASIDE + 3 + text_width(aside) / 2
    x, y = max(reach + text_width(aside) / 2, text_width(caption, 8) / 2) + 1, 26 + _AHEAD + _HALF
    shapes: list[Shape] = [
        Box((x, y), 2 * _HALF, 2 * _HALF, "white"),
        Line(((x, y - _HALF), (x, y - _HALF - _AHEAD)), arrow=True, weight=1.4),
        Label((x, 18), ahead),
        Label((x, 6), caption, size=8, style="italic", ink="grey"),
    ]
    for sign in (-1, 1):
        shapes.append(Line(((x + sign * _HALF, y), (x + sign * (_HALF + _ASIDE), y)), arrow=True))
        shapes.append(Label((x + sign * reach, y), aside))
    header = (voice.say("transition-left"), voice.say("transition-intended"), voice.say("transition-right"))
    description = voice.plain("transition-description", ahead=ahead, aside=aside)
    return Figure(
        2 * x, y + _HALF + 1, tuple(shapes), description, (Table(header, ((aside, ahead, aside),)),)
    )
