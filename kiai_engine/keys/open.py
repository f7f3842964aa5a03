"""The key of a question in the instructor's own words."""

from typing import ClassVar

from kiai_engine.keys.base import BaseKey, Namer


class OpenKey(BaseKey, frozen=True, tag="open"):
    """The key of an open question, which only a person can mark."""

    wide: ClassVar[bool] = True

    def answer(self, name: Namer = str) -> str:
        return ""
