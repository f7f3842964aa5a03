"""Students, and finding one by any spelling of an id or a name."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TypeAlias

from msgspec import Struct

from kiai.files.headings import squash

_NUMBER = re.compile(r"s?([0-9]+)(?:@.+)?")
_MAX_NAME_WORDS = 12


class Student(Struct, frozen=True):
    id: str  # As the class list spells it, without Brightspace's #
    name: str = ""
    email: str = ""
    aliases: tuple[str, ...] = ()  # Other ids; a platform's own number as "canvas:2041"
    distinct: bool = False  # The list has someone else whose id is another spelling of this one

    @property
    def key(self) -> str:
        """The same for every spelling of the id, whoever else is on the list, unless two ids clash."""
        return f"={spelling(self.id)}" if self.distinct else plain_id(self.id)

    @property
    def ids(self) -> tuple[str, ...]:
        return tuple(filter(None, (self.id, *self.aliases, self.email)))


def spelling(text: str) -> str:
    """An id without what never tells two apart: letter case, spaces and the # of Brightspace."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split()).lstrip("#'")


def digits_of(text: str) -> str | None:
    """The digits of a student number, with any zeros in front."""
    number = _NUMBER.fullmatch(spelling(text))
    return number[1] if number else None


def plain_id(text: str) -> str:
    """1234567 for #S1234567@leidenuniv.nl. Zeros in front go too, because spreadsheets drop them."""
    digits = digits_of(text)
    return (digits.lstrip("0") or "0") if digits else spelling(text)


def name_words(name: str) -> list[str]:
    """The words of a name in lower case, without accents or punctuation."""
    words = unicodedata.normalize("NFKD", name).replace(",", " ").replace("_", " ").split()
    return [plain for word in words if (plain := squash(word))]


def _name_keys(name: str) -> Iterator[str]:
    """Anna de Vries is also "Vries, Anna de", and devriesanna in a Canvas download."""
    words = name_words(name)
    for start in range(min(len(words), _MAX_NAME_WORDS)):
        yield "".join(words[start:] + words[:start])
    yield " ".join(sorted(words))


_Index: TypeAlias = dict[str, dict[Student, None]]


def _index(pairs: Iterable[tuple[str, Student]]) -> _Index:
    index: _Index = {}
    for key, student in pairs:
        if key:
            index.setdefault(key, {})[student] = None
    return index


class Roster:
    """A class. `notes` says what was skipped or merged while its list was read."""

    def __init__(self, students: Iterable[Student], notes: Iterable[str] = ()) -> None:
        self.students = tuple(students)
        self.notes = tuple(notes)

    @cached_property
    def _by_id(self) -> _Index:
        return _index((spelling(student.id), student) for student in self)

    @cached_property
    def _by_spelling(self) -> _Index:
        return _index((spelling(text), student) for student in self for text in student.ids)

    @cached_property
    def _by_plain_id(self) -> _Index:
        return _index((plain_id(text), student) for student in self for text in student.ids)

    @cached_property
    def _by_name(self) -> _Index:
        return _index((key, student) for student in self for key in _name_keys(student.name))

    def __iter__(self) -> Iterator[Student]:
        return iter(self.students)

    def __len__(self) -> int:
        return len(self.students)

    def find(self, text: str) -> Student | None:
        """The student with this id, alias or address, the closest spelling first. None if two fit."""
        typed = spelling(text)
        found = self._by_id.get(typed) or self._by_spelling.get(typed)
        if not found and digits_of(typed):
            found = self._by_spelling.get(typed.partition("@")[0]) or self._by_plain_id.get(plain_id(typed))
        return next(iter(found)) if found and len(found) == 1 else None

    def named(self, text: str) -> tuple[Student, ...]:
        """Everyone whom this name can mean, however a platform spells it."""
        words = name_words(text)
        keys = "".join(words), " ".join(sorted(words))
        return tuple({student: None for key in keys for student in self._by_name.get(key, ())})
