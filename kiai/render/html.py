"""HTML with MathML and inline SVG. It has no scripts, style attributes or ids, and loads nothing."""

import re
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from typing import assert_never

import templates
from kiai.render import markup, tables
from kiai.render.characters import printable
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
    Passage,
    Question,
    Table,
)
from kiai.render.formula import breaking
from kiai.render.formula.breaking import PHONE
from kiai.render.formula.mathml import mathml
from kiai.render.formula.width import width
from kiai.render.markup import Listing, Paragraph, Piece, Span, Verbatim
from kiai.render.skeleton import CACHE_SIZE, by_skeleton
from kiai.render.svg import svg

_ROOM = 42.0
"""In em, on a desktop."""
_SNUG = 18.0
"""What still fits a phone in smaller type."""
_DENSE = 0.9
_ROOM_UNIT = 14.17
"""Half a centimetre: the height of one `.room`, as the page has no style attributes."""
_PRIMED = re.compile("<msup>(<mi>.</mi>)<mo>([′″‴])</mo></msup>")
_TAGS = {
    "break": "<br>",
    "em_open": "<em>",
    "em_close": "</em>",
    "strong_open": "<strong>",
    "strong_close": "</strong>",
}


def write(document: Document) -> bytes:
    code = "".join(each if each.isalnum() else f"\\{ord(each):06x}" for each in printable(document.code))
    return (
        f'<!DOCTYPE html>\n<html lang="{_text(document.language)}">\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{_text(' · '.join(filter(None, [document.title, document.code])))}</title>\n"
        f"<style>\n{stylesheet(document.templates)}"
        f'@page {{ @bottom-left {{ content: "{code}"; }} }}\n</style>\n'
        "</head>\n<body>\n"
        f"<header><div><h1>{_text(document.title)}</h1>{_element('p', 'subtitle', document.subtitle)}</div>"
        f"{_element('p', 'code', document.code)}</header>\n"
        f"<main>\n{fragment(document.blocks)}\n</main>\n</body>\n</html>\n"
    ).encode()


def fragment(blocks: Passage) -> str:
    """Readable by itself; `stylesheet` gives it the look of a sheet."""
    return _blocks(blocks)


def stylesheet(own: str = "") -> str:
    return templates.layout("sheet.css", own)


def _blocks(blocks: Iterable[Block | Piece]) -> str:
    return "\n".join(map(_block, blocks))


def _block(block: Block | Piece) -> str:
    match block:
        case str():
            return _markdown(block)
        case Equation():
            return _equation(block)
        case Question():
            return _question(block)
        case Paragraph(spans):
            return f"<p>{''.join(map(_span, spans))}</p>"
        case Verbatim(source):
            return f"<pre><code>{_text(source)}</code></pre>"
        case Listing(start, items):
            inner = "".join(f"<li>{_blocks(item)}</li>" for item in items)
            return f"<ul>{inner}</ul>" if start is None else f'<ol start="{start}">{inner}</ol>'
        case Heading(text, aside, level):
            return f"<h{level + 1}><span>{_text(text)}</span>{_aside(aside)}</h{level + 1}>"
        case Table():
            return _table(block)
        case Figure():
            facts = f'<div class="spoken">{_blocks(block.as_text)}</div>'.replace(' tabindex="0"', "")
            return f"<figure>{printable(svg(block))}{facts}</figure>"
        case Beside(items):
            return _beside(items)
        case PageBreak():
            return '<hr class="page-break">'
        case Callout():
            return _callout(block)
    assert_never(block)


@lru_cache(CACHE_SIZE)
def _text(text: str) -> str:
    return escape(printable(text))


def _element(tag: str, name: str, text: str) -> str:
    return f'<{tag} class="{name}">{_text(text)}</{tag}>' if text else ""


def _aside(text: str) -> str:
    return f" {_element('span', 'aside', text)}" if text else ""


@markup.cached_blocks
def _markdown(source: str) -> str:
    return _blocks(markup.pieces(source))


@by_skeleton
def _inline(source: Inline) -> str:
    return "".join(map(_span, markup.spans(source)))


def _span(span: Span) -> str:
    match span.kind:
        case "text":
            return escape(printable(span.text), quote=False)
        case "code":
            return f"<code>{_text(span.text)}</code>"
        case "math":
            return _flowing(span.text, display=False)
    return _TAGS[span.kind]


@lru_cache(CACHE_SIZE)
def _flowing(source: str, display: bool) -> str:
    """Browsers do not break inside `<math>`, so a long formula is a series of them."""
    return "<wbr>".join(_piece(piece, display) for piece in breaking.pieces(source, PHONE))


def _piece(source: str, display: bool) -> str:
    if width(source) <= PHONE:
        return _math(source, display)
    if width(source) <= _SNUG:
        return f'<span class="snug">{_math(source, display)}</span>'
    # A wide fraction gives way to one with a slash, on screens that are too narrow for it.
    narrow = "<wbr>".join(
        _last_resort(part, display) for part in breaking.pieces(source, PHONE, unfolding=True)
    )
    if "<wbr>" not in narrow or width(source) > _ROOM * 0.75:
        return narrow
    return f'<span class="roomy">{_math(source, display)}</span><span class="narrow" hidden>{narrow}</span>'


def _last_resort(source: str, display: bool) -> str:
    written = _math(source, display)
    return written if width(source) <= PHONE else f'<span class="scroll" tabindex="0">{written}</span>'


def _math(source: str, display: bool) -> str:
    style = ' displaystyle="true"' * display
    # Math fonts draw a prime raised already, and Chromium would raise and shrink it once more.
    inner = _PRIMED.sub(r'<mrow>\1<mo lspace="0" rspace="0">\2</mo></mrow>', mathml(source, display))
    return f"<math{style}>{inner}</math>"


@by_skeleton
def _side(source: str) -> str:
    return _flowing(source, display=True)


@lru_cache(256)
def _equation(equation: Equation) -> str:
    glue = "{}" * bool(equation.left)
    runs = breaking.together(equation, _ROOM)
    lines = ["<wbr>".join([_side(glue + side) for side in run]) for run in runs]
    left = f'<span class="left">{_side(equation.left)}</span>' if equation.left else ""
    if len(lines) <= 1:
        return f'<div class="equation"><div class="line">{left}{"".join(lines)}</div></div>'
    sides = '</div><div class="line">'.join(lines)
    return f'<div class="equation">{left}<div class="sides"><div class="line">{sides}</div></div></div>'


@lru_cache(256)
def _table(table: Table) -> str:
    fit = tables.fitted(table, _ROOM)
    table = tables.aligned(table)
    classes = [' class="prose"' * column.is_prose for column in fit.columns]

    def row(tag: str, scope: str, cells: Iterable[Inline]) -> str:
        pairs = zip(classes, cells, strict=True)
        inner = [
            f"<{tag}{scope}{name}>{_inline(cell)}</{tag}>" if cell else "<td></td>" for name, cell in pairs
        ]
        return f"<tr>{''.join(inner)}</tr>"

    head = "<thead>" + row("th", ' scope="col"', table.header) + "</thead>" if any(table.header) else ""
    body = "\n".join(row("td", "", cells) for cells in table.rows)
    # What may scroll on a phone must be within reach of the keyboard.
    frame = f'class="table{" dense" * (fit.width > _ROOM * _DENSE)}"' + ' tabindex="0"' * (fit.width > PHONE)
    return f"<div {frame}><table>{head}<tbody>{body}</tbody></table></div>"


def _beside(items: tuple[Table | Figure, ...]) -> str:
    if len(items) > 2 and isinstance(items[0], Figure) and all(isinstance(x, Table) for x in items[1:]):
        return f'<div class="beside">{_block(items[0])}<div class="beside">{_blocks(items[1:])}</div></div>'
    return f'<div class="beside">{_blocks(items)}</div>'


@lru_cache(1024)
def _question(question: Question) -> str:
    box = "" if question.box == "none" else f'<span class="box {question.box}"></span>'
    short, wide = ("", box) if question.box == "wide" else (box, "")
    room = '<span class="room"></span>' * round(question.room / _ROOM_UNIT)
    rest = _blocks(question.body[1:]) + room + wide
    return (
        f'<div class="question"><strong class="label">{_text(question.label)}</strong> '
        f'<div class="asked">{_blocks(question.body[:1])}</div>{_aside(question.aside)}{short}'
        + (f'<div class="rest">{rest}</div></div>' if rest else "</div>")
    )


def _callout(callout: Callout) -> str:
    sign = TONE_SIGNS[callout.tone]
    badge = f'<span class="sign" aria-hidden="true">{sign}</span> ' if sign else ""
    title = f'<p class="verdict"><strong>{badge}{_text(callout.title)}</strong>{_aside(callout.aside)}</p>'
    shown = title if sign or callout.title or callout.aside else ""
    return f'<div class="callout {callout.tone}">{shown}{_blocks(callout.body)}</div>'
