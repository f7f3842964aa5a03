"""The class of a course, and passing it on to each assignment with its standing extra time."""

import hashlib
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from datetime import timedelta
from pathlib import Path

from msgspec.structs import replace

from kiai.classroom.roster import read_roster
from kiai.classroom.students import Roster, Student
from kiai.course.plan import PLAN, Arrangement, Assignment, Plan
from kiai.files.codec import encode
from kiai.results.corrections import in_force
from kiai.store import COURSE_FILE, Store, change_store
from kiai.store.records import Correction, Extend, Undo
from kiai.workflows import correcting
from kiai.workflows.enrolling import enrol, known_as
from kiai.workflows.issuing import add_students
from kiai.workflows.workers import Workers
from kiai_engine.messages import counted


class Members:
    """Those who are on the class list now or joined in another way, unless they have `left`."""

    def __init__(self, plan: Plan, known: Roster, keys: Collection[str], listed: Roster) -> None:
        self._known = known
        self.notes = list(listed.notes)
        self.arrangements: dict[str, Arrangement] = {}
        for own in plan.arrangements:
            student = known.find(own.id)
            if student is None:
                own.entry.refuse("id", f"{own.id!r} is not on the class list")
            if self.arrangements.setdefault(student.key, own) is not own:
                own.entry.refuse("id", f"{student.id} has an entry above already; put it all in one")
        self.left = {key for key, own in self.arrangements.items() if own.has_left}
        self.students = {x.key: x for x in known if x.key in keys and x.key not in self.left}
        """By the course's key, which stays the same when the list gives someone another id."""
        for student in listed:
            if (key := self.key_of(student)) in self.students and key != student.key:
                old = self.students[key]
                self.students[key] = replace(old, id=student.id, aliases=(old.id, *old.aliases))

    def key_of(self, student: Student) -> str | None:
        """The course's key for a student as an assignment spells them, also if they have left."""
        same = student if student.key in self.students else known_as(student, self._known)
        return same.key if same else None

    def within(self, students: Mapping[str, Student]) -> dict[str, str]:
        """For each member who is among these students, the key that they have there."""
        others = {self.key_of(x): key for key, x in students.items() if key not in self.students}
        found = ((key, key if key in students else others.get(key)) for key in self.students)
        return {key: own for key, own in found if own}

    def key_in(self, store: Store, key: str) -> str:
        """The key that a member has in an assignment."""
        if store.get("student", key, Student):
            return key
        return self.within(store.all("student", Student)).get(key, key)

    def is_exempt(self, key: str, assignment: Assignment) -> bool:
        return key in self.arrangements and assignment.name in self.arrangements[key].exempt


def change_course(folder: Path) -> AbstractContextManager[Store]:
    return change_store(folder, create=True, file=COURSE_FILE)


def bring_up_to_date(
    plan: Plan, store: Store, workers: Workers | None = None, joining: Sequence[Student] = ()
) -> Members:
    """Gives every member their sheets and extra time. `joining` stay members without being on the list."""
    listed = read_roster(str(plan.roster), plan.roster.read_bytes()) if plan.roster else Roster(())
    keys = enrol(store, listed)
    joined = {*(store.get("setting", "joined", list[str]) or ()), *enrol(store, joining)}
    store.put("setting", "joined", sorted(joined))
    members = Members(plan, store.roster(), {*keys, *joined}, listed)
    if not (members.students or plan.roster):
        members.notes.append(f"the course has no students yet; name a `roster` in {PLAN}, or use `kiai lti`")
    store.commit()
    everyone = list(members.students.values())
    digest = hashlib.sha256(encode(everyone)).digest()
    with workers or Workers() as workers:
        for assignment in plan.assignments.values():
            with change_store(assignment.folder) as own:
                own.follow_spec()
                if _has_a_class(own) and own.get("setting", "course-class", bytes) != digest:
                    members.notes += _issue(own, assignment, everyone, workers)
                    own.put("setting", "course-class", digest)
                correcting.log(own, _extra_time(own, members), "standing extra time", PLAN)
    return members


def _has_a_class(store: Store) -> bool:
    """An assignment with numbered sheets has none. Its students are known by what they hand in."""
    return store.spec.paper.exam is not None or any(sheet.student for sheet in store.issued())


def _issue(store: Store, assignment: Assignment, students: list[Student], workers: Workers) -> list[str]:
    if store.spec.paper.exam and not len(store.roster()):
        return []
    new, warnings = add_students(store, students, workers)
    notes = [f"issued {counted(new, 'new sheet')}"] if new else []
    return [f"{assignment.name}: {note}" for note in (*notes, *warnings)]


def _extra_time(store: Store, members: Members) -> Iterator[Correction]:
    """What the assignment's log lacks. It is kept there, so that it also holds when that is used alone."""
    deadline = store.spec.rules.deadline
    if deadline is None:
        return
    wanted = _minutes(store, members)
    for entry in in_force(store.overrides()):
        if isinstance(entry.correction, Extend) and entry.extra_minutes:
            if wanted.get(entry.correction.who) == entry.extra_minutes:
                del wanted[entry.correction.who]
            else:
                yield Undo(entry.number)
    yield from (Extend(who, deadline + timedelta(minutes=x), x) for who, x in wanted.items())


def _minutes(store: Store, members: Members) -> dict[str, int]:
    extra = {key: x.extra_minutes for key, x in members.arrangements.items() if x.extra_minutes}
    return {members.key_in(store, key): minutes for key, minutes in extra.items()}
