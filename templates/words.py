"""The stories, names and synonyms in the TOML files of each language."""

import tomllib
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from kiai_engine.errors import ExerciseError
from templates import ENGLISH, LANGUAGES, ROOT

_SHARED = "all"
"""The entry whose words belong to every story of its file."""
_LIST_FILES = ("reading", "form-words", "synonyms")


@dataclass(frozen=True)
class Words:
    """One entry of `templates/<language>/<file>.toml`. Each of its keys holds a text or a list of names."""

    file: str
    entry: str

    def text(self, key: str) -> str:
        """The English text."""
        return self.names(key)[0]

    def names(self, key: str) -> tuple[str, ...]:
        """The English names."""
        return _texts(_read(ENGLISH, self.file)[self.entry][key])

    def translated(self, language: str) -> dict[str, str]:
        """The names from English into this language. Raises ExerciseError where a translation is missing."""
        return self.translations.get(language) or self._paired(language)

    def _paired(self, language: str) -> dict[str, str]:
        english, other = _read(ENGLISH, self.file), _read(language, self.file)
        pairs: dict[str, str] = {}
        for entry in (_SHARED, self.entry):
            for key, value in english.get(entry, {}).items():
                wanted, found = _texts(value), _texts(other.get(entry, {}).get(key, []))
                if len(found) != len(wanted) or not all(found):
                    path = ROOT / language / f"{self.file}.toml"
                    raise ExerciseError(f"{path}: {entry}.{key} must translate {value!r}")
                pairs.update(zip(wanted, found, strict=True))
        return pairs

    @cached_property
    def translations(self) -> dict[str, dict[str, str]]:
        """The names in each language that has them all. An unfinished one stops only its own sheets."""
        found = {}
        for language in LANGUAGES:
            with suppress(ExerciseError):
                found[language] = self._paired(language)
        return found


@cache
def labels(entry: str) -> Words:
    """The options of choices and the words in labels that an exercise uses."""
    return Words("names", entry)


def short_forms(thing: str) -> list[str]:
    """What else students write for it, in any language."""
    return [form for language in LANGUAGES for form in _texts(_read(language, "synonyms").get(thing, []))]


def language_names() -> dict[str, str]:
    """What each language calls itself."""
    words = labels("language")
    return {language: names[words.text("name")] for language, names in words.translations.items()}


def sentence(language: str, file: str, name: str) -> str:
    """One text of a file that has no entries; empty if the language lacks it."""
    return " ".join(_read(language, file).get(name, "").split())


def word_lists(file: str, name: str) -> list[tuple[str, ...]]:
    """One list of a file in each language. An unfinished language may lack it: see `check_lists`."""
    english, *others = (_read(language, file) for language in LANGUAGES)
    return [_texts(english[name]), *(_texts(lists.get(name, [])) for lists in others)]


@cache
def check_lists(language: str) -> None:
    """Raises ExerciseError unless the language has its name, and every list with which answers are read."""
    labels("language").translated(language)
    for file in _LIST_FILES:
        if missing := [name for name in _read(ENGLISH, file) if name not in _read(language, file)]:
            raise ExerciseError(f"{ROOT / language / file}.toml has no list called {missing[0]}")


@cache
def _read(language: str, file: str) -> dict[str, Any]:
    path = ROOT / language / f"{file}.toml"
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig")) if path.is_file() else {}
    except ValueError as error:
        raise ExerciseError(f"{path}: {error}") from error


def _texts(value: str | list[str]) -> tuple[str, ...]:
    return tuple(" ".join(text.split()) for text in ([value] if isinstance(value, str) else value))
