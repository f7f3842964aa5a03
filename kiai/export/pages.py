"""XHTML on one line for another program's page: it needs no style sheet, and survives a sanitiser."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from html import escape

from kiai.export.pictures import picture
from kiai.render import markup, tables, text
from kiai.render.characters import printable
from kiai.render.document import Beside, Block, Equation, Figure, Inline, Passage, Table
from kiai.render.formula import breaking
from kiai.render.formula.mathml import mathml, with_words
from kiai.render.markup import Listing, Paragraph, Piece, Span, Verbatim
from kiai.render.skeleton import CACHE_SIZE, by_skeleton

_ROOM = 36.0
"""In em: a quiz has menus on both sides."""
_SURELY_SHORT = 70
"""In characters. Measuring a formula takes longer than writing it."""
_TAGS = {
    "break": "<br/>",
    "em_open": "<em>",
    "em_close": "</em>",
    "strong_open": "<strong>",
    "strong_close": "</strong>",
}
# Canvas goes by the attributes, and Moodle, which resets those, by the classes.
_TABLE = (
    '<table border="1" cellpadding="5" class="table table-bordered table-sm"'
    ' style="border-collapse:collapse;text-align:center;width:auto;margin:0 1em 1em 0">'
)
_STARTS_MATH = re.compile(r"\$(?=\$)|\\(?=[(\[]|begin|(?:eq)?ref)")
_NOT_IN_A_WORD = re.compile(r"[{}$&#%_\\]")


def as_tex(source: str, display: bool) -> str:
    """For MathJax, which takes no commands inside `\\text`."""
    formula = with_words(source, lambda word: _NOT_IN_A_WORD.sub(_outside_the_word, word))
    style = r"\displaystyle " * display
    return rf"\({style}{escape(printable(formula), quote=False)}\)"


def _outside_the_word(character: re.Match[str]) -> str:
    return "}\\" + ("backslash" if character[0] == "\\" else character[0]) + r"\text{"


def as_mathml(source: str, display: bool) -> str:
    style = ' displaystyle="true"' * display
    return f'<math xmlns="http://www.w3.org/1998/Math/MathML"{style}>{mathml(source, display)}</math>'


def attribute(words: str) -> str:
    """Plain text for XML, in an attribute or an element."""
    return escape(printable(" ".join(words.split())))


@lru_cache(CACHE_SIZE)
def unmarked(passage: Passage) -> str:
    """As one line of plain text."""
    return " ".join(text.text(passage, width=10_000).split())


class Page:
    def __init__(self, math: Callable[[str, bool], str], address: str = "", bare: bool = False) -> None:
        """`address` is that of a picture, with `{}` for its name; without one, a figure is put in words.

        A `bare` page has only the attributes that QTI allows.
        """
        self._math, self._address, self._bare = math, address, bare
        self._markdown = markup.cached_blocks(lambda source: self.blocks(markup.pieces(source)))
        self._inline = by_skeleton(lambda source: "".join(map(self._span, markup.spans(source))))
        self._side = by_skeleton(lambda source: self._flowing(source, display=True))

    def blocks(self, blocks: Iterable[Block | Piece]) -> str:
        return "".join(map(self._block, blocks))

    def inline(self, passage: Iterable[Block | Piece]) -> str:
        """For beside a button or a bullet: a first paragraph goes without its tags."""
        written = self.blocks(passage)
        return written[3:].replace("</p>", "", 1) if written.startswith("<p>") else written

    def _block(self, block: Block | Piece) -> str:
        match block:
            case str():
                return self._markdown(block)
            case Paragraph(spans):
                return f"<p>{''.join(map(self._span, spans))}</p>"
            case Equation():
                return self._equation(block)
            case Verbatim(source):
                return f"<pre>{'<br/>'.join(map(_text, source.splitlines()))}</pre>"
            case Listing(start, items):
                inner = "".join(f"<li>{self.inline(item)}</li>" for item in items)
                begins = f' start="{start}"' * (start != 1 and not self._bare)
                return f"<ul>{inner}</ul>" if start is None else f"<ol{begins}>{inner}</ol>"
            case Table():
                return self._table(block)
            case Figure():
                return self._figure(block)
            case Beside(items) if self._bare:  # its tables would run into each other
                return "<hr/>".join(map(self._block, items))
            case Beside(items) if not self._address:
                return self.blocks(items)
            case Beside(items):
                row = "display:flex;flex-wrap:wrap;align-items:center"
                return f'<div style="{row}">{self.blocks(items)}</div>'
        raise TypeError(f"a question has no {type(block).__name__}")

    def _span(self, span: Span) -> str:
        match span.kind:
            case "text":
                return _text(span.text)
            case "code":
                return f"<code>{_text(span.text)}</code>"
            case "math":
                return self._flowing(span.text, display=False)
        return _TAGS[span.kind]

    def _flowing(self, source: str, display: bool) -> str:
        """A formula does not break by itself, so a long one is a series of them."""
        pieces = [source] if len(source) < _SURELY_SHORT else breaking.pieces(source, _ROOM)
        return " ".join([self._math(piece, display) for piece in pieces])

    def _equation(self, equation: Equation) -> str:
        glue = "{}" * bool(equation.left)
        sides = filter(None, (equation.left, *(glue + side for side in equation.sides)))
        opening = "<p>" if self._bare else '<p style="margin-left:2em;line-height:2.2">'
        return f"{opening}{' '.join(map(self._side, sides))}</p>"

    def _table(self, table: Table) -> str:
        table = tables.aligned(table)
        head = f"<thead>{self._row('th', table.header)}</thead>" if any(table.header) else ""
        body = "".join([self._row("td", cells) for cells in table.rows])
        return f"{'<table>' if self._bare else _TABLE}{head}<tbody>{body}</tbody></table>"

    def _row(self, tag: str, cells: Iterable[Inline]) -> str:
        """Without rules or padding, spaces have to keep the columns apart."""
        pad = "\u2003" * self._bare
        return f"<tr>{''.join([f'<{tag}>{pad}{self._inline(cell)}{pad}</{tag}>' for cell in cells])}</tr>"

    def _figure(self, figure: Figure) -> str:
        if not self._address:
            return self.blocks(figure.as_text)
        shown, fit = picture(figure), ' style="max-width:100%;margin-right:1em"' * (not self._bare)
        alt = attribute(f"{figure.description} {unmarked(figure.as_text).replace('─', '')}")
        return (
            f'<p><img src="{self._address.format(shown.name)}" alt="{alt}" width="{shown.width}"{fit}/></p>'
        )


def _text(words: str) -> str:
    """MathJax looks for its delimiters in all text, but not across tags: `$$$` is a price."""
    return _STARTS_MATH.sub(r"<span>\g<0></span>", escape(printable(words), quote=False))
