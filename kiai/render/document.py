"""A document as data: what every writer takes. Blocks are stored with an assignment, so names are fixed.

A `str` block is Markdown with `$inline$` and `$$display$$` LaTeX math. Fields typed `Inline` hold one line
of it. Fields typed `str` are plain text, whatever characters they hold.
"""

import re
from typing import Literal, TypeAlias

from msgspec import Struct

from kiai.render.shapes import Point, Shape

Inline: TypeAlias = str
AnswerBox: TypeAlias = Literal["none", "short", "wide", "tall"]
Tone: TypeAlias = Literal["good", "partly", "bad", "neutral"]

TONE_SIGNS: dict[Tone, str] = {"good": "✓", "partly": "±", "bad": "✗", "neutral": ""}
"""The sign of each tone, so that it never rests on colour alone."""

_MARKUP = re.compile(r"[\\`*_\[\]<>$|&#~!]|^[-+=]|(?<=\d)[.)](?=\s|$)")


class Element(Struct, frozen=True, tag=True, omit_defaults=True):
    """Any block other than Markdown."""


class Heading(Element, frozen=True):
    text: str
    aside: str = ""
    """A note that is set small at the end of the line, such as "5 points"."""
    level: Literal[1, 2] = 1


class Table(Element, frozen=True):
    """A centred table, with rules above, below and under the header."""

    header: tuple[Inline, ...]
    rows: tuple[tuple[Inline, ...], ...]


class Figure(Element, frozen=True):
    """Geometry in points, from the top left. Writers shrink a figure that is wider than the page."""

    width: float
    height: float
    shapes: tuple[Shape, ...]
    description: str
    """One sentence for a screen reader."""
    as_text: "tuple[Block, ...]"
    """The same facts for formats without pictures."""


class Beside(Element, frozen=True):
    """Tables and figures in a centred row, which wraps when it is full."""

    items: tuple[Table | Figure, ...]
    anchors: tuple[Point, ...] = ()
    """Where the first item is a figure: for each later one, the point in it that it should stand by."""


class Equation(Element, frozen=True):
    """A line of working in LaTeX. Each side starts with its relation; writers break it to fit the page."""

    left: str
    sides: tuple[str, ...]


class Question(Element, frozen=True):
    """A lettered part, with a box for its answer."""

    label: str
    body: "tuple[Block, ...]"
    aside: str = ""
    box: AnswerBox = "short"
    room: float = 0
    """Blank space below it on paper, in points, for working."""
    field: str = ""
    """The name of the form field that its box is in a PDF."""


class PageBreak(Element, frozen=True):
    pass


class Callout(Element, frozen=True):
    """Blocks behind a coloured bar, such as a verdict with its explanation."""

    tone: Tone
    title: str
    body: "tuple[Block, ...]"
    aside: str = ""


Block: TypeAlias = str | Heading | Table | Figure | Beside | Equation | Question | Callout | PageBreak
Passage: TypeAlias = tuple[Block, ...]


class Document(Struct, frozen=True):
    language: str
    title: str
    blocks: Passage
    subtitle: str = ""
    code: str = ""
    """The sheet code, printed at the top and in the footer of every page."""
    templates: str = ""
    """A folder whose `layout/` goes before ours."""
    keeps_sections: bool = False
    """Whether a PDF keeps each main section on one page where it fits."""
    compact: bool = False
    """Whether a PDF is set tight."""


def escape(text: str) -> Inline:
    """Markdown that prints this text as it stands, on one line."""
    return without_markup(" ".join(text.split()))


def without_markup(text: str) -> Inline:
    """Like `escape`, but spaces stay as they are."""
    return _MARKUP.sub(r"\\\g<0>", text)
