"""Whose work a form is, and for which sheet. Where the signs disagree, a person decides."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy

from msgspec.structs import replace

from kiai.classroom.codes import find_codes, read_code
from kiai.classroom.origin import Origin
from kiai.classroom.students import Roster, Student
from kiai.files.findings import finding
from kiai.results.attempts import Attempt, Proof
from kiai.results.corrections import Corrections
from kiai.store.records import Assign, Issued
from kiai_engine.grouping import grouped

# A shorter word, such as a week's number or a year, could be an id by accident.
_SHORTEST_ID_AMONG_WORDS = 5
_SHORTEST_NUMBER_AS_NAME = 4
_STUDENT_NUMBER = re.compile(r"\b[a-zA-Z]?[0-9]{5,}\b")
_BETWEEN_NAMES = re.compile(r"[,;&+/]| (?:and|en) ")
_LONGEST_NAMES = 500
_WORD = re.compile(r"[^\W_]+")


class Placer:
    def __init__(
        self, roster: Roster, issued: Sequence[Issued], corrections: Corrections, attempts: Sequence[Attempt]
    ) -> None:
        self.roster, self.assigned, self.shared = roster, corrections.assigned, corrections.shared
        self.students = {student.key: student for student in roster}
        self.owners = {sheet.code: self.students.get(sheet.owner) for sheet in issued}
        self.versions = {sheet.version: sheet.code for sheet in issued if sheet.version}
        self.sheet_of = OwnSheets(issued)
        origins = {x.account: x.submission.origin for x in attempts if x.submission.origin}
        self.senders = {account: self._on_platform(origin) for account, origin in origins.items()}
        # A class list may have no names, or spell them all another way. Then a name proves nothing.
        named = sum(map(bool, self.senders.values()))
        self.names_count = any(x.name for x in roster) and (len(origins) < 10 or 2 * named >= len(origins))
        self.typed_by = {x.account: x.form.student for x in attempts if x.account and x.form.student}
        self._learn_accounts(attempts)

    def for_partners(self, attempts: Iterable[Attempt]) -> Iterator[Attempt]:
        """Work that staff credited to a pair, once more for each student but the first."""
        for attempt in attempts:
            if share := self.shared.get(attempt.id):
                for key in share.students[1:]:
                    twin = copy(attempt)
                    twin.address = attempt.submission.origin
                    self._as_assigned(twin, Assign(attempt.id, key, share.sheet))
                    twin.doubt = twin.doubt and replace(twin.doubt, who=twin.who)
                    yield twin

    def _on_platform(self, origin: Origin) -> tuple[Student, ...]:
        """Everyone on the class list whose account this can be."""
        if known := self.roster.find(origin.student_number or "") or self.roster.find(origin.alias):
            return (known,)
        return self.roster.named(origin.name) if origin.name and not origin.student_number else ()

    def _learn_accounts(self, attempts: Iterable[Attempt]) -> None:
        """Once staff have said whose an unknown account's file is, its other files are theirs too."""
        told: defaultdict[str, set[Student]] = defaultdict(set)
        for attempt in attempts:
            assigned = self.assigned.get(attempt.id)
            if attempt.account and assigned and assigned.student in self.students:
                told[attempt.account].add(self.students[assigned.student])
        for account, students in told.items():
            if len(students) == 1 and len(self.senders[account]) != 1:
                self.senders[account] = tuple(students)

    def place(self, attempt: Attempt) -> None:
        form, refusal = attempt.form, attempt.submission.refusal
        code = self.versions.get((form.sheet or "").upper()) or read_code(form.sheet or "")
        attempt.sheet = attempt.own_code = code if code in self.owners else None
        attempt.address = attempt.submission.origin
        if share := self.shared.get(attempt.id):
            self._as_assigned(attempt, Assign(attempt.id, share.students[0], share.sheet))
        elif assigned := self.assigned.get(attempt.id):
            self._as_assigned(attempt, assigned)
        elif attempt.on_the_web:
            self._identify(attempt, self.owners.get(attempt.sheet or ""), Proof.VOUCHED)
        elif self.students:
            self._on_the_list(attempt)
        else:
            self._without_list(attempt)
        if refusal:
            attempt.doubted(refusal.reason, refusal.message)
        elif attempt.doubt or attempt.sheet:
            return
        elif not form.sheet:
            attempt.doubted(
                "missing-code", finding("no-code-column" if form.row else "no-code-line"), "sheet"
            )
        elif not code:
            facts = {"typed": repr(form.sheet[:40]), "versions": ", ".join(self.versions)}
            message = finding("mistyped-version" if self.versions else "mistyped-code", **facts)
            attempt.doubted("mistyped-code", message, "sheet")
        else:
            attempt.doubted("foreign-sheet", finding("foreign-sheet", sheet=code), "sheet")

    def _as_assigned(self, attempt: Attempt, assigned: Assign) -> None:
        student = self.students.get(assigned.student) or Student(assigned.student)
        code = read_code(attempt.form.sheet or "")
        is_foreign = bool(code) and code not in self.owners
        attempt.sheet = assigned.sheet or attempt.sheet or self.sheet_of(student.key)
        attempt.is_sheet_assumed = is_foreign or not (assigned.sheet or attempt.own_code)
        senders = self.senders.get(attempt.account)
        if senders and student not in senders:
            attempt.address = None
        self._identify(attempt, student, Proof.VOUCHED)

    def _without_list(self, attempt: Attempt) -> None:
        origin, form = attempt.submission.origin, attempt.form
        numbers = _STUDENT_NUMBER.findall(form.student or "")
        attempt.partners = tuple(map(Student, dict.fromkeys(numbers))) if len(set(numbers)) > 1 else ()
        if origin:
            named = origin.student_number or form.student or self.typed_by.get(origin.alias)
            student = Student(
                named or origin.name or origin.alias, origin.name or "", aliases=(origin.alias,)
            )
            self._identify(attempt, student, Proof.VOUCHED if origin.student_number else Proof.TYPED)
        else:
            named = form.student or form.email or form.name
            self._identify(attempt, Student(named, form.name or "") if named else None, Proof.TYPED)

    def _on_the_list(self, attempt: Attempt) -> Attempt:
        form, origin = attempt.form, attempt.submission.origin
        owner = self.owners.get(attempt.sheet or "")
        written = form.student or form.name
        senders = self.senders[origin.alias] if origin else self._outside_the_form(attempt)
        typed = _one_of(self._meant_by(written), owner) if written else None
        if len(pair := self._named_together(written or "")) > 1:
            typed = next((x for x in (_one_of(senders, owner), owner) if x in pair), pair[0])
            attempt.partners = tuple(x for x in pair if x != typed)
        sender = _one_of(senders, typed or owner)
        claimed = typed or owner or self._owner_in_name(attempt)
        attempt.claimed = claimed.key if claimed else None
        stranger = origin and (origin.student_number or (self.names_count and origin.name))
        if not sender and stranger:
            return attempt.doubted("unknown-student", finding("unknown-sender", sender=stranger))
        if not sender and written and not typed:
            message = finding("unknown-name", name=repr(written[:40]))
            return attempt.doubted("unknown-student", message, "student")
        student = sender or typed or owner
        if student is None:
            is_usable = attempt.sheet or form.row
            return attempt.doubted("unknown-student", finding("no-name"), "student") if is_usable else attempt
        self._identify(attempt, student, Proof.VOUCHED if len(senders) == 1 else Proof(bool(typed)))
        if owner and owner != student:
            message = finding("wrong-sheet", sheet=attempt.sheet, owner=owner.id, sender=student.id)
            return attempt.doubted("wrong-sheet", message, "sheet")
        if typed and typed != student:
            message = finding("other-student", named=typed.id, sender=student.id)
            return attempt.doubted("other-student", message, "student")
        return attempt

    def _meant_by(self, text: str) -> tuple[Student, ...]:
        """An id, a name, or an id with a name beside it."""
        found = self.roster.find(text)
        return (found,) if found else self._ids_among(text) or self.roster.named(text)

    def _named_together(self, text: str) -> tuple[Student, ...]:
        """Everyone in a line such as "1234567, 7654321" or "Anna de Vries en Tom Bakker"."""
        pieces = _BETWEEN_NAMES.split(text[:_LONGEST_NAMES])
        by_name = (found[0] for x in pieces if pieces[1:] and len(found := self.roster.named(x)) == 1)
        return tuple(dict.fromkeys((*self._ids_among(text), *by_name)))

    def _ids_among(self, text: str) -> tuple[Student, ...]:
        words = (word for word in _WORD.findall(text) if len(word) >= _SHORTEST_ID_AMONG_WORDS)
        return tuple(dict.fromkeys(filter(None, map(self.roster.find, words))))

    def _outside_the_form(self, attempt: Attempt) -> tuple[Student, ...]:
        """The address that a form tool recorded, or an id in the name of the file or of its folder."""
        if attempt.form.row is not None:
            found = self.roster.find(attempt.form.email or "")
            return (found,) if found else ()
        *folders, name = attempt.submission.path.split("/")
        stem = name.rpartition(".")[0] or name
        found = (
            self.roster.find(stem) if not stem.isdigit() or len(stem) >= _SHORTEST_NUMBER_AS_NAME else None
        )
        return (found,) if found else self._ids_among(stem) or self._ids_among("".join(folders[-1:]))

    def _owner_in_name(self, attempt: Attempt) -> Student | None:
        codes = find_codes(attempt.submission.path.rpartition("/")[2])
        return self.owners.get(codes[0]) if codes else None

    def _identify(self, attempt: Attempt, student: Student | None, proof: Proof) -> None:
        """Without a class list, each sheet that someone answers has a result of its own."""
        form = attempt.form
        attempt.student, attempt.proof = student, proof
        if student and not (attempt.sheet or form.sheet or attempt.submission.refusal):
            attempt.sheet, attempt.is_sheet_assumed = self.sheet_of(student.key), True
        if self.students:
            attempt.who = student.key if student else None
        elif attempt.sheet:
            writer = student.key if student else f"{attempt.submission.source}:{form.row or 0}"
            attempt.who = f"{writer} {attempt.sheet}"


class OwnSheets:
    """Gives the one sheet that a student can have had: their own, or the only one there is."""

    def __init__(self, issued: Sequence[Issued]) -> None:
        self._own = {sheet.student: sheet.code for sheet in issued}
        self._only = issued[0].code if len(issued) == 1 and not issued[0].student else None

    def __call__(self, key: str) -> str | None:
        return self._own.get(key, self._only)


def _one_of(students: Sequence[Student], likeliest: Student | None) -> Student | None:
    """The one among namesakes whom the rest of the form points at."""
    return students[0] if len(students) == 1 else likeliest if likeliest in students else None


def doubt_shared_accounts(attempts: Iterable[Attempt]) -> None:
    """An unknown account that hands in the work of two students is at most one of them."""
    unvouched = (x for x in attempts if x.account and x.student and not x.doubt and x.proof < Proof.VOUCHED)
    for sent in grouped(unvouched, lambda x: x.account).values():
        students = {x.student.key: x.student.id for x in sent if x.student}
        for attempt in sent if len(students) > 1 else ():
            names = ", ".join(list(students.values())[:3])
            attempt.doubted("other-student", finding("shared-account", names=names))


def hold_back(attempts: Sequence[Attempt]) -> None:
    """A stray file keeps the grade of the student whose it probably is out of the gradebook."""
    placed = [x for x in attempts if x.who and x.student]
    by_sender = {x.account or x.submission.source: x.who for x in placed if x.account or not x.form.row}
    by_key = {x.student.key: x.who for x in placed if x.student}
    on_platform = {x.who for x in placed if x.account and not x.doubt}
    for stray in attempts:
        if stray.doubt and not stray.who:
            claimed = by_key.get(stray.student.key) if stray.student else stray.claimed
            if stray.account and claimed in on_platform:
                claimed = None  # they have an account, and this came from another
            who = by_sender.get(stray.account or "") or claimed or by_sender.get(stray.submission.source)
            stray.doubt = replace(stray.doubt, who=who)
            if stray.submission.refusal and stray.account in by_sender:
                stray.who = who  # this much is no guess
