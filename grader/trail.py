"""A student's own earlier answers within one exercise, and what follows from them."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple, TypeGuard

from grader.causes import NO_CAUSE, Cause, Supposing, feeding, sources
from grader.marks import RIGHT, Mark, Reading, Verdict
from grader.names import Names
from kiai_engine.bands import Band, Bands, BandsOfAllRoutes, arithmetic, holds
from kiai_engine.dependence import asking
from kiai_engine.derivation import EXACT, Evaluation
from kiai_engine.exact import Rational, is_same
from kiai_engine.expressions import Expr, Op, Ref, Rows
from kiai_engine.keys import Key
from kiai_engine.keys.numbers import NumberKey
from kiai_engine.rounding import LOOSE, TIGHT
from kiai_engine.variant import Variant


class Candidate(NamedTuple):
    """The key that a student's own answers lead to."""

    key: Key
    earned: bool
    """False where follow-through is refused."""


class Answered(NamedTuple):
    key: Key
    reading: Reading
    mark: Mark


class _Carried(NamedTuple):
    value: Rational
    mark: Mark
    wrong: bool
    excused: bool
    """It is wrong only through named slips, rounding, or through the cause that is supposed."""
    idle: bool
    """It is an unexcused 0 or 1, or was carried on from one."""


class Trail:
    def __init__(self, variant: Variant, anchored: bool) -> None:
        self.variant, self.steps, self.names = variant, tuple(variant.steps), Names.of(variant)
        self.cause = NO_CAUSE
        self.answered: dict[str, Answered] = {}
        """The last readable answer so far to a part of each name."""
        self._worked = 0
        self._has_slipped = False
        self._continuations = 0
        self.anchored = anchored
        """Whether the exercise is taken to show work."""
        self.strayed: set[int] = set()
        """The steps whose answer lies outside their loose band, whether or not it is right."""
        self.explained: set[int] = set()
        """The steps whose answer follows from the cause that is supposed."""
        self._carried: dict[int, _Carried] = {}
        self._bands: dict[int, Band] = {}
        self._lingering: dict[int, Expr] = {}
        self._fed_by: dict[tuple[int, ...], set[int]] = {}

    @property
    def shows_work(self) -> bool:
        """Whether the work outweighs the errors. One right number among many wrong ones may be chance."""
        errors = sum(carried.mark.verdict is Verdict.WRONG for carried in self._carried.values())
        start = self._has_slipped or self._worked > 0
        return bool(self.explained) or start + self._worked + self._continuations >= max(errors, 1)

    @property
    def has_errors(self) -> bool:
        is_any_wrong = any(x.mark.verdict not in RIGHT for x in self.answered.values())
        return is_any_wrong or any(x.wrong for x in self._carried.values())

    def is_after_error(self, step: int) -> bool:
        return bool(self.wrong_inputs([step])) or not self._lingering.keys().isdisjoint(self._feeding([step]))

    def has_strayed_into(self, step: int) -> bool:
        return not self.strayed.isdisjoint(self._feeding([step]))

    def as_typed(self) -> "Trail":
        """The same answers, each standing for exactly its value."""
        other = self.supposing(self.cause)
        other._bands = {step: (x.value, x.value) for step, x in self._carried.items()}
        return other

    def exactly(self, step: int) -> Rational:
        """A step from the answers as they are typed, without any rounding."""
        return Evaluation(self.steps, EXACT, {index: x.value for index, x in self._carried.items()})[step]

    def selects_right_answer(self, step: int, value: Rational) -> bool:
        """Whether the step only picks among values, and picks an accepted answer that has this value."""
        return any(not x.wrong and x.value == value == self.exactly(step) for x in self._selectable(step))

    def repeats_error(self, key: NumberKey, value: Rational) -> bool:
        """Whether an earlier part with the same right value has paid for this wrong one."""
        keys = (x.key for x in self.variant.parts if x.is_computed and isinstance(x.key, NumberKey))
        twins = [x.step for x in keys if x.step in self._carried and is_same(x.value, key.value)]
        paid = [x for x in twins if self._carried[x].mark.verdict is Verdict.WRONG]
        return any(self._carried[x].value == value and self.earns([x]) for x in paid)

    def _selectable(self, step: int) -> Iterator[_Carried]:
        expr = self.steps[step].expr
        for x in expr.operands if _is_selection(expr) else (expr,):
            if isinstance(x, Ref):
                yield from [self._carried[x.step]] if x.step in self._carried else self._selectable(x.step)

    def supposing(self, cause: Cause) -> "Trail":
        """The same answers, in the derivation as it runs with this cause."""
        other = Trail(self.variant, self.anchored)
        vars(other).update(vars(self), cause=cause)
        return other

    def carry(self, step: int, value: Rational, band: Band, mark: Mark) -> None:
        """Take an answer as the student's value of a step. `band` is what it stands for."""
        inputs = self.wrong_inputs([step]).values()
        follows, slipped = mark.verdict is Verdict.FOLLOW_THROUGH, mark.verdict is Verdict.SLIP
        wrong = mark.verdict not in RIGHT
        is_rough = mark.verdict is Verdict.COARSE and mark.share > 0
        excused = (
            slipped or is_rough or step in self.explained or (follows and all(x.excused for x in inputs))
        )
        is_refused = mark.note is not None and mark.note.code == "follow-through-refused"
        idle = wrong and not excused and (value in (0, 1) or (is_refused and any(x.idle for x in inputs)))
        self._has_slipped |= slipped and not inputs
        self._worked += not inputs and (is_rough or not wrong) and value not in (0, 1)
        self._continuations += follows and self._is_work(step, value)
        if slipped:
            self._linger(step, mark.slip)
        self._carried[step] = _Carried(value, mark, wrong, excused, idle)
        self._bands[step] = band
        self._fed_by.clear()

    def own_workings(
        self, steps: Collection[int], has_other_routes: bool = False
    ) -> Iterator[Evaluation[Band]]:
        """Each way to work these steps out from the student's values. None, if that can only give the key."""
        inputs = self._feeding(steps).union(steps)
        if inputs and self.cause is not NO_CAUSE:
            yield Supposing(self.steps, arithmetic(self.cause.precision), self.cause, self._bands)
        elif has_other_routes or self.strayed & inputs & self._carried.keys():
            yield Bands(self.steps, LOOSE, self._bands)
            if any(self.steps[x].general is not None for x in inputs - self._carried.keys()):
                yield Supposing(self.steps, arithmetic(LOOSE), NO_CAUSE, self._bands)
            yield from self._with_winners_anew(inputs - self._carried.keys())
        if self.cause is NO_CAUSE and not self._lingering.keys().isdisjoint(inputs):
            yield BandsOfAllRoutes(self.steps, LOOSE, self._bands, self._lingering)

    def own_bands(self, step: int) -> Iterator[Band]:
        """Where a step can end up from the student's values, along each route."""
        for working in self.own_workings([step], has_other_routes=bool(self.steps[step].via)):
            with suppress(ArithmeticError):
                yield working.afresh(step)
            for route in (*self.steps[step].also, *self.steps[step].via):
                with suppress(ArithmeticError):
                    yield working.of(route)

    def slipped_bands(self, step: int, value: Rational) -> Iterator[tuple[str, Band, Band]]:
        """The slips that give this value from the student's values, and through parts left blank.

        Each has its tight and its loose band.
        """
        unanswered = self._feeding([step]) - self._carried.keys()
        if unanswered.isdisjoint(asking(self.variant.parts)) and not self.wrong_inputs([step]):
            return  # the variant holds these
        for slip in self.variant.slips:
            if step in slip.changes or not unanswered.isdisjoint(slip.changes):
                with suppress(ArithmeticError):
                    loose = Bands(self.steps, LOOSE, self._bands, slip.changes)[step]
                    if holds(loose, value):
                        yield slip.name, Bands(self.steps, TIGHT, self._bands, slip.changes)[step], loose

    def earns(self, steps: Collection[int]) -> bool:
        """Follow-through is for work: the exercise must show some, and a made-up 0 or 1 takes it away."""
        is_anchored = self.anchored or self.cause is not NO_CAUSE  # a cause is confirmed as a whole
        return is_anchored and not any(x.idle for x in self.wrong_inputs(steps).values())

    def wrong_inputs(self, steps: Collection[int]) -> dict[int, _Carried]:
        """The wrong answers among these steps, and among the nearest answers that feed them."""
        wrong = {index: carried for index, carried in self._carried.items() if carried.wrong}
        inputs = self._feeding(steps).union(steps) if wrong else ()
        return {index: carried for index, carried in wrong.items() if index in inputs}

    def _with_winners_anew(self, hidden: Iterable[int]) -> Iterator[Bands]:
        """A student may pick the best of their own values, and work that one out again from the givens."""
        for step in sorted(hidden):
            expr = self.steps[step].expr
            if _is_selection(expr):
                own = {x.step: self._carried[x.step].value for x in expr.operands if self._is_answer(x)}
                if len(own) == len(expr.operands):
                    best = (max if expr.operator == "max" else min)(own.values())
                    for winner in (x for x in own if own[x] == best):
                        anew = Bands(self.steps, LOOSE)[winner]
                        yield Bands(self.steps, LOOSE, self._bands | {step: anew})

    def _is_answer(self, expr: Expr) -> TypeGuard[Ref]:
        return isinstance(expr, Ref) and expr.step in self._carried

    def _is_work(self, step: int, result: Rational) -> bool:
        """Whether a continuation uses this variant's givens, which a neighbour's numbers do not satisfy."""
        givens = [x for x in sources(self.steps, step, self._carried) if not isinstance(x, Ref)]
        copies = [x.value for x in (*givens, *self._carried.values()) if not isinstance(x, Rows)]
        return bool(givens) and result not in (0, 1, *copies)

    def _feeding(self, steps: Iterable[int]) -> set[int]:
        """The nearest answers that these steps depend on, and the steps in between."""
        start = tuple([x for x in steps if x not in self._carried])
        if start not in self._fed_by:
            self._fed_by[start] = feeding(self.steps, start, self._carried)
        return self._fed_by[start]

    def _linger(self, step: int, name: str | None) -> None:
        """A slip in a step that is not asked was made once, however many parts use that step."""
        hidden = self._feeding([step]) - self._carried.keys()
        forms = [slip for slip in self.variant.slips if slip.name == name]
        if len(forms) == 1:
            self._lingering |= {index: expr for index, expr in forms[0].changes.items() if index in hidden}


def highest(bands: Mapping[str, Band]) -> tuple[str, ...]:
    """The options whose score may be the highest."""
    bar = max(low for low, _ in bands.values())
    return tuple(option for option, (_, high) in bands.items() if high >= bar)


def _is_selection(expr: Expr) -> TypeGuard[Op]:
    return isinstance(expr, Op) and expr.operator in ("max", "min")
