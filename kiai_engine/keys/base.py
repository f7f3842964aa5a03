"""What every kind of answer has in common."""

from collections.abc import Callable
from typing import ClassVar, TypeAlias

from msgspec import Struct

Namer: TypeAlias = Callable[[str], str]
"""Gives the name of a thing in the sheet's language."""


class BaseKey(Struct, frozen=True, tag_field="kind", omit_defaults=True):
    """All that is needed to mark one answer. The tag names the kind, and its module in `grader.kinds`."""

    wide: ClassVar[bool] = False
    """Whether the answer needs a whole line."""

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    def answer(self, name: Namer = str) -> str:
        """One line of text that earns full marks."""
        raise NotImplementedError
