"""Drawing a variant: attempts are made until the filter keeps one."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar

from kiai_engine.by_hand import Aids, aids, check_printed_logs
from kiai_engine.errors import NoVariant
from kiai_engine.exercise.definition import Exercise
from kiai_engine.exercise.stream import Draw
from kiai_engine.freezing import Flaw, freeze
from kiai_engine.unfiltered import weakness
from kiai_engine.variant import Variant
from kiai_engine.work import Work

P = TypeVar("P")

MOST_DRAWS = 2000
# What was drawn once may not go with what is pinned, and is then given up.
_DRAWS_PER_SHAPE = 100
# Fixed data leave little to draw, and rule out many shapes.
_FIXED_DRAWS, _FIXED_DRAWS_PER_SHAPE = 200, 4
_UNFILTERED_COMPARED = 4


@dataclass(frozen=True)
class Drawn:
    """A variant with what its words are made from."""

    variant: Variant
    params: Any
    work: Work
    final_only: bool
    refused: Counter[str] = field(default_factory=Counter)
    """The flaws of the attempts before it."""
    lecture: str | None = None
    file: str = ""
    options: Mapping[str, Any] = field(default_factory=dict)
    """The steady options that it was drawn with."""
    aids: Aids | None = None
    """What is printed in place of a calculator, for a variant by hand."""


@dataclass(frozen=True)
class Drawer:
    """Draws the variants of one exercise, with what an instructor has settled about it."""

    exercise: Exercise[Any]
    pinned: Mapping[str, Any] = field(default_factory=dict)
    final_only: bool = False
    by_hand: bool = False

    @property
    def is_fixed(self) -> bool:
        return any(self.exercise.options[name].fixes for name in self.pinned)

    @cached_property
    def filters(self) -> bool:
        """False if the pinned data leave no variant that the filter keeps. It is found out only once."""
        return not self.is_fixed or any(self._usable("survey", {}, Counter(), filtered=True))

    def __call__(self, seed: object, like: Mapping[str, Any] | None = None) -> Drawn:
        """The first attempt that passes the filter. `like` takes the `options` of another variant."""
        refused: Counter[str] = Counter()
        if self.filters and (drawn := next(self._usable(seed, like or {}, refused, filtered=True), None)):
            return drawn
        if self.is_fixed:
            refused.clear()
            some = list(islice(self._usable(seed, like or {}, refused, filtered=False), _UNFILTERED_COMPARED))
            if some:
                return min(some, key=lambda drawn: weakness(drawn.variant))
        pins = " with the options that are pinned" if self.pinned else ""
        mostly = refused.most_common(1)[0][0]
        raise NoVariant(
            self.exercise.id, f"no usable variant in {refused.total()} draws{pins}; mostly, {mostly}"
        )

    def _usable(
        self, seed: object, like: Mapping[str, Any], refused: Counter[str], filtered: bool
    ) -> Iterator[Drawn]:
        fixed, stream = self.is_fixed, f"{seed}/{self.exercise.id}"
        most, per_shape = (_FIXED_DRAWS, _FIXED_DRAWS_PER_SHAPE) if fixed else (MOST_DRAWS, _DRAWS_PER_SHAPE)
        for attempt in range(most):
            seeds = f"{stream}/{attempt}", f"{stream}/once/{attempt // per_shape}"
            rng = Draw(*seeds, self.exercise.options, self.pinned)
            rng.by_hand, rng.filtered, rng.steady = self.by_hand, filtered, dict(like)
            try:
                yield self._attempt(rng, refused)
            except Flaw as flaw:
                refused[str(flaw)] += 1
            except ZeroDivisionError:
                if not fixed:
                    raise
                refused["the working divides by 0"] += 1

    def _attempt(self, rng: Draw, refused: Counter[str]) -> Drawn:
        exercise = self.exercise
        params = exercise.draw(rng)
        work = _solved(exercise, params)
        given = aids(work.steps, exercise.unwritten(params)) if self.by_hand else None
        variant = freeze(exercise.id, work, self.final_only, rng.filtered)
        if given and given.logs:
            check_printed_logs(variant)
        return Drawn(variant, params, work, self.final_only, refused, None, exercise.file, rng.steady, given)


def draw(
    exercise: Exercise[Any],
    seed: object,
    pinned: Mapping[str, Any] | None = None,
    final_only: bool = False,
    by_hand: bool = False,
) -> Drawn:
    return Drawer(exercise, pinned or {}, final_only, by_hand)(seed)


def example(exercise: Exercise[P], params: P, final_only: bool = False, lecture: str | None = None) -> Drawn:
    """A variant from given parameters. It skips the filter: where a slip gives the key, the key wins."""
    work = _solved(exercise, params)
    variant = freeze(exercise.id, work, final_only, filtered=False)
    return Drawn(variant, params, work, final_only, lecture=lecture, file=exercise.file)


def lecture_examples(exercise: Exercise[Any], final_only: bool = False) -> list[Drawn]:
    return [example(exercise, params, final_only, name) for name, params in exercise.lecture().items()]


def _solved(exercise: Exercise[P], params: P) -> Work:
    work = Work()
    exercise.solve(params, work)
    return work
