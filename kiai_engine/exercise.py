"""What an exercise is, and how a variant of it is drawn."""

import hashlib
import random
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from kiai_engine.derivation import Bounds, within
from kiai_engine.errors import ExerciseError, ModelError
from kiai_engine.exact import Rational, rational
from kiai_engine.freezing import Flaw, freeze
from kiai_engine.rounding import decimal
from kiai_engine.variant import Variant
from kiai_engine.work import Work

P = TypeVar("P")

MOST_DRAWS = 2000
# What was drawn once may not go with what is pinned, and is then given up.
_DRAWS_PER_SHAPE = 100


@dataclass(frozen=True)
class Option:
    """Something that an instructor may pin. Left alone, it is drawn from `values`."""

    about: str
    values: Sequence[Any]
    on_request: Sequence[Any] = ()
    """Further values that are never drawn, such as a method that goes beyond the lectures."""
    within: Bounds | None = None
    """For a number: any value in this range may be pinned."""
    steady: bool = True
    """Drawn once per variant, and not at every attempt, so that the filter favours no value."""

    @property
    def spellings(self) -> dict[str, Any]:
        """The listed values as a person writes them: a scenario by its id."""
        return {_spelling(value): value for value in (*self.values, *self.on_request)}

    def read(self, text: str) -> Any:
        """The value that a person means. Raises ModelError with the values that are allowed."""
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
        self._options = options

    def option(self, name: str) -> Any:
        """The pinned value, or a drawn one."""
        option = self._options[name]
        drawn = (self.once if option.steady else self).choice(option.values)
        return self.pinned.get(name, self.steady.setdefault(name, drawn) if option.steady else drawn)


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


def digest(*pieces: object) -> bytes:
    """A hash of the pieces together, so that neighbouring seeds share nothing."""
    return hashlib.sha256("\0".join(map(str, pieces)).encode()).digest()


def draw(
    exercise: Exercise[Any],
    seed: object,
    pinned: Mapping[str, Any] | None = None,
    final_only: bool = False,
    like: Mapping[str, Any] | None = None,
) -> Drawn:
    """The first attempt that passes the filter. `like` takes the `options` of another variant."""
    refused: Counter[str] = Counter()
    for attempt in range(MOST_DRAWS):
        try:
            seeds = (
                f"{seed}/{exercise.id}/{attempt}",
                f"{seed}/{exercise.id}/once/{attempt // _DRAWS_PER_SHAPE}",
            )
            rng = Draw(*seeds, exercise.options, pinned or {})
            rng.steady.update(like or {})
            params = exercise.draw(rng)
            work = _solved(exercise, params)
            variant = freeze(exercise.id, work, final_only)
            return Drawn(variant, params, work, final_only, refused, file=exercise.file, options=rng.steady)
        except Flaw as flaw:
            refused[str(flaw)] += 1
    pins = " with the options that are pinned" if pinned else ""
    mostly = refused.most_common(1)[0][0]
    raise ExerciseError(f"{exercise.id}: no usable variant in {MOST_DRAWS} draws{pins}; mostly, {mostly}")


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
    """Different numbers from low/100 to high/100, none of them 0 or a half."""
    return [Rational(n, 100) for n in rng.sample([n for n in range(low, high + 1, step) if n % 50], count)]
