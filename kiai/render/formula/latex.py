"""A formula as LaTeX. A whole one is as its author wrote it; a piece of one is written from its tree."""

import unicodedata
from typing import assert_never

from kiai.render.formula.symbols import ALLOWED, COMMAND_OF
from kiai.render.formula.tree import (
    THIN,
    Accent,
    Atom,
    Binomial,
    Fenced,
    Formula,
    Fraction,
    Item,
    Root,
    Row,
    Script,
    Space,
    role_of,
)
from kiai_engine.latex import escaped

_NEGATION = "\u0338"
_SPACED = frozenset(["binary", "relation", "comma", "function", "large"])
_FRACTIONS = {"auto": r"\frac", "small": r"\tfrac", "large": r"\dfrac"}
_ACCENTS = {"\u0302": "hat", "\u0304": "bar", "\u0303": "tilde", "\u0305": "overline", "\u20d7": "vec"}
_WORDS = {"plain": r"\text", "bold": r"\textbf", "italic": r"\textit"}
_LONG_ARROWS = {"→": r"\xrightarrow", "←": r"\xleftarrow"}
_SIGNS = (
    {sign: command + " " if command[-1].isalpha() else command for sign, command in COMMAND_OF.items()}
    | {"‴": "'''", "≔": ":=", "\xa0": "\\ "}
    | {each: "\\" + each for each in "%#&$_"}
)
_ALPHABETS = {"BOLD ITALIC": "boldsymbol", "BOLD": "mathbf", "SCRIPT": "mathcal", "DOUBLE-STRUCK": "mathbb"}


def latex(formula: Formula) -> str:
    return _row(formula.row) if formula.source is None else formula.source


def _row(row: Row) -> str:
    """LaTeX puts its own space around operators, so only other spaces are spelt out."""
    written = []
    for place, item in enumerate(row):
        neighbours = row[max(place - 1, 0) : place + 2]
        if isinstance(item, Space) and item.em < 1 and _SPACED.intersection(map(role_of, neighbours)):
            written.append(" ")
        else:
            written.append(_item(item))
    return "".join(written)


def _item(item: Item) -> str:
    match item:
        case Atom():
            return _atom(item)
        case Space(em):
            return r"\quad " if em >= 1 else r"\;" if em > THIN + 0.01 else r"\,"
        case Fraction(top, bottom, size):
            return f"{_FRACTIONS[size]}{{{_row(top)}}}{{{_row(bottom)}}}"
        case Binomial(top, bottom):
            return rf"\binom{{{_row(top)}}}{{{_row(bottom)}}}"
        case Script():
            return _script(item)
        case Root(body, index):
            return rf"\sqrt[{_row(index)}]{{{_row(body)}}}" if index else rf"\sqrt{{{_row(body)}}}"
        case Accent(body, mark):
            return rf"\{_ACCENTS.get(mark, 'vec')}{{{_row(body)}}}"
        case Fenced(opening, body, closing):
            return rf"\left{_spelt(opening) or '.'} {_row(body)} \right{_spelt(closing) or '.'}"
    assert_never(item)


def _atom(atom: Atom) -> str:
    if atom.role == "word":
        return _WORDS[atom.style] + "{" + escaped(atom.text.replace("\xa0", " ")) + "}"
    if atom.role == "function":
        return f"\\{atom.text} " if f"\\{atom.text}" in ALLOWED else rf"\operatorname{{{atom.text}}}"
    spelt = _spelt(atom.text)
    if atom.style == "tall":
        return (r"\Bigr" if atom.role == "closing" else r"\Bigl") + spelt
    if atom.style == "bold":
        return rf"\mathbf{{{spelt}}}"
    is_upright = atom.role == "ordinary" and atom.text.isascii() and atom.text.isalpha()
    return rf"\mathrm{{{spelt}}}" if is_upright else spelt or "{}"


def _spelt(text: str) -> str:
    """Symbols as their commands, and letters of a mathematical alphabet under the command for it."""
    decomposed = unicodedata.normalize("NFD", text)
    if text not in _SIGNS and decomposed[1:] == _NEGATION:
        return r"\not " + _spelt(decomposed[0])
    letters = unicodedata.normalize("NFKC", text)
    if text in _SIGNS or letters == text:
        return "".join(_SIGNS.get(character, character) for character in text)
    name = unicodedata.name(text[0], "")
    command = next((command for alphabet, command in _ALPHABETS.items() if alphabet in name), "mathit")
    return rf"\{command}{{{_spelt(letters)}}}"


def _script(script: Script) -> str:
    base, below, above = map(_row, (script.base, script.below, script.above))
    match script:
        case Script((Atom(_, "large" | "function"),)) | Script(stacked=False):
            base = base if len(script.base) == 1 and not isinstance(script.base[0], Script) else f"{{{base}}}"
            are_primes = all(isinstance(x, Atom) and x.text in "′″‴" for x in script.above)
            raised = above if are_primes else f"^{{{above}}}"
            return base + raised + (f"_{{{below}}}" if below else "")
        case Script((Atom("→" | "←" as arrow),), ()):
            return f"{_LONG_ARROWS[arrow]}{{{above}}}"
    base = rf"\overset{{{above}}}{{{base}}}" if above else base
    return rf"\underset{{{below}}}{{{base}}}" if below else base
