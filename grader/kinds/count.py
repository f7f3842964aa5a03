"""A whole number, which has to be exactly right."""

from collections.abc import Iterator

from grader.marks import Fit, Mark, Reading, Verdict
from grader.names import Names
from grader.numbers import beside, read_count
from grader.trail import Candidate, Trail
from kiai_engine.keys.numbers import CountKey
from kiai_engine.variant import Mistake

is_single = True


def read(text: str, key: CountKey, names: Names) -> Reading:
    number = read_count(text)
    return Reading(number.value, number.shown)


def rivals(text: str, reading: Reading, key: CountKey, names: Names) -> bool:
    return beside.has_rival(text, reading.value)


def check(reading: Reading, key: CountKey, names: Names) -> Fit:
    return Fit(Verdict.CORRECT if reading.value == key.value else Verdict.WRONG)


def follow(reading: Reading, key: CountKey, trail: Trail) -> Iterator[Candidate]:
    for low, high in trail.own_bands(key.step):
        if low == high:
            yield Candidate(CountKey(key.step, low), trail.earns([key.step]))


def slips(reading: Reading, key: CountKey, trail: Trail) -> Iterator[Mistake]:
    for name, (low, high), _ in trail.slipped_bands(key.step, reading.value):
        if low == high:
            yield Mistake(name, CountKey(key.step, low))


def carry(reading: Reading, key: CountKey, mark: Mark, trail: Trail) -> None:
    trail.carry(key.step, reading.value, (reading.value, reading.value), mark)
