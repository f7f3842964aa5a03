"""The answer form: a label and an answer per line, with each question as a comment above it.

The comments that we write also end in #. That tells the second half of a comment that a mail program
has wrapped from an answer, and it shows an answer that was typed behind the comment.
"""

import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import lru_cache

from msgspec import Struct

from kiai.classroom.codes import read_code
from kiai.classroom.labels import BULLETS, DASHES, SHEET, STUDENT, read_label

_COMMENT_WIDTH = 90


class Problem(Struct, frozen=True):
    """Something typed that was not taken as an answer, or that casts doubt on one."""

    line: int
    part: str | None
    message: str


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


class Entry(Struct, frozen=True):
    """What was typed for one label."""

    line: int
    name: str
    text: str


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


def _comment(paragraphs: Iterable[str]) -> list[str]:
    return [line for paragraph in paragraphs for line in _commented(paragraph)]


@lru_cache(1024)
def _commented(paragraph: str) -> tuple[str, ...]:
    text = " ".join(paragraph.replace("#", "♯").split())
    # The full stop tells a question that ends in a number from an answer typed before the last #.
    text += "." if _ENDS_IN_NUMBER.search(text) else ""
    width = _COMMENT_WIDTH - len("#  #")
    lines = textwrap.wrap(text, width, break_on_hyphens=False) if len(text) > width else [text]
    return tuple(f"# {line} #" for line in lines if line)


def read_form(text: str) -> Form:
    """Never raises. What is neither a comment nor one clear answer becomes a Problem."""
    reader = _Reader()
    for number, line in _lines(text):
        reader.read(number, line)
    form = gather(reader.entries, reader.problems)
    unnoticed = [problem for problem in reader.suspects if problem.part not in form.answers]
    return gather(reader.entries, reader.problems + unnoticed) if unnoticed else form


def gather(entries: Iterable[Entry], problems: Iterable[Problem] = ()) -> Form:
    """The form that these entries make. Of two different answers to one part, neither is taken."""
    lines: dict[str, int] = {}
    given: dict[str, Entry] = {}
    clashes: list[tuple[Entry, Entry]] = []
    for entry in entries:
        lines.setdefault(entry.name, entry.line)
        if entry.text:
            first = given.setdefault(entry.name, entry)
            lines[entry.name] = first.line
            if first is not entry and _gist(first) != _gist(entry):
                clashes.append((first, entry))
    disputed = {first.name for first, _ in clashes}
    answers = {name: entry.text for name, entry in given.items() if name not in disputed}
    found = sorted([*problems, *(_clash(*pair) for pair in clashes)], key=lambda problem: problem.line)
    return Form(answers.pop(SHEET, None), answers.pop(STUDENT, None), answers, lines, tuple(found))


def _gist(entry: Entry) -> str:
    return (entry.name == SHEET and read_code(entry.text)) or " ".join(entry.text.split())


def _clash(first: Entry, second: Entry) -> Problem:
    return Problem(
        second.line,
        _part(first.name),
        f"{first.name} is answered twice: {_quote(first.text)} on line {first.line} and "
        f"{_quote(second.text)} on line {second.line}; keep one",
    )


def _part(name: str | None) -> str | None:
    return None if name in (SHEET, STUDENT) else name


def _quote(text: str) -> str:
    return f'"{text}"' if len(text) <= 80 else f'"{text[:79]}…"'


_INVISIBLE = re.compile("[\xad\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_MAIL_QUOTE = re.compile(r"^(?:> ?)+(?!=)", re.MULTILINE)
_PLAIN = re.compile(r"([1-9][0-9]?[a-z]):(?: ([^#:]*))?")
_HEADING = re.compile(r"#\s*([1-9][0-9]?[a-z])\.")
_NEXT_LABEL = re.compile(r"(?<![\s,;])[,;]?\s+(?=(?:[1-9][0-9]?[a-z]|student):)", re.IGNORECASE)
_ANSWER_IN_COMMENT = re.compile(r"(?<!\w)([1-9][0-9]?[a-z]):\s*[^\s#]", re.IGNORECASE)
_ENDS_IN_NUMBER = re.compile(r"[0-9]\s?%?$")
_GRID_ROWS = re.compile(r"(?:[^\w]|[^\W\d](?!\w))*")
_GRID_CELL = re.compile(r"[^\W\d]|[←-⇿<>^]")
_BULLET_OR_MINUS = re.compile(rf"[{DASHES}]\s")
_RULE = re.compile(r"[-_=*~`]{3,}")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    """The lines that hold something, with each wrapped comment in one piece again."""
    if not text.isascii():
        text = _INVISIBLE.sub("", text).replace("：", ":").replace("\xa0", " ")
    text = text.replace("\0", "").replace("\x1a", "")
    if ">" in text:
        text = _MAIL_QUOTE.sub("", text)
    lines = [(number, line) for number, line in enumerate(map(str.strip, text.splitlines()), 1) if line]
    index = 0
    while index < len(lines):
        number, line = lines[index]
        index += 1
        if line[0] == "#" and line.rfind("#") == 0:
            rest = _wrapped_rest(line, [following for _, following in lines[index : index + 3]])
            line, index = " ".join([line, *rest]), index + len(rest)
        yield number, line


def _wrapped_rest(start: str, following: list[str]) -> list[str]:
    """The lines up to the closing # of a comment, if together they can be one line that we wrote."""
    heading = _HEADING.match(start)
    length = len(start)
    for count, line in enumerate(following, 1):
        before, closed, after = line.partition("#")
        length += 1 + len(before)
        own_label = heading and line.startswith(f"{heading[1]}:")
        if own_label or length > _COMMENT_WIDTH or len(start) < _COMMENT_WIDTH // 4:
            break
        if closed:
            return [] if after and (not before or read_label(line)) else following[:count]
        if _PLAIN.fullmatch(line):
            break
    return []


def _pieces(line: str) -> list[str]:
    """A line with several labels, such as "1a: 0.5, 1b: 0.3", cut in front of each."""
    typed, mark, remark = line.partition("#")
    pieces = _NEXT_LABEL.split(typed)
    if len(pieces) == 1 or not read_label(pieces[0]):
        return [line]
    return [*pieces[:-1], pieces[-1] + mark + remark]


def _split_remark(text: str) -> tuple[str, str]:
    """An answer and the remark after it. In a grid of arrows or single letters, # is a wall."""
    answer, _, remark = text.partition("#")
    if remark and _GRID_CELL.search(answer) and _GRID_CELL.search(remark) and _GRID_ROWS.fullmatch(text):
        return text, ""
    return answer.strip(), remark.strip()


class _Reader:
    """Takes the lines of a form in order."""

    def __init__(self) -> None:
        self.entries: list[Entry] = []
        self.problems: list[Problem] = []
        self.suspects: list[Problem] = []  # Problems only if their part stays unanswered
        self._current: str | None = None  # The label or the question that came last
        self._open = False  # The line before was a label without an answer
        self._question: tuple[int, str] | None = None  # The line before was this comment of ours

    def read(self, number: int, line: str) -> None:
        if line[0] == "#":
            self._read_comment(number, line)
        elif plain := _PLAIN.fullmatch(line):
            self._add(number, plain[1], (plain[2] or "").lstrip())
        elif not _RULE.fullmatch(line):
            for piece in _pieces(line):
                self._read_piece(number, piece)

    def _read_comment(self, number: int, line: str) -> None:
        if heading := _HEADING.match(line):
            self._current = heading[1]
        self._open = False
        comment, closed, behind = line[1:].partition("#")
        if closed:
            self._question = (number, comment)
        if behind or not closed:
            self._suspect(number, behind.strip(" #") if closed else comment.strip(), anything=bool(closed))

    def _suspect(self, number: int, comment: str, *, anything: bool = False) -> None:
        """Note a comment that may hold an answer."""
        parts = [part.lower() for part in _ANSWER_IN_COMMENT.findall(comment)]
        if not parts and comment and (anything or _ENDS_IN_NUMBER.search(comment)):
            parts = [part] if (part := _part(self._current)) else []
        for part in parts:
            message = f"{_quote(comment)} stands in a comment; if it is the answer, type it after {part}:"
            self.suspects.append(Problem(number, part, message))

    def _read_piece(self, number: int, line: str) -> None:
        label = read_label(line)
        if label is None:
            self._read_unlabelled(number, line)
        elif label.doubtful:
            self._refuse_sign(number, label.name, line)
        else:
            self._take(number, label.name, label.text)

    def _read_unlabelled(self, number: int, line: str) -> None:
        if not (self._open and self._current):
            message = f"{_quote(line)} has no label; type an answer after its label, and # before a remark"
            self.problems.append(Problem(number, _part(self._current), message))
        elif _BULLET_OR_MINUS.match(line):
            self._refuse_sign(number, self._current, line)
        else:
            self._take(self.entries[-1].line, self._current, line.lstrip(BULLETS).strip())

    def _refuse_sign(self, number: int, name: str, line: str) -> None:
        self._add(number, name, "")
        self._open = False
        message = (
            f"in {_quote(line)} the dot or dash may or may not be part of the answer; "
            f"type {name}: and then the answer"
        )
        self.problems.append(Problem(number, _part(name), message))

    def _take(self, number: int, name: str, text: str) -> None:
        if name == STUDENT and re.match(r"#\w*[0-9]", text):  # As Brightspace writes ids
            answer, remark = _split_remark(text[1:])
            answer = f"#{answer}"
        else:
            answer, remark = _split_remark(text)
        self._add(number, name, answer)
        self._suspect(number, remark)

    def _add(self, number: int, name: str, answer: str) -> None:
        self._current, self._open = name, not answer
        self.entries.append(Entry(number, name, answer))
        if self._question and not answer:
            self._suspect_question(*self._question)
        self._question = None

    def _suspect_question(self, number: int, question: str) -> None:
        """The last line of a question as we write it never ends in a number."""
        if _ENDS_IN_NUMBER.search(question.rstrip()):
            self._suspect(number, question.split()[-1], anything=True)
