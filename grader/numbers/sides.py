"""Finding the numeric sides of `P(b|j) = 17/1043 ≈ 0.016`, without labels, units and hedges."""

import re

from grader.notes import Unreadable
from grader.numbers.tokens import has_unknown_name, outside_brackets
from templates.vocabulary import pattern

_EQUALS = re.compile(r":=|=>|->|[=~]")
_HEDGES, _SHORT_HEDGES, _UNITS = pattern("hedge"), pattern("short-hedge"), pattern("unit")
_HEDGE = re.compile(
    # In "ca.5" the point may belong to either neighbour.
    rf"(?:{_HEDGES}|{_SHORT_HEDGES}(?:\.(?![0-9]+(?![.,]?[0-9])))?)(?![a-z.]) ?"
)
_OUT_OF = re.compile(rf"(?<![^ =])([0-9]+) {pattern('out-of')} ([0-9][0-9.,]*)(?=$| ?[=~])")
_ASIDE = re.compile(
    rf"(?<=[0-9%)\]}}])(?: ?\.\.\.)?(?:[ ~]{{0,3}}(?:{_UNITS}|\((?:{_UNITS})\))){{0,2}}"
    r"(?:(?= ?[-+*/·=~)\]}])| ?(?:\.{0,4}|[,;])$)"
)
_PERCENT = re.compile(pattern("percent"))

# In a label, a number outside brackets stands between operators: "1 - H(S)" is one, "0.3 or x" is not.
_NAME = r"\\?[^\W\d_]\w*+"
_FACTORS = rf"(?:{_NAME}|[(\[{{]#*[)\]}}]|_\w*+|['¬| ])++"
_OPERAND = rf" ?(?:[0-9]++(?:[.,][0-9]++)?%? ?|{_FACTORS})"
_LABEL = re.compile(rf"-?{_OPERAND}(?:[-+*/·^]{_OPERAND})*+(?:\^?\*(?:{_FACTORS})?)?")
_TAKES_BACK = re.compile(rf"{pattern('not', 'no', 'denial', 'correction', 'doubt')}|^{pattern('or')}")


def numeric_sides(text: str, *, counting: bool) -> list[str]:
    """The sides that are to be calculated. The last is the answer. "3 out of 5" counts 3, or is 3/5."""
    text = _ASIDE.sub("", _PERCENT.sub("%", text))
    text = _OUT_OF.sub(r"\1" if counting else r"\1/\2", text)
    *earlier, last = map(_bare, _split(text))
    if not any(map(str.isdigit, last)):
        raise Unreadable("no-number")
    return [*(side for side in earlier if side and not _is_label(side)), last]


def _split(text: str) -> list[str]:
    """The sides between the equals signs. One in brackets, as in P(B=true), does not divide."""
    if not _EQUALS.search(text):
        return [text]
    sides, start = [], 0
    for sign in _EQUALS.finditer(outside_brackets(text)):
        sides.append(text[start : sign.start()])
        start = sign.end()
    return [*sides, text[start:]]


def _bare(side: str) -> str:
    side = side.strip()
    hedge = _HEDGE.match(side)
    return side[hedge.end() :] if hedge else side


def _is_label(side: str) -> bool:
    named = side.startswith("x") or has_unknown_name(side) or side.isalpha()
    outline = outside_brackets(side)
    return bool(named and _LABEL.fullmatch(outline) and not _TAKES_BACK.search(outline))
