"""HTML with MathML and inline SVG. It has no scripts, style attributes or ids, and loads nothing."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from html import escape
from itertools import pairwise
from typing import assert_never

import templates
from kiai.render import markup, page, tables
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
from kiai.render.formula import breaking, wrapping
from kiai.render.formula.mathml import mathml
from kiai.render.markup import CACHE_SIZE, Listing, Paragraph, Piece, Span, Verbatim
from kiai.render.paging import Flanks, flanked
from kiai.render.svg import svg

_DESKTOP, _PHONE = 42.0, 15.0
"""The em that a table can count on."""
_DENSE = 0.9
_FOR_A_PHONE = wrapping.Wrapping(longest=28, has_style_sheet=True)
_ROOM_UNIT = 14.17
"""Half a centimetre: the height of one `.room`, as the page has no style attributes."""
_PUNCTUATION = tuple(".,;:?!)")
_TAGS = {
    "break": "<br/>",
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
    """Blocks that are readable by themselves; `stylesheet` gives them the look of a sheet."""
    return Writer().blocks(blocks)


def stylesheet(own: str = "") -> str:
    return templates.layout("sheet.css", own)


class Writer:
    """Writes blocks for our own style sheet. An export overrides what its platform needs differently."""

    has_style_sheet = True
    between = "\n"

    def __init__(self, is_spoken: bool = False) -> None:
        """What `is_spoken` is for screen readers alone, so the keyboard must not stop at it."""
        self._is_spoken = is_spoken

    def blocks(self, blocks: Iterable[Block | Piece]) -> str:
        return self.between.join(map(self.block, blocks))

    def inline(self, blocks: Iterable[Block | Piece]) -> str:
        """Blocks for beside a button or a bullet: a first paragraph goes without its tags."""
        match markup.unfolded(blocks):
            case [Paragraph(spans), *rest]:
                return self._spans(spans) + self.blocks(rest)
            case pieces:
                return self.blocks(pieces)

    def block(self, block: Block | Piece) -> str:
        match block:
            case str():
                return self.blocks(markup.pieces(block))
            case Paragraph(spans):
                return f"<p>{self._spans(spans)}</p>"
            case Equation():
                return self.equation(block)
            case Question():
                return self._question(block)
            case Verbatim(source):
                return self.verbatim(source)
            case Listing():
                return self.listing(block)
            case Heading(text, aside, level):
                return f"<h{level + 1}><span>{_text(text)}</span>{_aside(aside)}</h{level + 1}>"
            case Table():
                return self.table(block)
            case Figure():
                return self.figure(block)
            case Beside(items):
                flanks = flanked(block, page.WIDTH) if self.has_style_sheet else None
                return self.flanks(flanks) if flanks else self.beside(items)
            case PageBreak():
                return '<hr class="page-break">'
            case Callout():
                return self._callout(block)
        assert_never(block)

    def line(self, source: Inline) -> str:
        return self._spans(markup.spans(source))

    def _spans(self, spans: Sequence[Span]) -> str:
        """A browser may break a line after any formula, so one is tied to the punctuation that follows it."""
        written = list(map(self._span, spans))
        for place, (span, after) in enumerate(pairwise(spans)):
            is_punctuated = (
                span.kind == "math" and after.kind == "text" and after.text.startswith(_PUNCTUATION)
            )
            if is_punctuated and self.has_style_sheet:
                *first, last = _math_pieces(span.text, False)
                written[place] = "<wbr>".join([*first, f'<span class="tied">{last}{after.text[0]}</span>'])
                written[place + 1] = self.words(after.text[1:])
        return "".join(written)

    def _span(self, span: Span) -> str:
        match span.kind:
            case "text":
                return self.words(span.text)
            case "code":
                return f"<code>{self.words(span.text)}</code>"
            case "math":
                return self.math(span.text, display=False)
        return _TAGS[span.kind]

    def words(self, words: str) -> str:
        return _text(words, quote=False)

    def math(self, source: str, display: bool) -> str:
        return "<wbr>".join(_math_pieces(source, display))

    def verbatim(self, source: str) -> str:
        return f"<pre><code>{_text(source)}</code></pre>"

    def listing(self, listing: Listing) -> str:
        items = "".join(f"<li>{self.inline(item)}</li>" for item in listing.items)
        if listing.start is None:
            return f"<ul>{items}</ul>"
        return f"<ol>{items}</ol>" if listing.start == 1 else f'<ol start="{listing.start}">{items}</ol>'

    def sides(self, equation: Equation) -> list[str]:
        """The left side, which may be empty, and then the others."""
        return [side and self.math(side, display=True) for side in breaking.spelt(equation)]

    def equation(self, equation: Equation) -> str:
        left, *others = (side and f'<span class="side">{side}</span>' for side in self.sides(equation))
        right = f'<div class="sides">{"".join(others)}</div>' if others else ""
        return f'<div class="equation">{left}{right}</div>'

    def table(self, table: Table) -> str:
        fit = tables.fitted(table, _DESKTOP, _rough_width)
        name = "table dense" if fit.width > _DESKTOP * _DENSE else "table"
        # What may scroll on a phone must be within reach of the keyboard.
        stop = ' tabindex="0"' if fit.width > _PHONE and not self._is_spoken else ""
        prose = [place for place, column in enumerate(fit.columns) if column.is_prose]
        return f'<div class="{name}"{stop}><table>{self.rows(fit.table, prose)}</table></div>'

    def rows(self, table: Table, prose: Sequence[int] = ()) -> str:
        """The head and body of an aligned table. `prose` has the places of the columns that may wrap."""

        def row(tag: str, cells: Iterable[Inline]) -> str:
            return f"<tr>{''.join([self.cell(tag, x, place in prose) for place, x in enumerate(cells)])}</tr>"

        head = f"<thead>{row('th', table.header)}</thead>" if any(table.header) else ""
        return f"{head}<tbody>{self.between.join(row('td', cells) for cells in table.rows)}</tbody>"

    def cell(self, tag: str, cell: Inline, is_prose: bool) -> str:
        scope = ' scope="col"' if tag == "th" else ""
        name = ' class="prose"' if is_prose else ""
        return f"<{tag}{scope}{name}>{self.line(cell)}</{tag}>" if cell else "<td></td>"

    def figure(self, figure: Figure) -> str:
        facts = Writer(is_spoken=True).blocks(figure.as_text)
        return f'<figure>{printable(svg(figure))}<div class="spoken">{facts}</div></figure>'

    def flanks(self, flanks: Flanks) -> str:
        left, right = (
            f'<div class="flank">{self.blocks([table for _, table in side])}</div>'
            for side in (flanks.left, flanks.right)
        )
        return f'<div class="beside">{left}{self.figure(flanks.figure)}{right}</div>'

    def beside(self, items: tuple[Table | Figure, ...]) -> str:
        if len(items) > 2 and isinstance(items[0], Figure) and all(isinstance(x, Table) for x in items[1:]):
            return f'<div class="beside">{self.block(items[0])}{self.beside(items[1:])}</div>'
        return f'<div class="beside">{self.blocks(items)}</div>'

    def _question(self, question: Question) -> str:
        box = "" if question.box == "none" else f'<span class="box {question.box}"></span>'
        short, wide = ("", box) if question.box == "wide" else (box, "")
        room = '<span class="room"></span>' * round(question.room / _ROOM_UNIT)
        rest = self.blocks(question.body[1:]) + room + wide
        return (
            f'<div class="question"><strong class="label">{_text(question.label)}</strong> '
            f'<div class="asked">{self.blocks(question.body[:1])}</div>{_aside(question.aside)}{short}'
            + (f'<div class="rest">{rest}</div></div>' if rest else "</div>")
        )

    def _callout(self, callout: Callout) -> str:
        sign, aside = TONE_SIGNS[callout.tone], _aside(callout.aside)
        badge = f'<span class="sign" aria-hidden="true">{sign}</span> ' if sign else ""
        title = f'<p class="verdict"><strong>{badge}{_text(callout.title)}</strong>{aside}</p>'
        shown = title if sign or callout.title or aside else ""
        return f'<div class="callout {callout.tone}">{shown}{self.blocks(callout.body)}</div>'


def _text(text: str, quote: bool = True) -> str:
    return escape(printable(text), quote)


def _element(tag: str, name: str, text: str) -> str:
    return f'<{tag} class="{name}">{_text(text)}</{tag}>' if text else ""


def _aside(text: str) -> str:
    return f" {_element('span', 'aside', text)}" if text else ""


@lru_cache(4 * CACHE_SIZE)  # A class's feedback repeats its formulas, but many sheets apart
def _math_pieces(source: str, display: bool) -> tuple[str, ...]:
    opening = '<math displaystyle="true">' if display else "<math>"
    return tuple(f"{opening}{piece}</math>" for piece in wrapping.pieces(source, display, _FOR_A_PHONE))


def _rough_width(source: str) -> float:
    """The width of a formula in em, at half an em to a character."""
    return wrapping.length(mathml(source)) / 2
