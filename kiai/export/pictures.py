"""Figures as files. Platforms strip inline SVG, and a picture gets nothing from the page around it."""

from collections.abc import Iterable
from functools import cache, lru_cache
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

from kiai.export.model import Bank
from kiai.render.characters import printable
from kiai.render.document import Beside, Block, Figure
from kiai.render.svg import svg
from kiai_engine.exercise import digest

if TYPE_CHECKING:
    import typst

PNG_FILE = "images/{}.png"

_PIXELS_PER_POINT = 1.5
_MARGIN = 4
_SHARPNESS = 2
"""Pixels of a PNG to one of the page."""
_FONTS = "'New Computer Modern', 'Latin Modern Roman', 'Times New Roman', 'New Computer Modern Math', serif"


class Picture(NamedTuple):
    name: str
    """Follows from what it shows. It has no suffix."""
    width: int
    svg: bytes


@lru_cache(256)
def picture(figure: Figure) -> Picture:
    """The figure on white, so that it also shows in a dark theme."""
    width, height = figure.width + 2 * _MARGIN, figure.height + 2 * _MARGIN
    pixels = round(width * _PIXELS_PER_POINT)
    source = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{pixels}" height="{pixels * height / width:.0f}"'
        f' viewBox="0 0 {width:.1f} {height:.1f}" font-family="{_FONTS}"><rect width="100%" height="100%"'
        f' fill="#fff"/><svg x="{_MARGIN}" y="{_MARGIN}" width="{figure.width:.1f}"'
        f' height="{figure.height:.1f}" font-size="10.5" overflow="visible">'
        f"{printable(svg(figure))}</svg></svg>"
    )
    return Picture(f"figure-{digest(source).hex()[:16]}", pixels, source.encode())


def pictures_in(blocks: Iterable[Block]) -> list[Picture]:
    """Each picture once."""
    items = (item for block in blocks for item in (block.items if isinstance(block, Beside) else [block]))
    return list(dict.fromkeys(picture(item) for item in items if isinstance(item, Figure)))


def png_files(bank: Bank) -> dict[str, bytes]:
    blocks = (block for question in bank.questions for block in question.asked + question.solution)
    return {PNG_FILE.format(shown.name): png(shown) for shown in pictures_in(blocks)}


def png(shown: Picture) -> bytes:
    from kiai.render.formula.typst import quoted

    image = f'#image(bytes({quoted(shown.svg.decode())}), format: "svg", width: {shown.width}pt)'
    source = f"#set page(width: auto, height: auto, margin: 0pt)\n{image}"
    written = _compiler().compile(source.encode(), format="png", ppi=72 * _SHARPNESS)
    assert isinstance(written, bytes)
    return written


@cache
def _compiler() -> "typst.Compiler":
    """A compiler that has the system's fonts too, for the scripts that Typst's own lack."""
    import typst

    with TemporaryDirectory() as empty:
        return typst.Compiler(root=empty)
