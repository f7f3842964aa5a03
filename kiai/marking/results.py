"""What grading gives: a result per student, and what needs a person."""

from hashlib import sha256
from typing import NamedTuple

from msgspec import Struct

from grader.marks import Mark
from kiai.formats.origin import Origin
from kiai.formats.students import Student
from kiai_engine.exact import ZERO, Rational


class PartResult(Struct, frozen=True, gc=False):
    id: str
    exercise: str
    name: str
    mark: Mark
    points: Rational
    max: Rational
    """0 for a part that was voided."""
    staff_note: str | None = None
    """The reason of the override that decided the points."""


class Result(Struct, frozen=True):
    who: str
    """Stays the same from run to run: a student's key, or for unnamed work its file."""
    student: Student | None
    sheet: str
    max: Rational
    parts: tuple[PartResult, ...] = ()
    score: Rational | None = None
    """None if no work counts."""
    penalty: Rational = ZERO
    file: str | None = None
    attempt: str | None = None
    origin: Origin | None = None

    @property
    def label(self) -> str:
        return self.student.id if self.student else self.file or self.sheet


class ReviewItem(Struct, frozen=True):
    reason: str
    message: str
    attempt: str
    """Such as F12: the file, or with F12.5 one row of it."""
    file: str
    line: int | None = None
    who: str | None = None
    """Whose grade waits for it."""
    student: str | None = None
    sheet: str | None = None
    part: str | None = None

    @property
    def id(self) -> str:
        """The same in every run for as long as the matter is the same."""
        return (
            "R"
            + sha256(repr((self.reason, self.attempt, self.line, self.part)).encode()).hexdigest()[:7].upper()
        )


class Grading(NamedTuple):
    results: list[Result]
    review: list[ReviewItem]

    @property
    def pending(self) -> set[str]:
        """Those whose grade waits for a review item."""
        return {item.who for item in self.review if item.who}
