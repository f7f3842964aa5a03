"""The names of things in other languages. A thing is known by its English name."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, is_dataclass
from typing import Protocol

from msgspec import Struct
from msgspec.structs import astuple

from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.variant import Part


class Glossary(Protocol):
    @property
    def translations(self) -> Mapping[str, Mapping[str, str]]:
        """Each thing's name, by language, as far as it is translated."""

    def translated(self, language: str) -> Mapping[str, str]:
        """Each thing's name on a sheet in this language."""


@dataclass(frozen=True)
class OwnGlossary:
    """An author's translations. One language is enough for an author, so none is ever missing."""

    translations: Mapping[str, Mapping[str, str]]

    def translated(self, language: str) -> Mapping[str, str]:
        return self.translations.get(language, {})


def things_in(parts: Iterable[Part]) -> list[str]:
    """Every text in the keys of these parts: all that an answer or a note on it can name."""
    keys = [(part.key, part.basis) for part in parts if not isinstance(part.key, NumberKey | CountKey)]
    return list(dict.fromkeys(_texts(keys)))


def synonyms_of(things: Iterable[str], glossaries: Iterable[Glossary]) -> dict[str, tuple[str, ...]]:
    """What any language calls these things, where that is not their English name."""
    languages: dict[str, dict[str, str]] = {}
    for glossary in glossaries:
        for language, names in glossary.translations.items():
            languages.setdefault(language, {}).update(names)
    others = {x: {names.get(x, x) for names in languages.values()} - {x} for x in things}
    return {thing: tuple(sorted(names)) for thing, names in others.items() if names}


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from _texts([*value, *value.values()])
    elif isinstance(value, Iterable):
        for member in value:
            yield from _texts(member)
    elif isinstance(value, Struct):
        yield from _texts(astuple(value))
    elif is_dataclass(value):
        yield from _texts([getattr(value, name) for name in value.__dataclass_fields__])
