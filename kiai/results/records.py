"""What grading gives: a result per student, and what needs a person."""

from msgspec import Struct

from grader.marks import Mark, Verdict
from kiai.classroom.origin import Origin
from kiai.classroom.students import Student
from kiai.files.findings import Message
from kiai_engine.exact import ONE, ZERO, Rational

OPEN_QUESTION = "open-question"

_ABOUT_WORK_THAT_WAS_READ = frozenset(
    {
        "late",
        "time-unclear",
        "order-unclear",
        "two-senders",
        "after-feedback",
        "after-override",
        "gone-from-file",
        "override-outdated",
        "follow-through-refused",
        "may-follow",
    }
)


class RubricLine(Struct, frozen=True):
    """A reusable remark on an open question, as it reads now."""

    number: int
    text: str
    points: Rational
    """Out of the points that the sheet prints. Below 0 it takes points off."""
    is_markdown: bool = False
    """An element of the model answer is Markdown. What staff type is plain text."""
    is_retired: bool = False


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
    weight: Rational = ONE
    """What a point on the sheet is worth, now that staff may have reweighed the exercise."""
    remarks: tuple[RubricLine, ...] = ()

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
    attempts: tuple[str, ...] = ()
    """The attempts that its answers come from. `file` is the last of them."""
    origin: Origin | None = None
    """Where on the platform the feedback goes."""
    days_late: int = 0
    sure: Rational | None = None
    best: Rational | None = None
    """The most that the score can become when its doubts are settled; `sure` is the least."""
    staff_note: str | None = None
    """The reason, if staff set the whole grade or excused the student."""

    @property
    def is_excused(self) -> bool:
        return self.staff_note is not None and self.score is None

    @property
    def label(self) -> str:
        return self.student.id if self.student else self.file or self.sheet


class Doubt(Struct, frozen=True):
    """One thing that only a person can decide."""

    id: str
    """The same in every run for as long as the matter is the same."""
    reason: str
    message: Message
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
    def is_unread(self) -> bool:
        """Whether there may be work behind it that nobody has read, so that it is never settled in bulk."""
        return self.reason not in _ABOUT_WORK_THAT_WAS_READ


class ReviewItem(Doubt, frozen=True, kw_only=True):
    """All open doubts of one student, or of one file that is nobody's. It has the fields of the first."""

    doubts: tuple[Doubt, ...]
    sure: Rational | None = None
    best: Rational | None = None
    max: Rational | None = None


def number_of(part_id: str) -> int:
    """The place of its exercise on the sheet: 2 for 2b."""
    return int(part_id[:-1])
