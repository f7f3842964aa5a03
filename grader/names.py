"""Recognising the name of an option, attribute or value: in any language, and in any letter case."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from grader.notes import Unreadable
from kiai_engine.variant import Variant
from templates.words import short_forms

_AROUND = " \"'`“”‘’„*.!"
_SIGNS = str.maketrans({**dict.fromkeys("–—−‑", "-"), "_": " ", "≤": "<=", "≥": ">="})
_AFTER_RELATION = re.compile(r"^([<>]=?) ")


@lru_cache(maxsize=1 << 12)
def folded(text: str) -> str:
    """The text without case, accents, quotes or spare space."""
    letters = (c for c in unicodedata.normalize("NFKD", text) if unicodedata.category(c) not in ("Mn", "Cf"))
    plain = " ".join("".join(letters).translate(_SIGNS).casefold().split()).strip(_AROUND)
    return _AFTER_RELATION.sub(r"\1", plain)


class Names:
    """The names of one variant, as a student may write them."""

    def __init__(self, names: Mapping[str, str], synonyms: Mapping[str, tuple[str, ...]]) -> None:
        self._names, self._synonyms = names, synonyms

    @classmethod
    def of(cls, variant: Variant) -> "Names":
        return cls(variant.names, variant.synonyms)

    def with_synonyms(self, extra: Mapping[str, str]) -> "Names":
        added = {thing: (*self._synonyms.get(thing, ()), word) for thing, word in extra.items()}
        return Names(self._names, {**self._synonyms, **added})

    def shown(self, thing: str) -> str:
        return self._names.get(thing, thing)

    def listed(self, things: Iterable[str]) -> str:
        return ", ".join(map(self.shown, things))

    def described(self, tests: Iterable[tuple[str, str]]) -> str:
        """A path or an example, from its attributes and their values."""
        return ", ".join(f"{self.shown(attribute)} = {self.shown(value)}" for attribute, value in tests)

    def find(self, text: str, among: Collection[str]) -> str | None:
        return self.spellings(among).get(folded(text))

    def spellings(self, among: Collection[str]) -> Mapping[str, str]:
        """The thing for each folded spelling: as on the sheet, else in another language, else short."""
        return _index(tuple(among), tuple(map(self._names.get, among)), tuple(map(self._synonyms.get, among)))

    def read(self, text: str, among: Collection[str]) -> str:
        found = self.find(text, among)
        if found is None:
            raise self.unknown(text.strip(), among)
        return found

    def unknown(self, text: str, among: Iterable[str]) -> Unreadable:
        return Unreadable("unknown-name", text=text, names=self.listed(among))


@lru_cache(maxsize=1 << 10)
def _index(
    options: tuple[str, ...], names: tuple[str | None, ...], synonyms: tuple[tuple[str, ...] | None, ...]
) -> dict[str, str]:
    """Each spelling that fits one option only, among spellings of its own rank."""
    shown = [name or option for option, name in zip(options, names, strict=True)]
    on_sheet = [[folded(name)] for name in shown]
    either = [
        [folded(x) for x in (option, name, *(others or ()))]
        for option, name, others in zip(options, shown, synonyms, strict=True)
    ]
    short = [[folded(x) for x in short_forms(option)] for option in options]
    index: dict[str, str] = {}
    for rank in (short, either, on_sheet):
        pairs = [
            (x, option)
            for option, spellings in zip(options, rank, strict=True)
            for x in dict.fromkeys(spellings)
        ]
        times = Counter(spelling for spelling, _ in pairs)
        index |= {spelling: option for spelling, option in pairs if times[spelling] == 1}
    return index
