"""Plain text, for files and for the terminal."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import assert_never

from kiai.render import markup, tables
from kiai.render.characters import columns, printable
from kiai.render.document import (
    TONE_SIGNS,
    Beside,
    Block,
    Callout,
    Document,
    Equation,
    Figure,
    Heading,
    PageBreak,
    Passage,
    Question,
    Table,
)
from kiai.render.formula import breaking
from kiai.render.formula.plain import plain
from kiai.render.formula.tree import Row, parse
from kiai.render.markup import CACHE_SIZE, Listing, Paragraph, Piece, Span, Verbatim

Lines = list[str]

_WIDTH = 100
_NARROWEST = 12
_INDENT = "  "
_GAP = "   "
_TIE = "\xa0"
_SHORT_FORMULA = 30
_BLANK = "_" * 20
_PADS = str.maketrans({tables.FIGURE_SPACE: " ", tables.POINT_SPACE: " ", _TIE: " "})


def write(document: Document) -> bytes:
    head = [
        *_with_aside(document.title, document.code, _WIDTH),
        *_wrapped(document.subtitle, _WIDTH),
        "═" * _WIDTH,
    ]
    return (_joined(_stacked([head, _blocks(document.blocks, _WIDTH)])) + "\n").encode()


def text(blocks: Passage, width: int = _WIDTH) -> str:
    """The blocks as text, without a line ending at the end."""
    return _joined(_blocks(blocks, width))


@lru_cache(CACHE_SIZE)
def line(markdown: str) -> str:
    """Markdown with math as one unwrapped line."""
    return _joined([" ".join(_inline(markup.spans(markdown)).split())])


def _joined(lines: Lines) -> str:
    return printable("\n".join(each.translate(_PADS).rstrip() for each in lines))


def _stacked(groups: Iterable[Lines]) -> Lines:
    return [each for group in groups if group for each in ("", *group)][1:]


def _hanging(first: str, lines: Lines) -> Lines:
    return [(" " * columns(first) if index else first) + each for index, each in enumerate(lines or [""])]


def _blocks(blocks: Iterable[Block | Piece], width: int) -> Lines:
    return _stacked(_block(block, max(width, _NARROWEST)) for block in blocks)


def _block(block: Block | Piece, width: int) -> Lines:
    match block:
        case str():
            return _blocks(markup.pieces(block), width)
        case Paragraph(spans):
            return _wrapped(_inline(spans), width)
        case Verbatim(source):
            return [_INDENT + each for each in source.split("\n")]
        case Listing():
            listed = (_hanging(mark, _blocks(item, width - len(mark))) for mark, item in block.marked())
            return [each for lines in listed for each in lines]
        case Heading(title, aside, level):
            lines = _with_aside(title, aside, width)
            return [*lines, "─" * width if level == 1 else "╌" * min(width, columns(title))]
        case Table():
            return [_INDENT + each for each in _table(block, width - len(_INDENT))]
        case Figure():
            return _blocks(block.as_text, width)
        case Beside(items):
            return _beside([_block(item, width) for item in items], width)
        case PageBreak():
            return []
        case Equation():
            return [_INDENT * 2 + each for each in _equation(block, width - 2 * len(_INDENT))]
        case Question():
            return _question(block, width)
        case Callout(tone, title, body, aside):
            head = _with_aside(f"{TONE_SIGNS[tone]} {title}".strip(), aside, width - 2)
            return ["│ " + each for each in head + _blocks(body, width - 2)]
    assert_never(block)


def _inline(spans: Iterable[Span]) -> str:
    return "".join(map(_span, spans))


def _span(span: Span) -> str:
    if span.kind == "math":
        formula = plain(parse(span.text, False))
        return formula.replace(" ", _TIE) if len(formula) <= _SHORT_FORMULA else formula
    return "\n" if span.kind == "break" else span.text


def _wrapped(paragraph: str, width: int) -> Lines:
    lines: Lines = []
    for forced in paragraph.splitlines():
        used = width
        for word in _words(forced, width):
            if used + 1 + columns(word) > width:
                lines.append(word)
                used = columns(word)
            else:
                lines[-1] += " " + word
                used += 1 + columns(word)
    return lines


def _words(paragraph: str, width: int) -> Iterator[str]:
    for word in re.findall(r"[^ \t]+", paragraph):
        if columns(word) <= width:
            yield word
        elif _TIE in word:
            yield from _words(word.replace(_TIE, " "), width)
        else:
            step = max(1, width if columns(word) <= len(word) else width // 2)
            yield from (word[start : start + step] for start in range(0, len(word), step))


def _with_aside(title: str, aside: str, width: int) -> Lines:
    return _aside_added(_wrapped(title, width), aside, width)


def _aside_added(lines: Lines, aside: str, width: int) -> Lines:
    """The lines with the aside at the right of the first or, where that is full, on a line of its own."""
    aside = " ".join(aside.split())
    first, *rest = lines or [""]
    spare = width - columns(first) - columns(aside)
    if not aside:
        return lines
    if spare >= len(_GAP):
        return [first + " " * spare + aside, *rest]
    return [*lines, *(" " * (width - columns(each)) + each for each in _wrapped(aside, width))]


def _question(question: Question, width: int) -> Lines:
    label = f"{question.label}  ".ljust(5)
    room = width - columns(label)
    aside = columns(question.aside) + len(_GAP) if question.aside else 0
    head = _blocks(question.body[:1], room - aside if aside < room / 3 else room)
    lines = _stacked([_aside_added(head, question.aside, room), _blocks(question.body[1:], room)])
    blank = {"none": [], "short": [_BLANK[:room]], "wide": ["_" * room]}[question.box]
    return _hanging(label, _stacked([lines, blank]))


def _equation(equation: Equation, width: int) -> Lines:
    above, left, sides = breaking.arranged(equation, width - 2, lambda row: columns(plain(row)) + 1)
    start = plain(left.row) + " " if left.row else ""
    heading = [part for formula in above for part in _formula_line(formula.row, width)]
    lines = [part for side in sides for part in _formula_line(side.row, max(1, width - columns(start)))]
    return heading + (_hanging(start, lines) if lines or not above else [])


def _formula_line(row: Row, width: int) -> Lines:
    written = (_INDENT if row[:1] == breaking.INDENT.row else "") + plain(row)
    return [written] if columns(written) <= width else _wrapped(written, width)


def _beside(items: Iterable[Lines], width: int) -> Lines:
    rows: list[Lines] = []
    for item in items:
        used = max(map(columns, rows[-1]), default=0) + len(_GAP) if rows else width
        if used + max(map(columns, item), default=0) > width:
            rows.append(item)
        else:
            pairs = zip_longest(rows[-1], item, fillvalue="")
            rows[-1] = [left + " " * (used - columns(left)) + right for left, right in pairs]
    return _stacked(rows)


def _table(table: Table, width: int) -> Lines:
    """A table that is too wide goes on below, with its first column repeated."""
    table = tables.aligned(table)
    rows = [[_inline(markup.spans(cell)) for cell in row] for row in (table.header, *table.rows)]
    widths = [max(1, *map(columns, column)) for column in zip(*rows, strict=True)]
    gap = _GAP if sum(widths) + len(_GAP) * (len(widths) - 1) <= width else _INDENT
    if sum(widths) + len(gap) * (len(widths) - 1) > width:
        widths = [min(wide, (width - len(gap)) // 2) for wide in widths]
    groups = [[0]]
    for index in range(1, len(widths)):
        if sum(widths[other] + len(gap) for other in groups[-1]) + widths[index] > width:
            groups.append([0])
        groups[-1].append(index)
    return _stacked(
        _grid([[row[index] for index in group] for row in rows], [widths[index] for index in group], gap)
        for group in groups
    )


def _grid(rows: Sequence[Sequence[str]], widths: Sequence[int], gap: str) -> Lines:
    header, *body = (_table_row(row, widths, gap) for row in rows)
    rule = gap.join("─" * wide for wide in widths)
    return [*(header if any(rows[0]) else ()), rule, *(each for row in body for each in row)]


def _table_row(cells: Sequence[str], widths: Sequence[int], gap: str) -> Lines:
    wrapped = [_wrapped(cell, wide) or [""] for cell, wide in zip(cells, widths, strict=True)]
    return [
        gap.join(part + " " * (wide - columns(part)) for part, wide in zip(parts, widths, strict=True))
        for parts in zip_longest(*wrapped, fillvalue="")
    ]
