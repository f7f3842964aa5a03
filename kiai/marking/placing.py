"""Whose work a form is, and for which sheet. Where the signs disagree, a person decides."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime

from kiai.formats.codes import read_code
from kiai.formats.form import Form
from kiai.formats.students import Roster, Student
from kiai.marking.corrections import Corrections
from kiai.marking.results import ReviewItem
from kiai.store.records import Issued, Submission

_SHORTEST_ID_IN_A_NAME = 5


@dataclass
class Attempt:
    """One form, or a file without any. It can be marked if it has no `doubt`."""

    id: str
    submission: Submission
    form: Form | None
    student: Student | None = None
    sheet: str | None = None
    who: str | None = None
    doubt: ReviewItem | None = None
    vouched: bool = False
    """The platform, the file's name or staff say whose it is, and not just the form itself."""

    @property
    def time(self) -> datetime | None:
        origin = self.submission.origin
        return (origin.time if origin else None) or (self.form.time if self.form else None)

    @property
    def answers(self) -> dict[str, str]:
        return self.form.answers if self.form else {}

    def item(self, reason: str, message: str, line: int | None = None, part: str | None = None) -> ReviewItem:
        typed = self.form.student if self.form else None
        student = self.student.id if self.student else typed
        line = line or (self.form.row if self.form else None)
        return ReviewItem(
            reason, message, self.id, self.submission.path, line, self.who, student, self.sheet, part
        )

    def doubted(self, reason: str, message: str, label: str = "") -> "Attempt":
        self.doubt = self.item(reason, message, self.form.lines.get(label) if self.form else None)
        return self


class Placer:
    def __init__(
        self,
        roster: Roster,
        issued: Sequence[Issued],
        corrections: Corrections,
        submissions: Sequence[Submission],
    ) -> None:
        self.roster, self.corrections = roster, corrections
        self.owners = {sheet.code: sheet.student for sheet in issued}
        self.versions = {sheet.version: sheet.code for sheet in issued if sheet.version}
        self.students = {student.key: student for student in roster}
        # A class list may have no names, or spell them all another way. Then a name proves nothing.
        names = {x.origin.name for x in submissions if x.origin and x.origin.name}
        named = sum(bool(roster.named(name)) for name in names)
        self.names_count = any(student.name for student in roster) and (
            len(names) < 10 or 2 * named >= len(names)
        )

    def attempts(self, submission: Submission) -> Iterator[Attempt]:
        name = f"F{submission.number}"
        if submission.refusal:
            attempt = Attempt(name, submission, None)
            self._identify(attempt, self._sender(attempt, None))
            yield attempt.doubted(submission.refusal.reason, submission.refusal.message)
        for place, form in enumerate(submission.forms, 1):
            if form.row is not None and not form.answers and not form.problems:
                continue  # a table typed from the class list also has a row for who was absent
            yield self._placed(
                Attempt(name if form.row is None else f"{name}.{place}", submission, form), form
            )

    def _placed(self, attempt: Attempt, form: Form) -> Attempt:
        if assigned := self.corrections.assigned.get(attempt.id):
            attempt.sheet, attempt.vouched = assigned.sheet, True
            return self._identify(attempt, self.students.get(assigned.student) or Student(assigned.student))
        code = self.versions.get((form.sheet or "").upper()) or read_code(form.sheet or "")
        attempt.sheet = code if code in self.owners else None
        if self.students:
            self._on_the_list(attempt, form)
        else:
            origin = attempt.submission.origin
            sender = origin and (
                origin.student_number or (None if form.student else origin.name or origin.alias)
            )
            named = sender or form.student or form.email
            self._identify(
                attempt, Student(named, (origin and origin.name) or form.name or "") if named else None
            )
        if attempt.doubt or attempt.sheet:
            return attempt
        if not form.sheet:
            return attempt.doubted("missing-code", "it has no line `sheet:` with one sheet code", "sheet")
        if not code:
            return attempt.doubted(
                "mistyped-code", f"the sheet code {form.sheet[:40]!r} is mistyped", "sheet"
            )
        return attempt.doubted("foreign-sheet", f"sheet {code} belongs to another assignment", "sheet")

    def _on_the_list(self, attempt: Attempt, form: Form) -> Attempt:
        owner = self.students.get(self.owners.get(attempt.sheet or "") or "")
        typed = self.roster.find(form.student) if form.student else None
        sender = self._sender(attempt, typed or owner)
        attempt.vouched = sender is not None
        origin = attempt.submission.origin
        stranger = origin and (origin.student_number or (self.names_count and origin.name))
        if not sender and stranger:
            return attempt.doubted(
                "unknown-student", f"it was handed in by {stranger}, who is not one person on the class list"
            )
        if not sender and form.student and not typed:
            return attempt.doubted(
                "unknown-student", f"{form.student[:40]!r} is not on the class list", "student"
            )
        student = sender or typed or owner
        self._identify(attempt, student)
        if student is None:
            return (
                attempt.doubted("unknown-student", "it names no student", "student")
                if attempt.sheet
                else attempt
            )
        if owner and owner != student:
            return attempt.doubted(
                "wrong-sheet", f"it has the sheet code of {owner.id}, but comes from {student.id}", "sheet"
            )
        if typed and typed != student:
            return attempt.doubted(
                "other-student", f"it names {typed.id}, but comes from {student.id}", "student"
            )
        return attempt

    def _sender(self, attempt: Attempt, claimed: Student | None) -> Student | None:
        """Who it is from by what stands outside the form. Of namesakes, the one whom the form claims."""
        origin, form = attempt.submission.origin, attempt.form
        if origin:
            known = self.roster.find(origin.student_number or "") or self.roster.find(origin.alias)
            namesakes = self.roster.named(origin.name) if origin.name and not origin.student_number else ()
            return known or (
                claimed if claimed in namesakes else namesakes[0] if len(namesakes) == 1 else None
            )
        if form and form.row is not None:
            return self.roster.find(form.email) if form.email else None
        *folders, name = attempt.submission.path.split("/")
        stem = name.rpartition(".")[0] or name
        words = [x for piece in (stem, *folders[-1:]) for x in re.split(r"[\s_.-]+", piece)]
        words = [stem, *(word for word in words if len(word) >= _SHORTEST_ID_IN_A_NAME)]
        found = {
            student
            for word in words
            if not word.isdigit() or len(word) > 3
            if (student := self.roster.find(word))
        }
        return found.pop() if len(found) == 1 else None

    def _identify(self, attempt: Attempt, student: Student | None) -> Attempt:
        """Without a class list, each sheet that someone answers has a result of its own."""
        attempt.student = student
        if self.students:
            attempt.who = student.key if student else None
        elif attempt.sheet:
            row = attempt.form and attempt.form.row
            attempt.who = (
                f"{student.key if student else f'{attempt.submission.source}:{row or 0}'} {attempt.sheet}"
            )
        return attempt
