"""A document as Typst source, which calls the functions of `templates/layout/sheet.typ`.

Text only ever stands in string literals, so none of it is read as markup.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import zip_longest
from typing import assert_never

from kiai.render import markup, page, paging, tables
from kiai.render.characters import SOFT_BREAK, breakable, printable
from kiai.render.document import (
    TONE_SIGNS,
    Beside,
    Block,
    Callout,
    Document,
    Equation,
    Figure,
    Heading,
    Inline,
    PageBreak,
    Question,
    Table,
)
from kiai.render.formula import breaking
from kiai.render.formula.tree import parse
from kiai.render.formula.typst import quoted, typst
from kiai.render.formula.width import is_tall, width
from kiai.render.markup import CACHE_SIZE, Listing, Paragraph, Piece, Span, Verbatim
from kiai.render.page import EM, INDENT
from kiai.render.shapes import Box, Image, Label, Line, Oval, Point, Shape, arrow_parts

FIELD_LINK = "field:"
"""What the address of a link starts with if it stands for a form field."""

_BETWEEN_BLOCKS = "\x1e"
_COMPACT_PAGE = 504.0, 740.0
_INTRODUCTION = 600
_KEPT_WHOLE, _LINE = 300, 80
"""The characters of the longest paragraph that stays on one page, and those that a line break counts for."""
_JOINER = "\u2060"
_MARKS = {
    "break": "#linebreak()",
    "em_open": "#emph[",
    "em_close": "];",
    "strong_open": "#bold[",
    "strong_close": "];",
}


def source(document: Document) -> str:
    """One call with one string, which the layout evaluates block by block so that Typst can reuse work."""
    texts = (document.language, document.title, document.subtitle, document.code)
    blocks = [f"({','.join(map(_text, texts))})", *_paged(document)]
    look = ",compact:true" if document.compact else ""
    return f"#sheet({quoted(_BETWEEN_BLOCKS.join(blocks))}{look})"


def _paged(document: Document) -> Iterator[str]:
    """Only Typst's own functions keep things together, so an instructor's copy of the layout needs none."""
    if not document.keeps_sections:
        yield from _closing(document.blocks)
        return
    sections, starts_page = list(paging.sections(document.blocks)), True
    for section in sections:
        if not isinstance(section[0], Heading):
            yield from _each(section, page.WIDTH)
            starts_page |= isinstance(section[0], PageBreak)
            continue
        body = list(_section(section, document.compact, is_last=section is sections[-1]))
        surely_fits = page.height(section) < 0.9 * page.HEIGHT
        yield from body if starts_page else [_whole(";".join(body), document.compact, surely_fits)]
        starts_page = False


def _section(section: Sequence[Block], is_compact: bool, is_last: bool) -> Iterator[str]:
    yield _block(section[0], page.WIDTH)
    runs, overruns = list(paging.runs(section[1:])), paging.overruns(section)
    for run in runs:
        wrap, rest = paging.wrapped(run, with_parts=is_compact)
        if run is not runs[0]:
            yield "v(1.1em,weak:true)"
        if wrap:
            yield _wrap(wrap, is_sticky=bool(rest))
        lead = paging.lead(rest)
        yield from map(_sticky, rest[:lead])
        if overruns:
            yield from _stretched(rest[lead:])
        elif is_last and run is runs[-1]:
            yield from _closing(rest[lead:])
        else:
            yield from _each(rest[lead:], page.WIDTH)


def _sticky(block: Block) -> str:
    """A block that stays on the page of the next."""
    source = _block(block, page.WIDTH)
    return f"introduction({source})" if isinstance(block, str) else f"{{set block(sticky:true);{source}}}"


def _stretched(blocks: Sequence[Block]) -> Iterator[str]:
    """What is left of each page becomes room for working. Last parts without room start no page."""
    last = max((place for place, x in enumerate(blocks) if paging.has_room(x)), default=0)
    for place, (block, source) in enumerate(zip(blocks, _each(blocks, page.WIDTH), strict=True)):
        yield _sticky(block) if last <= place < len(blocks) - 1 else source
        if isinstance(block, Question) and block.room and block.box in ("short", "none"):
            yield "v(1fr)"


def _whole(body: str, is_compact: bool, surely_fits: bool) -> str:
    """A section on one page. Measuring costs time, so it is done only where the section may be too tall."""
    kept = f"block(breakable:false,width:100%,above:{14 if is_compact else 22}pt,body)"
    if not surely_fits:
        wide, high = _COMPACT_PAGE if is_compact else (page.WIDTH, page.HEIGHT)
        kept = f"context if measure(body,width:{wide}pt).height < {high}pt {{{kept}}} else {{body}}"
    return f"{{let body={{{body}}};{kept}}}"


def _closing(blocks: Sequence[Block]) -> Iterator[str]:
    """The end of the document sticks together."""
    start = paging.ending(blocks)
    sources = list(_each(blocks, page.WIDTH))
    yield from sources[:start]
    if sources[start:]:
        above = 22 if isinstance(blocks[start], Heading) else 7
        yield f"block(breakable:false,width:100%,above:{above}pt,{{{';'.join(sources[start:])}}})"


def _wrap(wrap: paging.Wrap, is_sticky: bool) -> str:
    taken = page.width(wrap.item, page.WIDTH) + page.GAP
    text = f"block(width:100%-{taken:.1f}pt,{_blocks(wrap.blocks, page.WIDTH - taken)})"
    sides = f"stack(dir:ltr,spacing:1fr,{text},block({_item(wrap.item, page.WIDTH)}))"
    return f"block(breakable:false,sticky:{_flag(is_sticky)},width:100%,below:0.8em,{sides})"


def _each(blocks: Sequence[Block | Piece], room: float) -> Iterator[str]:
    """A short paragraph stays with the table, figure, equation or part that it introduces."""
    for block, after in zip_longest(blocks, blocks[1:]):
        leads = isinstance(after, Table | Figure | Beside | Equation | Question)
        short = isinstance(block, str) and len(block) < _INTRODUCTION
        yield f"introduction({_block(block, room)})" if leads and short else _block(block, room)


def _blocks(blocks: Sequence[Block | Piece], room: float) -> str:
    return f"{{{';'.join([_block(block, room) for block in blocks])}}}"


def _block(block: Block | Piece, room: float) -> str:
    match block:
        case str():
            return _blocks(markup.pieces(block), room)
        case Equation():
            return _equation(block, room)
        case Question(field=field) if field:
            return f"{{show <answer>: link.with({quoted(FIELD_LINK + field)});{_question(block, room)}}}"
        case Question():
            return _question(block, room)
        case Paragraph(spans):
            short = sum(_LINE if kind == "break" else len(text) for kind, text in spans) < _KEPT_WHOLE
            return f"{'whole' if short else 'par'}({_spans(spans)})"
        case Verbatim(text):
            return f"verbatim({_text(text, keep_lines=True)})"
        case Listing(start, items):
            inner = "".join(_blocks(item, room - INDENT) + "," for item in items)
            return f"list({inner})" if start is None else f"enum(start:{start},{inner})"
        case Heading(text, aside, level):
            return f"section({level},{_text(text)},{_text(aside)})"
        case Table() | Figure():
            return f"centred({_flag(page.is_long((block,)))},{_item(block, room)})"
        case PageBreak():
            return "pagebreak(weak:true)"
        case Beside():
            return _beside(block, room)
        case Callout(tone, title, body, aside):
            head = f'"{tone}","{TONE_SIGNS[tone]}",{_text(title)},{_text(aside)}'
            return f"callout({head},{_flag(page.is_long(body))},{_blocks(body, room - INDENT)})"
    assert_never(block)


def _flag(value: bool) -> str:
    return "true" if value else "false"


def _text(text: str, keep_lines: bool = False) -> str:
    return quoted(breakable(printable(text if keep_lines else text.replace("\n", " "))))


def _spans(spans: Sequence[Span]) -> str:
    match spans:
        case (Span("text", plain),):
            return _text(plain)
        case _:
            return f"[{''.join(map(_span, spans))}]"


@lru_cache(CACHE_SIZE)
def _span(span: Span) -> str:
    match span.kind:
        case "text":
            return "#" + _text(span.text)
        case "code":
            return f"#code({_text(span.text)})"
        case "math":
            return f'#"{SOFT_BREAK}"'.join(
                typst(piece.row) if fits else f"#box(shrunk({page.WIDEST_INLINE}em,[{typst(piece.row)}]))"
                for piece, fits in page.inline_pieces(span.text)
            )
    return _MARKS[span.kind]


def _equation(equation: Equation, room: float) -> str:
    room = (room - INDENT) / EM
    rows = [(left.row, right.row) for left, right in breaking.arranged(equation, room).rows]
    start = typst(rows[0][0], display=True)
    indent = f"#hide[{start}];" if start else ""
    formula = f"[{start}{f'#linebreak(){indent}'.join(typst(right, display=True) for _, right in rows)}]"
    fits = width(rows[0][0]) + max(width(right) for _, right in rows) <= room + 1
    return f"working({formula if fits else f'shrunk({room:.1f}em,{formula})'})"


def _question(question: Question, room: float) -> str:
    label, body = page.columns(question, room)
    long = page.is_long(question.body)
    # What may break over pages starts below the label.
    beside = 0 if long and page.is_long(question.body[:1]) else 1
    first, rest = question.body[:beside], question.body[beside:]
    return (
        f"question({label:.1f}pt,{room - label - body:.1f}pt,{_text(question.label)},{_blocks(first, body)},"
        f'{_text(question.aside)},"{question.box}",{_flag(long)},{_blocks(rest, room - label)},'
        f"{question.room:.0f}pt)"
    )


def _beside(beside: Beside, room: float) -> str:
    if flanks := paging.flanked(beside, room):
        left, right = (_flank(side, room) for side in (flanks.left, flanks.right))
        middle = _item(flanks.figure, flanks.figure.width * flanks.scale)
        return f"centred(false,stack(dir:ltr,spacing:{page.GAP}pt,{left}{middle},{right}))"
    lead, rows = page.shelved(beside, room)
    stacked = f"{{{';'.join(_shelf(row, room) for row in rows)}}}"
    if not lead:
        return stacked
    return f"beside({_item(lead, room)},{room - page.width(lead, room) - page.GAP:.1f}pt,{stacked})"


def _flank(side: Sequence[tuple[float, Table]], room: float) -> str:
    pieces, bottom = "", 0.0
    for top, table in side:
        pieces += f"{top - bottom:.1f}pt,{_table(table, room)},"
        bottom = top + paging.table_height(table)
    return f"block(stack({pieces}))," if side else ""


def _shelf(row: Sequence[page.Item], room: float) -> str:
    return _block(row[0], room) if len(row) == 1 else f"shelf({','.join(_item(item, room) for item in row)})"


def _item(item: Table | Figure, room: float) -> str:
    if isinstance(item, Table):
        return _table(item, room)
    shapes = ";".join(map(_shape, item.shapes))
    return f"picture({item.width:.1f}pt,{item.height:.1f}pt,{page.scale(item, room):.3f},{{{shapes}}})"


def _table(table: Table, room: float) -> str:
    fit = tables.fitted(table, room / EM)
    table = fit.table
    widths = "".join(f"{column.width:.2f}em," for column in fit.columns)
    prose = "".join(f"{_flag(column.is_prose)}," for column in fit.columns)
    header = "".join(map(_cell, table.header)) if any(table.header) else ""
    cells = "".join(_cell(cell) for row in table.rows for cell in row)
    one_line = not any(column.is_prose for column in fit.columns) and not any(
        _is_tall(cell) for row in (table.header, *table.rows) for cell in row
    )
    return f"data({fit.scale:.3f},({widths}),({prose}),{_flag(one_line)},({header}),({cells}))"


def _is_tall(cell: Inline) -> bool:
    spans = markup.spans(cell)
    return any(kind == "break" or (kind == "math" and is_tall(parse(text, False))) for kind, text in spans)


def _cell(text: Inline) -> str:
    # Typst drops the spaces at the end of a line, which here hold the decimal points in place.
    return _spans(markup.spans(text + _JOINER if text[-1:].isspace() else text)) + ","


def _shape(shape: Shape) -> str:
    match shape:
        case Line(_, _, weight, ink, dashed):
            shaft, head = arrow_parts(shape)
            return f'path(({_points(shaft)}),({_points(head)}),{weight:g}pt,"{ink}",{_flag(dashed)})'
        case Box(centre, wide, high, fill, radius, weight):
            return f'frame({_lengths(*centre, wide, high)},"{fill}",{radius:g}pt,{weight:g}pt)'
        case Oval(centre, wide, high, fill):
            return f'oval({_lengths(*centre, wide, high)},"{fill}")'
        case Label(centre, text, size, style, ink):
            return f'tag({_lengths(*centre)},{_text(text)},{size:g}pt,"{style}","{ink}")'
        case Image(wide, high):  # source holds only text, so the bytes go in an SVG
            box = f'width="{wide:.1f}" height="{high:.1f}"'
            image = f'<image {box} href="{shape.address}"/>'
            held = f'<svg xmlns="http://www.w3.org/2000/svg" {box}>{image}</svg>'
            return f'place(image(bytes({quoted(held)}),format:"svg",width:{_lengths(wide)}))'
    assert_never(shape)


def _lengths(*lengths: float) -> str:
    return ",".join([f"{round(length, 2):g}pt" for length in lengths])


def _points(points: Iterable[Point]) -> str:
    return "".join(f"({_lengths(*point)})," for point in points)
