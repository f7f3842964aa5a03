"""What kiai finds wrong with a file or a line, as data. The words are in `<language>/findings.toml`."""

from typing import TypeAlias

from msgspec import Struct

from templates import ENGLISH
from templates.words import sentence


class Finding(Struct, frozen=True):
    """As a string it is in English, like the commands."""

    code: str
    facts: "tuple[tuple[str, Message], ...]"
    english: str
    """It is stored, because an override is tied to the very words that staff saw."""

    def __str__(self) -> str:
        return self.english


Message: TypeAlias = Finding | str
"""Stores of format version 1 hold English text."""


def finding(code: str, /, **facts: object) -> Finding:
    kept = {name: x if isinstance(x, Finding) else str(x) for name, x in facts.items()}
    return Finding(code, tuple(kept.items()), sentence(ENGLISH, "findings", code).format_map(kept))


def in_language(message: Message, language: str) -> str:
    """In English if the language has no words for it."""
    if isinstance(message, Finding) and (words := sentence(language, "findings", message.code)):
        return words.format_map({name: in_language(x, language) for name, x in message.facts})
    return str(message)
