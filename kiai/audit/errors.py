"""Students who get one thing wrong and carry on correctly, or who round too far."""

import random
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from grader.causes import NO_CAUSE, Cause, Misread, Supposing, TwoDecimals, miscounts, sources
from grader.ladder import mark
from grader.marks import Mark, Verdict
from grader.typos import as_text, digit_changes, misreadings, swaps
from kiai.audit.students import SimulatedStudent, wrong_operation
from kiai_engine.bands import holds
from kiai_engine.derivation import EXACT
from kiai_engine.exact import ZERO, Rational
from kiai_engine.expressions import Const, Rows
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.rounding import LOOSE
from kiai_engine.variant import Variant

_NOTICEABLE = Rational(1, 100)
"""An error that moves an answer by a smaller share than this need not be found."""


class Outcome(NamedTuple):
    """One figure of one student."""

    figure: str
    amount: float


def outcomes(variant: Variant, rng: random.Random) -> Iterator[Outcome]:
    """Nothing for an exercise without numbers."""
    keys = [part.key for part in variant.parts if isinstance(part.key, NumberKey | CountKey)]
    if not keys:
        return
    yield from _mistyping(variant, rng.choice(keys), rng)
    yield from _miscalculating(variant, rng)
    yield from _misreading(variant, keys, rng)
    for figure, on_the_way in (("two_decimals", False), ("rounded_to_two", True)):
        answers = SimulatedStudent(variant, rng).roughly(TwoDecimals.precision, on_the_way).answers()
        yield Outcome(figure, _loss(variant, mark(variant, answers), None))


def _mistyping(variant: Variant, key: NumberKey | CountKey, rng: random.Random) -> Iterator[Outcome]:
    """Swaps two digits of an answer, or gets one digit or the sign wrong."""
    right = LOOSE.nearest(key.value)
    text = as_text(right)
    ways = {"swap": [*swaps(text)], "digit": [*digit_changes(text)], "sign": [-right]}
    way = rng.choice([name for name, values in ways.items() if values])
    value = rng.choice(ways[way])
    if not value or abs(value - right) <= _NOTICEABLE * abs(right):
        return
    marks = mark(variant, SimulatedStudent(variant, rng, known={key.step: value}).answers())
    first = [part.key for part in variant.parts].index(key)
    yield from _one_error(variant, marks, first)
    if way != "sign":
        yield Outcome("misdiagnosed", any(map(_accuses, marks)))
    if way == "swap":
        yield Outcome("pointed_at", _has_note(marks, "digits-swapped"))


def _miscalculating(variant: Variant, rng: random.Random) -> Iterator[Outcome]:
    changes = wrong_operation(variant, rng)
    first = _first_to_differ(variant, Supposing(variant.steps, EXACT, NO_CAUSE, {}, changes))
    if first is not None:
        yield from _one_error(
            variant, mark(variant, SimulatedStudent(variant, rng, changes).answers()), first
        )


def _misreading(
    variant: Variant, keys: Sequence[NumberKey | CountKey], rng: random.Random
) -> Iterator[Outcome]:
    """Miscopies one given, or miscounts one row, and uses that throughout."""
    found = list(dict.fromkeys(x for key in keys for x in sources(variant.steps, key.step, ())))
    counts, givens = [x for x in found if isinstance(x, Rows)], [x for x in found if isinstance(x, Const)]
    cause: Cause
    if counts:
        cause = rng.choice([x for alike in miscounts(counts) for x in alike])
    elif givens and (used := misreadings((given := rng.choice(givens)).value)):
        cause = Misread(given, rng.choice(used))
    else:
        return
    first = _first_to_differ(variant, Supposing(variant.steps, EXACT, cause, {}))
    if first is not None:
        marks = mark(variant, SimulatedStudent(variant, rng, cause=cause).answers())
        yield Outcome("misread_loss", _loss(variant, marks, first))
        yield Outcome("pointed_at", _has_note(marks, "miscounted" if counts else "misread"))
        yield Outcome("misdiagnosed", any(map(_accuses, marks)))


def _one_error(variant: Variant, marks: Sequence[Mark], first: int) -> Iterator[Outcome]:
    """A student who gets a count that is not whole would not carry on."""
    if any(x.verdict is Verdict.UNREADABLE for x in marks):
        return
    yield Outcome("error_loss", _loss(variant, marks, first))
    yield Outcome("error_reviews", sum(x.review is not None for x in marks))


def _first_to_differ(variant: Variant, values: Supposing[Rational]) -> int | None:
    """The first part that comes out otherwise. None if there is none, or if the student gets stuck."""
    keys = {place: x.key for place, x in enumerate(variant.parts) if isinstance(x.key, NumberKey | CountKey)}
    try:
        differing = [place for place, key in keys.items() if not holds(key.loose, values[key.step])]
    except ArithmeticError:
        return None
    return min(differing, default=None)


def _loss(variant: Variant, marks: Sequence[Mark], first: int | None) -> float:
    """The share of the exercise that is lost, beyond the part in which the error first shows."""
    lost = sum(
        part.points * (1 - x.credit()) for part, x in zip(variant.parts, marks, strict=True) if x.typed
    )
    fair = ZERO if first is None else variant.parts[first].points
    return float(max(ZERO, lost - fair) / sum(part.points for part in variant.parts))


def _accuses(result: Mark) -> bool:
    return result.slip is not None and (result.note is None or result.note.code != "probably")


def _has_note(marks: Sequence[Mark], code: str) -> bool:
    return any(x.note is not None and x.note.code == code for x in marks)
