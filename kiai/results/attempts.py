"""The attempts that the stored files hold, and which of them a later version of the file replaces."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import IntEnum
from hashlib import sha256

from kiai.classroom.form import Form
from kiai.classroom.origin import Origin
from kiai.classroom.students import Student
from kiai.files.findings import Message, finding
from kiai.files.flattening import PICTURE
from kiai.results.records import Doubt
from kiai.store.records import Saved, Submission
from kiai_engine.grouping import grouped

NO_FORM = Form(None, None, {}, {}, ())


class Proof(IntEnum):
    """What says whose work it is. Anyone can copy a code or type a student number."""

    CODE = 0
    TYPED = 1
    VOUCHED = 2
    """The platform, the file's name or staff."""


@dataclass(slots=True, eq=False)
class Attempt:
    """One form, or a file without any. It can be marked if it has no `doubt`."""

    id: str
    run: int
    """The run that first brought these answers."""
    submission: Submission
    form: Form = NO_FORM
    student: Student | None = None
    proof: Proof = Proof.CODE
    sheet: str | None = None
    own_code: str | None = None
    """The sheet of this assignment that the form itself names."""
    who: str | None = None
    doubt: Doubt | None = None
    claimed: str | None = None
    """The key of the student whom it names or whose code it has, true or not."""
    address: Origin | None = None
    """Its place on the platform, unless that is someone else's."""
    on_the_web: bool = False
    """It came through a personal link, and keeps its id when its answers change."""
    partners: tuple[Student, ...] = ()
    """The other students whom it names beside its sender."""
    is_sheet_assumed: bool = False
    """It has no code of this assignment, and is taken to answer its student's own sheet."""
    originals: tuple["Attempt", ...] = ()
    """The files that this attempt stands in for, if it is a copy that staff typed."""
    as_late_as: "Attempt | None" = None
    """For a loose file of a student whose uploads are all late: the last of those."""
    downloaded: float = 0
    """Where the platform gives no times: higher if the oldest download that holds it is newer."""

    @property
    def handed_in(self) -> "Attempt":
        """The attempt that says when this work came in."""
        return self.originals[-1] if self.originals else self

    @property
    def time(self) -> datetime | None:
        origin = self.handed_in.submission.origin
        return (origin.time if origin else None) or self.handed_in.form.time

    @property
    def answers(self) -> dict[str, str]:
        return self.form.answers

    @property
    def account(self) -> str | None:
        """The sender's account on a platform."""
        return self.submission.origin.alias if self.submission.origin else None

    def evidence(self, part: str) -> str:
        """What staff saw when they judged a part. Two pictures, or two disputed answers, are not the same."""
        typed = self.answers.get(part, "")
        if PICTURE in typed:
            return f"{typed} in {self.id}"
        return typed or "; ".join(str(x.message) for x in self.form.problems if x.part == part)

    def doubt_about(
        self, reason: str, message: Message, line: int | None = None, part: str | None = None
    ) -> Doubt:
        # A row keeps its items when the table is sorted.
        matter = (reason, self.id or self.who, None if self.form.row else line, part)
        seen = (self.evidence(part) if part else self.answers,) if self.on_the_web else ()
        return Doubt(
            "R" + sha256(repr(matter + seen).encode()).hexdigest()[:9].upper(),
            reason,
            message,
            self.id,
            self.submission.path,
            line or self.form.row,
            self.who,
            self.student.id if self.student else self.form.student,
            self.sheet,
            part,
        )

    def doubt_for(self, reason: str, /, **facts: object) -> Doubt:
        """A doubt about all of it, in the words of the finding that has the reason's name."""
        return self.doubt_about(reason, finding(reason, **facts))

    def doubt_about_part(self, reason: str, message: Message, part: str) -> Doubt:
        return self.doubt_about(reason, message, self.form.lines.get(part), part)

    def doubted(self, reason: str, message: Message, label: str = "") -> "Attempt":
        self.doubt = self.doubt_about(reason, message, self.form.lines.get(label))
        return self


def attempts_of(submissions: Iterable[Submission], first_downloads: Mapping[str, float]) -> Iterator[Attempt]:
    """A row that comes again unchanged, in an edited table or a longer export, keeps its number."""
    rows: dict[Hashable, tuple[str, int]] = {}
    for submission in submissions:
        name, run = f"F{submission.number}", submission.run
        # Format 1 kept no times of downloads. Its runs are in their order, and come before any time.
        is_undated = submission.origin and submission.origin.goes_by_download
        downloaded = first_downloads.get(str(submission.number), run) if is_undated else 0
        if submission.refusal:
            yield Attempt(name, run, submission, downloaded=downloaded)
        twins: Counter[Hashable] = Counter()
        for place, form in enumerate(submission.forms, 1):
            if form.row is None:
                yield Attempt(name, run, submission, form, downloaded=downloaded)
            elif form.answers or form.problems:  # a table typed from the class list has rows of absentees
                gist = _gist(submission, form)
                twins[gist] += 1
                first = rows.setdefault((gist, twins[gist]), (f"{name}.{place}", run))
                yield Attempt(*first, submission, form, downloaded=downloaded)


def web_attempts(work: Mapping[str, Saved], run: int) -> Iterator[Attempt]:
    """`run` is later than any file's, so only their times can put them earlier. An emptied sheet is none."""
    for number, (code, saved) in enumerate(work.items(), 1):
        file = Submission(0, run, f"web:{code}", f"web/{code}", b"")
        states = {f"W{number}.{place}": kept for place, kept in enumerate(saved.kept, 1)}
        for name, state in (states | {f"W{number}": saved}).items():
            if state.given:
                form = Form(code, None, state.given, {}, (), time=state.time)
                yield Attempt(name, run, file, form, on_the_web=True)


def _gist(table: Submission, row: Form) -> Hashable:
    writer = row.student, row.email, row.name
    scope = None if any(writer) and not table.origin else table.source
    problems = tuple(str(problem.message) for problem in row.problems)
    return scope, writer, row.sheet, row.time, row.unclear_time, frozenset(row.answers.items()), problems


def current(attempts: Sequence[Attempt]) -> tuple[list[Attempt], list[Doubt]]:
    """The attempts that no later version of their file replaces, and what such a version left out."""
    standing: dict[str, Attempt] = {}
    left_out: list[Attempt] = []
    for versions in grouped(attempts, lambda x: x.submission.source).values():
        versions.sort(key=lambda x: x.downloaded)
        kept = _standing(versions)
        standing |= {attempt.id: attempt for attempt in kept}
        left_out += _left_out(kept, versions)
    return list(standing.values()), [attempt.doubt_for("gone-from-file") for attempt in left_out]


def _standing(versions: Sequence[Attempt]) -> list[Attempt]:
    """A version that names someone else replaces nothing: one file name may serve for several students."""
    newest = versions[-1].submission
    latest = {(x.who, x.time): x.submission for x in versions if not x.submission.refusal}

    def stands(attempt: Attempt) -> bool:
        if attempt.doubt or attempt.student is None:
            return attempt.submission is newest
        is_resubmitted = attempt.account is not None and attempt.time is None  # Moodle reuses the name
        return is_resubmitted or attempt.submission is latest[attempt.who, attempt.time]

    return list(filter(stands, versions))


def _left_out(kept: Sequence[Attempt], versions: Sequence[Attempt]) -> list[Attempt]:
    """A deleted row, or one whose student was corrected. Another file under the same name shares nothing."""
    newest = versions[-1].submission
    older = [x for x in kept if x.submission is not newest and not x.account]
    if not older:
        return []
    traits = {trait for x in versions if x.submission is newest for trait in _traits(x)}
    edited = {x.submission.number for x in versions if not traits.isdisjoint(_traits(x))}
    return [attempt for attempt in older if attempt.submission.number in edited]


def _traits(attempt: Attempt) -> Iterator[Hashable]:
    if attempt.who and not attempt.submission.refusal:
        yield attempt.who
    if attempt.answers:
        yield attempt.sheet, frozenset(attempt.answers.items())
