"""An explanation of an exercise's answers: what it costs, which to try, and when one counts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from grader.causes import Cause, Miscount, TwoDecimals
from grader.marks import Mark, Reading, Verdict
from grader.notes import Note
from grader.numbers import Number
from grader.search import proposals
from grader.trail import Trail
from kiai_engine.exact import HALF, ZERO, Rational
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.rounding import LOOSE, unit
from kiai_engine.variant import Part, Variant

_MOST_RIVALS = 30
_CLOSE = 0.25
"""One answer alone points at a cause only if it fits this closely, and few causes come as near."""


class Look(NamedTuple):
    """An answer by itself."""

    part: Part
    mark: Mark
    reading: Reading | None = None
    """None if there is nothing to compare."""
    strays: bool = False
    """Whether it is not the key or, for a number, lies outside the loose band."""


class Numeric(NamedTuple):
    """An answered part that is the result of a step."""

    key: NumberKey | CountKey
    value: Rational
    number: Number | None
    """None for a count."""
    mark: Mark


@dataclass
class Explanation:
    """The marks of an exercise under one cause, or under none."""

    variant: Variant
    looks: Sequence[Look]
    cause: Cause
    marks: list[Mark]
    trail: Trail

    @property
    def cost(self) -> Rational:
        pairs = zip(self.variant.parts, self.marks, strict=True)
        return sum((part.points * (1 - mark.credit()) for part, mark in pairs), ZERO)

    @property
    def left(self) -> int:
        """How many wrong numbers it leaves unexplained."""
        lost = {step for step, x in self.numbers.items() if not x.mark.credit() and not x.mark.slip}
        return len(lost - self.trail.explained)

    @cached_property
    def numbers(self) -> dict[int, Numeric]:
        """The numeric answers by step, in the order of the parts."""
        found = {}
        for (part, _, reading, _), mark in zip(self.looks, self.marks, strict=True):
            if reading is not None and isinstance(part.key, NumberKey):
                found[part.key.step] = Numeric(part.key, reading.value.value, reading.value, mark)
            elif reading is not None and isinstance(part.key, CountKey):
                found[part.key.step] = Numeric(part.key, reading.value, None, mark)
        return found


def suspects(plain: Explanation, for_remarks: bool) -> Iterator[Cause]:
    """The causes that are worth marking under, likeliest first. That of a lone error gives only a remark."""
    numbers = plain.numbers
    lost = {step: x for step, x in numbers.items() if x.mark.credit() < 1}
    if not lost:
        return
    typed = [x.number for x in numbers.values() if x.number]
    if len(typed) > 1 and all(x.places is not None and x.places <= 2 for x in typed):
        yield TwoDecimals()
    wrong = [step for step, x in lost.items() if not x.mark.credit() and not x.mark.slip]
    if not wrong and len({x.mark.slip for x in lost.values() if x.mark.slip}) > 1:
        wrong = [step for step, x in lost.items() if x.mark.slip]  # one miscount can look like several slips
    is_lone = sum(x.credit() < 1 for x in plain.marks if x.verdict is not Verdict.BLANK) == 1
    if not wrong or (is_lone and not for_remarks and not lost[wrong[0]].mark.review):
        return
    answers = {step: x.value for step, x in numbers.items()}
    tolerances = {step: _tolerance(x) for step, x in lost.items()}
    for found in proposals(plain.trail.steps, answers, tolerances, wrong):
        confirmations = found.fits - found.freedom
        is_close = found.distance <= _CLOSE * found.fits and found.rivals <= _MOST_RIVALS
        if confirmations > 1 or is_close:
            yield found.cause


def _tolerance(answer: Numeric) -> Rational:
    if isinstance(answer.key, CountKey):
        return unit(1)
    low, high = answer.key.loose
    return high - low + 3 * unit(LOOSE.places(answer.value))


def is_confirmed(other: Explanation, plain: Explanation) -> bool:
    """A cause counts when it explains most of what is wrong. What anyone may guess confirms little."""
    before, after = plain.numbers, other.numbers
    explained = [before[step] for step in other.trail.explained]
    left, is_miscount = other.left, isinstance(other.cause, Miscount)
    slips = {x.mark.slip for x in explained}
    if all(slips) and not (is_miscount and len(slips) > 1):
        return False
    if isinstance(other.cause, TwoDecimals):
        fitting = sum(x.mark.credit() > 0 and x.value not in (0, HALF, 1) for x in after.values())
        return fitting > max(left, 1)
    plain_values = (0, HALF, 1) if is_miscount else (0, 1)  # an even split has a Gini index of a half
    if any(x.value in plain_values for x in explained):
        return is_miscount and not left
    if len(explained) == 1 and not is_miscount:
        # Enough for a remark and for a choice that follows from it, but no sign of work by itself.
        return not left and (other.cost == plain.cost or plain.trail.shows_work)
    return len(explained) > 2 * left


def charged_once(variant: Variant, marks: list[Mark]) -> list[Mark]:
    """Rounding too far costs once: in the first of the parts with the fewest points."""
    coarse = [place for place, x in enumerate(marks) if x.verdict is Verdict.COARSE and x.share]
    paying = min(coarse, key=lambda place: variant.parts[place].points, default=None)
    return [
        replace(x, verdict=Verdict.ROUNDED, note=Note("coarse-again"), review=None)
        if place in coarse and place != paying
        else x
        for place, x in enumerate(marks)
    ]
