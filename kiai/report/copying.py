"""Wrong answers that are the right ones of another sheet, and how often that happens by coincidence.

A student and another sheet get a score: the sum, over the wrong numbers that are right there, of how rare
that value is among all sheets. Named slips and choices are left out, as many people give them.

The chance needs no model of what students type. The parts of one exercise hang together, so the class
itself shows how often an exercise reaches each score: over all pairs of a student and a sheet, and over
pairs of two keys (a student who has everything wrong), whichever is more often. The suspect pair is among
them, so no exercise counts as rarer than the class can show. Exercises are drawn independently, so their
distributions convolve. That tail times the number of pairs bounds the chance for the whole class.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import reduce
from math import log
from typing import NamedTuple, TypeVar

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from grader.answers import read_numeric
from grader.marks import Verdict
from grader.notes import Unreadable
from kiai.classroom.students import Student
from kiai.results.corrections import selectors
from kiai.results.records import Result, number_of
from kiai.store import Store
from kiai.store.sheet import Sheet
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.rounding import LOOSE

FLAG_BELOW = 0.01

_NOT_OWN_WORK = (Verdict.WRONG, Verdict.FOLLOW_THROUGH)
_KEYS_SAMPLED = 500
# Makes a value that one of only four exam versions has still count as rare.
_UNSEEN_SHEETS = 20
_COMMON = 0.1
_LARGEST = 10**300

T = TypeVar("T", bound=np.generic)
_Whole = NDArray[np.intp]
_Floats = NDArray[np.float64]


class Match(Struct, frozen=True):
    part: str
    typed: str
    own_key: str
    their_part: str
    their_key: str
    sheets: int
    """The number of sheets on which this answer is right."""


class Flag(Struct, frozen=True):
    student: str
    name: str
    file: str | None
    sheet: str
    """The other sheet."""
    owner: str | None
    owner_name: str
    chance: float
    """An upper bound on the chance that any pair in the class agrees this much by coincidence."""
    wrong: int
    """How many wrong numbers were compared."""
    matches: list[Match]


class _Answer(NamedTuple):
    part: str
    slots: tuple[str, str]
    """The part by its letter and by its name, as a copier goes by either."""
    value: float
    typed: str = ""


class _Key(NamedTuple):
    part: str
    slots: tuple[str, str]
    low: float
    high: float
    key: NumberKey | CountKey


def flags(store: Store, results: Sequence[Result]) -> list[Flag]:
    """The work that may be copied, the surest first."""
    issued = store.issued()
    row_of = {sheet.code: row for row, sheet in enumerate(issued)}
    pairs = len(results) * (len(issued) - 1)
    if not pairs:
        return []
    index = _Index(store.sheet(sheet.code) for sheet in issued)
    seen, keys = _Tally(index), _Tally(index)
    best = [seen.add(row_of[x.sheet], _wrong_numbers(x, index.counts)) for x in results]
    for row, answers in enumerate(index.sample):
        keys.add(row, answers)
    tail = _tail_of_sum(seen, keys)
    students = store.all("student", Student)
    found = []
    for result, (score, row) in zip(results, best, strict=True):
        if score and (chance := pairs * float(tail[score])) < FLAG_BELOW:
            other, owner = store.sheet(issued[row].code), students.get(issued[row].owner)
            found.append(_flag(result, store.sheet(result.sheet), other, owner, chance, index))
    return sorted(found, key=lambda flag: flag.chance)


class _Index:
    """The sheets on which a number is right, by part."""

    def __init__(self, sheets: Iterable[Sheet]) -> None:
        bands: defaultdict[str, list[tuple[float, float, int]]] = defaultdict(list)
        self.size = 0
        self.sample: list[list[_Answer]] = []
        self.counts: set[str] = set()
        for row, sheet in enumerate(sheets):
            self.size, keys = row + 1, list(_keys(sheet))
            for key in keys:
                for slot in key.slots:
                    bands[slot].append((key.low, key.high, row))
            self.counts.update(key.slots[1] for key in keys if isinstance(key.key, CountKey))
            if row < _KEYS_SAMPLED:
                self.sample.append(
                    [_Answer(x.part, x.slots, float(LOOSE.nearest(x.key.value))) for x in keys]
                )
        self._bands = {slot: _sorted_bands(found) for slot, found in bands.items()}

    def sheets(self, answer: _Answer) -> _Whole:
        found = [np.zeros(0, np.intp)]
        for slot in filter(self._bands.__contains__, answer.slots):
            lows, highs, reach, rows = self._bands[slot]
            near = slice(reach.searchsorted(answer.value), lows.searchsorted(answer.value, "right"))
            found.append(rows[near][highs[near] >= answer.value])
        return np.unique(np.concatenate(found))

    def rarity(self, sheets: int) -> int:
        """The surprise of a value that so many sheets have, in whole nats. A common value has none."""
        share = sheets / (self.size + _UNSEEN_SHEETS)
        return round(-log(share)) if 0 < share <= _COMMON else 0


def _sorted_bands(bands: list[tuple[float, float, int]]) -> tuple[_Floats, _Floats, _Floats, _Whole]:
    lows, highs, rows = np.array(sorted(bands)).T.copy()
    return lows, highs, np.maximum.accumulate(highs), rows.astype(np.intp)


class _Tally:
    """How many pairs reach each score, per exercise."""

    def __init__(self, index: _Index) -> None:
        self.index, self.pairs = index, 0
        self.scores: dict[int, _Whole] = {}

    def add(self, own_row: int, answers: Iterable[_Answer]) -> tuple[int, int]:
        """Returns the best score over the whole sheet, and the row of the sheet that has it."""
        exercises: defaultdict[int, _Whole] = defaultdict(lambda: np.zeros(self.index.size, np.intp))
        for answer in answers:
            rows = self.index.sheets(answer)
            if rarity := self.index.rarity(len(rows)):
                exercises[number_of(answer.part)][rows[rows != own_row]] += rarity
        self.pairs += self.index.size - 1
        for number, scores in exercises.items():
            counts = np.bincount(scores[scores > 0])
            self.scores[number] = _padded(np.add, counts, self.scores.get(number, counts[:0]))
        total = sum(exercises.values(), np.zeros(self.index.size, np.intp))
        return int(total.max()), int(total.argmax())

    def tail(self, number: int) -> _Floats:
        """The share of pairs that reach at least each score, from 0 on."""
        reached = np.cumsum(self.scores.get(number, np.zeros(0))[:0:-1])[::-1]
        return np.concatenate(([1.0], reached / self.pairs))


def _tail_of_sum(seen: _Tally, keys: _Tally) -> _Floats:
    tails = (
        _padded(np.maximum, seen.tail(x), keys.tail(x)) for x in sorted(seen.scores.keys() | keys.scores)
    )
    total = reduce(np.convolve, (-np.diff(tail, append=0) for tail in tails), np.ones(1))
    return np.cumsum(total[::-1])[::-1]


def _padded(combine: np.ufunc, one: NDArray[T], other: NDArray[T]) -> NDArray[T]:
    shorter, longer = sorted((one, other), key=len)
    combined = longer.copy()
    combined[: len(shorter)] = combine(shorter, longer[: len(shorter)])
    return combined


def _keys(sheet: Sheet) -> Iterator[_Key]:
    for part_id, _, part in sheet.parts():
        if isinstance(part.key, NumberKey | CountKey) and abs(part.key.value) < _LARGEST:
            low, high = part.key.loose
            yield _Key(part_id, selectors(part_id, part.name)[:2], float(low), float(high), part.key)


def _wrong_numbers(result: Result, counts: set[str]) -> Iterator[_Answer]:
    for part in result.parts:
        if part.mark.verdict in _NOT_OWN_WORK:
            slots = selectors(part.id, part.name)[:2]
            with suppress(Unreadable, OverflowError):
                number = read_numeric(part.mark.typed, "count" if slots[1] in counts else "number")
                yield _Answer(part.id, slots, float(number.value), part.mark.typed)


def _flag(
    result: Result, own: Sheet, other: Sheet, owner: Student | None, chance: float, index: _Index
) -> Flag:
    wrong = list(_wrong_numbers(result, index.counts))
    own_keys, their_keys = {part_id: part.key for part_id, _, part in own.parts()}, list(_keys(other))
    matches = []
    for answer in wrong:
        fits = [x for x in their_keys if x.low <= answer.value <= x.high and set(x.slots) & set(answer.slots)]
        if fits:
            fit = next((x for x in fits if x.part == answer.part), fits[0])
            keys = own_keys[answer.part].answer(), fit.part, fit.key.answer()
            matches.append(Match(answer.part, answer.typed, *keys, len(index.sheets(answer))))
    name, source = result.student.name if result.student else "", owner or Student("")
    return Flag(
        result.label,
        name,
        result.file,
        other.code,
        source.id or None,
        source.name,
        chance,
        len(wrong),
        matches,
    )
