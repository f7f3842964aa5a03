"""LaTeX for pdflatex, which calls the commands of `templates/layout/preamble.tex`."""

from collections.abc import Iterable
from typing import assert_never

import templates
from kiai.render import markup, page, tables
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
from kiai.render.formula.latex import latex
from kiai.render.markup import Listing, Paragraph, Piece, Span, Verbatim
from kiai.render.page import EM, INDENT
from kiai.render.tex_text import escaped, math
from kiai.render.tikz import tikz

_ROWS = 12
"""The rows of an equation after which the page may break."""
_MARKS = {
    "break": "\\newline\n",
    "em_open": r"\emph{",
    "em_close": "}",
    "strong_open": r"\textbf{",
    "strong_close": "}",
}


def write(document: Document) -> bytes:
    own = document.templates
    head = _command("kiaititle", *map(escaped, (document.title, document.subtitle, document.code)))
    return (
        f"\\documentclass[a4paper]{{article}}\n{preamble(own)}{templates.layout('page.tex', own)}\n"
        f"\\begin{{document}}\n{head}\n\n{fragment(document.blocks)}\n\n\\end{{document}}\n"
    ).encode()


def fragment(blocks: Passage) -> str:
    """The blocks as LaTeX, for a document whose preamble holds `preamble()`."""
    return _blocks(blocks, page.WIDTH)


def preamble(own: str = "") -> str:
    """The packages and commands that fragments need. It leaves the page and the text font alone."""
    return templates.layout("preamble.tex", own)


def _command(name: str, *arguments: str) -> str:
    return f"\\{name}" + "".join(f"{{{argument}}}" for argument in arguments)


def _blocks(blocks: Iterable[Block | Piece], room: float) -> str:
    return "\n\n".join(_block(block, room) for block in blocks)


def _block(block: Block | Piece, room: float) -> str:
    match block:
        case str():
            return _blocks(markup.pieces(block), room)
        case Paragraph(spans):
            return "".join(map(_span, spans))
        case Verbatim(text):
            lines = [r"\mbox{}" + escaped(line).replace(" ", "\\ ") for line in text.split("\n")]
            return _command("kiaiverbatim", "\\newline\n".join(lines))
        case Listing():
            return _listing(block, room)
        case Heading(text, aside, level):
            return _command("kiaisection" if level == 1 else "kiaisubsection", escaped(text), escaped(aside))
        case Table() | Figure():
            return _shelf((block,), room)
        case Beside():
            lead, rows = page.shelved(block, room)
            shelves = "\n".join(_shelf(row, room) for row in rows)
            return _command("kiaibeside", _item(lead, room), shelves) if lead else shelves
        case PageBreak():
            return r"\newpage"
        case Equation():
            return _equation(block, room)
        case Question():
            return _question(block, room)
        case Callout():
            return _callout(block, room)
    assert_never(block)


def _inline(text: Inline) -> str:
    return "".join(map(_span, markup.spans(text)))


def _span(span: Span) -> str:
    match span.kind:
        case "text":
            return escaped(span.text)
        case "code":
            return _command("texttt", escaped(span.text))
        case "math":
            return r"\allowbreak".join(
                rf"\({math(latex(piece))}\)" if fits else _command("kiaifit", rf"\({math(latex(piece))}\)")
                for piece, fits in page.inline_pieces(span.text)
            )
    return _MARKS[span.kind]


def _listing(listing: Listing, room: float) -> str:
    start = listing.start
    items = [
        rf"\item{'' if start is None else f'[{start + index}.]'} {_blocks(item, room - 2 * INDENT)}"
        for index, item in enumerate(listing.items)
    ]
    return "\n".join([r"\begin{kiailist}", *items, r"\end{kiailist}"])


def _equation(equation: Equation, room: float) -> str:
    rows = [
        (latex(left), latex(right)) for left, right in breaking.arranged(equation, (room - INDENT) / EM).rows
    ]
    indent = _command("hphantom", math(rows[0][0]))
    lines = [f"{math(left)} &{math(right)}" for left, right in rows]
    for start in range(_ROWS, len(lines), _ROWS):
        lines[start] = indent + lines[start]
    groups = (lines[start : start + _ROWS] for start in range(0, len(lines), _ROWS))
    return "\n".join(_command("kiaiequation", " \\\\\n  ".join(group)) for group in groups)


def _question(question: Question, room: float) -> str:
    indent, beside = page.columns(question, room)
    label = escaped(question.label)
    end = _command("kiaiaside", escaped(question.aside)) if question.aside else ""
    wide = rf"\par\rule{{0pt}}{{{question.room:.0f}pt}}" if question.room > 0 else ""
    if question.box == "short":
        end += r"\kiaibox"
    elif question.box == "wide":
        wide += r"\kiaiwidebox"
    if page.is_long(question.body):
        # What may break over pages cannot stand in a box.
        head = _command("kiaiquestion", label, "", end, "")
        return "\n\n".join([head + r"\nopagebreak", _blocks(question.body, room), wide])
    first, rest = _blocks(question.body[:1], beside), _blocks(question.body[1:], room - indent)
    return _command("kiaiquestion", label, first, end, rest + wide)


def _callout(callout: Callout, room: float) -> str:
    colour = f"kiai{callout.tone}"
    title = escaped(f"{TONE_SIGNS[callout.tone]} {callout.title}".strip())
    head = _command("kiaiverdict", colour, title, escaped(callout.aside)) if title or callout.aside else ""
    if not page.is_long(callout.body):
        return _command("kiaicallout", colour, f"{head}\n{_blocks(callout.body, room - INDENT)}")
    return "\n\n".join(
        [_command("kiaicallout", colour, head), *(_barred(x, colour, room) for x in callout.body)]
    )


def _barred(block: Block, colour: str, room: float) -> str:
    if page.is_long((block,)):
        return _block(block, room)
    return _command("kiaicallout", colour, _block(block, room - INDENT))


def _shelf(items: tuple[Table | Figure, ...], room: float) -> str:
    if isinstance(items[0], Table) and page.is_long(items[:1]):
        return _table(items[0], room, "longtable")
    return _command("kiaishelf", "\\kiaigap\n".join(_item(item, room) for item in items))


def _item(item: Table | Figure, room: float) -> str:
    return _table(item, room, "tabular") if isinstance(item, Table) else tikz(item, page.scale(item, room))


def _table(table: Table, room: float, environment: str) -> str:
    fit = tables.fitted(table, room / EM)
    table = fit.table
    columns = "".join(
        rf">{{\raggedright\arraybackslash}}p{{{column.width - 1.4:.1f}em}}" if column.is_prose else "c"
        for column in fit.columns
    )
    header, *rows = (" & ".join(map(_inline, row)) + r" \\" for row in (table.header, *table.rows))
    head = [r"\toprule", *([header, r"\midrule"] if any(table.header) else [])]
    repeated = [r"\endhead"] if environment == "longtable" else []
    lines = [rf"\begin{{{environment}}}{{{columns}}}", *head, *repeated, *rows, r"\bottomrule"]
    body = "\n".join([*lines, rf"\end{{{environment}}}"])
    return _command("kiaitable", f"{fit.scale:.2f}", f"{fit.padding / 2:.2f}", body)
