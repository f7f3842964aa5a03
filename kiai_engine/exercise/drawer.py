"""Drawing a variant: attempts are made until the filter keeps one."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from typing import Any, TypeVar

from kiai_engine.by_hand import Aids, aids, check_printed_logs
from kiai_engine.errors import ModelError, NoVariant
from kiai_engine.exercise.definition import Exercise
from kiai_engine.exercise.stream import Draw, SettingKind
from kiai_engine.freezing import Flaw, asked, freeze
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
_SURVEYED_DRAWS = 500
_MOST_REMEMBERED = 64


class Unmet(Flaw):
    """A variant that lacks the parts that the instructor has chosen."""


class OtherCount(Unmet):
    """A variant with more or fewer parts than have been given points."""


class _UnmetReason(str):
    """Among the reasons for refusing, one that the instructor can mend. It is the one that they are told."""

    __slots__ = ()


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
    is_selection: bool = False
    """Whether the instructor has chosen which of its parts are asked."""
    shared: bool = False
    """Whether it stands in a long question, which prints the setting."""


@dataclass(frozen=True)
class Drawer:
    """Draws the variants of one exercise, with what an instructor has settled about it."""

    exercise: Exercise[Any]
    pinned: Mapping[str, Any] = field(default_factory=dict)
    final_only: bool = False
    by_hand: bool = False
    ask: tuple[str, ...] = ()
    """The names of the parts that are asked, if not all are."""
    part_count: int | None = None
    """How many parts a variant must have, because each has been given its points."""
    shared: SettingKind | None = None
    may_filter_whole: bool = True

    @cached_property
    def is_fixed(self) -> bool:
        return any(option.fixes for name, option in self.exercise.options.items() if name in self.pinned)

    @cached_property
    def _idle(self) -> list[str]:
        """The options that are pinned where they leave next to nothing to work out."""
        options = self.exercise.options.items()
        return [name for name, option in options if option.idle_at_zero and self.pinned.get(name) == 0]

    @cached_property
    def filters(self) -> bool:
        """False if the pinned data leave no variant that the filter keeps. It is found out only once."""
        return not self.is_fixed or any(self._usable("survey", {}, Counter(), filtered=True))

    @cached_property
    def _filters_whole(self) -> bool:
        """Whether the filter looks at all parts, since those that are asked can never tell the slips apart.

        A gain ratio is the same with any logarithm, for one. At a part that is asked, the key then wins.
        """
        if not (self.ask and self.may_filter_whole):
            return False
        strict = replace(self, may_filter_whole=False)
        return not any(strict._usable("survey", {}, Counter(), filtered=True, most=_SURVEYED_DRAWS))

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
        settled = [*self.pinned, *(["by_hand"] if self.by_hand else []), *(["ask"] if self.ask else [])]
        remedy = f"; change or leave out {' or '.join(self._idle or settled)}" if settled else ""
        mostly = max(refused, key=lambda reason: (isinstance(reason, _UnmetReason), refused[reason]))
        raise NoVariant(
            self.exercise.id, f"no usable variant in {refused.total()} draws; mostly, {mostly}{remedy}"
        )

    def _usable(
        self, seed: object, like: Mapping[str, Any], refused: Counter[str], filtered: bool, most: int = 0
    ) -> Iterator[Drawn]:
        is_brief, stream = self.is_fixed or bool(self._idle), f"{seed}/{self.exercise.id}"
        usual, per_shape = (
            (_FIXED_DRAWS, _FIXED_DRAWS_PER_SHAPE) if is_brief else (MOST_DRAWS, _DRAWS_PER_SHAPE)
        )
        for attempt in range(most or usual):
            rng = self.stream(f"{stream}/{attempt}", f"{stream}/once/{attempt // per_shape}", like, filtered)
            try:
                yield self.attempt(rng, refused)
            except Flaw as flaw:
                refused[_UnmetReason(flaw) if isinstance(flaw, Unmet) else str(flaw)] += 1

    def stream(self, seed: str, shape: str, like: Mapping[str, Any], filtered: bool) -> Draw:
        """The random stream of one attempt. `shape` is the seed of what is drawn once."""
        rng = Draw(seed, shape, self.exercise.options, self.pinned)
        rng.by_hand, rng.filtered, rng.steady = self.by_hand, filtered, dict(like)
        rng.fixed, rng.shared = self.is_fixed, self.shared
        return rng

    def attempt(self, rng: Draw, refused: Counter[str]) -> Drawn:
        """Raises Flaw for a variant that is not kept."""
        try:
            return self._variant(rng, refused)
        except ZeroDivisionError:
            if not (self.is_fixed or self.shared):
                raise
            raise Flaw("the working divides by 0") from None

    def _variant(self, rng: Draw, refused: Counter[str]) -> Drawn:
        params = self.exercise.draw(rng)
        is_kept = self.is_fixed and not (self.shared or self.exercise.file)
        drawn = (self._remembered if is_kept else self._worked_out)(params, rng.filtered)
        return replace(drawn, refused=refused, options=rng.steady)

    @cached_property
    def _outcomes(self) -> dict[tuple[str, bool], tuple[Any, Drawn | Flaw]]:
        """Each holds on to its parameters, so that an address in their `repr` stays theirs."""
        return {}

    def _remembered(self, params: Any, filtered: bool) -> Drawn:
        """Fixed data leave so little to draw that the same parameters keep coming back."""
        if len(self._outcomes) > _MOST_REMEMBERED:
            self._outcomes.clear()
        if (known := self._outcomes.get(key := (repr(params), filtered))) is None:
            try:
                known = params, self._worked_out(params, filtered)
            except Flaw as flaw:
                known = params, flaw
            self._outcomes[key] = known
        if isinstance(outcome := known[1], Flaw):
            raise outcome.with_traceback(None)
        return outcome

    def _worked_out(self, params: Any, filtered: bool) -> Drawn:
        exercise, final_only = self.exercise, self.final_only and not self.ask
        work = Work(final_only, self.ask)
        exercise.solve(params, work)
        if filtered and self._filters_whole:
            freeze(exercise.id, work)
            filtered = False
        if self.ask:
            _select(work, self.ask)
        if self.part_count is not None:
            count = len(asked(work, final_only))
            if count != self.part_count:
                raise OtherCount(f"it has {count} parts, and points for {self.part_count}")
        given = aids(work.steps, exercise.unwritten(params)) if self.by_hand else None
        variant = freeze(exercise.id, work, final_only, filtered)
        if given and given.logs:
            check_printed_logs(variant)
        return Drawn(
            variant,
            params,
            work,
            final_only,
            file=exercise.file,
            aids=given,
            is_selection=bool(self.ask),
            shared=bool(self.shared),
        )


def _select(work: Work, names: tuple[str, ...]) -> None:
    """Ask only the parts with these names. The others become working."""
    parts = {line.name for line in work.lines if line.ask}
    if missing := [name for name in names if name not in parts]:
        raise Unmet(f"it has no part `{missing[0]}` with these options and the other parts that are asked")
    for line in work.lines:
        line.ask = line.name in names and line.ask
        if line.ask and line.step is None and line.basis and line.basis.part in parts.difference(names):
            raise ModelError(f"`{line.name}` is about a student's own `{line.basis.part}`, so ask that too")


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
    work = Work(final_only)
    exercise.solve(params, work)
    variant = freeze(exercise.id, work, final_only, filtered=False)
    return Drawn(variant, params, work, final_only, lecture=lecture, file=exercise.file)


def lecture_examples(exercise: Exercise[Any], final_only: bool = False) -> list[Drawn]:
    return [example(exercise, params, final_only, name) for name, params in exercise.lecture().items()]
