"""Finding the numeric sides of `P(b|j) = 17/1043 ≈ 0.016`, without labels, units and hedges."""

import re

from grader.notes import Unreadable
from grader.numbers.tokens import has_unknown_name, outside_brackets

_EQUALS = re.compile(r":=|=>|->|[=~]")
_CAPTION = re.compile(r"[^\W\d][^:=]*(?<! ):(?= )")
_HEDGE = re.compile(
    # In "ca.5" the point may belong to either neighbour.
    r"(?:about|around|roughly|approximately|circa|ongeveer|afgerond|zo'n"
    r"|(?:approx|ca|ong)(?:\.(?![0-9]+(?![.,]?[0-9])))?)(?![a-z.]) ?|(?:about|ongeveer|ca\.?) (?=\.)"
)
_UNITS = (
    "bits?(?:(?: per |/)symb(?:ol|ool))?|shannons?|questions?|vra(?:ag|gen)|parameters?|numbers?"
    "|getal(?:len)?|probabilities|kansen|functions?|functies?|hypothes[ei][sn]?|trees?|bomen|nodes?|knopen"
    "|samples?|stumps?|conjunctions?|conjuncties?|combinations?|combinaties?"
    "|leaves|bladeren|examples?|voorbeeld(?:en)?|steps?|stap(?:pen)?|rounded|afgerond"
)
_ASIDE = re.compile(
    rf"(?<=[0-9%)\]}}])(?: ?\.\.\.)?(?:[ ~]{{0,3}}(?:{_UNITS}|\((?:{_UNITS})\))){{0,2}}"
    r"(?:(?= ?[-+*/·=~)\]}])| ?(?:\.{0,4}|[,;])$)"
)
_PERCENT = re.compile(r"(?:per ?cent|procent|pct)\b")

# In a label, a number outside brackets stands between operators: "1 - H(S)" is one, "0.3 or x" is not.
_NAME = r"\\?[^\W\d_]\w*+"
_FACTORS = rf"(?:{_NAME}|[(\[{{]#*[)\]}}]|_\w*+|['¬| ])++"
_OPERAND = rf" ?(?:[0-9]++(?:[.,][0-9]++)?%? ?|{_FACTORS})"
_LABEL = re.compile(rf"-?{_OPERAND}(?:[-+*/·^]{_OPERAND})*+(?:\^?\*(?:{_FACTORS})?)?")


def numeric_sides(text: str) -> list[str]:
    """The sides that are to be calculated. The last is the answer."""
    text = _ASIDE.sub("", _PERCENT.sub("%", text))
    if caption := _CAPTION.match(text):
        text = f"{text[: caption.end() - 1]}={text[caption.end() :]}"
    *earlier, last = map(_bare, _split(text))
    if not any(map(str.isdigit, last)):
        raise Unreadable("no-number")
    return [*(side for side in earlier if side and not _is_label(side)), last]


def _split(text: str) -> list[str]:
    """At each equals sign, except one in brackets as in P(B=true)."""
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
    return named and _LABEL.fullmatch(outside_brackets(side)) is not None
