"""Room on paper, in points: what the PDF and LaTeX writers decide alike. The layouts have the same sizes."""

from collections.abc import Sequence
from math import fsum
from typing import NamedTuple, assert_never

from kiai.render import tables
from kiai.render.document import (
    Beside,
    Block,
    Callout,
    Equation,
    Figure,
    Heading,
    PageBreak,
    Passage,
    Question,
    Table,
)
from kiai.render.formula import breaking
from kiai.render.formula.tree import Formula
from kiai.render.formula.width import is_tall
from kiai.render.formula.width import width as math_width
from kiai.render.measure import text_width

WIDTH, HEIGHT = 476.0, 700.0
EM = 10.5
INDENT = 16.0
"""The indent of an equation, a list item and the body of a callout."""
GAP = 16.0
"""The gap between tables and figures."""
WIDEST_INLINE = 25
"""The em that an unbroken piece of math may take in a paragraph."""

_KEPT_WHOLE = 15
"""The em up to which a formula in a paragraph is never broken."""
_LABEL, _BOX = 26.0, 104.0
_LINE = 17.0
ROW = 1.44 * 0.95 * EM
"""The height of a table's row of one line."""
_TALLEST_FIGURE = 560.0
_BOXES, _TALL_BOX = {"none": 0, "short": 4, "wide": 54, "tall": 10}, 140.0

Item = Table | Figure


class Shelves(NamedTuple):
    """Rows of tables and figures; with a `lead`, they stand at the right of that figure."""

    lead: Figure | None
    rows: tuple[tuple[Item, ...], ...]


def columns(question: Question, room: float) -> tuple[float, float]:
    """The widths of the label, and of the first block, which has the aside and the box at its right."""
    label = min(room / 4, max(_LABEL, text_width(question.label, EM * 1.15) + 6))
    aside = min(room / 4, text_width(question.aside, 8.5) + 10) if question.aside else 0
    return label, room - label - aside - (_BOX if question.box == "short" else 0)


def inline_pieces(source: str) -> list[tuple[Formula, bool]]:
    """The pieces between which a line may break, and whether each fits without shrinking."""
    pieces = [
        part
        for piece in breaking.pieces(breaking.read(source, display=False), _KEPT_WHOLE)
        for part in breaking.pieces(piece, WIDEST_INLINE, unfolding=True)
    ]
    return [(piece, math_width(piece.row) <= WIDEST_INLINE) for piece in pieces]


def scale(figure: Figure, room: float) -> float:
    return min(1, room / max(figure.width, 1), _TALLEST_FIGURE / max(figure.height, 1))


def width(item: Item, room: float) -> float:
    if isinstance(item, Figure):
        return item.width * scale(item, room)
    return tables.fitted(item, room / EM).width * EM


def shelved(beside: Beside, room: float) -> Shelves:
    """A figure keeps its tables at its side where they can wrap there."""
    rows = _rows(beside.items, room, room)
    if len(rows) > 1 and isinstance(lead := beside.items[0], Figure):
        rest, spare = beside.items[1:], room - width(lead, room) - GAP
        if all(isinstance(item, Table) and width(item, room) <= spare for item in rest):
            side = _rows(rest, spare, room)
            if max(lead.height, _rows_height(side, room)) <= min(HEIGHT / 2, _rows_height(rows, room) * 1.15):
                return Shelves(lead, side)
    return Shelves(None, rows)


def _rows(items: Sequence[Item], length: float, room: float) -> tuple[tuple[Item, ...], ...]:
    rows: list[list[Item]] = []
    used = length
    for item in items:
        # A table that must break over pages has a row to itself.
        wide = length if is_long((item,)) else width(item, room)
        if used + GAP + wide > length:
            rows.append([])
            used = -GAP
        rows[-1].append(item)
        used += GAP + wide
    return tuple(map(tuple, rows))


def _rows_height(rows: Sequence[Sequence[Item]], room: float) -> float:
    return fsum(max(_height(item, room) for item in row) for row in rows)


def is_long(blocks: Passage) -> bool:
    """Whether blocks may break over pages: kept whole, they might overrun one or leave it half empty."""
    if len(blocks) == 1 and isinstance(blocks[0], Figure):
        return False
    return height(blocks) > HEIGHT * 0.6


def height(blocks: Sequence[Block]) -> float:
    """A generous guess at the height of blocks on a page."""
    return fsum(_height(block, WIDTH) for block in blocks)


def _height(block: Block, room: float) -> float:
    """A generous guess at the height of a block."""
    match block:
        case str():
            return _LINE * (1 + len(block) // 70 + block.count("\n"))
        case Heading() | PageBreak():
            return 2 * _LINE
        case Table(_, rows):
            return _LINE * (2 + sum(1 + sum(map(len, row)) // 120 for row in rows))
        case Figure():
            return block.height * scale(block, room) + _LINE
        case Beside(items):
            return _rows_height(_rows(items, room, room), room)
        case Equation():
            return fsum(
                (1.8 if is_tall(breaking.read(side).row) else 1) * _LINE * (1 + len(side) // 110)
                for side in breaking.spelt(block)
            )
        case Question():
            below = max(block.room + _BOXES[block.box], _TALL_BOX if block.box == "tall" else 0)
            return _LINE * 0.6 + max(_LINE, fsum(_height(inner, room) for inner in block.body)) + below
        case Callout():
            return 2 * _LINE + fsum(_height(inner, room) for inner in block.body)
    assert_never(block)
