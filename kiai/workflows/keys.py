"""The keys of an assignment's sheets."""

from collections.abc import Iterator

from msgspec import Struct

from kiai.compose.hints import hints
from kiai.compose.voice import Voice
from kiai.documents.sheets import Place, places, voice_of
from kiai.render import text
from kiai.store import Store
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
    hints: list[str]


class SheetKey(Struct, frozen=True):
    sheet: str
    student: str | None
    parts: list[PartKey]


def keys(store: Store, only: str | None = None, with_hints: bool = False) -> Iterator[SheetKey]:
    voice = voice_of(store.spec.paper) if with_hints else None
    for issued, student in store.holders().items():
        if only in (None, issued.code):
            parts = [part for place in places(*store.contents(issued.code)) for part in _parts(place, voice)]
            yield SheetKey(issued.code, student.id or None, parts)


def _parts(place: Place, voice: Voice | None) -> Iterator[PartKey]:
    variant, name = place.variant, place.variant.name
    for index, (part_id, part, words) in enumerate(place.parts()):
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
            [text.text(hint).strip() for hint in hints(variant, index, words, voice)] if voice else [],
        )
