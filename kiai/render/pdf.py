"""PDF, through Typst."""

import re
import unicodedata
from functools import cache, lru_cache
from threading import Lock

import typst

import templates
from kiai.render.characters import MissingFont, named
from kiai.render.document import Document, Question
from kiai.render.formula.symbols import SYMBOLS
from kiai.render.formula.typst import quoted
from kiai.render.markup import CACHE_SIZE
from kiai.render.typst import source
from kiai_engine.errors import ExerciseError

# What sheets usually hold, and Typst's own fonts are known to have.
USUAL = (
    "\n\x1e -~\xa0-\u017f\u2002-\u200b\u202f\u205f\u2060–—‘’“”„•′″✓✗ℎ"
    "\U0001d434-\U0001d454\U0001d456-\U0001d467\U0001d6fc-\U0001d714"
) + re.escape("".join(SYMBOLS.values()))

_UNUSUAL = re.compile(f"[^{USUAL}]")
# The math font has Devanagari letters as symbols, and would print them without joining them.
_DEVANAGARI = re.compile("[\u0900-\u097f]")
_DEVANAGARI_FONT = re.compile(".*Devanagari.*|Nirmala UI|Mangal")
_DEVANAGARI_RULE = '#show regex("[\u0900-\u097f]+"): set text(font: %s)\n'
_ONE_AT_A_TIME = Lock()  # a compiler refuses a second thread
_EAST_ASIAN = ("CJK", "HIRAGANA", "KATAKANA", "HANGUL", "IDEOGRAPHIC", "FULLWIDTH")


def write(document: Document) -> bytes:
    body = source(document)
    with _ONE_AT_A_TIME:
        written = _compiled(body, document.templates)
    if not any(isinstance(block, Question) and block.field for block in document.blocks):
        return written
    from kiai.render.fields import with_fields

    return with_fields(written, document.code)


def _compiled(body: str, own: str) -> bytes:
    unusual = dict.fromkeys(_UNUSUAL.findall(body))
    foreign = [character for character in unusual if not _has_glyph(character, system_fonts=False)]
    if missing := [character for character in foreign if not _has_glyph(character, system_fonts=True)]:
        fonts = " and ".join(dict.fromkeys(map(_font_for, missing)))
        raise MissingFont(
            f"no font on this computer can print {named(missing)} in a PDF; install {fonts}"
            " (free, at https://fonts.google.com/noto), or use the HTML format"
        )
    rule = _DEVANAGARI_RULE % quoted(_devanagari_font()) if any(map(_DEVANAGARI.match, foreign)) else ""
    # An import is parsed only once, but would drop any rules that an instructor adds outside the functions.
    layout = templates.layout("sheet.typ", own) if own else '#import "sheet.typ": sheet\n'
    whole = (layout + rule + body).encode()
    try:
        # An instructor's own layout may name any font on their computer.
        written = _compiler(bool(foreign or own)).compile(whole, format="pdf", pdf_tags=False)
    except typst.TypstError as error:
        if not own:
            raise
        raise ExerciseError(f"{own}, layout/sheet.typ: {error.message}") from None
    assert isinstance(written, bytes)
    return written


@cache
def _fonts(system_fonts: bool) -> "typst.Fonts":
    """Looking through the system's fonts is slow, so it waits until a document needs one."""
    return typst.Fonts(include_system_fonts=system_fonts)


@cache
def _compiler(system_fonts: bool) -> "typst.Compiler":
    """A document can read no file but our own layouts."""
    return typst.Compiler(root=templates.ROOT / "layout", font_paths=_fonts(system_fonts))


def _devanagari_font() -> str:
    return min(filter(_DEVANAGARI_FONT.fullmatch, _fonts(True).families()), default="")


@lru_cache(CACHE_SIZE)
def _has_glyph(character: str, system_fonts: bool) -> bool:
    """Typst prints a box for a missing glyph without a word, except in PDF/A, which forbids that."""
    if _DEVANAGARI.match(character):
        return system_fonts and bool(_devanagari_font())
    probe = f"#{quoted(character)}".encode()
    try:
        _compiler(system_fonts).compile(probe, format="pdf", pdf_standards="a-2b", timestamp=0)
    except typst.TypstError as error:
        return "could not be displayed" not in error.message
    return True


def _font_for(character: str) -> str:
    script = unicodedata.name(character, "").partition(" ")[0].partition("-")[0]
    if script in _EAST_ASIAN:
        return "Noto Sans CJK"
    if unicodedata.category(character)[0] in "LM" and script not in ("", "LATIN", "GREEK", "CYRILLIC"):
        return f"Noto Sans {script.title()}"
    if unicodedata.category(character) in ("So", "Sk"):
        return "Noto Color Emoji" if character >= "\U0001f000" else "Noto Sans Symbols 2"
    return "the Noto fonts"
