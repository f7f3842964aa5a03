"""What grading gives: a result per student, and what needs a person."""

from msgspec import Struct

from grader.marks import Mark, Verdict
from kiai.classroom.origin import Origin
from kiai.classroom.students import Student
from kiai_engine.exact import ZERO, Rational

OPEN_QUESTION = "open-question"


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

    @property
    def is_unmarked(self) -> bool:
        """An open question that still waits for a person."""
        return self.staff_note is None and self.mark.verdict is Verdict.OPEN


class Result(Struct, frozen=True):
    who: str
    """Stays the same from run to run: a student's key, or for unnamed work its file."""
    student: Student | None
    sheet: str
    """Empty for someone who handed in nothing and has no sheet of their own."""
    max: Rational
    parts: tuple[PartResult, ...] = ()
    score: Rational | None = None
    """None if no work counts."""
    penalty: Rational = ZERO
    file: str | None = None
    attempt: str | None = None
    origin: Origin | None = None
    """Where on the platform the feedback goes."""

    @property
    def label(self) -> str:
        return self.student.id if self.student else self.file or self.sheet


class ReviewItem(Struct, frozen=True):
    id: str
    """The same in every run for as long as the matter is the same."""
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


def number_of(part_id: str) -> int:
    """The place of its exercise on the sheet: 2 for 2b."""
    return int(part_id[:-1])
