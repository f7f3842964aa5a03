"""Markdown in GitHub's flavour."""

import re
from collections.abc import Iterable
from textwrap import indent
from typing import assert_never

from kiai.render import markup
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
    Question,
    Table,
)
from kiai.render.formula import breaking
from kiai.render.formula.latex import latex
from kiai.render.formula.mathml import WORD, mathml, with_words
from kiai.render.markup import Listing, Paragraph, Piece, Span, Verbatim
from kiai.render.shapes import Image
from kiai_engine.latex import escaped

_ROOM = 42.0
_BLANK = r"\_" * 16
_MARKS = {"break": "\\\n", "em_open": "*", "em_close": "*", "strong_open": "**", "strong_close": "**"}
_MARKUP = re.compile(
    r"^[-+=]|[\\`*_\[\]<>$|&#~!]"
    r"|(?<=www)\.|:(?=//)|(?<=\w)@(?=\w)",  # GitHub would make a link of these
    re.IGNORECASE,
)
_STARTS_LIST = re.compile(r"[\d\s]*\d(?=[.)](?:\s|$))")

# GitHub reads `$…$` as Markdown before it reads it as math, so these are spelt in letters.
_SPELT = {
    r"\{": r"\lbrace ",
    r"\}": r"\rbrace ",
    r"\|": r"\Vert ",
    r"\,": r"\thinspace ",
    r"\:": "\\ ",
    r"\;": "\\ ",
    r"\!": "",
    "|": r"\vert ",
    "<": r"\lt ",
    ">": r"\gt ",
    "*": r"\ast ",
    "_": " _ ",
    "](": "] (",
}
_TO_SPELL = re.compile(rf"{WORD}|\\.|[|<>*]|(?<![a-zA-Z0-9])_|\]\(")
_STILL_MARKUP = re.compile(r"\\[^a-zA-Z ]|[<*`|~]")


def write(document: Document) -> bytes:
    byline = " · ".join(filter(None, [_text(document.subtitle), document.code and _code(document.code)]))
    parts = [f"# {_text(document.title)}", byline, _blocks(document.blocks)]
    return printable("\n\n".join(filter(None, parts)) + "\n").encode()


def _blocks(blocks: Iterable[Block | Piece]) -> str:
    return "\n\n".join(filter(None, map(_block, blocks)))


def _block(block: Block | Piece) -> str:
    match block:
        case str():
            return _blocks(markup.pieces(block))
        case Paragraph(spans):
            return _inline(spans)
        case Verbatim(source):
            fence = _backticks(source, least=3)
            return f"{fence}\n{source}\n{fence}"
        case Listing():
            return "\n".join(_hanging(marker, _blocks(item)) for marker, item in block.marked())
        case Heading(title, aside, level):
            return f"{'#' * (level + 1)} {_text(title)}{_aside(aside)}"
        case Table():
            return _table(block)
        case Figure(shapes=(Image() as image,)):
            return f"![{_text(block.description)}]({image.address})"
        case Figure():
            return _blocks(block.as_text)
        case Beside(items):
            return _blocks(items)
        case PageBreak():
            return "---"
        case Equation():
            return _equation(block)
        case Question():
            return _question(block)
        case Callout(tone, title, body, aside):
            head = _strong(f"{TONE_SIGNS[tone]} {title}") + _aside(aside)
            return "\n".join(
                f"> {each}".rstrip() for each in f"{head}\n\n{_blocks(body)}".strip().split("\n")
            )
    assert_never(block)


def _escaped(text: str) -> str:
    if number := _STARTS_LIST.match(text):
        return f"{number[0]}\\{_escaped(text[number.end() :])}"
    return _MARKUP.sub(r"\\\g<0>", text)


def _text(text: str) -> str:
    return _escaped(" ".join(text.split()))


def _strong(text: str) -> str:
    return f"**{_text(text)}**" if text.strip() else ""


def _aside(aside: str) -> str:
    return f" ({_text(aside)})" if aside else ""


def _inline(spans: Iterable[Span]) -> str:
    return "".join(map(_span, spans))


def _span(span: Span) -> str:
    match span.kind:
        case "text":
            return _escaped(span.text)
        case "code":
            return _code(span.text)
        case "math":
            formula = _math(span.text)
            return f"${_code(formula)}$" if _STILL_MARKUP.search(formula) else f"${formula}$"
    return _MARKS[span.kind]


def _backticks(text: str, least: int = 1) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])


def _code(text: str) -> str:
    fence = _backticks(text)
    pad = " " if text[:1] in "` " or text[-1:] in "` " else ""
    return f"{fence}{pad}{text}{pad}{fence}"


def _math(source: str) -> str:
    mathml(source)  # refuses what the other formats would refuse
    checked = with_words(source, escaped)
    return " ".join(_TO_SPELL.sub(lambda token: _SPELT.get(token[0], token[0]), checked).split())


def _equation(equation: Equation) -> str:
    rows = [(latex(left), latex(right)) for left, right in breaking.arranged(equation, _ROOM).rows]
    if len(rows) == 1:
        formula = _math(f"{rows[0][0]} {rows[0][1].removeprefix('{}')}")
    else:
        lines = " \\\\\n".join(f"{_math(left)} &{_math(right)}".strip() for left, right in rows)
        formula = f"\\begin{{aligned}}\n{lines}\n\\end{{aligned}}"
    if _STILL_MARKUP.search(formula.replace("\\\\\n", "")):
        fence = _backticks(formula, least=3)
        return f"{fence}math\n{formula}\n{fence}"
    glue = "{}" if formula.startswith(("+", "-", "=")) else ""
    return f"$$\n{glue}{formula}\n$$"


def _hanging(marker: str, text: str) -> str:
    return marker + indent(text, " " * len(marker)).lstrip(" ")


def _cell(cell: Inline) -> str:
    # The table is split at bars first, and there a backslash also protects the bars in code.
    return "".join(
        _span(span) if span.kind == "text" else _span(span).replace("|", r"\|") for span in markup.spans(cell)
    )


def _table(table: Table) -> str:
    count = max(1, *map(len, (table.header, *table.rows)))
    header, *rows = ([*map(_cell, row), *[""] * (count - len(row))] for row in (table.header, *table.rows))
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, [":-:"] * count, *rows))


def _question(question: Question) -> str:
    pieces = markup.unfolded(question.body)
    opening = _block(pieces.pop(0)) if pieces and isinstance(pieces[0], Paragraph) else ""
    head = f"{_strong(question.label)} {opening}".strip() + _aside(question.aside)
    blank = {"none": "", "short": _BLANK, "wide": _BLANK * 3}[question.box]
    return "\n\n".join(filter(None, [head, _blocks(pieces), blank]))
