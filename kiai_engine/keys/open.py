"""The key of a question in the instructor's own words."""

from typing import ClassVar

from kiai_engine.keys.base import BaseKey, Namer


class OpenKey(BaseKey, frozen=True, tag="open"):
    """Only a person can mark it."""

    wide: ClassVar[bool] = True

    def answer(self, name: Namer = str) -> str:
        return ""
