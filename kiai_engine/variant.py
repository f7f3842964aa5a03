"""One drawn instance of an exercise, frozen: all that the grader sees."""

from msgspec import Struct

from kiai_engine.derivation import Slip, Step
from kiai_engine.exact import Rational
from kiai_engine.keys import Key
from kiai_engine.keys.numbers import NumberKey

OPEN, LONG = "open", "long"
"""What stands in place of an exercise's id, for an open question and for a long one."""


class Mistake(Struct, frozen=True, array_like=True):
    """What a slip answers at one part when all before it is right, as the key that it would satisfy."""

    slip: str
    key: Key


class Basis(Struct, frozen=True, array_like=True):
    """An earlier part whose answer decides this one, as a student's own tree decides what an example gets."""

    part: str
    facts: dict[str, str] = {}
    """What that part's kind needs to work the answer out."""


class Part(Struct, frozen=True, omit_defaults=True):
    name: str
    key: Key
    points: Rational
    mistakes: tuple[Mistake, ...] = ()
    plain: bool = False
    """It selects a given, or is 0 or 1 by structure."""
    basis: Basis | None = None
    exercise: str = ""
    """The exercise that this part comes from, if it stands in a long question."""

    @property
    def is_computed(self) -> bool:
        """Whether it asks for a number that takes a calculation."""
        return isinstance(self.key, NumberKey) and not self.plain


class Variant(Struct, frozen=True):
    exercise: str
    steps: tuple[Step, ...]
    slips: tuple[Slip, ...]
    parts: tuple[Part, ...]
    names: dict[str, str] = {}
    """What the sheet calls each option, attribute or value, where that is not its id."""
    synonyms: dict[str, tuple[str, ...]] = {}
    """The other names that an answer may use for each."""

    def name(self, thing: str) -> str:
        return self.names.get(thing, thing)

    def exercise_of(self, part: Part) -> str:
        return part.exercise or self.exercise
