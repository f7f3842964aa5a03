"""The keys of an assignment's sheets."""

from collections.abc import Iterator

from msgspec import Struct

from kiai.classroom.students import Student
from kiai.store import Store
from kiai.store.sheet import Sheet
from kiai_engine.exact import Rational
from kiai_engine.keys.numbers import CountKey, NumberKey


class SlipKey(Struct, frozen=True):
    name: str
    answer: str


class PartKey(Struct, frozen=True):
    id: str
    exercise: str
    kind: str
    points: Rational
    answer: str
    value: Rational | None
    slips: list[SlipKey]


class SheetKey(Struct, frozen=True):
    sheet: str
    student: str | None
    parts: list[PartKey]


def keys(store: Store, only: str | None = None) -> Iterator[SheetKey]:
    students = store.all("student", Student)
    for issued in store.issued():
        if only in (None, issued.code):
            student = students[issued.student].id if issued.student else None
            yield SheetKey(issued.code, student, list(_parts(store.sheet(issued.code))))


def _parts(sheet: Sheet) -> Iterator[PartKey]:
    for part_id, variant, part in sheet.parts():
        name = variant.name
        value = part.key.value if isinstance(part.key, NumberKey | CountKey) else None
        slips = [SlipKey(mistake.slip, mistake.key.answer(name)) for mistake in part.mistakes]
        yield PartKey(
            part_id,
            variant.exercise_of(part),
            part.key.kind,
            part.points,
            part.key.answer(name),
            value,
            slips,
        )
