"""The text of a Jupyter notebook: what is written in it, and what its code printed."""

from collections.abc import Iterator

import msgspec
from msgspec import Struct

from kiai.files.flattening import PICTURE
from kiai.files.refusal import damaged
from kiai.files.text import decode


class _Shown(Struct):
    plain: str | list[str] = msgspec.field(name="text/plain", default="")
    picture: str | list[str] = msgspec.field(name="image/png", default="")


class _Output(Struct):
    name: str = ""
    text: str | list[str] = ""
    data: _Shown = msgspec.field(default_factory=_Shown)


class _Cell(Struct):
    cell_type: str
    source: str | list[str] = ""
    outputs: list[_Output] = msgspec.field(default_factory=list)


class _Notebook(Struct):
    cells: list[_Cell]


def text_of(data: bytes) -> str:
    try:
        cells = msgspec.json.decode(decode(data), type=_Notebook).cells
    except (msgspec.DecodeError, RecursionError) as error:
        raise damaged("the-notebook") from error
    return "\n\n".join("\n".join(_lines(cell)) for cell in cells)


def _lines(cell: _Cell) -> Iterator[str]:
    """Code is never run, and is no answer. If it printed nothing, it stays as a comment."""
    source = "".join(cell.source).splitlines()
    if cell.cell_type != "code":
        yield from (line.removesuffix("<br>") for line in source)
        return
    printed = [text for output in cell.outputs if (text := _printed(output))]
    for line in filter(str.strip, source):
        if line.startswith("#"):
            yield line
        elif not printed:
            yield f"# {line.partition('#')[0]}"
    yield from printed


def _printed(output: _Output) -> str:
    if output.data.picture:
        return PICTURE
    if output.name == "stderr":
        return ""
    shown = "".join(output.data.plain)
    if shown.startswith("np.float64(") and shown.endswith(")"):
        shown = shown.removeprefix("np.float64(").removesuffix(")")
    return ("".join(output.text) or shown.strip("'")).strip()
