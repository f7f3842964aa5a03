"""What an exercise is, and how a variant of it is drawn."""

import hashlib
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any, Generic, Literal, TypeAlias, TypeVar

from kiai_engine.by_hand import Aids, aids, check_printed_logs, figures
from kiai_engine.derivation import Bounds, within
from kiai_engine.errors import ExerciseError, ModelError
from kiai_engine.exact import Rational, rational
from kiai_engine.expressions import Expr
from kiai_engine.freezing import Flaw, freeze, require
from kiai_engine.rounding import decimal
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

DataKind: TypeAlias = Literal["table", "network", "grid"]


@dataclass(frozen=True)
class Option:
    """Something that an instructor may pin. Left alone, it is drawn from `values`, if there are any."""

    about: str
    values: Sequence[Any]
    on_request: Sequence[Any] = ()
    """Further values that are never drawn, such as a method that goes beyond the lectures."""
    within: Bounds | None = None
    """For a number: any value in this range may be pinned."""
    steady: bool = True
    """Drawn once per variant, and not at every attempt, so that the filter favours no value."""
    parse: Callable[[str], Any] | None = None
    """For a value that is not from a list."""
    data: DataKind | None = None
    """For the name of a file. The value is the Table, Network or Grid that it holds."""
    fixes: bool = False
    """Pinned, it fixes so many numbers that the filter may keep nothing. Then it is skipped."""
    needs: tuple[str, ...] = ()
    """Options of which one has to be pinned with it."""
    excludes: tuple[str, ...] = ()

    @property
    def spellings(self) -> dict[str, Any]:
        """The listed values as a person writes them: a scenario by its id."""
        return {_spelling(value): value for value in (*self.values, *self.on_request)}

    def read(self, text: str) -> Any:
        """The value that a person means. Raises ModelError with the values that are allowed."""
        if self.parse:
            return self.parse(text)
        if self.within is None:
            if text.lower() not in self.spellings:
                raise ModelError(f"{text!r} is not one of: {', '.join(self.spellings)}")
            return self.spellings[text.lower()]
        number = rational(text.replace(",", "."))
        if not within(self.within, number):
            low, high = (
                name if end is None else decimal(end)
                for name, end in zip(("-∞", "∞"), self.within, strict=True)
            )
            raise ModelError(f"{text} is not between {low} and {high}")
        return number

    @classmethod
    def number(cls, about: str, values: str, bounds: Bounds) -> "Option":
        return cls(about, [rational(value) for value in values.split()], within=bounds, steady=False)

    @classmethod
    def text(cls, about: str, *needs: str) -> "Option":
        return cls(about, (), parse=str, needs=needs)

    @classmethod
    def file(cls, about: str, kind: DataKind, *excludes: str) -> "Option":
        return cls(about, (), parse=str, data=kind, fixes=True, excludes=("scenario", *excludes))


def _spelling(value: Any) -> str:
    return (decimal(value) if isinstance(value, Rational) else str(getattr(value, "id", value))).lower()


class Draw(random.Random):
    """The random stream of one attempt at a variant."""

    def __init__(
        self, seed: str, shape: str, options: Mapping[str, Option], pinned: Mapping[str, Any]
    ) -> None:
        super().__init__(digest(seed))
        self.once = random.Random(digest(shape))
        """Starts anew at every attempt, so the filter cannot skew what is drawn from it: use it for the
        form of the question, and for which option of a choice is the right one."""
        self.pinned = pinned
        self.steady: dict[str, Any] = {}
        """The steady options so far. One that is here beforehand is not drawn."""
        self.by_hand = False
        """The student has no calculator: draw tenths and small counts."""
        self.filtered = True
        self._options = options

    def option(self, name: str) -> Any:
        """The pinned value, or a drawn one. By hand, a number has one figure."""
        option = self._options[name]
        values = option.values
        if not values:
            return self.pinned.get(name)
        if self.by_hand and option.within:
            values = [value for value in values if figures(value) <= 1] or values
        drawn = (self.once if option.steady else self).choice(values)
        return self.pinned.get(name, self.steady.setdefault(name, drawn) if option.steady else drawn)

    def prefer(self, condition: bool, flaw: str = "refused by the exercise") -> None:
        """As `require`, except where the instructor's data leave no variant that the filter keeps."""
        require(condition or not self.filtered, flaw)


def is_by_hand(rng: random.Random) -> bool:
    """For a scenario's helper, which takes any random stream."""
    return isinstance(rng, Draw) and rng.by_hand


@dataclass(frozen=True)
class Exercise(Generic[P]):
    """Its words are in `templates/<language>/exercises/<id>.md`, where the parameters are `p`."""

    id: str
    minutes: int
    draw: Callable[[Draw], P]
    solve: Callable[[P, Work], None]
    options: Mapping[str, Option] = field(default_factory=dict)
    lecture: Callable[[], Mapping[str, P]] = dict
    """The lectures' own examples by name. A section `@lecture <name>` says where the slide differs."""
    file: str = ""
    """For an instructor's own exercise: its Python file, which has the template beside it."""
    unwritten: Callable[[P], Iterable[Expr]] = lambda _: ()
    """Calculations that the student needs and that are no steps. By hand, they count too."""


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
    """Only by hand."""


def digest(*pieces: object) -> bytes:
    """A hash of the pieces together, so that neighbouring seeds share nothing."""
    return hashlib.sha256("\0".join(map(str, pieces)).encode()).digest()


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
        raise ExerciseError(
            f"{self.exercise.id}: no usable variant in {refused.total()} draws{pins}; mostly, {mostly}"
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


def hundredths(rng: random.Random, low: int, high: int, count: int, step: int = 1) -> list[Rational]:
    """Different numbers from low/100 to high/100, none of them 0 or a half. By hand, tenths if they fit."""
    numbers = [n for n in range(low, high + 1, step) if n % 50]
    tenths = [n for n in numbers if n % 10 == 0]
    numbers = tenths if is_by_hand(rng) and len(tenths) >= count else numbers
    return [Rational(n, 100) for n in rng.sample(numbers, count)]
