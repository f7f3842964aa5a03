"""The names of an exercise's parts. They are found by drawing it in each of its forms."""

from collections.abc import Iterator, Sequence
from typing import Any

from kiai_engine.errors import KiaiError
from kiai_engine.exercise import Drawer, Drawn, Exercise
from kiai_engine.messages import did_you_mean

_DRAWS, _DRAWS_PER_FORM = 16, 4


def samples(exercise: Exercise[Any]) -> Iterator[Drawn]:
    """Variants that between them have every part."""
    yield from map(Drawer(exercise), range(_DRAWS))
    yield Drawer(exercise, final_only=True)(0)
    for name, option in exercise.options.items():
        if name != "scenario" and option.values and not option.within:
            for value in (*option.values, *option.on_request):
                yield from map(Drawer(exercise, {name: value}), range(_DRAWS_PER_FORM))


def meant(exercise: Exercise[Any], written: Sequence[str]) -> tuple[str, ...]:
    """The parts that these names mean. It draws no further than it takes to find them."""
    known: dict[str, str] = {}
    for drawn in samples(exercise):
        known |= {_spelling(part.name): part.name for part in drawn.variant.parts}
        if all(_spelling(name) in known for name in written):
            return tuple(dict.fromkeys(known[_spelling(name)] for name in written))
    unknown, names = next(name for name in written if _spelling(name) not in known), list(known.values())
    hint = did_you_mean(unknown, names)
    raise KiaiError(f"{exercise.id} has no part {unknown!r}.{hint} Its parts are: {', '.join(names)}.")


def _spelling(name: str) -> str:
    return name.strip().lower().replace("_", "-")
