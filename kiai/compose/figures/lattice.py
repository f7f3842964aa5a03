"""A version space: the more general hypotheses above, with a line to each that has one condition more.

The boxes of a level are equally high and the lines run between the levels, so none crosses a box.
"""

from collections.abc import Sequence
from itertools import groupby, pairwise, product
from math import fsum

from kiai.compose.voice import Voice
from kiai.render import page
from kiai.render.document import Figure, Table
from kiai.render.measure import text_width
from kiai.render.shapes import Box, Label, Line, Shape
from kiai_engine.keys.hypotheses import written
from kiai_engine.learning.version_space import ANY, Hypothesis, VersionSpace, includes

_SIZE, _LEADING, _PADDING = 9.0, 11.5, 6.0
_GAP, _RISE, _MARGIN = 8.0, 24.0, 2.0
_ROOM = page.WIDTH - 2 * page.INDENT


def depict(voice: Voice, space: VersionSpace) -> Figure:
    """A space that has seen a positive example. The members of S and G are shaded and named."""
    members = space.members()[::-1]
    levels = [list(level)[::-1] for _, level in groupby(members, key=lambda one: one.count(ANY))]
    texts = [_fitted([_text(voice, space, one) for one in level]) for level in levels]
    width = max(map(_row_width, texts)) + 2 * _MARGIN
    shapes: list[Shape] = []
    boxes: dict[Hypothesis, Box] = {}
    top = _MARGIN
    for level, row in zip(levels, texts, strict=True):
        left, height = (width - _row_width(row)) / 2, max(map(len, row)) * _LEADING + _PADDING
        for one, lines in zip(level, row, strict=True):
            x, y = left + _box_width(lines) / 2, top + height / 2
            is_boundary = one in space.specific + space.general
            boxes[one] = Box((x, y), _box_width(lines), height, "shade" if is_boundary else "white", radius=3)
            shapes.append(boxes[one])
            shapes += (
                Label((x, y + (n - (len(lines) - 1) / 2) * _LEADING), line, _SIZE)
                for n, line in enumerate(lines)
            )
            left += _box_width(lines) + _GAP
        top += height + _RISE
    pairs = (pair for upper, lower in pairwise(levels) for pair in product(upper, lower) if includes(*pair))
    shapes += (_line(boxes[general], boxes[specific]) for general, specific in pairs)
    summary = voice.plain("lattice-summary", size=len(members))
    return Figure(width, top - _RISE + _MARGIN, tuple(shapes), summary, (_as_text(voice, space, levels),))


def _text(voice: Voice, space: VersionSpace, hypothesis: Hypothesis) -> str:
    boundaries = {"S": space.specific, "G": space.general}
    tags = [tag for tag, members in boundaries.items() if hypothesis in members]
    return ": ".join([*tags, written([hypothesis], voice.name)])


def _fitted(texts: Sequence[str]) -> list[list[str]]:
    """The texts of one level, on as few lines as lets them stand side by side on the page."""
    words = [text.split() for text in texts]
    for per_line in range(max(map(len, words)), 0, -1):
        row = [[" ".join(x[start : start + per_line]) for start in range(0, len(x), per_line)] for x in words]
        if _row_width(row) + 2 * _MARGIN <= _ROOM:
            break
    return row


def _box_width(lines: Sequence[str]) -> float:
    return max(text_width(line, _SIZE) for line in lines) + _PADDING


def _row_width(row: Sequence[Sequence[str]]) -> float:
    return fsum(map(_box_width, row)) + _GAP * (len(row) - 1)


def _line(upper: Box, lower: Box) -> Line:
    (x, y), (u, v) = upper.centre, lower.centre
    return Line(((x, y + upper.height / 2), (u, v - lower.height / 2)))


def _as_text(voice: Voice, space: VersionSpace, levels: Sequence[Sequence[Hypothesis]]) -> Table:
    rows = (
        (str(len(one) - one.count(ANY)), voice.inline(_text(voice, space, one)))
        for level in levels
        for one in level
    )
    return Table((voice.say("lattice-conditions"), voice.say("lattice-hypothesis")), tuple(rows))
