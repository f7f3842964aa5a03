"""What each line of a typed text is. A bare letter, such as b), gets its number from the heading above it."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

from kiai.classroom.form import part_of
from kiai.classroom.labels import Labelled, Lettered, Numbered, read_heading, read_label, read_letter
from kiai.classroom.lines import Line

_ORDINAL = re.compile(r"[0-9]+e [a-z]+ [a-z]")  # A Dutch sentence may start with "2e stap is"
_LOOK_AHEAD = 40
"""The lines of a copied question that may stand between a heading and its first part."""


@dataclass(frozen=True)
class Comment:
    pass


@dataclass(frozen=True)
class Heading:
    number: int
    text: str
    stands_alone: bool  # No label or letter of its exercise follows


@dataclass(frozen=True)
class Unplaced:
    """A letter without an exercise, or one out of order."""

    earlier: str | None  # The part that it may answer again


@dataclass(frozen=True)
class Text:
    below_heading: str | None = None  # The first part, if this stands between a heading and that part


Meaning: TypeAlias = Comment | Heading | Labelled | Unplaced | Text
_Start: TypeAlias = Labelled | Lettered | Numbered | None


def outline(lines: Sequence[Line], open_parts: Container[str]) -> Iterator[tuple[Line, Meaning]]:
    starts = [_start(line.text) for line in lines]
    place = _Place(open_parts)
    for index, (line, start) in enumerate(zip(lines, starts, strict=True)):
        match start:
            case None if _heads_letters(line, starts[index + 1 : index + 2]) and not place.is_empty:
                yield line, place.heading(Numbered(int(line.text), "", is_named=False), starts[index + 1])
            case None:
                yield line, Comment() if line.text[0] == "#" else place.text()
            case Labelled() if place.is_open() and _ORDINAL.match(line.text):
                yield line, place.text()
            case Labelled():
                yield line, place.label(start)
            case Lettered():
                yield line, place.letter(start)
            case Numbered():
                following = next(filter(None, starts[index + 1 : index + _LOOK_AHEAD]), None)
                yield line, place.heading(start, following)


def _start(line: str) -> _Start:
    return None if line[0] == "#" else read_label(line) or read_letter(line) or read_heading(line)


def _heads_letters(line: Line, below: Sequence[_Start]) -> bool:
    """A bare number is a heading only right above an a)."""
    is_number = line.text.isdecimal() and len(line.text) < 3
    return is_number and any(isinstance(start, Lettered) and start.letter == "a" for start in below)


class _Place:
    """The exercise and the part that the lines have come to."""

    def __init__(self, open_parts: Container[str]) -> None:
        self.awaited: str | None = None  # The first part, while only its heading has come
        self._open_parts = open_parts
        self._exercise: int | None = None
        self._letter = ""
        self._style: tuple[bool, str] | None = None  # Of the bare letters in this exercise
        self._is_lost = False
        self.is_empty = False  # Nothing has been typed for the part yet
        self._own_letters = False  # The answer has a list a), b) of its own
        self._own_step = 0  # The last number of such a list 1., 2.

    def text(self) -> Text:
        self.is_empty = False
        return Text(self.awaited)

    def label(self, label: Labelled) -> Labelled:
        if part_of(label.name):
            digits = label.name.rstrip("abcdefghijklmnopqrstuvwxyz")
            self._enter(int(digits), label.name.removeprefix(digits))
            self.is_empty = not label.text
            self._own_step = int(label.text.startswith(("1. ", "1) ")))
            self._own_letters = label.text.lower().startswith(("a) ", "(a) ", "a. "))
        return label

    def heading(self, heading: Numbered, following: _Start) -> Meaning:
        number = heading.number
        is_labelled = isinstance(following, Labelled) and following.name[:-1] == str(number)
        has_parts = is_labelled or isinstance(following, Lettered)
        if heading.is_named:
            is_heading = has_parts or not self.is_open() or number > (self._exercise or 0)
        elif self.is_empty and is_labelled and not heading.text:
            is_heading = False  # It is the answer, with a full stop
        elif self._own_step and number == self._own_step + 1 and not isinstance(following, Lettered):
            is_heading = False
        else:
            is_later = number > (self._exercise or 0)
            is_heading = is_later and (has_parts or f"{number}a" in self._open_parts)
        if not is_heading:
            self._own_step = number
            return self.text()
        self._enter(number, "" if has_parts else "a")
        self.is_empty = False
        self.awaited = f"{number}a" if has_parts else None
        return Heading(number, heading.text, stands_alone=not has_parts)

    def letter(self, line: Lettered) -> Meaning:
        if self._exercise is None or self._is_lost:
            return Unplaced(None)
        name, is_next = f"{self._exercise}{line.letter}", line.letter > self._letter
        if self._style and line.style == self._style and not is_next and not self._own_letters:
            if not self.is_open():
                self._is_lost = True
                return Unplaced(None if line.letter == "a" else name)
        elif self._is_label(line) and is_next:
            self._enter(self._exercise, line.letter, line.style)
            self.is_empty = not line.text
            return Labelled(name, line.text, doubtful=line.text.startswith("- "))
        self._own_letters |= self._style in (None, line.style) and not self.awaited
        return self.text()

    def _is_label(self, line: Lettered) -> bool:
        """Answers have lines such as "B: A, C" and "c)" too. So after an answered 1a, only b) is a label."""
        if self._own_letters:
            return False
        if self._style:
            return line.style == self._style
        is_capital, sign = line.style
        if self.awaited:
            return line.letter == "a" or not (is_capital or "=" in sign)
        is_next = chr(ord(line.letter) - 1) == self._letter
        return is_next and not (self.is_empty or is_capital) and sign in (")", ".", ".)")

    def is_open(self) -> bool:
        return f"{self._exercise}{self._letter}" in self._open_parts

    def _enter(self, exercise: int, letter: str, style: tuple[bool, str] | None = None) -> None:
        self._exercise, self._letter, self._style = exercise, letter, style
        self.awaited, self._is_lost, self._own_letters, self._own_step = None, False, False, 0
