"""The key of a question that is answered in words."""

from msgspec import Struct

from kiai_engine.exact import Rational
from kiai_engine.keys.base import BaseKey, Namer


class Element(Struct, frozen=True, array_like=True):
    """One thing that a model answer says, as Markdown, and what saying it earns."""

    text: str
    points: Rational


class OpenKey(BaseKey, frozen=True, tag="open"):
    """The key of an open question, which only a person can mark."""

    wide = True

    elements: tuple[Element, ...] = ()
    """The model answer, where it is divided up. The points add up to those of the part."""

    def answer(self, name: Namer = str) -> str:
        return ""
