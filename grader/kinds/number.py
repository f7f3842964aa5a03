"""A number, marked by the bands of its step."""

from collections.abc import Iterator

from grader.causes import TwoDecimals
from grader.marks import Fit, Mark, Reading, Verdict
from grader.names import Names
from grader.notes import Note
from grader.numbers import Number, beside, read_number
from grader.trail import Candidate, Trail
from kiai_engine.bands import Band, holds
from kiai_engine.exact import ZERO, Rational
from kiai_engine.keys.numbers import NumberKey
from kiai_engine.margins import is_within_reach, widened
from kiai_engine.rounding import LOOSE, unit
from kiai_engine.variant import Mistake

# Own values can make a step so sensitive that almost any answer would follow from them. A quotient of
# two values with two digits each, such as 0.011 / 0.015, has to stay below this.
_VAGUE_SHARE, _VAGUE_WIDTH = Rational(1, 3), Rational(1, 20)
_ROUGH_SHARE = Rational(1, 10)

is_single = True
agrees = beside.agrees


def read(text: str, key: NumberKey, names: Names) -> Reading:
    number = read_number(text)
    return Reading(number, number.shown)


def rivals(text: str, reading: Reading, key: NumberKey, names: Names) -> bool:
    return beside.has_rival(text, reading.value.value)


def check(reading: Reading, key: NumberKey, names: Names) -> Fit:
    number: Number = reading.value
    distance = abs(number.value - key.value)
    if holds(key.tight, number.value):
        return Fit(Verdict.CORRECT, distance=distance)
    if holds(key.loose, number.value):
        return Fit(Verdict.ROUNDED, distance=distance)
    places = number.places
    if (
        number.value
        and places is not None
        and places < LOOSE.places(key.value)
        and 2 * distance <= unit(places)
        and (places > 0 or number.significant != 1)
    ):
        return (
            Fit(Verdict.COARSE, ZERO, Note("one-figure")) if number.significant == 1 else Fit(Verdict.COARSE)
        )
    if abs(key.value) < 1 and number.value > 1 and holds(key.loose, number.value / 100):
        return Fit(Verdict.WRONG, note=Note("percent-sign"))
    return Fit(Verdict.WRONG)


def follow(reading: Reading, key: NumberKey, trail: Trail) -> Iterator[Candidate]:
    """Where the student's values leave the result vague, only the values exactly as typed count."""
    if isinstance(trail.cause, TwoDecimals):
        yield from _roughly(key, trail)
        return
    for own in (trail, trail.as_typed()):
        is_decided = True
        for band in own.own_bands(key.step):
            if _is_vague(band):
                is_decided = False
            else:
                is_near = is_within_reach(band, reading.value.value)
                accepted = widened(band, trail.variant, key.step) if is_near else band
                yield Candidate(_key(key.step, band, accepted), trail.earns([key.step]))
        if is_decided:
            return


def _roughly(key: NumberKey, trail: Trail) -> Iterator[Candidate]:
    """The key to two decimals, and where rounding to two on the way leads, within reason."""
    half = unit(2) / 2
    yield Candidate(_key(key.step, key.tight, (key.tight[0] - half, key.tight[1] + half)), True)
    for low, high in trail.own_bands(key.step):
        middle = (low + high) / 2
        reach = max(_VAGUE_WIDTH, _ROUGH_SHARE * abs(middle))
        band = max(low, middle - reach), min(high, middle + reach)
        yield Candidate(_key(key.step, band, band), trail.earns([key.step]))


def slips(reading: Reading, key: NumberKey, trail: Trail) -> Iterator[Mistake]:
    for name, tight, loose in trail.slipped_bands(key.step, reading.value.value):
        if not _is_vague(loose):
            yield Mistake(name, _key(key.step, tight, loose))


def carry(reading: Reading, key: NumberKey, mark: Mark, trail: Trail) -> None:
    """An answer stands for its value give or take one unit of its last digit, on the loose grid or finer."""
    number: Number = reading.value
    margin = unit(max(number.places or 0, LOOSE.places(number.value)))
    trail.carry(key.step, number.value, (number.value - margin, number.value + margin), mark)


def _key(step: int, tight: Band, loose: Band) -> NumberKey:
    return NumberKey(step, (tight[0] + tight[1]) / 2, tight, loose)


def _is_vague(band: Band) -> bool:
    return band[1] - band[0] > max(_VAGUE_WIDTH, _VAGUE_SHARE * max(abs(band[0]), abs(band[1])))
