"""A student's own earlier answers within one exercise, and what follows from them."""

from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from grader.marks import RIGHT, Mark, Reading, Verdict
from kiai_engine.bands import Band, Bands, BandsOfAllRoutes
from kiai_engine.derivation import upstream, within
from kiai_engine.exact import Rational
from kiai_engine.expressions import Const, Expr, Op, leaves
from kiai_engine.keys import Key
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.rounding import LOOSE, TIGHT
from kiai_engine.variant import Variant


class Candidate(NamedTuple):
    """The key that a student's own answers lead to."""

    key: Key
    earned: bool
    """False where a guard refuses follow-through."""


class Answered(NamedTuple):
    key: Key
    reading: Reading
    mark: Mark


class _Carried(NamedTuple):
    value: Rational
    wrong: bool
    excused: bool
    """It is wrong through named slips alone."""


class Trail:
    def __init__(self, variant: Variant, anchored: bool) -> None:
        self.variant, self.steps = variant, variant.steps
        self.answered: dict[str, Answered] = {}
        """The last readable answer so far to a part of each name."""
        self.has_anchor = False
        """Whether some part without a wrong input has shown real work."""
        self.needed_anchor = False
        self._anchored = anchored
        self._carried: dict[int, _Carried] = {}
        self._bands: dict[int, Band] = {}
        self._lingering: dict[int, Expr] = {}

    def carry(self, step: int, value: Rational, band: Band, mark: Mark) -> None:
        """Take an answer as the student's value of a step. `band` is what it stands for."""
        wrong_inputs = self._wrong_inputs([step])
        slipped = mark.verdict is Verdict.SLIP
        excused = slipped or (
            mark.verdict is Verdict.FOLLOW_THROUGH and all(x.excused for x in wrong_inputs.values())
        )
        worked = mark.verdict in RIGHT or (mark.verdict is Verdict.COARSE and mark.share > 0)
        self.has_anchor |= not wrong_inputs and (slipped or (worked and value not in (0, 1)))
        if slipped:
            self._linger(step, mark.slip)
        self._carried[step] = _Carried(value, mark.verdict not in RIGHT, excused)
        self._bands[step] = band

    def own_workings(self, steps: Collection[int]) -> Iterator[BandsOfAllRoutes]:
        """The derivation with the student's values put in. Nothing, if these steps have no wrong input."""
        if self._wrong_inputs(steps, own_too=True):
            yield BandsOfAllRoutes(self.steps, LOOSE, self._bands)
        if self._lingering and not self._lingering.keys().isdisjoint(self._feeding(steps)):
            yield BandsOfAllRoutes(self.steps, LOOSE, self._bands, self._lingering)

    def own_bands(self, step: int) -> Iterator[Band]:
        """Where a step can end up from the student's values, along each route."""
        for working in self.own_workings([step]):
            with suppress(ArithmeticError):
                yield from working.routes(step)

    def slipped_bands(self, step: int) -> Iterator[tuple[str, Band, Band]]:
        """Each slip's tight and loose band from the student's values, and through parts left blank."""
        unanswered = self._feeding([step]) - self._carried.keys()
        asked = (part.key.step for part in self.variant.parts if isinstance(part.key, NumberKey | CountKey))
        if unanswered.isdisjoint(asked) and not self._wrong_inputs([step]):
            return  # the variant holds these
        for slip in self.variant.slips:
            if step in slip.changes or not unanswered.isdisjoint(slip.changes):
                with suppress(ArithmeticError):
                    tight, loose = (
                        Bands(self.steps, x, self._bands, slip.changes)[step] for x in (TIGHT, LOOSE)
                    )
                    yield slip.name, tight, loose

    def earns(self, steps: Collection[int], result: Rational | None = None) -> bool:
        """The guards on follow-through: the step must still be work, and the exercise must show some."""
        self.needed_anchor = True
        unexcused = {i: x.value for i, x in self._wrong_inputs(steps, own_too=True).items() if not x.excused}
        if any(
            value in (0, 1) or not within(self.steps[index].bounds, value)
            for index, value in unexcused.items()
        ):
            return False
        if unexcused and result is not None and any(self._is_trivial(step, result) for step in steps):
            return False
        return self._anchored

    def _is_trivial(self, step: int, result: Rational) -> bool:
        expr = self.steps[step].expr
        if isinstance(expr, Op) and expr.operator in ("max", "min"):
            return False
        operands = {leaf.value for leaf in leaves(expr) if isinstance(leaf, Const)}
        carried = {self._carried[x].value for x in self._feeding([step]) if x in self._carried}
        return result in {0, 1, *operands, *carried}

    def _feeding(self, steps: Iterable[int]) -> set[int]:
        """The nearest answers that these steps depend on, and the steps in between."""
        return {
            x
            for step in steps
            if step not in self._carried
            for x in upstream(self.steps, step, self._carried)
        }

    def _wrong_inputs(self, steps: Collection[int], own_too: bool = False) -> dict[int, _Carried]:
        wrong = {index: carried for index, carried in self._carried.items() if carried.wrong}
        if not wrong:
            return wrong
        sources = self._feeding(steps).union(steps if own_too else ())
        return {index: carried for index, carried in wrong.items() if index in sources}

    def _linger(self, step: int, name: str | None) -> None:
        """A slip in a step that is not asked was made once, however many parts use that step."""
        hidden = self._feeding([step]) - self._carried.keys()
        forms = [slip for slip in self.variant.slips if slip.name == name]
        if len(forms) == 1:
            self._lingering |= {index: expr for index, expr in forms[0].changes.items() if index in hidden}
