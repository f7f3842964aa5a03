"""Marking one open question across a class. Nothing here marks any other part."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from grader.answers import is_blank
from grader.names import Names
from kiai.results.corrections import Corrections, selectors
from kiai.results.grading import Marker
from kiai.results.records import RubricLine, number_of
from kiai.results.rubric import rubric_of, total
from kiai.results.work import CountedWork
from kiai.store import Store
from kiai.store.records import Remark, SetMark
from kiai.store.sheet import Sheet
from kiai.workflows.correcting import checked_text, within
from kiai.workflows.lookup import part_id
from kiai.workflows.refusals import Outdated, Refused
from kiai_engine.errors import KiaiError
from kiai_engine.exact import ONE, ZERO, Rational
from kiai_engine.keys import Key
from kiai_engine.keys.open import OpenKey
from kiai_engine.rounding import amount

MAX_REMARK = 500
MAX_REMARKS = 50


class Asked(NamedTuple):
    """A part without its working: enough to read an answer, and to mark it by hand."""

    id: str
    question: str
    """Its name on every sheet, such as `3:open`."""
    key: Key
    names: Names
    points: Rational


Outline: TypeAlias = Mapping[str, Asked]
"""The parts of a sheet, by their id."""


def outline(sheet: Sheet) -> Outline:
    return {
        name: Asked(name, selectors(name, part.name)[1], part.key, Names.of(variant), part.points)
        for name, variant, part in sheet.parts()
    }


def open_questions(parts: Outline) -> dict[str, Asked]:
    """The open parts of a sheet, by their question."""
    return {x.question: x for x in parts.values() if isinstance(x.key, OpenKey)}


def find_question(store: Store, text: str) -> Asked:
    """An open question by its id on the first sheet, or by its name."""
    questions = open_questions(outline(store.sheet(store.issued()[0].code))).values()
    for asked in questions:
        if part_id(text) in (asked.id, asked.question):
            return asked
    known = ", ".join(x.id for x in questions) or "none"
    raise KiaiError(f"{text!r} is not an open question; those are: {known}")


def fingerprint(sheet: str, evidence: str) -> str:
    """A short name for an answer as a marker saw it."""
    return hashlib.sha256(f"{sheet} {evidence}".encode()).hexdigest()[:16]


class Essay(NamedTuple):
    """One student's answer to an open question."""

    work: CountedWork
    asked: Asked
    may_be_on_paper: bool

    @property
    def text(self) -> str:
        return self.work.typed(self.asked.id)

    @property
    def evidence(self) -> str:
        return self.work.evidence(self.asked.id)

    @property
    def seen(self) -> str:
        return fingerprint(self.work.sheet, self.evidence)

    @property
    def is_whole(self) -> bool:
        """Whether the text is all there is, so that nobody needs to open a file."""
        return self.text == self.evidence and not (self.may_be_on_paper and self._says_nothing())

    @property
    def is_blank(self) -> bool:
        """Whether it gets 0 unasked."""
        return self.is_whole and self._says_nothing()

    def _says_nothing(self) -> bool:
        return is_blank(self.text, self.asked.key, self.asked.names)


class Seen(NamedTuple):
    """What a marker had before them. A mark is refused if either has changed since."""

    who: str
    answer: str
    """The `fingerprint` of the answer."""
    version: int
    """The number in the log of the mark that it had; 0 for none."""


class Pile:
    """The answers that count for one open question. `outlines` gives the outline of a sheet by its code."""

    def __init__(self, marker: Marker, question: str, outlines: Callable[[str], Outline]) -> None:
        self.marker, self.question, self._outlines = marker, question, outlines

    def __iter__(self) -> Iterator[Essay]:
        return filter(None, map(self.essay, self.marker.uploads))

    def essay(self, who: str) -> Essay | None:
        if who not in self.marker.uploads or who in self.marker.corrections.rulings:
            return None
        work = self.marker.work(who)
        asked = open_questions(self._outlines(work.sheet)).get(self.question) if work.attempts else None
        return asked and Essay(work, asked, self.marker.scorer.is_typed_in(work))

    def marks(self, seen: Iterable[Seen], own: str, numbers: Sequence[int], comment: str) -> list[SetMark]:
        """The marks to log. An answer that has this very mark needs none, so a repeated request acts once."""
        if not (own.strip() or numbers):
            raise Refused("no-mark")
        corrections, marks = self.marker.corrections, []
        for who, answer, version in seen:
            essay = self.essay(who)
            if essay is None or essay.seen != answer:
                raise Outdated("answer-changed")
            mark = self._mark(essay, own, numbers)
            before, reason = corrections.marks[who].get(mark.part, (None, ""))
            if before and fingerprint(before.sheet, before.typed) == answer:
                if (before.given, before.remarks, reason) == (mark.given, mark.remarks, comment):
                    continue
                if corrections.numbers[who, mark.part] != version:
                    raise Outdated("marked-meanwhile")
            marks.append(mark)
        return marks

    def _mark(self, essay: Essay, text: str, numbers: Sequence[int]) -> SetMark:
        work, asked, corrections = essay.work, essay.asked, self.marker.corrections
        rubric = rubric_of(asked.key, corrections.remarks[self.question])
        if not rubric.keys() >= set(numbers):
            raise Outdated("remark-changed")
        own = within(text, asked.id, asked.points) if text.strip() else ZERO
        points = total(own, (rubric[number] for number in numbers), asked.points)
        weight, was = self._weight(essay), self._points_now(essay)
        answer = work.who, work.sheet, asked.id, essay.evidence
        remarks = tuple(sorted(set(numbers)))
        return SetMark(*answer, points, weight, was, remarks, own if remarks else ZERO)

    def _weight(self, essay: Essay) -> Rational:
        number, corrections = number_of(essay.asked.id), self.marker.corrections
        if number not in corrections.weights:
            return ONE
        return corrections.weight(number, self.marker.sheet(essay.work.sheet).variants[number - 1]) or ONE

    def _points_now(self, essay: Essay) -> Rational | None:
        if essay.asked.id not in self.marker.corrections.marks[essay.work.who]:
            return None
        result = self.marker.scorer.score(essay.work, self.marker.sheet(essay.work.sheet))
        part = next(x for x in result.parts if x.id == essay.asked.id)
        return None if part.is_unmarked else part.points


def groups(essays: Sequence[Essay], setting: Callable[[Essay], object]) -> list[int]:
    """A number for each answer, the same for those that can be marked together.

    Those are all blank ones, and equal ones to a question with the same `setting`.
    """
    texts = [" ".join(essay.text.split()) for essay in essays]
    counts, numbers = Counter(texts), dict[object, int]()

    def kind(essay: Essay, text: str) -> object:
        if essay.is_blank:
            return None
        return (text, setting(essay)) if essay.is_whole and counts[text] > 1 else essay.work.who

    return [numbers.setdefault(kind(*pair), len(numbers)) for pair in zip(essays, texts, strict=True)]


def remark(
    corrections: Corrections, asked: Asked, number: int | None, text: str, points: str, is_retired: bool
) -> list[Remark]:
    """A new remark, or with `number` a change to one. It is empty if the rubric has that already."""
    rubric = rubric_of(asked.key, corrections.remarks[asked.question])
    text, worth = " ".join(checked_text(text, MAX_REMARK).split()), _signed(points, asked)
    if not text:
        raise Refused("no-text")
    if number is not None and number not in rubric:
        raise Refused("no-remark", number=number)
    if number is not None and text == " ".join(rubric[number].text.split()):
        text = rubric[number].text
    if number is not None and amount(worth) == amount(rubric[number].points):
        worth = rubric[number].points  # a third stays a third

    def is_the_same(line: RubricLine) -> bool:
        return (line.text, line.points, line.is_retired) == (text, worth, is_retired)

    if any(map(is_the_same, rubric.values() if number is None else [rubric[number]])):
        return []
    if number is None and len(rubric) >= MAX_REMARKS:
        raise Refused("too-many-remarks", most=MAX_REMARKS)
    # A number is never used again, as a mark may still name a remark that was undone.
    fresh = max([*rubric, corrections.last_remark[asked.question]]) + 1
    return [Remark(asked.question, number or fresh, text, worth, is_retired, asked.id)]


def _signed(text: str, asked: Asked) -> Rational:
    text = text.strip()
    digits = text[1:] if text.startswith(("-", "−", "+")) else text
    size = within(digits, asked.id, asked.points)
    return -size if text.startswith(("-", "−")) else size
