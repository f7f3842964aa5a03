"""A formula for Typst.

Typst lays math out one symbol at a time, and text three times as fast. So all that stands on the baseline
becomes text in the math font, with Unicode's italic letters and fixed spaces. Only the rest is Typst math.
"""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby
from typing import assert_never

from kiai.render.formula.tree import (
    Accent,
    Atom,
    Binomial,
    Fenced,
    Fraction,
    Item,
    Root,
    Row,
    Script,
    Space,
    role_of,
)

_ITALIC = {unicodedata.normalize("NFKC", chr(code)): chr(code) for code in range(0x1D434, 0x1D468)}
_ITALIC |= {chr(0x3B1 + index): chr(0x1D6FC + index) for index in range(25)}
_ITALIC |= {"h": "ℎ", "ϵ": "𝜖", "ϑ": "𝜗", "ϕ": "𝜙"}
_LEANING = frozenset("fCFHIJKMNPTUVWXYτ")
_HAIR = "\u200a"
_SPACES = {1.0: "\u2003", 0.5: "\u2002", 0.27: "\u2005", 0.22: "\u205f", 0.16: "\u2006"}
_UNBROKEN = str.maketrans({"\u2005": "\xa0", "\u205f": "\u202f", "\u2006": "\u202f", _HAIR: _HAIR + "\u2060"})
_SIZES = {"auto": "", "small": "inline", "large": "display"}


def quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def typst(row: Row, display: bool = False) -> str:
    """Markup for a place in a paragraph, which for `display` must be in the math font."""
    return "".join(
        _run("flat", items, display) if flat else "".join(_off_the_line(item, display) for item in items)
        for flat, items in groupby(row, _is_flat)
    )


def _run(function: str, items: Iterable[Item], display: bool, end: str = "") -> str:
    text = "".join(map(_flat, items)).rstrip(end)
    if display and function == "flat":
        return f"#{quoted(text)}"
    return f"#{function}({quoted(text if display else text.translate(_UNBROKEN))})"


def _off_the_line(item: Item, display: bool) -> str:
    match item:
        case Atom(_, role, style) if style != "tall" and role != "large":
            return f"#box({_atom(item)})" if _may_run_leftward(item) else f"#{_atom(item)}"
        case Script(base, below, (), False) if all(map(_is_flat, base + below)):
            return _run("flat", base, display, end=_HAIR) + _run("lowered", below, display)
    return f"#tall($display({_item(item)})$)" if display else f"${_item(item)}$"


def _row(row: Row) -> str:
    written = ""
    for flat, items in groupby(row, _is_flat):
        if flat:
            written += quoted("".join(map(_flat, items)))
        else:
            written += "".join(map(_item, items))
    return written or '""'


def _is_flat(item: Item) -> bool:
    match item:
        case Atom(_, role, style):
            return style == "plain" and role != "large" and not _may_run_leftward(item)
        case Script(base, (), (Atom("′" | "″" | "‴"),)):
            return all(map(_is_flat, base))
    return isinstance(item, Space)


def _may_run_leftward(atom: Atom) -> bool:
    """Such a word would turn the numbers beside it around, unless it stands in a box of its own."""
    return atom.role == "word" and max(atom.text, default="") >= "\u0590"


def _flat(item: Item) -> str:
    if isinstance(item, Script):
        return "".join(map(_flat, item.base + item.above))
    if isinstance(item, Space):
        return _space(item.em)
    assert isinstance(item, Atom)
    if item.role == "variable":
        return _ITALIC.get(item.text, item.text) + (_HAIR if item.text in _LEANING else "")
    return item.text


@lru_cache
def _space(em: float) -> str:
    size = next((size for size in _SPACES if size <= em), None)
    return "" if size is None else _SPACES[size] + _space(em - size)


def _item(item: Item) -> str:
    match item:
        case Atom():
            return _atom(item)
        case Space():
            return _row((item,))
        case Fraction(top, bottom, size):
            fraction = f"frac({_row(top)},{_row(bottom)})"
            return f"{_SIZES[size]}({fraction})" if _SIZES[size] else fraction
        case Binomial(top, bottom):
            return f"binom({_row(top)},{_row(bottom)})"
        case Script():
            return _script(item)
        case Root(body, index):
            return f"root({_row(index)},{_row(body)})" if index else f"sqrt({_row(body)})"
        case Accent(body, mark):
            return f"overline({_row(body)})" if mark == "\u0305" else f'accent({_base(body)},"{mark}")'
        case Fenced(opening, body, closing):
            return f"lr({_symbol(opening)}{_row(body)}{_symbol(closing)})"
    assert_never(item)


def _atom(atom: Atom) -> str:
    if atom.style == "tall":
        return f'stretch(class("normal",{_symbol(atom.text)}),size:#1.8em)'
    if atom.role == "large":
        return atom.text
    return f"styled({quoted(atom.style)},{quoted(atom.text)})"


def _symbol(character: str) -> str:
    return f"\\u{{{ord(character):x}}}" if character else ""


def _base(row: Row) -> str:
    """A lone letter goes as a symbol, so that Typst tucks scripts and accents in against its slant."""
    match row:
        case (Atom(text, "variable"),):
            return _symbol(text)
    return _row(row)


def _script(script: Script) -> str:
    base = _base(script.base)
    # Typst knows when the limits of a sum go under it.
    is_large = role_of(script) == "large"
    match script:
        case Script((Atom("→" | "←" as arrow),), stacked=True):
            base = f'class("normal",stretch({arrow},size:#(100%+0.8em)))'
    places = zip(("b", "t") if script.stacked else ("br", "tr"), (script.below, script.above), strict=True)
    scripts = "".join(f",{place}:{_row(row)}" for place, row in places if row)
    return f"attach({f'limits({base})' if script.stacked and not is_large else base}{scripts})"
