"""Characters that need care in every format."""

import re
import unicodedata
from collections.abc import Sequence

from kiai_engine.errors import KiaiError
from kiai_engine.messages import first_few

# Control codes steer a terminal, direction overrides reorder the text around them, and lone surrogates
# cannot be encoded.
_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_LONG_WORD = re.compile(r"\S{31,}")
_STRETCH = 10
_MOST_NAMED = 5

SOFT_BREAK = "\u200b"


class MissingFont(KiaiError):
    """Text that would print as empty boxes."""


def printable(text: str) -> str:
    return text if text.isprintable() else _UNPRINTABLE.sub("\ufffd", text)


def breakable(text: str) -> str:
    """The text with places to break inside any word that is so long that it might run off the page."""
    return _LONG_WORD.sub(_with_breaks, text)


def _with_breaks(word: re.Match[str]) -> str:
    return SOFT_BREAK.join(word[0][start : start + _STRETCH] for start in range(0, len(word[0]), _STRETCH))


def named(characters: Sequence[str]) -> str:
    """The characters as a message names them: `王 (U+738B), 芳 (U+82B3)`."""
    return first_few([f"{character} (U+{ord(character):04X})" for character in characters], _MOST_NAMED)


def columns(text: str) -> int:
    """The room that text takes in a terminal."""
    if text.isascii():
        return len(text)
    spacing = (character for character in text if unicodedata.category(character) not in ("Mn", "Cf"))
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in spacing)
