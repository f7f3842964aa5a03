"""The variants of several exercises as the one variant of a long question, which is marked as any other."""

from collections.abc import Container, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct
from msgspec.structs import astuple, replace

from kiai_engine.derivation import EXACT, Evaluation, Slip, Step
from kiai_engine.exact import ONE, is_same
from kiai_engine.expressions import Const, Ref
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.keys.open import OpenKey
from kiai_engine.variant import LONG, OPEN, Part, Variant

T = TypeVar("T")

OPEN_VARIANT = Variant(OPEN, (), (), (Part(OPEN, OpenKey(), ONE),))


class Joined(NamedTuple):
    variant: Variant
    slip_names: list[dict[str, str]]
    """What the slips of each variant are called now."""


def join(variants: Sequence[Variant]) -> Joined:
    """A part or slip whose name an earlier variant has used gets a number, as in `best-2`."""
    whole = Variant(LONG, (), (), ())
    slip_names: list[dict[str, str]] = []
    for variant in variants:
        taken = {name for names in slip_names for name in names.values()}
        wrong = [*(x.name for x in variant.slips), *(x.slip for y in variant.parts for x in y.mistakes)]
        slips = {name: _unused(name, taken) for name in wrong}
        slip_names.append(slips)
        whole = _extended(whole, variant, slips)
    return Joined(whole, slip_names)


def structure(variant: Variant) -> object:
    """What makes two variants equally hard: the same parts, and as many steps."""
    return len(variant.steps), *((x.name, x.key.kind, x.points, x.plain) for x in variant.parts)


def unnumbered(name: str) -> str:
    """A name without the number that `join` may have given it."""
    stem, _, end = name.rpartition("-")
    return stem if stem and end.isdigit() else name


def _unused(name: str, taken: Container[str]) -> str:
    number = 1
    while (new := name if number == 1 else f"{name}-{number}") in taken:
        number += 1
    return new


def _extended(whole: Variant, variant: Variant, slips: dict[str, str]) -> Variant:
    offset = len(whole.steps)
    renamed = (
        Slip(slips[x.name], {step + offset: _moved(expr, offset) for step, expr in x.changes.items()})
        for x in variant.slips
    )
    return replace(
        whole,
        steps=(*whole.steps, *_steps(whole, variant)),
        slips=(*whole.slips, *renamed),
        parts=(*whole.parts, *_parts(whole, variant, slips)),
        names=whole.names | variant.names,
        synonyms=whole.synonyms | variant.synonyms,
    )


def _parts(whole: Variant, variant: Variant, slips: dict[str, str]) -> Iterator[Part]:
    taken = {part.name for part in whole.parts}
    names = {part.name: _unused(part.name, taken) for part in variant.parts}
    for part in _moved(variant.parts, len(whole.steps)):
        basis = part.basis
        if basis and basis.part in names:
            basis = replace(basis, part=names[basis.part])
        elif basis and basis.part in taken:  # it is not asked here, and the earlier one is another's
            basis = None
        mistakes = tuple(replace(x, slip=slips[x.slip]) for x in part.mistakes)
        yield replace(part, name=names[part.name], mistakes=mistakes, basis=basis, exercise=variant.exercise)


def _steps(whole: Variant, variant: Variant) -> Iterator[Step]:
    """Working that an earlier exercise has asked for goes on from the student's answer there."""
    values = Evaluation(variant.steps, EXACT)
    own = {part.key.step for part in variant.parts if isinstance(part.key, NumberKey | CountKey)}
    earlier = [part.key for part in whole.parts if isinstance(part.key, NumberKey | CountKey)]
    for index, step in enumerate(_moved(variant.steps, len(whole.steps))):
        alike = (x for x in earlier if whole.steps[x.step].label == step.label and index not in own)
        if source := next((x for x in alike if is_same(x.value, values[index])), None):
            uses = tuple(sorted({source.step, *step.uses}))
            yield Step(step.label, Ref(source.step), uses, (step.expr, *step.also), step.bounds)
        else:
            yield step


def _moved(value: T, offset: int) -> T:
    """The value with each reference to a step in it moved on by `offset`."""
    moved: Any = value
    match value:
        case Ref() | NumberKey() | CountKey():
            moved = replace(value, step=value.step + offset)
        case ChoiceKey():
            moved = replace(value, scores=tuple(step + offset for step in value.scores))
        case Struct() if offset and not isinstance(value, Const):
            moved = type(value)(*_moved(astuple(value), offset))
            if isinstance(value, Step):
                moved = replace(moved, uses=tuple(step + offset for step in value.uses))
        case tuple() if type(value) is tuple:
            moved = tuple(_moved(member, offset) for member in value)
    result: T = moved
    return result
