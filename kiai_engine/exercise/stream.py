"""The random stream that an exercise draws its parameters from."""

import hashlib
import random
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from kiai_engine.by_hand import digits
from kiai_engine.exact import Rational
from kiai_engine.exercise.options import DataKind, Option
from kiai_engine.freezing import require

SettingKind: TypeAlias = DataKind


def digest(*pieces: object) -> bytes:
    """A hash of the pieces together, so that neighbouring seeds share nothing."""
    return hashlib.sha256("\0".join(map(str, pieces)).encode()).digest()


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
        self.fixed = False
        """The instructor has fixed the data, so drawing again brings no better ones."""
        self.shared: SettingKind | None = None
        """The kind of setting that all parts of a long question are on."""
        self.setting: Any = None
        """The setting that the exercise is handed, or else the one that it has taken."""
        self._options = options

    def option(self, name: str, *, shared: Any = None, suits: Callable[[Any], bool] | None = None) -> Any:
        """The pinned value, or a drawn one. In a long question, `shared` goes before a drawn one.

        By hand, a number has one digit. With `suits`, the drawn value is one that suits, if any does.
        """
        if self.shared and shared is not None:
            return self.pinned.get(name, shared)
        option = self._options[name]
        values = option.values
        if not values:
            return self.pinned.get(name)
        if self.by_hand and option.within:
            values = [value for value in values if digits(value) <= 1] or values
        stream = self.once if option.steady else self
        drawn = stream.choice(values)
        if suits and name not in self.pinned and not suits(drawn):
            drawn = next(filter(suits, stream.sample(list(values), len(values))), drawn)
        return self.pinned.get(name, self.steady.setdefault(name, drawn) if option.steady else drawn)

    def is_given(self, kind: SettingKind) -> bool:
        """Whether the exercise has to work on a setting of this kind that is not its own to shape."""
        return self.shared == kind or kind in self.pinned

    def prefer(self, condition: bool, flaw: str = "refused by the exercise") -> None:
        """As `require`, except where the instructor's data leave no variant that the filter keeps."""
        require(condition or not self.filtered, flaw)


def is_by_hand(rng: random.Random) -> bool:
    """Whether the variant is by hand. A scenario's helper may ask this of any random stream."""
    return isinstance(rng, Draw) and rng.by_hand


def hundredths(rng: random.Random, low: int, high: int, count: int, step: int = 1) -> list[Rational]:
    """Different numbers from low/100 to high/100, none of them 0 or a half. By hand, tenths if they fit."""
    numbers = [n for n in range(low, high + 1, step) if n % 50]
    tenths = [n for n in numbers if n % 10 == 0]
    numbers = tenths if is_by_hand(rng) and len(tenths) >= count else numbers
    return [Rational(n, 100) for n in rng.sample(numbers, count)]
