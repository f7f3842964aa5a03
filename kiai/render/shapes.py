"""The shapes that figures are made of. Lengths are in points; y runs downward."""

import math
from base64 import b64encode
from typing import Literal, TypeAlias

from msgspec import Struct

Point: TypeAlias = tuple[float, float]
Fill: TypeAlias = Literal["none", "white", "shade", "dark"]
Ink: TypeAlias = Literal["black", "grey", "accent"]

BASELINE = 0.33
"""How far the baseline of a label lies below its centre, as a share of its size."""


class _Shape(Struct, frozen=True, tag=True, array_like=True):
    pass


class Line(_Shape, frozen=True):
    """Straight pieces through the points; with `arrow`, a head whose tip is the last point."""

    points: tuple[Point, ...]
    arrow: bool = False
    weight: float = 0.8
    ink: Ink = "black"
    dashed: bool = False


class Box(_Shape, frozen=True):
    """A rectangle around its centre."""

    centre: Point
    width: float
    height: float
    fill: Fill = "none"
    radius: float = 0
    weight: float = 0.8
    """The weight of the outline, or 0 for none."""


class Oval(_Shape, frozen=True):
    centre: Point
    width: float
    height: float
    fill: Fill = "white"


class Label(_Shape, frozen=True):
    """One line of plain text around its centre."""

    centre: Point
    text: str
    size: float = 10
    style: Literal["plain", "italic", "bold"] = "plain"
    ink: Ink = "black"


class Image(_Shape, frozen=True):
    """An instructor's picture, from the top left of its figure."""

    width: float
    height: float
    format: str
    """`png` or `jpeg`."""
    content: bytes

    @property
    def address(self) -> str:
        """The picture as a `data:` URL."""
        return f"data:image/{self.format};base64,{b64encode(self.content).decode()}"


Shape: TypeAlias = Line | Box | Oval | Label | Image


def arrow_parts(line: Line) -> tuple[tuple[Point, ...], tuple[Point, ...]]:
    """The shaft, which stops inside the head so that the tip stays sharp, and the corners of the head."""
    *start, (x, y) = line.points
    length = math.dist(start[-1], (x, y)) if start else 0
    if not line.arrow or length == 0:
        return line.points, ()
    size = 3.6 + 3 * line.weight
    dx, dy = (x - start[-1][0]) / length * size, (y - start[-1][1]) / length * size
    notch = (x - 0.78 * dx, y - 0.78 * dy)
    head = ((x, y), (x - dx - 0.4 * dy, y - dy + 0.4 * dx), notch, (x - dx + 0.4 * dy, y - dy - 0.4 * dx))
    return (*start, (x - 0.7 * dx, y - 0.7 * dy)), head
