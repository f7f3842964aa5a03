"""From recorded work to a frozen variant: keys, bands, mistakes and points, and the filter on the way."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from kiai_engine.bands import Band, Bands, BandsOfAllRoutes, holds, meet
from kiai_engine.derivation import EXACT, Evaluation, Slip
from kiai_engine.errors import ExerciseError
from kiai_engine.exact import HALF, ONE, ZERO, Rational
from kiai_engine.expressions import Const, Op, leaves
from kiai_engine.keys import Key
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.rounding import LOOSE, TIGHT, Precision, unit
from kiai_engine.variant import Mistake, Part, Variant
from kiai_engine.work import Line, Work

_WIDEST = Rational(2, 100)
_PLAIN_SHARE = Rational(1, 5)
_LONGEST_NAME = 40
_ONE_FIGURE = Precision(decimals=0, figures=1)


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
    parts = tuple(keys.part(line, points) for line, points in zip(lines, _points(lines), strict=True))
    names = {english: dutch for english, dutch in work.dutch.items() if len(english) <= _LONGEST_NAME}
    return Variant(exercise_id, tuple(work.steps), tuple(work.slips), parts, names)


def _points(lines: list[Line]) -> list[Rational]:
    """The plain parts are halved until together they carry at most their share."""
    plain = sum(line.points for line in lines if line.plain)
    computed = sum(line.points for line in lines) - plain
    scale = ONE
    while computed and plain * scale > _PLAIN_SHARE * (computed + plain * scale):
        scale /= 2
    return [line.points * scale if line.plain else line.points for line in lines]


class _Outcome(NamedTuple):
    """Where a slip ends up at one part."""

    slip: Slip
    clean: frozenset[int]
    value: Rational
    loose: Band


class _Keys:
    def __init__(self, work: Work, lines: list[Line]) -> None:
        self.work, self.lines, self.steps, self.values = work, lines, work.steps, work.values
        self.loose = BandsOfAllRoutes(self.steps, LOOSE)
        self.tight = Bands(self.steps, TIGHT)
        self.asked = {line.step for line in lines if line.step is not None}
        self.reach = [(slip, self._reach(slip)) for slip in work.slips]
        self._outcomes: dict[int, list[_Outcome]] = {}

    def check(self) -> None:
        """The cheap tests come first."""
        givens = {x.value for step in self.steps for x in leaves(step.expr) if type(x) is Const and x.label}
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
        mistakes: dict[str, Mistake] = {}
        for outcome in self.outcomes(step):
            if not holds(self.loose[step], TIGHT.nearest(outcome.value)):
                mistake = Mistake(outcome.slip.name, self._key(line, step, outcome))
                mistakes.setdefault(mistake.key.answer(), mistake)
        return Part(line.name, key, points, tuple(mistakes.values()), line.plain, line.basis)

    def outcomes(self, step: int) -> list[_Outcome]:
        if step not in self._outcomes:
            self._outcomes[step] = list(self._follow_slips(step))
        return self._outcomes[step]

    def _reach(self, slip: Slip) -> set[int]:
        """The steps that a slip changes without passing through an answer."""
        reached: set[int] = set()
        for index, step in enumerate(self.steps):
            if index in slip.changes or not (reached - self.asked).isdisjoint(step.uses):
                reached.add(index)
        return reached

    def _follow_slips(self, step: int) -> Iterator[_Outcome]:
        for slip, reached in self.reach:
            if step in reached:
                hidden = reached - self.asked
                clean = (
                    frozenset(x for y in (step, *hidden) if y <= step for x in self.steps[y].uses) - hidden
                )
                values = Evaluation(self.steps, EXACT, {x: self.values[x] for x in clean}, slip.changes)
                bands = Bands(self.steps, LOOSE, {x: self.loose[x] for x in clean}, slip.changes)
                try:
                    yield _Outcome(slip, clean, values[step], bands[step])
                except ArithmeticError:
                    continue

    def _key(self, line: Line, step: int, outcome: _Outcome) -> Key:
        if line.key:
            return CountKey(step, outcome.value)
        tight = Bands(self.steps, TIGHT, {x: self.tight[x] for x in outcome.clean}, outcome.slip.changes)
        return NumberKey(step, outcome.value, tight[step], outcome.loose)

    def _check_slips(self, line: Line, step: int, met: set[str]) -> None:
        """Each slip must stand apart from the key and from other slips, at the first part it reaches."""
        if all(slip.name in met for slip, reached in self.reach if step in reached):
            return
        shown = [x for x in self.outcomes(step) if not (line.plain and x.value == self.values[step])]
        clash = any(x.slip.name not in met and meet(x.loose, self.loose[step]) for x in shown)
        require(not clash, "a slip gives the right answer")
        for one, other in combinations(shown, 2):
            names = {one.slip.name, other.slip.name}
            require(
                len(names) == 1 or names <= met or not meet(one.loose, other.loose), "two slips look alike"
            )
        met.update(outcome.slip.name for outcome in shown)

    def _check_margin(self, key: ChoiceKey) -> None:
        bands = {option: self.loose[step] for option, step in zip(key.options, key.scores, strict=True)}
        losers = [band for option, band in bands.items() if option not in key.right]
        require(
            not any(meet(bands[x], loser) for x in key.right for loser in losers), "a choice is a near tie"
        )

    def _accepted(self, step: int) -> Band:
        """A band that only an unfiltered variant has is cut short of the key's one-figure rounding."""
        value, (low, high) = self.values[step], self.loose[step]
        rough = _ONE_FIGURE.nearest(value)
        if self._is_narrow(step) or LOOSE.down(value) <= rough <= LOOSE.up(value):
            return low, high
        gap = unit(LOOSE.places(value))
        return (max(low, rough + gap), high) if rough < value else (low, min(high, rough - gap))

    def _is_narrow(self, step: int) -> bool:
        """A difference is no more precise than its terms, and is measured against those."""
        expr = self.steps[step].expr
        terms = expr.operands if isinstance(expr, Op) and expr.operator in ("+", "-") else ()
        low, high = self.loose[step]
        return high - low <= 2 * _WIDEST * max(abs(self.values.of(x)) for x in (expr, *terms))
