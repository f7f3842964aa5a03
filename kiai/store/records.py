"""What an assignment holds beside its spec and sheets. All of it is stored, so fields are only ever added."""

from datetime import datetime, timedelta
from typing import TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from kiai.classroom.form import Form
from kiai.classroom.origin import Origin
from kiai.files.refusal import Refusal
from kiai.spec import Scale
from kiai_engine.exact import ONE, ZERO, Rational


class Issued(Struct, frozen=True):
    code: str
    owner: str
    """The key of its student, or for a sheet that anyone may use `#1`, `#2`, … or a version `#A`."""

    @property
    def student(self) -> str | None:
        return None if self.owner.startswith("#") else self.owner

    @property
    def version(self) -> str | None:
        return self.owner[1:] if self.student is None and self.owner[1:].isalpha() else None


class Submission(Struct, frozen=True, omit_defaults=True):
    """One file as it was received, with what was read from it."""

    number: int
    run: int
    """Counts the runs that received something."""
    source: str
    """The same for each version of one file."""
    path: str
    digest: bytes
    origin: Origin | None = None
    forms: tuple[Form, ...] = ()
    refusal: Refusal | None = None


class Download(Struct, frozen=True):
    """A zip, folder or file that was named to `kiai grade`."""

    path: str
    run: int
    submissions: tuple[int, ...]
    """The numbers of all files in it, also of those that were stored already."""


class Saved(Struct, frozen=True):
    """What has been typed into one sheet on the web. Each change replaces it."""

    time: datetime
    answers: dict[str, str]
    kept: "tuple[Saved, ...]" = ()
    """The sheet as it stood at each deadline that it was changed after."""

    @property
    def given(self) -> dict[str, str]:
        return {part: text.strip() for part, text in self.answers.items() if text.strip()}


class Release(Struct, frozen=True):
    """When feedback, and so the solutions, of a sheet was first written."""

    run: int
    time: datetime


class Appeal(Struct, frozen=True):
    """A student's query about the mark of one part."""

    who: str
    sheet: str
    part: str
    text: str
    time: datetime
    points: Rational
    """What the part had then."""


class _Correction(Struct, frozen=True, tag_field="action", omit_defaults=True):
    pass


class OfOneAnswer(_Correction, frozen=True):
    who: str
    sheet: str
    part: str
    typed: str
    """The answer that it was given for. It does not carry over to another one."""


class SetMark(OfOneAnswer, frozen=True, tag="mark"):
    points: Rational
    """Out of the points that the sheet prints for this part."""
    weight: Rational = ONE
    """What one such point was worth when the mark was given."""
    was: Rational | None = None
    """The mark that it replaced."""
    remarks: tuple[int, ...] = ()
    """Numbers in the rubric. With these the mark follows the rubric, and `points` is how it began."""
    own: Rational = ZERO
    """The points that it has beside those of its remarks."""

    @property
    def given(self) -> Rational:
        """The points that come from no remark."""
        return self.own if self.remarks else self.points


class Remark(_Correction, frozen=True, tag="remark"):
    """A line in the rubric of an open question. It replaces an earlier one with its number."""

    question: str
    number: int
    text: str
    points: Rational
    is_retired: bool = False
    """It is no longer offered, and still counts for those who got it."""
    part: str = ""
    """The label under which staff saw the question, such as 2a, for the log."""


class Reply(_Correction, frozen=True, tag="reply"):
    """The answer to an appeal."""

    who: str
    part: str
    text: str


class ReadAs(OfOneAnswer, frozen=True, tag="read"):
    text: str


class Accept(_Correction, frozen=True, tag="accept"):
    part: str
    text: str
    sheet: str | None
    """None for all sheets."""


class Assign(_Correction, frozen=True, tag="assign"):
    attempt: str
    student: str
    sheet: str | None
    """None if staff named no sheet. Then it is that of the form, or else the student's own."""


class Use(_Correction, frozen=True, tag="use"):
    attempt: str
    run: int
    """The last run at the time. Staff did not see what a later one brings."""
    alone: bool = True
    """Other uploads add nothing to it, as format 1 had it."""


class Copy(_Correction, frozen=True, tag="copy"):
    attempt: str
    original: str


class Share(_Correction, frozen=True, tag="pair"):
    attempt: str
    students: tuple[str, ...]
    sheet: str | None


class Withdraw(_Correction, frozen=True, tag="withdraw"):
    path: str
    download: str
    submissions: tuple[int, ...]
    """The files that no other download holds."""


class OfOneStudent(_Correction, frozen=True):
    who: str
    run: int
    """The last run at the time. Staff did not see what a later one brings."""


class SetGrade(OfOneStudent, frozen=True, tag="grade"):
    grade: Rational
    scale: Scale
    was: Rational | None = None


class Excuse(OfOneStudent, frozen=True, tag="excuse"):
    pass


class Remove(OfOneStudent, frozen=True, tag="remove"):
    pass


class Weigh(_Correction, frozen=True, tag="weigh"):
    exercise: int
    points: Rational


class Drop(_Correction, frozen=True, tag="drop"):
    attempt: str


class Void(_Correction, frozen=True, tag="void"):
    part: str
    """Such as `2b`, `2:gain` for the parts of that name, or `2` for the whole exercise."""


class Extend(_Correction, frozen=True, tag="extend"):
    who: str
    deadline: datetime
    extra_minutes: int = 0
    """Standing extra time from a course. With it the deadline moves along with the general one."""


class Settle(_Correction, frozen=True, tag="settle"):
    items: tuple[str, ...]
    """The ids of doubts."""
    about: str = ""
    """Whose doubts they were and of what kind, for the log."""


class Undo(_Correction, frozen=True, tag="undo"):
    number: int


_OfAnswers: TypeAlias = SetMark | Remark | Reply | ReadAs | Accept | Void | Weigh
_OfFiles: TypeAlias = Assign | Use | Copy | Share | Drop | Withdraw
_OfStudents: TypeAlias = Extend | SetGrade | Excuse | Remove
Correction: TypeAlias = _OfAnswers | _OfFiles | _OfStudents | Settle | Undo


class Override(Struct, frozen=True):
    """An entry in the log of corrections."""

    number: int
    time: datetime
    by: str
    reason: str
    correction: Correction

    @property
    def extra_minutes(self) -> int:
        return self.correction.extra_minutes if isinstance(self.correction, Extend) else 0

    @property
    def further_reason(self) -> str:
        """The reason, unless the correction says the same itself."""
        return (
            "" if isinstance(self.correction, Reply) and self.correction.text == self.reason else self.reason
        )

    def following(self, deadline: datetime) -> "Override":
        """As it stands with this general deadline."""
        if not (isinstance(self.correction, Extend) and self.extra_minutes):
            return self
        moved = replace(self.correction, deadline=deadline + timedelta(minutes=self.extra_minutes))
        return replace(self, correction=moved)
