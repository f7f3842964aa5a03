"""One line of an answer form: its label in any of the spellings that people use, and what follows."""

import re
from typing import NamedTuple

from kiai.classroom.vocabulary import words

SHEET = "sheet"
STUDENT = "student"


class Labelled(NamedTuple):
    name: str  # SHEET, STUDENT or a part such as "1a"
    text: str
    doubtful: bool = False  # The text starts with a dot or dash that may belong to the label


class Lettered(NamedTuple):
    """A line that starts with the letter of a part, without the number of its exercise."""

    letter: str  # In lower case
    style: tuple[bool, str]  # Whether it is a capital, and the sign after it
    text: str


class Numbered(NamedTuple):
    """A line that may be the heading of an exercise."""

    number: int
    text: str
    is_named: bool  # "Opgave 2" is a heading for sure, but "2." may be a step of some working


DASHES = "-‐‑‒–—−"
# Word's own bullets are private characters of the Symbol and Wingdings fonts.
BULLETS = "•◦▪■●○‣·\uf0b7\uf0a7"
PART_WORD = rf"(?:{words('exercise')}|{words('part')})\.?\s*"

_LEAD = rf"(?:[{DASHES}{BULLETS}*_+]++\s*+|o\s++){{0,2}}"
_FIELD = re.compile(
    rf"""{_LEAD}(?:(?P<sheet>{words("sheet")})|{words("student")}\.?)
    [*_]*+(?:\s*+[:=](?:\*\*)?|\s*+$|\s++(?:[{DASHES}]\s++)?(?=\S*\d))\s*(?P<text>.*)""",
    re.IGNORECASE | re.VERBOSE,
)
_USUAL_PART = re.compile(r"([1-9][0-9]?[a-z]): (.*)")
_PART = re.compile(
    rf"""{_LEAD}(?:{PART_WORD})?[(\[]?0?(?P<number>[1-9][0-9]?)
    (?P<gap>[._-]?[\ \t]?\(?|\)[\ \t]\(?(?=[a-z][.)]))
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
_LETTER = re.compile(
    rf"{_LEAD}(?:{PART_WORD}(?<=\s))?\(?(?P<letter>[a-z])(?:\*\*)?"
    r"(?P<sign>\.?\)|[.:](?=[\s*]|$)|(?=\t)|\ ?=)"
    r":?(?:\*\*(?=\s|$))?(?P<text>.*)",
    re.IGNORECASE,
)
_NAMED = re.compile(
    rf"[*_]*+{words('exercise')} ?(?P<number>[1-9][0-9]?)(?![^\W_]|[.,/][0-9])[*_.:)]*+(?P<text>.*)",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"[*_]*+(?P<number>[1-9][0-9]?)[.)][*_]*+(?P<text>\s.*|)")
# Word turns (c), (e) and (r) into signs.
_AUTOCORRECTED = re.compile(r"(?<=^\d)\s?[©€®]|(?<=^\d\d)\s?[©€®]")
_TYPED = {"©": "(c)", "€": "(e)", "®": "(r)"}


def read_label(line: str) -> Labelled | None:
    """The label that a stripped line starts with, if any."""
    if usual := _USUAL_PART.match(line):
        return Labelled(usual[1], usual[2].strip())
    line = _AUTOCORRECTED.sub(lambda sign: _TYPED[sign[0].strip()], line)
    if part := _PART.match(line):
        return _after_part(part)
    if field := _FIELD.match(line):
        return Labelled(SHEET if field["sheet"] else STUDENT, field["text"])
    return None


def read_letter(line: str) -> Lettered | None:
    if line[0] in _TYPED:
        line = _TYPED[line[0]] + line[1:]
    if not (found := _LETTER.match(line)):
        return None
    return Lettered(
        found["letter"].lower(), (found["letter"].isupper(), found["sign"]), found["text"].strip()
    )


def read_heading(line: str) -> Numbered | None:
    found = _NAMED.match(line) or _NUMBER.fullmatch(line)
    return found and Numbered(int(found["number"]), found["text"].strip(" \t*_"), found.re is _NAMED)


def _after_part(part: re.Match[str]) -> Labelled | None:
    letter, rest = part["letter"].lower(), part["rest"].removeprefix("**")
    name, gap = part["number"] + letter, part["gap"].replace("\t", " ")
    if part["gap"].endswith("\t") and not rest.startswith((")", ".", "\t")):
        return None
    is_a_step = gap == ". " and rest.lstrip().startswith("=")  # As in "1. p = 3/8"
    if is_a_step or (letter == "e" and _EXPONENT.match(rest)):
        return None
    separator = _SEPARATING_DASH.match(rest)
    if not separator and _DOUBTFUL.match(rest):
        return Labelled(name, rest.strip(), doubtful=True)
    if separator := separator or _SEPARATOR.match(rest):
        return Labelled(name, rest[separator.end() :].strip())
    # With no sign after it, "2 x 0.5" is a product and "1. A" an item of a list.
    if rest[:1].strip() or letter == "x" or gap == ". " or (gap == " " and not rest):
        return None
    return Labelled(name, rest.strip())
