"""An instructor's picture: from its file to the small copy that every sheet holds."""

from collections.abc import Iterable
from hashlib import sha256
from io import BytesIO
from pathlib import Path

import PIL.Image
import PIL.ImageOps

from kiai.render.shapes import Image
from kiai.spec import Item, Picture
from kiai_engine.errors import KiaiError

MOST_PICTURES = 6
"""The most pictures in one open question or part, with its solution."""
_MOST_BYTES, _MOST_PIXELS = 20 << 20, 50_000_000
_STORED_BYTES, _STORED_SIDE = 150 << 10, 1600
_POINTS_PER_PIXEL, _WIDEST, _TALLEST = 0.75, 400, 300
_FORMATS = ("PNG", "JPEG", "GIF", "WEBP")


def read_picture(name: str, home: Path, issued: Iterable[Item]) -> Picture:
    """The copy that has been issued is kept, if the file is gone or is still the same."""
    if "://" in name or name.startswith("data:"):
        raise KiaiError("a picture has to be a file; save it beside the spec, and give its name")
    earlier = [
        part.open.pictures[name]
        for item in issued
        for part in (item, *item.parts)
        if part.open and name in part.open.pictures
    ]
    path = home / name
    try:
        if earlier and not path.exists():
            return earlier[0]
        with path.open("rb") as file:
            content = file.read(_MOST_BYTES + 1)
    except OSError as error:
        raise KiaiError(f"{path}: {error.strerror}") from None
    if len(content) > _MOST_BYTES:
        raise KiaiError(f"{path} is larger than the limit of {_MOST_BYTES >> 20} MB")
    source = sha256(content).hexdigest()
    same = next((picture for picture in earlier if picture.source == source), None)
    return same or Picture(source, _image(_pixels(path, content)))


def _pixels(path: Path, content: bytes) -> PIL.Image.Image:
    """The picture upright, and on white where it is transparent."""
    too_large = f"{path} has more than the limit of {_MOST_PIXELS // 10**6} million pixels"
    try:
        opened = PIL.Image.open(BytesIO(content), formats=_FORMATS)
        if opened.width * opened.height > _MOST_PIXELS:
            raise KiaiError(too_large)
        upright = PIL.ImageOps.exif_transpose(opened).convert("RGBA")
    except PIL.Image.DecompressionBombError:
        raise KiaiError(too_large) from None
    except (OSError, SyntaxError, ValueError):
        raise KiaiError(f"{path} cannot be read as a picture; save it as PNG or JPEG") from None
    return PIL.Image.alpha_composite(PIL.Image.new("RGBA", upright.size, "white"), upright).convert("RGB")


def _image(pixels: PIL.Image.Image) -> Image:
    """The picture as PNG, which keeps lines sharp; else as JPEG; else with fewer pixels."""
    scale = min(_POINTS_PER_PIXEL, _WIDEST / pixels.width, _TALLEST / pixels.height)
    width, height, side = pixels.width * scale, pixels.height * scale, _STORED_SIDE
    while True:
        pixels.thumbnail((side, side))
        for format in ("png", "jpeg"):
            pixels.save(saved := BytesIO(), format, quality=85)
            if saved.tell() <= _STORED_BYTES:
                return Image(width, height, format, saved.getvalue())
        side = side * 3 // 4
