"""What an instructor may pin about an exercise."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from kiai_engine.derivation import Bounds, within
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational, rational
from kiai_engine.rounding import decimal

DataKind: TypeAlias = Literal["table", "network", "grid", "process", "episodes"]

_LARGEST = 10**9


@dataclass(frozen=True)
class Option:
    """Something that an instructor may pin. Left alone, it is drawn from `values`, if there are any."""

    about: str
    values: Sequence[Any]
    on_request: Sequence[Any] = ()
    """Further values that are never drawn, such as a method that goes beyond the lectures."""
    within: Bounds | None = None
    """The range in which any number may be pinned."""
    steady: bool = True
    """Whether it is drawn once per variant, not per attempt, so that the filter favours no value."""
    parse: Callable[[str], Any] | None = None
    """The reader of a value that is not from a list."""
    data: DataKind | None = None
    """The kind of file that it names. Its value is then what that file holds, such as a Table."""
    fixes: bool = False
    """Whether it fixes so many numbers that the filter may keep nothing, and is then skipped."""
    needs: tuple[str, ...] = ()
    """Options of which one has to be pinned with it."""
    excludes: tuple[str, ...] = ()
    idle_at_zero: bool = False
    """Whether 0 leaves next to nothing to work out, so that few draws are spent on it."""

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
        if abs(number) > _LARGEST:
            raise ModelError(f"{text} is too large for a sheet; the limit is {_LARGEST:,}")
        if not within(self.within, number):
            low, high = (
                name if end is None else decimal(end)
                for name, end in zip(("-∞", "∞"), self.within, strict=True)
            )
            raise ModelError(f"{text} is not between {low} and {high}")
        return number

    @classmethod
    def number(cls, about: str, values: str, bounds: Bounds, idle_at_zero: bool = False) -> "Option":
        drawn = [rational(value) for value in values.split()]
        return cls(about, drawn, within=bounds, steady=False, idle_at_zero=idle_at_zero)

    @classmethod
    def text(cls, about: str, *needs: str) -> "Option":
        return cls(about, (), parse=str, needs=needs)

    @classmethod
    def file(cls, about: str, kind: DataKind, *excludes: str) -> "Option":
        return cls(about, (), parse=str, data=kind, fixes=True, excludes=("scenario", *excludes))


def _spelling(value: Any) -> str:
    return (decimal(value) if isinstance(value, Rational) else str(getattr(value, "id", value))).lower()
