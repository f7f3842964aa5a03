"""One line of an answer form: its label in any of the spellings that people use, and what follows."""

import re
from typing import NamedTuple

SHEET = "sheet"
STUDENT = "student"


class Labelled(NamedTuple):
    name: str  # SHEET, STUDENT or a part such as "1a"
    text: str
    doubtful: bool = False  # The text starts with a dot or dash that may belong to the label


DASHES = "-‐‑‒–—−"
# Word's own bullets are private characters of the Symbol and Wingdings fonts.
BULLETS = "•◦▪■●○‣·\uf0b7\uf0a7"
PART_WORD = r"(?:question|exercise|part|answer|vraag|opgave|onderdeel|antwoord|q)\.?\s*"

_LEAD = rf"(?:[{DASHES}{BULLETS}*_+]++\s*+|o\s++){{0,2}}"
_FIELD = re.compile(
    rf"""{_LEAD}(?:
        (?P<sheet>(?:sheet|(?:opgaven|werk)?blad)[ -]?(?:code|id)?|code)
        | student(?:en)?[ -]?(?:number|nummer|nr|no|id)?\.?
    )[*_]*+(?:\s*+[:=](?:\*\*)?|\s*+$|\s++(?:[{DASHES}]\s++)?(?=\S*\d))\s*(?P<text>.*)""",
    re.IGNORECASE | re.VERBOSE,
)
_PART = re.compile(
    rf"""{_LEAD}(?:{PART_WORD})?[(\[]?0?(?P<number>[1-9][0-9]?)(?P<gap>[._-]?\ ?\(?)
    (?P<letter>[a-z]|[a-z]{{2}}(?=:))(?![^\W_])(?P<rest>.*)""",
    re.IGNORECASE | re.VERBOSE,
)
_SEPARATOR = re.compile(
    r"(?:\s*(?:[-=]+>|[:=;])|[.)\]]{1,2}(?:\s*[:=]|(?<=[)\]])|(?![0-9])|(?=[0-9]+[.,][0-9]))|\s+\.\s|,\s)"
    r"(?:\*\*(?=\s|$))?"
)
# A dash before a word or before a minus sign cannot be a minus sign itself.
_SEPARATING_DASH = re.compile(rf"\s*[{DASHES}](?:\s*$|\s+(?=[{DASHES}]|[^\W\d_]{{2,}}(?:[ ,]+[^\W\d_]+)*$))")
_DOUBTFUL = re.compile(rf"[)\]]?\.[0-9]+(?![0-9]|[.,][0-9])|[{DASHES}]|\s+[{DASHES}]\s")
_EXPONENT = re.compile(rf"[{DASHES}+][0-9]")
# Word turns (c), (e) and (r) into signs.
_AUTOCORRECTED = re.compile(r"(?<=^\d)\s?[©€®]|(?<=^\d\d)\s?[©€®]")
_TYPED = {"©": "(c)", "€": "(e)", "®": "(r)"}


def read_label(line: str) -> Labelled | None:
    """The label that a stripped line starts with, if any."""
    line = _AUTOCORRECTED.sub(lambda sign: _TYPED[sign[0].strip()], line)
    if part := _PART.match(line):
        return _after_part(part)
    if field := _FIELD.match(line):
        return Labelled(SHEET if field["sheet"] else STUDENT, field["text"])
    return None


def _after_part(part: re.Match[str]) -> Labelled | None:
    letter, rest = part["letter"].lower(), part["rest"].removeprefix("**")
    name = part["number"] + letter
    if letter == "e" and _EXPONENT.match(rest):
        return None
    separator = _SEPARATING_DASH.match(rest)
    if not separator and _DOUBTFUL.match(rest):
        return Labelled(name, rest.strip(), doubtful=True)
    if separator := separator or _SEPARATOR.match(rest):
        return Labelled(name, rest[separator.end() :].strip())
    # With no sign after it, "2 x 0.5" is a product and "1. A" an item of a list.
    if rest[:1].strip() or letter == "x" or part["gap"] == ". " or (part["gap"] == " " and not rest):
        return None
    return Labelled(name, rest.strip())
