"""A decision tree: from the top down, or from left to right if that keeps the text larger.

Each level is a band of its own, with the values of the branches just before their nodes. The lines stay
between the bands, so none crosses a text.
"""

from collections.abc import Iterator
from itertools import accumulate, zip_longest
from typing import NamedTuple

from kiai.compose.voice import Voice
from kiai.render import page
from kiai.render.document import Figure, Passage
from kiai.render.measure import text_width
from kiai.render.shapes import Box, Label, Line, Point, Shape
from kiai_engine.learning.tree import Leaf, Split, Tree, depth, nodes

_SIZE, _VALUE_SIZE = 9.5, 9.0
_HEIGHT, _PADDING = 16.0, 9.0
_GAP, _FAN, _STUB, _MARGIN = 6.0, 20.0, 6.0, 2.0
_ROOM = page.WIDTH - 2 * page.INDENT
_SMALLEST_UPRIGHT = 0.9
"""The scale down to which the usual direction is kept."""
_MOST_INDENTS = 7
"""Markdown drops a list that nests much deeper, so from there on an item spells out the rest of its path."""

_Span = tuple[float, float]


class _Size(NamedTuple):
    across: float
    along: float
    """The size in the direction from the root to the leaves."""


class _Node(NamedTuple):
    name: str
    value: str
    is_leaf: bool
    box: _Size
    tag: _Size
    """The room for the value of the branch that leads here."""
    children: "tuple[tuple[float, _Node], ...]"
    """Its children, each with its distance across from this node."""
    outline: list[_Span]
    """What the subtree takes up on each level."""


def depict(voice: Voice, tree: Tree) -> Figure:
    words = voice.plain("tree-summary", root=_name(tree), depth=depth(tree)), _as_text(voice, tree)
    upright = Figure(*_Drawing(voice, tree, sideways=False).geometry(), *words)
    if page.scale(upright, _ROOM) >= _SMALLEST_UPRIGHT:
        return upright
    sideways = Figure(*_Drawing(voice, tree, sideways=True).geometry(), *words)
    return max(upright, sideways, key=lambda figure: page.scale(figure, _ROOM))


def _name(node: Tree) -> str:
    return node.label if isinstance(node, Leaf) else node.attribute


def _as_text(voice: Voice, tree: Tree) -> Passage:
    if isinstance(tree, Leaf):
        return (f"**{voice.inline(tree.label)}**",)
    items = []
    for path, node in list(nodes(tree))[1:]:
        indents = min(len(path) - 1, _MOST_INDENTS)
        tests = ", ".join(" = ".join(map(voice.inline, test)) for test in path[indents:])
        label = f": **{voice.inline(node.label)}**" if isinstance(node, Leaf) else ""
        items.append(f"{'  ' * indents}- {tests}{label}")
    return ("\n".join(items),)


class _Drawing:
    def __init__(self, voice: Voice, tree: Tree, sideways: bool) -> None:
        self.voice, self.sideways = voice, sideways
        self.root = self._packed(tree, "")
        levels = [[self.root]]
        while below := [child for node in levels[-1] for _, child in node.children]:
            levels.append(below)
        self.boxes = [max(node.box.along for node in level) for level in levels]
        self.tags = [max(node.tag.along for node in level) for level in levels]
        steps = (box + _FAN + tag + _STUB for box, tag in zip(self.boxes, self.tags[1:], strict=False))
        self.starts = list(accumulate(steps, initial=_MARGIN))

    def geometry(self) -> tuple[float, float, tuple[Shape, ...]]:
        low, high = min(low for low, _ in self.root.outline), max(high for _, high in self.root.outline)
        width, height = self._point(high - low + 2 * _MARGIN, self.starts[-1] + self.boxes[-1] + _MARGIN)
        return width, height, tuple(self._shapes(self.root, _MARGIN - low, 0))

    def _point(self, across: float, along: float) -> Point:
        return (along, across) if self.sideways else (across, along)

    def _packed(self, tree: Tree, value: str) -> _Node:
        """The subtrees as close together as their outlines allow, with their parent in the middle."""
        name, value = self.voice.name(_name(tree)), self.voice.name(value)
        box = _Size(*self._point(max(_HEIGHT, text_width(name, _SIZE) + _PADDING), _HEIGHT))
        tag = _Size(*self._point(text_width(value, _VALUE_SIZE) + 4, _VALUE_SIZE + 4))
        below = [self._packed(child, to) for to, child in tree.branches] if isinstance(tree, Split) else []
        places, outline = _side_by_side([child.outline for child in below])
        half = max(box.across, tag.across) / 2
        children = tuple(zip(places, below, strict=True))
        return _Node(name, value, isinstance(tree, Leaf), box, tag, children, [(-half, half), *outline])

    def _shapes(self, node: _Node, across: float, level: int) -> Iterator[Shape]:
        start = self.starts[level]
        centre = self._point(across, start + node.box.along / 2)
        size = self._point(*node.box)
        yield Box(centre, *size, "shade", radius=_HEIGHT / 2) if node.is_leaf else Box(centre, *size, "white")
        yield Label(centre, node.name, _SIZE)
        for offset, child in node.children:
            place, child_start = across + offset, self.starts[level + 1]
            tag_end = child_start - _STUB
            band_end, next_band = start + self.boxes[level], tag_end - self.tags[level + 1]
            corners = [(across, start + node.box.along), (across, band_end), (place, next_band)]
            yield self._line(*corners, (place, tag_end - child.tag.along))
            yield Label(self._point(place, tag_end - child.tag.along / 2), child.value, _VALUE_SIZE, "italic")
            yield self._line((place, tag_end), (place, child_start))
            yield from self._shapes(child, place, level + 1)

    def _line(self, *corners: Point) -> Line:
        return Line(tuple(dict.fromkeys(self._point(round(x, 2), round(y, 2)) for x, y in corners)))


def _side_by_side(outlines: list[list[_Span]]) -> tuple[list[float], list[_Span]]:
    """The place of each subtree and their joint outline, measured from halfway between the outer two."""
    places: list[float] = []
    joint: list[_Span] = []
    for outline in outlines:
        place = max(
            (high + _GAP - low for (_, high), (low, _) in zip(joint, outline, strict=False)), default=0
        )
        moved = [(low + place, high + place) for low, high in outline]
        joint = [((old or new)[0], (new or old)[1]) for old, new in zip_longest(joint, moved)]
        places.append(place)
    middle = max(places, default=0) / 2
    return [place - middle for place in places], [(low - middle, high - middle) for low, high in joint]
