"""The columns of a table: numbers lined up, and widths that fit the page."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import zip_longest
from math import fsum
from typing import NamedTuple

from kiai.render import markup
from kiai.render.document import Inline, Table
from kiai.render.formula.tree import parse
from kiai.render.formula.width import width
from kiai.render.markup import CACHE_SIZE
from kiai.render.measure import text_width

FIGURE_SPACE, POINT_SPACE = "\u2007", "\u2008"

_NUMBER = re.compile(r"(\$?)(\\?[-+]|−|)([0-9]+)(\.[0-9]+)?\1")
_PADDING, _TIGHT_PADDING = 1.4, 0.7
_LONG_TEXT = 17.0


class Column(NamedTuple):
    width: float
    """Its width in em, padding included."""
    is_prose: bool
    """Whether it is set flush left, and wrapped where needed."""


class TableFit(NamedTuple):
    table: Table
    """With its numbers lined up."""
    columns: tuple[Column, ...]
    scale: float
    padding: float

    @property
    def width(self) -> float:
        return self.scale * fsum(column.width for column in self.columns)


def aligned(table: Table) -> Table:
    """The table with rows of one length, and numbers padded so that their decimal points line up."""
    columns = list(zip_longest(table.header, *table.rows, fillvalue="")) or [("",)]
    rows = zip(*(_lined_up(column[1:]) for column in columns), strict=True)
    return Table(tuple(column[0] for column in columns), tuple(rows))


def _lined_up(cells: Sequence[Inline]) -> Sequence[Inline]:
    numbers = []
    for cell in cells:
        if not (number := _NUMBER.fullmatch(cell)):
            return cells
        numbers.append((number[2][-1:].replace("-", "−") + number[3], number[4] or ""))
    before = max((len(whole) for whole, _ in numbers), default=0)
    after = max((len(decimals) for _, decimals in numbers), default=0)
    return [
        whole.rjust(before, FIGURE_SPACE) + (decimals or POINT_SPACE[:after]).ljust(after, FIGURE_SPACE)
        for whole, decimals in numbers
    ]


def _printed_width(source: str) -> float:
    return width(parse(source, False))


def fitted(table: Table, room: float, measure: Callable[[str], float] = _printed_width) -> TableFit:
    """The columns for a room in em: first less padding, then wrapped prose, and at last smaller type."""
    table = aligned(table)
    widths = [
        max(_cell_width(cell, measure) for cell in column)
        for column in zip(table.header, *table.rows, strict=True)
    ]
    padding = min(_PADDING, max(_TIGHT_PADDING, (room - fsum(widths)) / len(widths)))
    prose = sorted(wide for wide in widths if wide > _LONG_TEXT)
    spare = room - padding * len(widths) - fsum(widths) + fsum(prose)
    while prose and prose[0] * len(prose) <= spare:
        spare -= prose.pop(0)
    widest = max(_LONG_TEXT, spare / len(prose)) if prose else max(widths)
    columns = tuple(Column(min(wide, widest) + padding, wide > _LONG_TEXT) for wide in widths)
    return TableFit(table, columns, min(1, room / fsum(column.width for column in columns)), padding)


@lru_cache(CACHE_SIZE)
def _cell_width(cell: Inline, measure: Callable[[str], float]) -> float:
    spans = markup.spans(cell)
    wide = fsum(measure(span.text) if span.kind == "math" else _span_width(span) for span in spans)
    return wide * 1.15 if any(span.kind == "strong_open" for span in spans) else wide


def _span_width(span: markup.Span) -> float:
    return (
        0.6 * len(span.text) if span.kind == "code" else text_width(span.text.replace(FIGURE_SPACE, "0"), 1)
    )
