"""Marking one exercise: each answer gets the first verdict that fits it."""

from collections.abc import Sequence

from msgspec.structs import replace

from grader.answers import is_blank, read
from grader.kinds import kind
from grader.marks import RIGHT, Mark, Reading, Verdict
from grader.names import Names
from grader.notes import Note, Unreadable
from grader.trail import Answered, Candidate, Trail
from kiai_engine.keys.open import OpenKey
from kiai_engine.variant import Part, Variant


def mark(variant: Variant, answers: Sequence[str]) -> list[Mark]:
    """A mark per part, from the text typed for each."""
    names = Names.of(variant)
    trail = Trail(variant, anchored=True)
    marks = _mark_all(answers, trail, names)
    if trail.needed_anchor and not trail.has_anchor:
        return _mark_all(answers, Trail(variant, anchored=False), names)
    return marks


def _mark_all(answers: Sequence[str], trail: Trail, names: Names) -> list[Mark]:
    marks = []
    for part, typed in zip(trail.variant.parts, answers, strict=True):
        try:
            marks.append(_mark_part(part, typed, trail, names))
        except Unreadable as unreadable:
            marks.append(Mark(typed, Verdict.UNREADABLE, note=unreadable.note, review="unreadable"))
        except Exception as error:  # a failure of ours goes to a person, and stops nothing else
            note = Note("grader-failed", {"error": repr(error)})
            marks.append(Mark(typed, Verdict.UNREADABLE, note=note, review="grader-failed"))
    return marks


def _mark_part(part: Part, typed: str, trail: Trail, names: Names) -> Mark:
    if isinstance(part.key, OpenKey):  # also when nothing is typed: the answer may be on paper
        return Mark(typed, Verdict.OPEN, review="open-question")
    if is_blank(typed, part.key, names):
        return Mark(typed, Verdict.BLANK)
    reading = read(typed, part.key, names)
    own_kind = kind(part.key.kind)
    fit = own_kind.check(reading, part.key, names)
    result = Mark(typed, fit.verdict, reading.shown, fit.share, fit.note)
    if fit.verdict not in RIGHT:
        result = _second_look(result, reading, part, trail, names)
    own_kind.carry(reading, part.key, result, trail)
    trail.answered[part.name] = Answered(part.key, reading, result)
    return result


def _second_look(first: Mark, reading: Reading, part: Part, trail: Trail, names: Names) -> Mark:
    """For an answer that is not the key: follow-through, then slips, then what the first look found."""
    own_kind = kind(part.key.kind)
    candidates = list(own_kind.follow(reading, part.key, trail))
    if part.basis and (source := trail.answered.get(part.basis.part)):
        implied = kind(source.key.kind).imply(source.reading, source.key, part.key, part.basis.facts)
        if (
            implied
            and source.mark.verdict in RIGHT
            and own_kind.check(reading, implied, names).verdict in RIGHT
        ):
            return Mark(first.typed, Verdict.CORRECT, first.read_as, note=Note("by-own-answer"))
        if implied:  # an answer that shows no work at all could be made to imply anything
            candidates.append(Candidate(implied, source.mark.credit() > 0 or source.mark.slip is not None))
    own = [(own_kind.check(reading, key, names), earned) for key, earned in candidates]
    if any(fit.verdict in RIGHT and earned for fit, earned in own):
        return Mark(first.typed, Verdict.FOLLOW_THROUGH, first.read_as)
    review = "follow-through-refused" if any(fit.verdict in RIGHT for fit, _ in own) else None

    mistakes = (*part.mistakes, *own_kind.slips(part.key, trail))
    fits = [(own_kind.check(reading, mistake.key, names), mistake.slip) for mistake in mistakes]
    if slips := [(fit, slip) for fit, slip in fits if fit.verdict in RIGHT]:
        fit, slip = min(slips, key=lambda found: found[0].distance)
        if first.verdict is Verdict.PARTIAL:  # naming the mistake takes nothing from what is right
            return replace(first, slip=slip, review=review)
        note = None if fit.verdict is Verdict.CORRECT else Note("probably")
        return Mark(first.typed, Verdict.SLIP, first.read_as, note=note, slip=slip, review=review)

    coarse = [fit for fit, earned in own if earned and fit.verdict is Verdict.COARSE and fit.share]
    if coarse and first.verdict is Verdict.WRONG:
        return Mark(first.typed, Verdict.COARSE, first.read_as, note=Note("coarse-follow-through"))
    if review and first.verdict is Verdict.WRONG:
        return replace(first, note=Note(review), review=review)
    return replace(first, review=review)
