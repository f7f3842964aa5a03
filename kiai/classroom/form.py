"""The answer form: a label and an answer per line, with each question as a comment above it.

The comments that we write also end in #. That tells the second half of a comment that a mail program
has wrapped from an answer, and it shows an answer that was typed behind the comment.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from msgspec import Struct

from kiai.classroom.codes import read_code
from kiai.classroom.labels import SHEET, STUDENT
from kiai.files.findings import Finding, Message, finding
from kiai_engine.grouping import grouped

COMMENT_WIDTH = 90
MAX_ANSWER = 20_000
MAX_PROBLEMS = 100

ENDS_IN_ANSWER = re.compile(r"[0-9]\s?%?$|(?<![0-9][a-z])[.?] [^.?]*[^.?!:]$")
"""A comment that ends in a number, or in words after its last sentence. None that we write does."""
_INVISIBLE = re.compile("[\0\x1a\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")


class Problem(Struct, frozen=True):
    """Something typed that was not taken as an answer, or that casts doubt on one."""

    line: int  # In a filled-in PDF, the page
    part: str | None  # None if it can be about any part
    message: Message


class Form(Struct, frozen=True):
    sheet: str | None  # As typed
    student: str | None
    answers: dict[str, str]  # By part, such as "1a"; empty ones are left out
    lines: dict[str, int]  # Where each label stands, "sheet" and "student" included
    problems: tuple[Problem, ...]
    # The rest is known only for a row of a table.
    row: int | None = None
    worksheet: str = ""  # Its name, if the workbook has several
    name: str | None = None
    email: str | None = None
    time: datetime | None = None
    unclear_time: str | None = None  # A time that could not be read, or can be two
    unread_columns: tuple[str, ...] = ()  # The headings above its cells that are neither labels nor known


class Entry(Struct, frozen=True):
    """What was typed for one label."""

    line: int
    name: str
    text: str
    place: Finding | None = None  # Where it stands, if that is not on a line


def write_form(
    code: str, student: str | None, intro: Sequence[str], parts: Sequence[tuple[str, Sequence[str]]]
) -> str:
    """An empty form. A part's first comment gets the part's id in front, unless it starts with it."""
    lines = [f"{SHEET}: {code}", " ".join([f"{STUDENT}:", *(student or "").split()]), *_comment(intro)]
    for part, comments in parts:
        first, *others = comments or [""]
        heading = first if first.startswith(f"{part}.") or not first else f"{part}. {first}"
        lines += ["", *_comment([heading, *others]), f"{part}: "]
    return "\n".join(lines) + "\n"


def _comment(paragraphs: Iterable[str]) -> Iterator[str]:
    width = COMMENT_WIDTH - len("#  #")
    for paragraph in paragraphs:
        text = " ".join(paragraph.replace("#", "♯").split())
        if ENDS_IN_ANSWER.search(text):
            text += "."
        lines = textwrap.wrap(text, width, break_on_hyphens=False) if len(text) > width else [text]
        yield from (f"# {line} #" for line in lines if line)


def gather(entries: Iterable[Entry], problems: Iterable[Problem] = (), withheld: Iterable[str] = ()) -> Form:
    """The form that these entries make, without `withheld` answers and those that contradict each other."""
    lines: dict[str, int] = {}
    given: dict[str, Entry] = {}
    disputes: dict[str, Problem] = {}
    for entry in entries:
        lines.setdefault(entry.name, entry.line)
        if entry.text:
            first = given.setdefault(entry.name, entry)
            lines[entry.name] = first.line
            if entry.name not in disputes and (dispute := _dispute(first, entry)):
                disputes[entry.name] = dispute
    left_out = {*disputes, *withheld}
    answers = {name: entry.text for name, entry in given.items() if name not in left_out}
    found = _bounded(sorted([*problems, *disputes.values()], key=lambda problem: problem.line))
    return Form(answers.pop(SHEET, None), answers.pop(STUDENT, None), answers, lines, found)


def _dispute(first: Entry, entry: Entry) -> Problem | None:
    if len(entry.text) > MAX_ANSWER:
        message = finding("answer-too-long", part=entry.name, limit=MAX_ANSWER)
    elif first is not entry and _gist(first) != _gist(entry):
        one, other = map(_placed, (first, entry))
        message = finding("answered-twice", part=entry.name, one=one, other=other)
    else:
        return None
    return Problem(entry.line, part_of(entry.name), message)


def _placed(entry: Entry) -> Finding:
    return finding("placed", text=quote(entry.text), place=entry.place or finding("on-line", line=entry.line))


def _gist(entry: Entry) -> str:
    return (entry.name == SHEET and read_code(entry.text)) or " ".join(entry.text.split())


def _bounded(problems: Sequence[Problem]) -> tuple[Problem, ...]:
    """One problem per part, which counts the others, and one for the rest of the file."""
    parts = set([*dict.fromkeys(problem.part for problem in problems if problem.part)][: MAX_PROBLEMS - 1])
    groups = grouped(problems, lambda problem: problem.part if problem.part in parts else None)
    return tuple(Problem(group[0].line, part, _first_of(*group)) for part, group in groups.items())


def _first_of(first: Problem, *more: Problem) -> Message:
    return finding("and-more", first=first.message, count=len(more)) if more else first.message


def part_of(name: str | None) -> str | None:
    """The part that a label stands for, if it is that of a part."""
    return None if name in (SHEET, STUDENT) else name


def quote(text: str) -> str:
    text = " ".join(text[:200].split())
    return f'"{text}"' if len(text) <= 80 else f'"{text[:79]}…"'


def visible(text: str) -> str:
    """A text without the characters that its writer cannot see."""
    return _INVISIBLE.sub("", text).replace("：", ":").replace("\xa0", " ")
