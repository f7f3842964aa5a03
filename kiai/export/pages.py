"""HTML for another program's page: XHTML on one line, which needs no style sheet and survives a sanitiser."""

import re
from collections.abc import Callable
from functools import lru_cache
from html import escape

from kiai.export.pictures import picture
from kiai.render import tables, text
from kiai.render.characters import printable
from kiai.render.document import Block, Equation, Figure, Inline, Passage, Table
from kiai.render.formula import breaking, wrapping
from kiai.render.formula.latex import latex
from kiai.render.formula.mathml import with_words
from kiai.render.html import Writer
from kiai.render.markup import CACHE_SIZE, Listing

_ROOM = 36.0
"""In em: a quiz has menus on both sides."""
_SURELY_SHORT = 70
"""In characters."""
# Canvas goes by the attributes, and Moodle, which resets those, by the classes.
_TABLE = (
    '<table border="1" cellpadding="5" class="table table-bordered table-sm"'
    ' style="border-collapse:collapse;text-align:center;width:auto;margin:0 1em 1em 0">'
)
_STARTS_MATH = re.compile(r"\$(?=\$)|\\(?=[(\[]|begin|(?:eq)?ref)")
_NOT_IN_A_WORD = re.compile(r"[{}$&#%_\\]")


@lru_cache(CACHE_SIZE)
def as_tex(source: str, display: bool) -> str:
    """For MathJax, which breaks no formula by itself, and takes no commands inside `\\text`."""
    is_short = len(source) < _SURELY_SHORT
    pieces = [source] if is_short else map(latex, breaking.pieces(breaking.read(source, display), _ROOM))
    style = r"\displaystyle " if display else ""
    formulas = (
        with_words(piece, lambda word: _NOT_IN_A_WORD.sub(_outside_the_word, word)) for piece in pieces
    )
    return " ".join(rf"\({style}{escape(printable(formula), quote=False)}\)" for formula in formulas)


def _outside_the_word(character: re.Match[str]) -> str:
    return "}\\" + ("backslash" if character[0] == "\\" else character[0]) + r"\text{"


@lru_cache(CACHE_SIZE)
def as_mathml(source: str, display: bool) -> str:
    """MathML 2, as QTI demands: it has no `displaystyle` on `<math>` itself."""
    pieces = wrapping.pieces(source, display, wrapping.Wrapping(_SURELY_SHORT, has_style_sheet=False))
    styled = (f'<mstyle displaystyle="true">{piece}</mstyle>' if display else piece for piece in pieces)
    return " ".join(f'<math xmlns="http://www.w3.org/1998/Math/MathML">{piece}</math>' for piece in styled)


def attribute(words: str) -> str:
    """Plain text for XML, in an attribute or an element."""
    return escape(printable(" ".join(words.split())))


@lru_cache(CACHE_SIZE)
def unmarked(passage: Passage) -> str:
    """A passage as one line of plain text."""
    return " ".join(text.text(passage, width=10_000).split())


def _read_out(block: Block) -> str:
    """A table is its cells, row by row."""
    if not isinstance(block, Table):
        return unmarked((block,))
    table = tables.aligned(block)
    return " ".join(text.line(cell) for row in (table.header, *table.rows) for cell in row)


class Page(Writer):
    """The HTML writer, with what a platform needs in place of our style sheet."""

    between = ""
    has_style_sheet = False

    def __init__(self, math: Callable[[str, bool], str], address: str = "", bare: bool = False) -> None:
        """`address` is that of a picture, with `{}` for its name; without one, a figure is put in words.

        A `bare` page has only the attributes that QTI allows.
        """
        self._math, self._address, self._bare = math, address, bare

    def words(self, words: str) -> str:
        """MathJax looks for its delimiters in all text, but not across tags: `$$$` is a price."""
        return _STARTS_MATH.sub(r"<span>\g<0></span>", super().words(words))

    def math(self, source: str, display: bool) -> str:
        return self._math(source, display)

    def _style(self, style: str) -> str:
        return "" if self._bare else f' style="{style}"'

    def verbatim(self, source: str) -> str:
        return f"<pre>{'<br/>'.join(map(self.words, source.splitlines()))}</pre>"

    def listing(self, listing: Listing) -> str:
        return super().listing(Listing(1, listing.items) if self._bare and listing.start else listing)

    def equation(self, equation: Equation) -> str:
        sides = " ".join(filter(None, self.sides(equation)))
        return f"<p{self._style('margin-left:2em;line-height:2.2')}>{sides}</p>"

    def table(self, table: Table) -> str:
        return f"{'<table>' if self._bare else _TABLE}{self.rows(tables.aligned(table))}</table>"

    def cell(self, tag: str, cell: Inline, is_prose: bool) -> str:  # noqa: ARG002
        """Without rules or padding, spaces have to keep the columns apart."""
        pad = "\u2003" if self._bare else ""
        return f"<{tag}>{pad}{self.line(cell)}{pad}</{tag}>"

    def figure(self, figure: Figure) -> str:
        if not self._address:
            return self.blocks(figure.as_text)
        shown, fit = picture(figure), self._style("max-width:100%;margin-right:1em")
        alt = attribute(" ".join([figure.description, *map(_read_out, figure.as_text)]))
        return (
            f'<p><img src="{self._address.format(shown.name)}" alt="{alt}" width="{shown.width}"{fit}/></p>'
        )

    def beside(self, items: tuple[Table | Figure, ...]) -> str:
        if self._bare:  # its tables would run into each other
            return "<hr/>".join(map(self.block, items))
        if not self._address:
            return self.blocks(items)
        return f'<div style="display:flex;flex-wrap:wrap;align-items:center">{self.blocks(items)}</div>'
