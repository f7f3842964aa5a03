"""Reading a typed text as a form: which lines are the answer to which part."""

import re
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from string import ascii_letters
from textwrap import dedent

from kiai.classroom.form import ENDS_IN_ANSWER, Entry, Form, Problem, gather, part_of, quote
from kiai.classroom.labels import BULLETS, DASHES, STUDENT, Labelled
from kiai.classroom.lines import QUESTION, Line, lines_of
from kiai.classroom.outline import Comment, Heading, Meaning, Text, Unplaced, outline
from kiai.classroom.vocabulary import (
    after_question,
    is_correction,
    is_courtesy,
    is_prose,
    is_signature,
    points_elsewhere,
    says_nothing,
)
from kiai.files.findings import finding

_ENOUGH = 200
"""So much of a long line is looked at again for each of the lines around it."""
_ANSWER_IN_COMMENT = re.compile(r"(?<!\w)([1-9][0-9]?[a-z]):\s*[^\s#]", re.IGNORECASE)
_GRID_ROWS = re.compile(r"(?:[^\w]|[^\W\d](?!\w))*")
_GRID_CELL = re.compile(r"[^\W\d]|[←-⇿<>^]")
_BULLET_OR_MINUS = re.compile(rf"[{DASHES}]\s")
_DIGIT = re.compile("[0-9]")
_NUMBER = re.compile(rf"[{DASHES}]?[0-9.,/]*[0-9]%?")
_WORKING = re.compile(r"[0-9=:>←-⇿∧∨¬]")
# Above the first label: a value, a part's label, or the number of a second student.
_MAY_MATTER = re.compile(
    r"(?<![0-9./-])[0-9]+[.,/][0-9]+(?![0-9./-])|=|\b[0-9]{1,2}[a-z]\b|[0-9]{5}|^[0-9]+$|^\["
)
_STUDENT_NUMBER = re.compile(r"\b[a-zA-Z]?[0-9]{6,9}\b")


def read_form(text: str, open_parts: Container[str] = ()) -> Form:
    """Never raises. What may be an answer, but is not clearly one, becomes a Problem.

    The answers to `open_parts` are prose: all lines up to the next label, with any # in them.
    """
    reader = _Reader(open_parts)
    for line, meaning in outline(list(lines_of(text)), open_parts):
        reader.read(line, meaning)
    return reader.form()


@dataclass
class _Answer:
    line: int
    name: str
    lines: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        text = "\n".join(self.lines)
        return (dedent(text) if "\n" in text else text).strip()


def _split_remark(text: str) -> tuple[str, str]:
    """An answer and the remark after it. In a grid of arrows or single letters, # is a wall."""
    answer, mark, remark = text.partition("#")
    if mark and _is_grid(text):
        return text, ""
    return answer.strip(), remark.strip()


def _is_grid(text: str) -> bool:
    return len(_GRID_CELL.findall(text)) > 1 and bool(_GRID_ROWS.fullmatch(text))


def _is_byline(text: str) -> bool:
    """Whether a line has a student number, and nothing else that may matter."""
    rest, numbers = _STUDENT_NUMBER.subn("", text)
    return bool(numbers) and not _MAY_MATTER.search(rest)


def _continues(earlier: Sequence[str], line: Line) -> bool:
    """Whether a line is more of an answer, and not a remark below it."""
    last = earlier[-1].lstrip()
    if last.endswith((*"=:,(+*/?", *DASHES)) or _is_grid(line.text):
        return True
    if line.after_gap:
        return is_prose(last) or (bool(_WORKING.search(line.text)) and not is_prose(line.text))
    if _WORKING.search(line.text) or is_prose(last):
        return True
    return not is_prose(line.text) and not _NUMBER.fullmatch(last)


class _Reader:
    """Takes the lines of a form in order."""

    def __init__(self, open_parts: Container[str]) -> None:
        self._open_parts = open_parts
        self._answers: list[_Answer] = []
        self._problems: list[Problem] = []
        self._suspects: list[Problem] = []  # Problems only if their part stays unanswered
        self._withheld: set[str] = set()
        self._current: str | None = None  # The label or the question that came last
        self._growing: _Answer | None = None  # The answer that a next line can belong to
        self._question: Line | None = None  # The line before was this comment of ours
        self._has_begun = False  # Above the first part stand titles, names and greetings
        self._signed_off = False
        self._bylines: list[Line] = []  # Such as "Anna de Vries (s1234567)", above the first part

    def form(self) -> Form:
        repeated = {answer.name: answer for answer in self._answers}
        entries = [self._entry(answer, repeated[answer.name] is not answer) for answer in self._answers]
        entries += self._student_in_bylines(entries)
        answered = {entry.name for entry in entries if entry.text}
        unnoticed = [problem for problem in self._suspects if problem.part not in answered]
        return gather(entries, self._problems + unnoticed, self._withheld)

    def _student_in_bylines(self, entries: Sequence[Entry]) -> list[Entry]:
        """They stand for a missing `student:` line. Beside that line, another number may be a partner's."""
        given = " ".join(entry.text for entry in entries if entry.name == STUDENT).strip()[:_ENOUGH]
        numbers = {number: line for line in self._bylines for number in _STUDENT_NUMBER.findall(line.text)}
        if numbers and not given:
            return [Entry(self._bylines[0].number, STUDENT, ", ".join(numbers))]
        for number, line in numbers.items():
            if number.lstrip(ascii_letters) not in given:
                self._doubt(line, None, "no-label")
        return []

    def _entry(self, answer: _Answer, comes_again: bool) -> Entry:
        """An answer without the question that was copied in front of it."""
        text = answer.text
        rest = after_question(text) if part_of(answer.name) else None
        if rest is not None and (rest or comes_again) and not (rest and answer.name in self._open_parts):
            text = rest
        return Entry(answer.line, answer.name, text)

    def read(self, line: Line, meaning: Meaning) -> None:
        match meaning:
            case Comment():
                self._read_comment(line)
            case Heading():
                self._current, self._growing, self._has_begun = None, None, True
                if meaning.stands_alone:
                    self._start_unlettered(line, meaning)
                elif _MAY_MATTER.search(meaning.text):
                    self._suspect_unlettered(line, f"{meaning.number}a")
            case Labelled():
                self._read_label(line, meaning)
            case Unplaced(earlier):
                self._growing = None
                for part in dict.fromkeys([earlier, None]):
                    self._doubt(line, part, "which-exercise", withhold=True)
            case Text(below_heading) if below_heading and not self._growing:
                self._suspect_unlettered(line, below_heading)
            case Text():
                self._read_text(line)

    def _start_unlettered(self, line: Line, heading: Heading) -> None:
        """Text under a heading without any letter. It is the first part's for sure only if that is open."""
        part = f"{heading.number}a"
        if part in self._open_parts:
            self._read_label(line, Labelled(part, heading.text))
        elif heading.text and _WORKING.search(heading.text):
            self._doubt(line, None, "no-letter", label=part)
        elif heading.text:
            self._suspect_unlettered(line, part)

    def _suspect_unlettered(self, line: Line, part: str) -> None:
        self._suspect(line, [part], "may-lack-a-letter")

    def _read_comment(self, line: Line) -> None:
        comment, closed, behind = line.text[1:].partition("#")
        is_ours = bool(closed and (comment.strip() or not behind.strip()))
        answer, question = self._growing, QUESTION.match(line.text)
        if answer and not (is_ours or question) and self._takes_hash(answer, line.text):
            self._extend(answer, line)
            return
        if question:
            self._current = question[1]
        if is_ours or question:
            self._growing = None
        if is_ours:
            self._question = Line(line.number, comment.strip())
        if remark := behind.strip(" #") if closed else comment.strip():
            self._read_remark(line, remark)

    def _takes_hash(self, answer: _Answer, text: str) -> bool:
        return answer.name in self._open_parts or _is_grid(text)

    def _read_remark(self, line: Line, remark: str) -> None:
        """A remark may hold an answer that is missing, or take back one that is there."""
        part, remarked = part_of(self._current), line._replace(text=remark)
        named = [name.lower() for name in _ANSWER_IN_COMMENT.findall(remark)]
        answered = self._growing.lines[-1][-_ENOUGH:] if self._growing and self._growing.lines else ""
        if is_correction(remark) and (named or (part and answered)):
            for name in named or [part]:
                self._doubt(remarked, name, "may-correct", withhold=True)
        elif part and answered and not named:
            if _DIGIT.search(remark) or not (_DIGIT.search(answered) or says_nothing(remark)):
                self._doubt(remarked, part, "only-a-remark")
        elif not says_nothing(remark):
            self._suspect(remarked, named or ([part] if part else []))

    def _suspect(self, line: Line, parts: Sequence[str], code: str = "in-a-comment") -> None:
        for part in parts:
            self._suspects.append(
                Problem(line.number, part, finding(code, text=quote(line.text), label=part))
            )

    def _read_label(self, line: Line, label: Labelled) -> None:
        answer = self._growing = _Answer(line.number, label.name)
        self._answers.append(answer)
        self._current, self._signed_off = label.name, False
        self._has_begun |= bool(part_of(label.name))
        if self._question and part_of(label.name) and ENDS_IN_ANSWER.search(self._question.text):
            self._suspect(
                self._question._replace(text=" ".join(self._question.text.split()[-6:])), [label.name]
            )
        self._question = None
        if label.doubtful:
            self._refuse_sign(line, label.name)
        elif label.text:
            self._extend(answer, Line(line.number, label.text, line.indent, line.after_gap))

    def _read_text(self, line: Line) -> None:
        answer = self._growing
        if answer and not answer.lines and not is_courtesy(line.text):
            if _BULLET_OR_MINUS.match(line.text) and answer.name not in self._open_parts:
                self._refuse_sign(line, answer.name)
            else:
                self._extend(answer, line._replace(text=line.text.lstrip(BULLETS).strip()))
        elif answer and answer.name in self._open_parts:
            self._extend(answer, line)
        elif is_courtesy(line.text) or (self._signed_off and is_signature(line.text)):
            self._read_courtesy(line)
        elif answer and part_of(answer.name):
            self._read_below(answer, line)
        elif not (self._has_begun or part_of(self._current)) and _is_byline(line.text):
            self._bylines.append(line)
        elif self._has_begun or part_of(self._current) or _MAY_MATTER.search(line.text):
            self._doubt(line, part_of(self._current), "no-label", withhold=is_correction(line.text))

    def _read_courtesy(self, line: Line) -> None:
        """Under an empty label, "See attachment" says that there is an answer, and one word may be it."""
        part, is_one_word = part_of(self._current), line.text.isalpha() and not self._signed_off
        if part and (points_elsewhere(line.text) or is_one_word):
            self._suspect(line, [part], "not-taken")
        self._signed_off, self._growing = True, None

    def _read_below(self, answer: _Answer, line: Line) -> None:
        if _NUMBER.fullmatch(answer.lines[-1].lstrip()) and _NUMBER.fullmatch(line.text):
            self._doubt(line, answer.name, "second-number", withhold=True)
        elif _continues(answer.lines, line):
            self._extend(answer, line)
        else:
            self._growing = None
            self._doubt(line, answer.name, "no-label", withhold=is_correction(line.text))

    def _extend(self, answer: _Answer, line: Line) -> None:
        text, remark = line.text, ""
        if answer.name == STUDENT and re.match(r"#\w*[0-9]", text):  # As Brightspace writes ids
            text, remark = _split_remark(text[1:])
            text = f"#{text}"
        elif answer.name not in self._open_parts:
            text, remark = _split_remark(text)
        elif line.after_gap and answer.lines:
            answer.lines.append("")
        if text:
            answer.lines.append(text if line.number == answer.line else line.indent + text)
        if remark:
            self._read_remark(line, remark)

    def _refuse_sign(self, line: Line, name: str) -> None:
        self._growing = None
        self._doubt(line, part_of(name), "sign-unclear", label=name)

    def _doubt(
        self, line: Line, part: str | None, code: str, *, label: str = "", withhold: bool = False
    ) -> None:
        self._problems.append(Problem(line.number, part, finding(code, text=quote(line.text), label=label)))
        if withhold and part and part not in self._open_parts:  # A person reads those anyway
            self._withheld.add(part)
