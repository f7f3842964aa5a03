"""Marking one exercise by the simplest explanation of all of its answers.

Each answer gets the first verdict that fits it. Where marks are lost, that is done again for each cause that
may lie behind them, and the explanation that costs the student least is kept.
"""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from grader.answers import is_blank, read
from grader.causes import NO_CAUSE, Cause
from grader.explanations import Explanation, Look, charged_once, is_confirmed, suspects
from grader.kinds import kind
from grader.marks import RIGHT, Mark, Verdict
from grader.members import by_exercise
from grader.names import Names
from grader.notes import Note, Unreadable
from grader.remarks import is_one_slip_of_the_pen, with_remarks
from grader.second_look import nearest_slip, second_look
from grader.trail import Answered, Trail
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.keys.open import OpenKey
from kiai_engine.margins import accepted, is_within_reach
from kiai_engine.variant import LONG, Part, Variant


def mark(variant: Variant, answers: Sequence[str], remarks: bool = True) -> list[Mark]:
    """A mark per part, from the text typed for each. Without `remarks`, only the notes may say less."""
    if variant.exercise == LONG:
        return by_exercise(variant, answers, _mark_one)
    return _mark_one(variant, answers, remarks)


def _mark_one(variant: Variant, answers: Sequence[str], remarks: bool = True) -> list[Mark]:
    names = Names.of(variant)
    looks: list[Look] = []
    for part, typed in zip(variant.parts, answers, strict=True):
        looks.append(_first_look(variant, part, typed, names, looks))
    if not any(look.strays for look in looks):
        return [look.mark for look in looks]
    plain = _explain(variant, looks, NO_CAUSE)
    try:
        best = _cheapest(plain, suspects(plain, remarks))
        return with_remarks(best) if remarks else best.marks
    except Exception as error:
        return [_failed(x.typed, error) if x.verdict is Verdict.WRONG else x for x in plain.marks]


def _cheapest(plain: Explanation, causes: Iterable[Cause]) -> Explanation:
    best = plain
    for cause in causes:
        other = _explain(plain.variant, plain.looks, cause)
        # On a tie, a cause tells the student more than none does.
        if is_confirmed(other, plain) and (
            other.cost < best.cost or (best is plain and other.cost == best.cost)
        ):
            best = other
            if not best.left:
                break
    return best


def _first_look(variant: Variant, part: Part, typed: str, names: Names, earlier: Sequence[Look]) -> Look:
    """An answer by itself, against the key."""
    if isinstance(part.key, OpenKey):  # also when nothing is typed: the answer may be on paper
        return Look(part, Mark(typed, Verdict.OPEN, review="open-question"))
    try:
        if is_blank(typed, part.key, names):
            return Look(part, Mark(typed, Verdict.BLANK))
        own_kind = kind(part.key.kind)
        reading = read(typed, own_kind.refer(part.key, ((x.part.key, x.reading) for x in earlier)), names)
        fit = own_kind.check(reading, part.key, names)
        strays = fit.verdict not in RIGHT
        if (
            strays
            and isinstance(part.key, NumberKey)
            and is_within_reach(part.key.loose, reading.value.value)
        ):
            fit = own_kind.check(reading, replace(part.key, loose=accepted(variant, part)), names)
        note = fit.note or (own_kind.contrast(reading, part.key, names) if strays else None)
        return Look(part, Mark(typed, fit.verdict, reading.shown, fit.share, note), reading, strays)
    except Unreadable as unreadable:
        return Look(part, Mark(typed, Verdict.UNREADABLE, note=unreadable.note, review="unreadable"))
    except Exception as error:
        return Look(part, _failed(typed, error))


def _failed(typed: str, error: Exception) -> Mark:
    """A failure of ours goes to a person, and stops nothing else."""
    note = Note("grader-failed", {"error": repr(error)})
    return Mark(typed, Verdict.UNREADABLE, note=note, review="grader-failed")


def _explain(variant: Variant, looks: Sequence[Look], cause: Cause) -> Explanation:
    def climbed(anchored: bool) -> Explanation:
        trail = Trail(variant, anchored)
        marks = list(_climb(looks, trail, cause))
        return Explanation(variant, looks, cause, charged_once(variant, marks), trail)

    trusting = climbed(anchored=True)
    is_as_first_seen = trusting.marks == [look.mark for look in looks]
    if is_as_first_seen or trusting.trail.shows_work or is_one_slip_of_the_pen(trusting):
        return trusting
    return climbed(anchored=False)


def _climb(looks: Sequence[Look], trail: Trail, cause: Cause) -> Iterator[Mark]:
    for look in looks:
        part, result, reading, strays = look
        try:
            if reading is not None:
                if result.verdict in RIGHT and strays and nearest_slip(reading, part, trail):
                    result = result.revised(Verdict.WRONG)  # the margin stops there
                    look = look._replace(mark=result)
                if result.verdict not in RIGHT:
                    result = second_look(look, reading, looks, trail, cause)
                if strays and isinstance(part.key, NumberKey | CountKey):
                    trail.strayed.add(part.key.step)
                kind(part.key.kind).carry(reading, part.key, result, trail)
                trail.answered[part.name] = Answered(part.key, reading, result)
        except Exception as error:
            result = _failed(result.typed, error)
        yield result
