"""Some of the named members. It is compared with the right set that it comes nearest to."""

from collections.abc import Collection, Mapping

from msgspec.structs import replace

from grader.marks import Fit, Reading, Verdict, partly
from grader.names import Names
from grader.notes import Note
from grader.reading.mentions import named_in
from grader.reading.subsets import member_spellings, read_subset
from kiai_engine.exact import ZERO, Rational
from kiai_engine.keys import Key
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.keys.sets import JOINT, SetKey, written
from kiai_engine.rounding import LOOSE, TIGHT


def read(text: str, key: SetKey, names: Names) -> Reading:
    chosen = tuple(x for x in read_subset(text, key, names) if x not in key.settled)
    return Reading(chosen, written(chosen, names.shown))


def rivals(text: str, reading: Reading, key: SetKey, names: Names) -> bool:
    meaning = member_spellings(key, names)
    return any(meaning[x] not in reading.value for x in named_in(text, meaning, names))


def contradicts(text: str, reading: Reading, key: SetKey, names: Names) -> bool:
    """Also a reason may add a member."""
    meaning = member_spellings(key, names)
    return any(meaning[x] in {*key.members} - {*reading.value} for x in named_in(text, meaning, names))


def check(reading: Reading, key: SetKey, names: Names) -> Fit:
    chosen = set(reading.value)
    nearest = min(key.right, key=lambda right: (-_share(chosen, right, key), len(chosen ^ set(right))))
    if chosen == set(nearest):
        return Fit(Verdict.CORRECT)
    facts = {
        "missing": names.listed(x for x in nearest if x not in chosen),
        "extra": names.listed(x for x in reading.value if x not in nearest),
        "nearest": written(nearest, names.shown) if key.right[1:] else "",
    }
    return partly(_share(chosen, nearest, key), Note("set-differs", facts))


def _share(chosen: set[str], right: Collection[str], key: SetKey) -> Rational:
    """A wrong member cancels a right one, and more where there are few, so that naming all earns nothing."""
    # Among several right sets almost any member is in one, so only a whole set shows anything.
    if not right or (key.right[1:] and not chosen.issuperset(right)):
        return ZERO
    extras_that_cancel_all = max(1, min(len(right), len(key.members) - len(right)))
    found = Rational(len(chosen.intersection(right)), len(right))
    return max(ZERO, found - Rational(len(chosen.difference(right)), extras_that_cancel_all))


def imply(reading: Reading, key: SetKey, later: Key, facts: Mapping[str, str]) -> Key | None:
    """The facts are `outcomes`: the largest set among them that lies within the answer decides."""
    held = [listed for listed in facts if set(listed.split(JOINT)) <= {"", *reading.value}]
    if not held or not (outcome := facts[max(held, key=len)]):
        return None
    match later:
        case ChoiceKey():
            return replace(later, right=(outcome,))
        case SetKey():
            return replace(later, right=(tuple(outcome.split(JOINT)),))
        case CountKey():
            return replace(later, value=Rational(outcome))
        case NumberKey():
            value = Rational(outcome)
            tight, loose = ((grid.down(value), grid.up(value)) for grid in (TIGHT, LOOSE))
            return NumberKey(later.step, value, tight, loose)
    return None
