"""Keys that are the result of a step."""

from kiai_engine.bands import Band
from kiai_engine.exact import Rational
from kiai_engine.keys.base import BaseKey, Namer
from kiai_engine.rounding import TIGHT


class NumberKey(BaseKey, frozen=True, tag="number"):
    step: int
    value: Rational
    tight: Band
    loose: Band

    def answer(self, name: Namer = str) -> str:
        return TIGHT.text(self.value)


class CountKey(BaseKey, frozen=True, tag="count"):
    step: int
    value: Rational

    @property
    def loose(self) -> Band:
        """A count is not rounded."""
        return self.value, self.value

    def answer(self, name: Namer = str) -> str:
        return str(self.value)
