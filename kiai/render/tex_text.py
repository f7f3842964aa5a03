"""Text and math for pdflatex, which knows the Latin alphabet and little else."""

import re
import unicodedata

from kiai.render.characters import SOFT_BREAK, MissingFont, breakable, named, printable
from kiai.render.formula.mathml import mathml, with_words
from kiai.render.formula.symbols import COMMAND_OF
from kiai.render.tables import FIGURE_SPACE, POINT_SPACE

_WORDS = {
    "\\": "textbackslash",
    "^": "textasciicircum",
    "~": "textasciitilde",
    "<": "textless",
    ">": "textgreater",
    "|": "textbar",
    "'": "textquotesingle",
    '"': "textquotedbl",
    "`": "textasciigrave",
    "\ufffd": "textinterrobang",
    SOFT_BREAK: "allowbreak",
}
_SCRIPTS = {
    small: rf"\text{place}script{{{unicodedata.normalize('NFKC', small).replace('−', '$-$')}}}"
    for place, smalls in (("sub", "₀₁₂₃₄₅₆₇₈₉₊₋"), ("super", "⁰⁴⁵⁶⁷⁸⁹⁺⁻"))
    for small in smalls
}
_ESCAPES = (
    {each: rf"\ensuremath{{{{{command}}}}}" for each, command in COMMAND_OF.items() if not each.isascii()}
    | {each: rf"\{word}{{}}" for each, word in _WORDS.items()}
    | {each: "\\" + each for each in "{}$&#%_"}
    # At the start of a table row or list item, these would be read as an option.
    | {each: f"{{{each}}}" for each in "[]*"}
    | _SCRIPTS
    | {FIGURE_SPACE: r"\hphantom{0}", POINT_SPACE: r"\hphantom{.}", "\u2009": r"\,", "\u202f": r"\,"}
    | {"\xa0": "~", "\n": " ", "\t": " ", "─": "---", "√": r"\ensuremath{\surd}", "✗": r"\ensuremath{\times}"}
)
_TABLE = str.maketrans(_ESCAPES)
_LIGATURE = re.compile(r"([-,–!?‘’])(?=[-,‘’])")

NATIVE = frozenset(
    [*map(chr, range(0x20, 0x7F)), *map(chr, range(0xA1, 0x17F)), *"ȘșȚț–—‘’‚“”„‹›†‡•‰€™"]
) - frozenset("ĦħĸĿŀŉŦŧ")
_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030c\u0323", "`'^~=u.\"rvd", strict=True)
)


def escaped(text: str) -> str:
    return _literal(breakable(unicodedata.normalize("NFC", text)))


def math(source: str) -> str:
    mathml(source)  # refuses what the other formats would refuse
    return " ".join(with_words(source, _literal).split()) + (" " if source.endswith("\\ ") else "")


def _literal(text: str) -> str:
    text = unicodedata.normalize("NFC", printable(text))
    others = {each: _composed(each) for each in text if each not in NATIVE and each not in _ESCAPES}
    if missing := [each for each, written in others.items() if not written]:
        raise MissingFont(f"pdflatex has no font for {named(missing)}; use the PDF or HTML format")
    return _LIGATURE.sub(r"\1{}", text.translate(_TABLE).translate(str.maketrans(others)))


def _composed(character: str) -> str:
    """The character built from a letter and accents, as `ǔ` is; empty if that cannot be done."""
    if unicodedata.category(character) in ("Zs", "Cf"):
        return " " if character.isspace() else "{}"
    written, *marks = list(unicodedata.normalize("NFD", character))
    if written not in NATIVE or not all(mark in _ACCENTS for mark in marks):
        return ""
    for mark in marks:
        written = rf"\{_ACCENTS[mark]}{{{written}}}"
    return written
