"""What the readers share: text, numbers, names, and telling what was wrong or what was done."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, NamedTuple

from kiai.files.kinds import Kind, is_binary, kind_of
from kiai.files.refusal import MB
from kiai.files.text import decode
from kiai_engine.errors import KiaiError
from kiai_engine.exact import Rational

MAX_TEXT = 32 * MB

_MOST_LISTED = 12
_MOST_QUOTED = 40
_DECIMAL = re.compile(r"[-+]?(?:[0-9]{1,30}(?:\.[0-9]{0,60})?|\.[0-9]{1,60})(?:[eE][-+]?[0-9]{1,3})?")
_FRACTION = re.compile(r"[-+]?[0-9]{1,30}/0{0,9}[1-9][0-9]{0,29}")
_LINE_END = re.compile(r"\r\n?")
_STRAY = re.compile("[\x1a\u200b\u200e\u200f\ufeff]|^```\\w*$", re.MULTILINE)

MINUS_SIGNS = str.maketrans("−–", "--")


class Note(NamedTuple):
    """Something that was done to the data. Its words are the section `@data-note <code>`.

    `@data-advice <code>`, where there is one, names the flag of `kiai solve` that changes it.
    """

    code: str
    facts: dict[str, Any]


def as_flag(option: str) -> str:
    return f"--{option}"


class LineError(KiaiError):
    """A fault at a line of a file. The reader that knows the file's name adds it with `reading`.

    `options` end the sentence: each is a flag of `kiai solve` that mends the fault, without its dashes.
    """

    def __init__(self, line: int, problem: str, *options: str) -> None:
        super().__init__(line, problem, *options)
        self.line, self.problem, self.options = line, problem, options


@contextmanager
def reading(name: str, spelt: Callable[[str], str] = as_flag) -> Iterator[None]:
    """Put the file's name in front of a fault at one of its lines."""
    try:
        yield
    except LineError as error:
        remedy = " or ".join(map(spelt, error.options))
        raise KiaiError(f"{name}, line {error.line}: {error.problem} {remedy}".rstrip()) from None


def text_of(name: str, data: bytes, wanted: str) -> str:
    """The text of a file, with one kind of line end and space. `wanted` is what it should have been."""
    if len(data) > MAX_TEXT:
        raise KiaiError(f"{name}: this is larger than the limit of {MAX_TEXT // MB} MB")
    if kind_of(data) is not Kind.TEXT or is_binary(text := decode(data)):
        raise KiaiError(f"{name}: this is not a text file; give {wanted}")
    text = unicodedata.normalize("NFC", _STRAY.sub("", _LINE_END.sub("\n", text))).replace("\xa0", " ")
    if not text.strip():
        raise KiaiError(f"{name}: the file is empty; give {wanted}")
    return text


def number(text: str) -> Rational | None:
    """A decimal with a point, or a fraction. Its size is bounded, so that 1e999999999 costs nothing."""
    return Rational(Fraction(text)) if _DECIMAL.fullmatch(text) or _FRACTION.fullmatch(text) else None


def typed_number(text: str) -> Rational | None:
    """A number that may have a decimal comma, a percent sign or the minus sign of a word processor."""
    text = text.strip().translate(MINUS_SIGNS).replace(",", ".")
    value = number(text.removesuffix("%").rstrip())
    return value / 100 if value is not None and text.endswith("%") else value


def plain(text: str) -> str:
    """The text without case and accents. Punctuation stays: A* is not A, and $$ is not $."""
    if not text.isascii():
        letters = unicodedata.normalize("NFKD", text)
        text = "".join(letter for letter in letters if not "\u0300" <= letter <= "\u036f")
    return " ".join(text.casefold().split())


def find(typed: str, names: Collection[str]) -> str | None:
    """The name as it is spelled, or the only one that differs from it in case or accents alone."""
    if typed in names:
        return typed
    wanted = plain(typed)
    found = [name for name in names if plain(name) == wanted]
    return found[0] if len(found) == 1 else None


def listed(names: Collection[object]) -> str:
    return ", ".join(map(str, some(list(names))))


def some(names: Sequence[object]) -> list[object]:
    """As many of the names as a sentence can hold."""
    return list(names) if len(names) <= _MOST_LISTED else [*names[: _MOST_LISTED - 2], "…", names[-1]]


def quoted(text: str) -> str:
    text = " ".join(text.split())
    return f'"{text[:_MOST_QUOTED]}…"' if len(text) > _MOST_QUOTED else f'"{text}"'
