"""A figure as TikZ, with the colours of `templates/layout/preamble.tex`."""

from collections.abc import Iterable
from io import BytesIO
from typing import assert_never

from kiai.render.document import Figure
from kiai.render.shapes import BASELINE, Box, Image, Label, Line, Oval, Point, Shape, arrow_parts
from kiai.render.tex_text import escaped

_BYTES_PER_LINE = 60
_FILLS = {"none": "none", "white": "white", "shade": "kiaishade", "dark": "kiaidark"}
_STYLES = {"plain": "", "italic": r"\itshape", "bold": r"\bfseries"}


def tikz(figure: Figure, scale: float) -> str:
    """The figure with its lengths scaled here, because one many pages wide would overflow TeX's numbers."""
    return "\n".join(
        [
            rf"\begin{{tikzpicture}}[x={scale:.4f}bp, y=-{scale:.4f}bp, line join=round, draw=kiaiblack,"
            " baseline=(current bounding box.center)]",
            rf"\useasboundingbox (0,0) rectangle {_point((figure.width, figure.height))};",
            *(_shape(shape, scale) for shape in figure.shapes),
            r"\end{tikzpicture}",
        ]
    )


def _shape(shape: Shape, scale: float) -> str:
    match shape:
        case Line(_, _, weight, ink, dashed):
            shaft, head = arrow_parts(shape)
            dashes = ", dashed" if dashed else ""
            drawn = rf"\draw[kiai{ink}, line width={weight * scale:.2f}bp{dashes}] {_path(shaft)};"
            return drawn + (rf" \fill[kiai{ink}] {_path(head)} -- cycle;" if head else "")
        case Box((x, y), width, height, fill, radius, weight):
            corners = (
                f", rounded corners={min(radius, height / 2, width / 2) * scale:.2f}bp" if radius > 0 else ""
            )
            outline = f", draw, line width={weight * scale:.2f}bp" if weight > 0 else ""
            corner, size = _point((x - width / 2, y - height / 2)), _point((width, height))
            return rf"\path[fill={_FILLS[fill]}{outline}{corners}] {corner} rectangle +{size};"
        case Oval(centre, width, height, fill):
            size = f"[x radius={width / 2:.1f}, y radius={height / 2:.1f}]"
            paint = f"fill={_FILLS[fill]}, line width={0.8 * scale:.2f}bp"
            return rf"\draw[{paint}] {_point(centre)} ellipse {size};"
        case Label((x, y), text, size, style, ink):
            font = rf"\fontsize{{{size * scale:.1f}}}{{0}}\selectfont{_STYLES[style]}"
            place = _point((x, y + BASELINE * size))
            return rf"\node[anchor=base, text=kiai{ink}, font={font}] at {place} {{{escaped(text)}}};"
        case Image(width, height):
            placed = rf"q {width * scale:.2f} 0 0 {height * scale:.2f} 0 0 cm {_inline_image(shape)} Q"
            return rf"\node[inner sep=0] at {_point((0, height))} {{\pdfliteral{{{placed}}}}};"
    assert_never(shape)


def _inline_image(image: Image) -> str:
    """The picture in the operators of PDF, so that the LaTeX needs no file beside it."""
    import PIL.Image

    pixels, jpeg = PIL.Image.open(BytesIO(image.content)), BytesIO(image.content)
    if image.format != "jpeg":
        pixels.save(jpeg := BytesIO(), "jpeg", quality=85)
    digits = jpeg.getvalue().hex("\n", -_BYTES_PER_LINE)
    return f"BI /W {pixels.width} /H {pixels.height} /CS /RGB /BPC 8 /F [/AHx /DCT] ID\n{digits}> EI"


def _point(point: Point) -> str:
    return f"({point[0]:.1f},{point[1]:.1f})"


def _path(points: Iterable[Point]) -> str:
    return " -- ".join(map(_point, points))
