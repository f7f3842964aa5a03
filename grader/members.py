"""A long question is marked exercise by exercise, so that each has an explanation of its own."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from grader.marks import Mark
from kiai_engine.derivation import upstream
from kiai_engine.exact import ZERO, Rational
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.variant import Variant

Marker = Callable[[Variant, Sequence[str]], list[Mark]]


def by_exercise(variant: Variant, answers: Sequence[str], mark: Marker) -> Iterator[Mark]:
    """Where an exercise's working holds an earlier answer, it may go on from that or start afresh."""

    def marked(places: Sequence[int]) -> list[Mark]:
        return mark(
            replace(variant, parts=tuple(variant.parts[x] for x in places)), [answers[x] for x in places]
        )

    for _, run in groupby(range(len(variant.parts)), key=lambda place: variant.parts[place].exercise):
        own = list(run)
        marks = marked(own)
        if used := _used(variant, own):
            carried = marked([*used, *own])[len(used) :]
            marks = max(marks, carried, key=lambda found: _points(variant, own, found))
        yield from marks


def _used(variant: Variant, own: Sequence[int]) -> list[int]:
    """The places of the earlier parts that the working of these ones goes through."""
    steps = {
        x: part.key.step for x, part in enumerate(variant.parts) if isinstance(part.key, NumberKey | CountKey)
    }
    reached = {step for place in own if place in steps for step in upstream(variant.steps, steps[place])}
    return [place for place, step in steps.items() if place < own[0] and step in reached]


def _points(variant: Variant, places: Sequence[int], marks: Sequence[Mark]) -> Rational:
    return sum((variant.parts[x].points * mark.credit() for x, mark in zip(places, marks, strict=True)), ZERO)
