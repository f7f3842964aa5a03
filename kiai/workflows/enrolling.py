"""Putting a class list into a store, and saying what it changes about who is who."""

from collections.abc import Iterable, Iterator

from msgspec.structs import replace

from kiai.classroom.students import Roster, Student
from kiai.store import Store
from kiai_engine.errors import KiaiError
from kiai_engine.messages import first_few

_MOST_NAMED = 10
_CORRECTED = "these students have another id now; both ids work, and kiai's own files keep the first"
_MOVED = "these ids now have the name or address of another, but each sheet stays with its id"
_NAMESAKES = (
    "these new students have the name of someone who left the list; if that is the same person, "
    "`remove` the old id with `kiai override`, and `assign` their work with --sheet"
)
_GONE = "these students are not on this list, and keep their sheet"


def enrol(store: Store, students: Iterable[Student]) -> set[str]:
    """Stores them, and returns their keys. A student who is known keeps their sheet, under any spelling."""
    known = store.roster()
    keys = {student.key: student for student in known}
    listed = set()
    for student in sorted(students, key=lambda x: x.key not in keys):
        same = keys.get(student.key) or known_as(student, known)
        if same and same.key in listed and student.id in same.aliases:
            raise KiaiError(
                f"the class list has both {same.id} and {student.id}, but earlier lists gave both ids to one "
                "student, who has one sheet; issue the newcomer's sheet in another folder"
            )
        if same and same.key not in listed:
            aliases = tuple(
                dict.fromkeys(x for x in (*same.aliases, student.id, *student.aliases) if x != same.id)
            )
            student = replace(
                same, name=student.name or same.name, email=student.email or same.email, aliases=aliases
            )
        listed.add(student.key)
        store.put("student", student.key, student)
    return listed


def known_as(student: Student, known: Roster) -> Student | None:
    if student.distinct:
        return next((other for other in known if other.id == student.id), None)
    return next(filter(None, map(known.find, student.ids)), None)


def take_list(store: Store, roster: Roster) -> list[str]:
    """Enrols a whole class, and returns the notes on its list."""
    before = store.roster()
    listed = enrol(store, roster)
    gone = Roster(student for student in before if student.key not in listed)
    changes = {
        _CORRECTED: list(_corrected(roster, before)),
        _MOVED: list(_moved(roster, before)),
        _NAMESAKES: list(_namesakes(roster, before, gone)),
        _GONE: [student.id for student in gone],
    }
    notes = (f"{change}: {first_few(ids, _MOST_NAMED)}" for change, ids in changes.items() if ids)
    return [*roster.notes, *notes]


def _corrected(roster: Roster, before: Roster) -> Iterator[str]:
    for student in roster:
        if not before.find(student.id) and (same := known_as(student, before)):
            yield f"{student.id} (was {same.id})"


def _moved(roster: Roster, before: Roster) -> Iterator[str]:
    for student in roster:
        by_address = student.email and before.find(student.email)
        others = (by_address,) if by_address else before.named(student.name) if student.name else ()
        if (same := before.find(student.id)) and others and same not in others:
            yield f"{student.id} (was {others[0].id})"


def _namesakes(roster: Roster, before: Roster, gone: Roster) -> Iterator[str]:
    for student in roster:
        if student.name and not known_as(student, before):
            yield from (f"{student.id} (like {other.id})" for other in gone.named(student.name))
