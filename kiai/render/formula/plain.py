"""A formula as one line of Unicode, with brackets wherever it could be read in two ways."""

import re
import unicodedata
from collections.abc import Sequence
from typing import assert_never

from kiai.render.formula.tree import (
    EMPTY,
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

_SMALL = "0123456789+−"
_BELOW = str.maketrans(_SMALL, "₀₁₂₃₄₅₆₇₈₉₊₋")
_ABOVE = str.maketrans(_SMALL + "∗", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻*")
_EVERYDAY = str.maketrans({"⋅": "·", "∣": "|", "∗": "*", "⟂": "⊥", "\xa0": " "})
_STYLED_LETTER = re.compile("[\U0001d400-\U0001d7ffℎ]")
_PRIMES = "′″‴"


def plain(row: Row) -> str:
    return _STYLED_LETTER.sub(_unstyled, _row(row).translate(_EVERYDAY).strip())


def _unstyled(letter: re.Match[str]) -> str:
    return unicodedata.normalize("NFKC", letter[0])


def _row(row: Row) -> str:
    places = [place for place, item in enumerate(row) if not isinstance(item, Space)]
    items: list[Item | None] = [None, *(row[place] for place in places), None]
    pieces = []
    for index, place in enumerate(places):
        before, item, after = items[index], row[place], items[index + 2]
        text = _item(item)
        if _needs_brackets(before, item, after):
            text = f"({text})"
        is_spaced = place > 0 and isinstance(row[place - 1], Space) and not _ends_cell(items, index + 1)
        pieces.append(_joint(before, item, text, is_spaced) + text)
    return "".join(pieces)


def _ends_cell(items: Sequence[Item | None], place: int) -> bool:
    """Whether this is the second number of a cell, which is written `(3,2)`, unlike `max(3, 2)`."""
    match items[max(place - 4, 0) : place + 2]:
        case [name, Atom("("), Atom(column, "number"), Atom(","), Atom(row, "number"), Atom(")")]:
            return (column + row).isdigit() and (name is None or role_of(name) != "function")
    return False


def _joint(before: Item | None, item: Item, text: str, spaced: bool) -> str:
    if before is None:
        return ""
    if role_of(before) == "function":
        return "" if text.startswith(("(", "{", "[")) else " "
    if _ends_operand(before) and _starts_operand(item):
        if isinstance(before, Fraction) or isinstance(item, Fraction):
            return "·"
        if isinstance(before, Root) or _has_loose_script(before, item):
            return " "
    return " " if spaced else ""


def _has_loose_script(before: Item, item: Item) -> bool:
    """`w_i x` is not `w_ix`."""
    return isinstance(before, Script) and role_of(item) != "opening" and _item(before)[-1].isalpha()


def _needs_brackets(before: Item | None, item: Item, after: Item | None) -> bool:
    if before is not None and role_of(before) == "function":
        return isinstance(item, Fraction) or (isinstance(item, Atom) and item.role == "number")
    return isinstance(item, Fraction) and (_binds(before, "closing") or _binds(after, "opening"))


def _binds(neighbour: Item | None, facing: str) -> bool:
    """Whether a neighbour would seem to belong to the top or bottom of a fraction."""
    if neighbour is None or neighbour == EMPTY:
        return False
    if isinstance(neighbour, Atom) and neighbour.role in ("binary", "prefix"):
        return neighbour.text not in "+−±"
    role = role_of(neighbour)
    return role == facing or role not in ("relation", "comma", "opening", "closing")


def _ends_operand(item: Item) -> bool:
    return role_of(item) in ("variable", "number", "word", "ordinary", "closing") and _is_factor(item)


def _starts_operand(item: Item) -> bool:
    return role_of(item) not in ("binary", "relation", "comma", "closing") and _is_factor(item)


def _is_factor(item: Item) -> bool:
    return not isinstance(item, Atom) or item.text.strip() not in ("", "/", "|", "!", ".", "%")


def _item(item: Item) -> str:
    match item:
        case Atom():
            return item.text
        case Space():
            return " "
        case Fraction(top, bottom):
            slash = (
                "/" if len(top) == len(bottom) == 1 and _is_short(top[0]) and _is_short(bottom[0]) else " / "
            )
            return _operand(top) + slash + _operand(bottom)
        case Binomial(top, bottom):
            return f"C({_row(top)}, {_row(bottom)})"
        case Script():
            return _script(item)
        case Root(body, index):
            return (_raised(index) if index else "") + "√" + _operand(body)
        case Accent(body, mark):
            return unicodedata.normalize("NFC", "".join(character + mark for character in _row(body)))
        case Fenced(opening, body, closing):
            return opening + _row(body) + closing
    assert_never(item)


def _is_short(item: Item) -> bool:
    return isinstance(item, Atom) and "." not in item.text


def _operand(row: Row) -> str:
    text = _row(row)
    return text if _is_one_thing(row) else f"({text})"


def _is_one_thing(row: Row) -> bool:
    """A single symbol, something between bars or brackets, or a name with its arguments, as in `P(a | b)`."""
    if len(row) == 1:
        return not isinstance(row[0], Fraction | Root)
    depth, outside = 0, ""
    for item in row:
        role = role_of(item)
        depth -= role == "closing"
        if depth == 0:
            outside += _letter(item)
        depth += role == "opening"
    return outside in ("()", "x()", "|x|")


def _letter(item: Item) -> str:
    if isinstance(item, Atom) and item.text == "|":
        return "|"
    if isinstance(item, Space | Fraction):
        return "?"
    letters = {"opening": "(", "closing": ")", "number": "?", "prefix": "?"}
    return letters.get(role_of(item), "x")


def _script(script: Script) -> str:
    base = _operand(script.base)
    if script.stacked and base in ("→", "←") and not script.below:
        return f"─{_row(script.above)}→" if base == "→" else f"←{_row(script.above)}─"
    below = _small(script.below, "_", _BELOW) if script.below else ""
    above = _raised(script.above) if script.above else ""
    return base + (above + below if above.strip(_PRIMES + "*") == "" else below + above)


def _raised(row: Row) -> str:
    text = _row(row)
    return text if text in _PRIMES else _small(row, "^", _ABOVE)


def _small(row: Row, sign: str, table: dict[int, int]) -> str:
    text = _row(row)
    if all(ord(character) in table for character in text):
        return text.translate(table)
    return sign + (text if len(text.rstrip(_PRIMES)) == 1 or text.isalpha() else f"({text})")
