"""A set of conjunctive hypotheses, in any order. Later parts go on from the student's own S and G."""

from collections.abc import Mapping
from dataclasses import replace as with_boundary
from typing import NamedTuple

from msgspec.structs import replace

from grader.marks import RIGHT, Fit, Mark, Reading, Verdict
from grader.names import Names
from grader.notes import Note
from grader.reading.conjunctions import read_hypotheses
from grader.reading.mentions import named_in
from grader.trail import Answered, Trail
from kiai_engine.exact import Rational
from kiai_engine.keys import Key
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.hypotheses import OWN_BOUNDARIES, HypothesesKey, written
from kiai_engine.keys.numbers import CountKey
from kiai_engine.learning import version_space
from kiai_engine.learning.version_space import ANY, NOTHING, Hypothesis, VersionSpace, includes

_LEAST_SIZE = 3
"""A smaller space of the student's own leaves nothing to work out."""


class _Own(NamedTuple):
    space: VersionSpace
    seen: int
    """How many examples it has taken in."""
    has_shown_work: bool = False


def read(text: str, key: HypothesesKey, names: Names) -> Reading:
    members = read_hypotheses(text, key, names)
    return Reading(members, written(members, names.shown))


def rivals(text: str, reading: Reading, key: HypothesesKey, names: Names) -> bool:
    return "?" in text or any(named_in(text, (name, *values), names) for name, values in key.domains)


def check(reading: Reading, key: HypothesesKey, names: Names) -> Fit:
    """A wrong member cancels a right one. The boundary as it was before the last example earns nothing."""
    typed: tuple[Hypothesis, ...] = reading.value
    missing = [one for one in key.members if one not in typed]
    extra = [one for one in typed if one not in key.members]
    if not missing and not extra:
        return Fit(Verdict.CORRECT)
    note = _why_not(extra[0], key, names) if extra else _note("missing", missing, names)
    net = len(typed) - 2 * len(extra)
    if net <= 0 or set(typed) == set(_space(key, key.seen - 1).part(key.role)):
        return Fit(Verdict.WRONG, note=note)
    return Fit(Verdict.PARTIAL, Rational(net, len(key.members)), note)


def _why_not(hypothesis: Hypothesis, key: HypothesesKey, names: Names) -> Note:
    for number, (values, positive) in enumerate(key.examples[: key.seen], 1):
        if includes(hypothesis, values) != positive:
            code = "too-specific" if positive else "too-general"
            return _note(code, [hypothesis], names, example=str(number))
    return _note(f"not-{key.role}", [hypothesis], names)


def _note(code: str, hypotheses: list[Hypothesis], names: Names, **facts: str) -> Note:
    return Note(f"hypotheses-{code}", {"hypotheses": written(hypotheses, names.shown), **facts})


def carry(reading: Reading, key: HypothesesKey, mark: Mark, trail: Trail) -> None:
    """S and G are separate parts and later ones need both, so they are kept as one answer beside them."""
    if key.role == "between":
        return
    earlier = trail.answered.get(OWN_BOUNDARIES)
    own = earlier.reading.value if earlier else None
    space = with_boundary(_space(key, key.seen, own), **{key.role: reading.value})
    has_shown_work = bool(own and own.has_shown_work) or _shows_work(reading.value, key, mark)
    is_idle = not reading.value or any(set(one) <= {ANY, NOTHING} for one in reading.value)
    counts = mark.verdict in RIGHT or (has_shown_work and not is_idle)
    together = Mark(mark.typed, Verdict.FOLLOW_THROUGH if counts else Verdict.WRONG)
    own = _Own(space, key.seen, has_shown_work)
    trail.answered[OWN_BOUNDARIES] = Answered(key, Reading(own, reading.shown), together)


def _shows_work(typed: tuple[Hypothesis, ...], key: HypothesesKey, mark: Mark) -> bool:
    """S has one member and so no partial credit, but one wrong place in it is no guess."""
    if mark.credit() or mark.slip:
        return True
    return len(typed) == len(key.members) == 1 and sum(map(str.__ne__, *typed, *key.members)) == 1


def imply(reading: Reading, key: HypothesesKey, later: Key, facts: Mapping[str, str]) -> Key | None:
    own: _Own = reading.value
    if len(own.space.specific) != 1 or NOTHING in own.space.specific[0]:
        return None
    if isinstance(later, HypothesesKey):
        members = _space(key, later.seen, own).part(later.role)
        return replace(later, members=members) if members else None
    space = _space(key, len(key.examples), own)
    if (size := space.size()) < _LEAST_SIZE:
        return None
    if isinstance(later, CountKey):
        return replace(later, value=Rational(size))
    if isinstance(later, ChoiceKey):
        options = dict(zip(version_space.Verdict, later.options, strict=True))
        return replace(later, right=(options[space.verdict(facts)],))
    return None


def _space(key: HypothesesKey, until: int, own: _Own | None = None) -> VersionSpace:
    """After so many examples: from the start, or from where the student had got to."""
    space, seen, _ = own or _Own(VersionSpace.of(dict(key.domains)), 0)
    for values, positive in key.examples[seen:until]:
        space = space.after(dict(zip(space.domains, values, strict=True)), positive=positive)
    return space
