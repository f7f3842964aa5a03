"""A figure as SVG, which needs no style sheet."""

from collections.abc import Iterable
from html import escape
from typing import assert_never

from kiai.render.document import Figure
from kiai.render.shapes import BASELINE, Box, Image, Label, Line, Oval, Point, Shape, arrow_parts

_POINTS_PER_EM = 10.5
_INKS = {"black": "#1b1f24", "grey": "#5c6570", "accent": "#1d4f8c"}
_FILLS = {"none": "none", "white": "#fff", "shade": "#dde6f2", "dark": "#59626d"}
_STYLES = {"plain": "", "italic": ' font-style="italic"', "bold": ' font-weight="bold"'}


def svg(figure: Figure) -> str:
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" role="img" aria-label="{escape(figure.description)}"'
        f' viewBox="0 0 {figure.width:.1f} {figure.height:.1f}" width="{figure.width / _POINTS_PER_EM:.2f}em"'
        ' overflow="visible" text-anchor="middle" stroke-linejoin="round">'
        f"{''.join(map(_shape, figure.shapes))}</svg>"
    )


def _shape(shape: Shape) -> str:
    match shape:
        case Line():
            return _line(shape)
        case Box((x, y), width, height, fill, radius, weight):
            return (
                f'<rect x="{x - width / 2:.1f}" y="{y - height / 2:.1f}" width="{width:.1f}"'
                f' height="{height:.1f}" rx="{min(radius, height / 2):.1f}" {_painted(fill, weight)}/>'
            )
        case Oval((x, y), width, height, fill):
            size = f'rx="{width / 2:.1f}" ry="{height / 2:.1f}"'
            return f'<ellipse cx="{x:.1f}" cy="{y:.1f}" {size} {_painted(fill, 0.8)}/>'
        case Label((x, y), text, size, style, ink):
            return (
                f'<text x="{x:.1f}" y="{y + BASELINE * size:.1f}" font-size="{size:g}"'
                f' fill="{_INKS[ink]}"{_STYLES[style]}>{escape(text)}</text>'
            )
        case Image(width, height):
            return f'<image width="{width:.1f}" height="{height:.1f}" href="{shape.address}"/>'
    assert_never(shape)


def _painted(fill: str, weight: float) -> str:
    return f'fill="{_FILLS[fill]}" stroke="{_INKS["black"]}" stroke-width="{weight:g}"'


def _line(line: Line) -> str:
    shaft, head = arrow_parts(line)
    ink, dashes = _INKS[line.ink], ' stroke-dasharray="3 2.5"' if line.dashed else ""
    stroke = f'stroke="{ink}" stroke-width="{line.weight:g}"{dashes}'
    drawn = f'<polyline points="{_points(shaft)}" fill="none" {stroke}/>'
    return drawn + (f'<polygon points="{_points(head)}" fill="{ink}"/>' if head else "")


def _points(points: Iterable[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
