"""Markdown, parsed into what all writers share."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.dollarmath import dollarmath_plugin
from msgspec import Struct

from kiai.render.document import Block, Equation, Inline, Table

CACHE_SIZE = 4096
"""How many texts or formulas a cache holds, since most of a sheet is the same for every student."""

Kind: TypeAlias = Literal[
    "text", "math", "code", "break", "em_open", "em_close", "strong_open", "strong_close"
]


class Span(NamedTuple):
    kind: Kind
    text: str = ""


class Paragraph(Struct, frozen=True):
    spans: tuple[Span, ...]


class Verbatim(Struct, frozen=True):
    text: str


class Listing(Struct, frozen=True):
    start: int | None
    """The number of the first item, or None for bullets."""
    items: "tuple[tuple[Piece, ...], ...]"

    def marked(self) -> "Iterator[tuple[str, tuple[Piece, ...]]]":
        """Each item after its bullet or number, as plain text writes those."""
        for index, item in enumerate(self.items):
            yield "- " if self.start is None else f"{self.start + index}. ", item


Piece: TypeAlias = Paragraph | Verbatim | Listing | Table | Equation

_KINDS: dict[str, Kind] = {
    "text": "text",
    "math_inline": "math",
    "math_inline_double": "math",
    "code_inline": "code",
    "hardbreak": "break",
    "em_open": "em_open",
    "em_close": "em_close",
    "strong_open": "strong_open",
    "strong_close": "strong_close",
}
_RULES = ["list", "fence", "table", "newline", "escape", "backticks", "emphasis", "entity"]
_PARSER = MarkdownIt("zero").enable(_RULES)
_PARSER.use(dollarmath_plugin, allow_labels=False, allow_blank_lines=False, double_inline=True)


@lru_cache(CACHE_SIZE)
def spans(source: Inline) -> tuple[Span, ...]:
    return _spans(_PARSER.parseInline(source)[0].children or [])


@lru_cache(CACHE_SIZE)
def pieces(source: str) -> tuple[Piece, ...]:
    return tuple(_pieces(iter(_PARSER.parse(source))))


def unfolded(blocks: Iterable[Block | Piece]) -> list[Block | Piece]:
    """The blocks, with each Markdown text replaced by its pieces."""
    return [piece for block in blocks for piece in (pieces(block) if isinstance(block, str) else [block])]


def _pieces(tokens: Iterator[Token]) -> Iterator[Piece]:
    """The pieces up to the end of the list item, or of the text."""
    for token in tokens:
        match token.type:
            case "inline":
                yield from _paragraphs(token.children or [])
            case "fence":
                yield Verbatim(token.content.rstrip("\n").expandtabs(4))
            case "math_block":
                yield Equation(token.content.strip(), ())
            case "bullet_list_open":
                yield Listing(None, tuple(_items(tokens)))
            case "ordered_list_open":
                yield Listing(int(token.attrs.get("start", 1)), tuple(_items(tokens)))
            case "table_open":
                yield _table(tokens)
            case "list_item_close":
                return


def _items(tokens: Iterator[Token]) -> Iterator[tuple[Piece, ...]]:
    while next(tokens).type == "list_item_open":
        yield tuple(_pieces(tokens))


def _table(tokens: Iterator[Token]) -> Table:
    rows: list[list[Inline]] = []
    while (token := next(tokens)).type != "table_close":
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(token.content)
    return Table(tuple(rows[0]), tuple(map(tuple, rows[1:])))


def _paragraphs(tokens: Sequence[Token]) -> Iterator[Piece]:
    """Display math in the middle of a paragraph divides it."""
    start = 0
    for index, token in enumerate(tokens):
        if token.type == "math_inline_double" and token.level == 0:
            yield from _paragraph(tokens[start:index])
            yield Equation(token.content.strip(), ())
            start = index + 1
    yield from _paragraph(tokens[start:])


def _paragraph(tokens: Sequence[Token]) -> Iterator[Paragraph]:
    found = list(_spans(tokens))
    for end, strip in ((0, str.lstrip), (-1, str.rstrip)):
        if found and found[end].kind == "text":
            found[end] = Span("text", strip(found[end].text))
    if any(span != Span("text") for span in found):
        yield Paragraph(tuple(found))


def _spans(tokens: Sequence[Token]) -> tuple[Span, ...]:
    found: list[Span] = []
    for token in tokens:
        span = Span("text", " ") if token.type == "softbreak" else Span(_KINDS[token.type], token.content)
        if found and span.kind == found[-1].kind == "text":
            span = Span("text", found.pop().text + span.text)
        if span != Span("text"):
            found.append(span)
    return tuple(found)
