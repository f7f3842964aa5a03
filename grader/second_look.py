"""The verdict of an answer that is not the key, given the answers before it."""

from collections.abc import Iterable, Sequence
from functools import partial

from msgspec.structs import replace

from grader.causes import NO_CAUSE, Cause, TwoDecimals
from grader.explanations import Look
from grader.kinds import kind
from grader.marks import RIGHT, Mark, Reading, Verdict
from grader.names import Names
from grader.notes import Note
from grader.trail import Trail
from kiai_engine.bands import holds
from kiai_engine.keys import Key
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.margins import kept_apart
from kiai_engine.variant import Part


def second_look(look: Look, reading: Reading, looks: Sequence[Look], trail: Trail, cause: Cause) -> Mark:
    """For an answer that is not the key: follow-through, the cause, rounding, a slip, or the first look."""
    part, first = look.part, look.mark
    own_kind, names = kind(part.key.kind), trail.names
    if isinstance(part.key, NumberKey) and trail.selects_right_answer(part.key.step, reading.value.value):
        is_after_error = trail.is_after_error(part.key.step)
        return first.revised(Verdict.FOLLOW_THROUGH if is_after_error else Verdict.ROUNDED)
    if (implied := _by_basis(look, reading, trail)) is not None:
        if implied.credit() == 1 or implied.review:
            return implied
        first = first if first.credit() else implied  # another route may still earn it all

    slip = partial(nearest_slip, reading, part, trail)
    is_refused = False
    for key, earned in own_kind.follow(reading, part.key, trail):
        fit = own_kind.check(reading, key, names)
        # Only the margin lets a fit be ROUNDED, and a margin stops where a slip begins.
        follows = fit.verdict is Verdict.CORRECT or (fit.verdict is Verdict.ROUNDED and not slip())
        if follows and earned and (verdict := _own_verdict(reading, part, trail)):
            return first.revised(verdict)
        is_refused |= follows and not earned
        if earned and fit.verdict is Verdict.COARSE and fit.share and not first.credit():
            first = first.revised(Verdict.COARSE, Note("coarse-follow-through"))
        if earned and fit.verdict is Verdict.PARTIAL and fit.share > first.credit():
            first = first.revised(Verdict.PARTIAL, fit.note, fit.share)

    supposed = () if cause is NO_CAUSE else own_kind.follow(reading, part.key, trail.supposing(cause))
    if any(earned and _fits(reading, key, names) for key, earned in supposed):
        return _caused(first, part, trail, cause)
    if is_refused:
        return _refused(first)
    if isinstance(part.key, NumberKey) and trail.repeats_error(part.key, reading.value.value):
        return first.revised(Verdict.FOLLOW_THROUGH)
    named = slip()
    others = (other for other in looks if other is not look)
    if not named or (_is_two_decimals(first, reading) and not _shows_in(others, named[0], names)):
        return first
    name, is_close = named
    if first.verdict is Verdict.PARTIAL:  # naming the mistake takes nothing from what is right
        return replace(first, slip=name)
    return replace(first.revised(Verdict.SLIP, None if is_close else Note("probably")), slip=name)


def _by_basis(look: Look, reading: Reading, trail: Trail) -> Mark | None:
    """The mark by an earlier answer that the part builds on, such as the student's own set or tree."""
    part, first = look.part, look.mark
    if not part.basis or not (source := trail.answered.get(part.basis.part)):
        return None
    implied = kind(source.key.kind).imply(source.reading, source.key, part.key, part.basis.facts)
    if not implied:
        return None
    fit = kind(implied.kind).check(reading, implied, trail.names)
    # An answer that shows no work at all could be made to imply anything.
    has_work = source.mark.credit() > 0 or source.mark.slip is not None
    if fit.verdict in RIGHT and source.mark.verdict in RIGHT:
        return first.revised(Verdict.CORRECT, Note("by-own-answer"))
    if fit.verdict in RIGHT:
        return first.revised(Verdict.FOLLOW_THROUGH) if has_work else _refused(first)
    if fit.verdict is Verdict.COARSE and fit.share and has_work:
        return first.revised(Verdict.COARSE, Note("coarse-follow-through"))
    return None


def _fits(reading: Reading, key: Key, names: Names) -> bool:
    return kind(key.kind).check(reading, key, names).verdict in RIGHT


def _own_verdict(reading: Reading, part: Part, trail: Trail) -> Verdict | None:
    """Without an error before it, an answer that follows from the student's own is another valid route."""
    if not isinstance(part.key, NumberKey):
        return Verdict.FOLLOW_THROUGH if trail.has_errors else Verdict.ROUNDED
    if trail.is_after_error(part.key.step):
        return Verdict.FOLLOW_THROUGH
    value = reading.value.value
    is_apart = trail.has_strayed_into(part.key.step) or holds(kept_apart((value, value), part), value)
    return Verdict.ROUNDED if is_apart else None


def _is_two_decimals(first: Mark, reading: Reading) -> bool:
    """Whether the answer is the right value to two decimals, whatever else may give that number."""
    return first.verdict is Verdict.COARSE and first.share > 0 and reading.value.places >= 2


def _shows_in(looks: Iterable[Look], slip: str, names: Names) -> bool:
    """Whether this slip was made in a part that rounding does not explain."""
    return any(
        _fits(reading, mistake.key, names)
        for part, first, reading, _ in looks
        if reading and first.verdict is Verdict.WRONG
        for mistake in part.mistakes
        if mistake.slip == slip
    )


def _refused(first: Mark) -> Mark:
    note = Note("follow-through-refused") if first.verdict is Verdict.WRONG else first.note
    return replace(first, note=note, review="follow-through-refused")


def _caused(first: Mark, part: Part, trail: Trail, cause: Cause) -> Mark:
    """The first number that follows from the cause pays for it."""
    if not isinstance(part.key, NumberKey | CountKey):
        return first.revised(Verdict.FOLLOW_THROUGH)
    is_paid = bool(trail.explained)
    trail.explained.add(part.key.step)
    if isinstance(cause, TwoDecimals):
        return first if first.credit() else first.revised(Verdict.COARSE, Note("rough"))
    if is_paid:
        return first.revised(Verdict.FOLLOW_THROUGH, Note("same-cause"))
    return first.revised(Verdict.WRONG, cause.note())


def nearest_slip(reading: Reading, part: Part, trail: Trail) -> tuple[str, bool] | None:
    """The name of the slip that fits best, and whether it fits closely."""
    own_kind = kind(part.key.kind)
    mistakes = (*part.mistakes, *own_kind.slips(reading, part.key, trail))
    fits = [(own_kind.check(reading, mistake.key, trail.names), mistake.slip) for mistake in mistakes]
    if slips := [(fit, slip) for fit, slip in fits if fit.verdict in RIGHT]:
        fit, slip = min(slips, key=lambda found: found[0].distance)
        return slip, fit.verdict is Verdict.CORRECT
    return None
