"""From recorded work to a frozen variant: keys, bands, mistakes and points, and the filter on the way."""

from collections.abc import Iterator
from functools import cached_property
from itertools import chain, combinations
from typing import NamedTuple

from kiai_engine.bands import Band, Bands, BandsOfAllRoutes, holds, meet
from kiai_engine.derivation import Detour, upstream
from kiai_engine.errors import ExerciseError
from kiai_engine.exact import HALF, ONE, ZERO, Rational
from kiai_engine.expressions import Op, givens_in
from kiai_engine.glossary import synonyms_of, things_in
from kiai_engine.keys import Key
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.rounding import LOOSE, ONE_DIGIT, TIGHT, unit
from kiai_engine.variant import Mistake, Part, Variant
from kiai_engine.work import Line, Work

_WIDEST = Rational(2, 100)
_PLAIN_SHARE, _LEAST_SCALE = Rational(1, 5), Rational(1, 4)
_MANY_STEPS = 3


class Flaw(Exception):
    """The reason why a draw would make a poor exercise."""


def require(condition: bool, flaw: str = "refused by the exercise") -> None:
    """Have the variant drawn again unless the condition holds."""
    if not condition:
        raise Flaw(flaw)


def asked(work: Work, final_only: bool) -> list[Line]:
    """The lines that become parts. Where none is marked as final, the last one is."""
    lines = [line for line in work.lines if line.ask]
    if not lines:
        raise ExerciseError("nothing is asked: give a step ask=True")
    return ([line for line in lines if line.ask == "final"] or lines[-1:]) if final_only else lines


def freeze(exercise_id: str, work: Work, final_only: bool = False, filtered: bool = True) -> Variant:
    """Raises Flaw for a variant in which marking could go wrong, unless it is not `filtered`."""
    lines = asked(work, final_only)
    keys = _Keys(work, lines)
    if filtered:
        keys.check()
    parts = tuple(keys.part(line, points) for line, points in zip(lines, _points(work, lines), strict=True))
    synonyms = synonyms_of(things_in(parts), work.glossaries)
    return Variant(exercise_id, tuple(work.steps), tuple(work.slips), parts, synonyms=synonyms)


def _points(work: Work, lines: list[Line]) -> list[Rational]:
    """Points by the work. The plain parts are halved until together they carry at most their share.

    An instructor's data may make most parts plain, and none of those is to be worth next to nothing.
    """
    weighed = list(zip(lines, _by_work(work, lines), strict=True))
    plain = sum(points for line, points in weighed if line.plain)
    computed = sum(points for _, points in weighed) - plain
    scale = ONE
    while computed and scale > _LEAST_SCALE and plain * scale > _PLAIN_SHARE * (computed + plain * scale):
        scale /= 2
    return [points * scale if line.plain else points for line, points in weighed]


def _by_work(work: Work, lines: list[Line]) -> Iterator[Rational]:
    """A pick among computed scores counts half. Beside single steps, a number that takes many counts double.

    A part that its author has given other points than 1 keeps those.
    """
    asked = {line.step for line in lines if line.step is not None}
    numbers = (line.step for line in lines if line.step is not None and not line.plain)
    is_long = {step: len(upstream(work.steps, step, asked) - asked) >= _MANY_STEPS for step in numbers}
    for line in lines:
        if line.points != 1:
            yield line.points
        elif isinstance(line.key, ChoiceKey) and line.key.scores and is_long:
            yield HALF
        else:
            counts_double = line.step is not None and is_long.get(line.step) and not all(is_long.values())
            yield Rational(2) if counts_double else ONE


class _Way(NamedTuple):
    """A slip, with the steps that it changes without passing through an answer."""

    slip: str
    reached: set[int]
    values: Detour[Rational]
    loose: Detour[Band]
    tight: Detour[Band]


class _Outcome(NamedTuple):
    """Where a slip ends up at one part."""

    slip: str
    tight: Detour[Band]
    value: Rational
    loose: Band


class _Keys:
    def __init__(self, work: Work, lines: list[Line]) -> None:
        self.work, self.lines, self.steps, self.values = work, lines, work.steps, work.values
        self.loose = BandsOfAllRoutes(self.steps, LOOSE)
        self.tight = Bands(self.steps, TIGHT)
        self.asked = {line.step for line in lines if line.step is not None}
        self._outcomes: dict[int, list[_Outcome]] = {}

    def check(self) -> None:
        """The cheap tests come first."""
        givens = set[Rational]().union(*(givens_in(step.expr) for step in self.steps))
        computed = [
            line.step for line in self.lines if line.step is not None and not line.plain and not line.key
        ]
        require(all(self.values[step] not in givens for step in computed), "an answer equals a given")
        for step in computed:
            band = self.loose[step]
            require(
                not any(holds(band, guess) for guess in (ZERO, HALF, ONE)), "an answer is near 0, 0.5 or 1"
            )
            require(self._is_narrow(step), "a band is too wide")
        met: set[str] = set()
        for line in self.lines:
            if line.step is not None:
                self._check_slips(line, line.step, met)
            elif isinstance(line.key, ChoiceKey) and line.key.scores:
                self._check_margin(line.key)

    def part(self, line: Line, points: Rational) -> Part:
        if line.step is None:
            assert line.key is not None
            wrong = tuple(Mistake(slip, key) for slip, key in line.mistakes.items())
            return Part(line.name, line.key, points, wrong, basis=line.basis)
        step = line.step
        key = line.key or NumberKey(step, self.values[step], self.tight[step], self._accepted(step))
        # Where the filter has not ruled a clash out, the key wins, and after it the earlier slip.
        mistakes: dict[Rational, Mistake] = {}
        for outcome in self.outcomes(step):
            printed = TIGHT.nearest(outcome.value)
            if printed not in mistakes and not holds(self.loose[step], printed):
                mistakes[printed] = Mistake(outcome.slip, self._key(line, step, outcome))
        return Part(line.name, key, points, tuple(mistakes.values()), line.plain, line.basis)

    def outcomes(self, step: int) -> list[_Outcome]:
        if step not in self._outcomes:
            self._outcomes[step] = list(self._follow_slips(step))
        return self._outcomes[step]

    @cached_property
    def _ways(self) -> list[_Way]:
        ways = []
        for slip in self.work.slips:
            reached: set[int] = set()
            hidden: set[int] = set()
            for index in range(min(slip.changes), len(self.steps)):
                if index in slip.changes or not hidden.isdisjoint(self.steps[index].uses):
                    reached.add(index)
                    if index not in self.asked:
                        hidden.add(index)
            loose, tight = Detour(self.loose, slip.changes, hidden), Detour(self.tight, slip.changes, hidden)
            ways.append(_Way(slip.name, reached, Detour(self.values, slip.changes, hidden), loose, tight))
        return ways

    def _follow_slips(self, step: int) -> Iterator[_Outcome]:
        for way in self._ways:
            if step in way.reached:
                try:
                    yield _Outcome(way.slip, way.tight, way.values.afresh(step), way.loose.afresh(step))
                except ArithmeticError:
                    continue

    def _key(self, line: Line, step: int, outcome: _Outcome) -> Key:
        if line.key:
            return CountKey(step, outcome.value)
        return NumberKey(step, outcome.value, outcome.tight.afresh(step), outcome.loose)

    def _check_slips(self, line: Line, step: int, met: set[str]) -> None:
        """Each slip must stand apart from the key and from other slips, at the first part it reaches."""
        if all(way.slip in met for way in self._ways if step in way.reached):
            return
        shown = [x for x in self.outcomes(step) if not (line.plain and x.value == self.values[step])]
        shown = [x for x in shown if x.slip not in self.work.unfiltered]
        clash = any(x.slip not in met and meet(x.loose, self.loose[step]) for x in shown)
        require(not clash, "a slip gives the right answer")
        for one, other in combinations(shown, 2):
            if meet(one.loose, other.loose):
                require(one.slip == other.slip or {one.slip, other.slip} <= met, "two slips look alike")
        met.update(outcome.slip for outcome in shown)

    def _check_margin(self, key: ChoiceKey) -> None:
        bands = {option: self.loose[step] for option, step in zip(key.options, key.scores, strict=True)}
        losers = [band for option, band in bands.items() if option not in key.right]
        require(
            not any(meet(bands[x], loser) for x in key.right for loser in losers), "a choice is a near tie"
        )

    def _accepted(self, step: int) -> Band:
        """A band that only an unfiltered variant has is cut short of the key's one-digit rounding."""
        value, (low, high) = self.values[step], self.loose[step]
        rough = ONE_DIGIT.nearest(value)
        if self._is_narrow(step) or LOOSE.down(value) <= rough <= LOOSE.up(value):
            return low, high
        gap = unit(LOOSE.places(value))
        return (max(low, rough + gap), high) if rough < value else (low, min(high, rough - gap))

    def _is_narrow(self, step: int) -> bool:
        """A difference is no more precise than its terms, and is measured against those."""
        expr = self.steps[step].expr
        terms = expr.operands if isinstance(expr, Op) and expr.operator in ("+", "-") else ()
        low, high = self.loose[step]
        sizes = chain([self.values[step]], map(self.values.of, terms))
        return any(high - low <= 2 * _WIDEST * abs(size) for size in sizes)
