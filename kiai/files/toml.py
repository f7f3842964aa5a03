"""Reading a TOML file that a person typed, so that each mistake is reported with its line."""

import re
import tomllib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time
from decimal import Decimal, InvalidOperation
from typing import Any, NoReturn, Self, TypeVar

from kiai.files.text import decode
from kiai_engine.errors import KiaiError
from kiai_engine.exact import Rational, rational
from kiai_engine.messages import did_you_mean

T = TypeVar("T")

MAX_SIZE = 1 << 20
_MAX_EXPONENT = 30
_MAX_DEPTH = 100
_MAX_BITS = 1024
_TOO_LARGE = "a number is too large; put it in quotes if it is meant as text"
_TOO_DEEP = f"a key has more than the limit of {_MAX_DEPTH} parts, or a value is nested deeper than that"
# tomllib's time and memory grow with the square of the number of dots in a key.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+"""
_DEEP_KEY = re.compile(rf"(?:^|[{{,])[ \t\[]*+(?:{_KEY_PART}){{{_MAX_DEPTH}}}", re.MULTILINE)

_TYPES = {
    str: "text in quotes",
    bool: "true or false",
    int: "a whole number",
    dict: "a table",
    list: "a list",
}


class Settings:
    """One table of the file. Each getter checks the value, and takes None for a setting that is absent."""

    def __init__(
        self, values: dict[str, Any], file: str, lines: list[str], start: int = 0, title: str = ""
    ) -> None:
        self.values = {name.lower().replace("-", "_"): value for name, value in values.items()}
        self.file, self._lines, self._start, self._title = file, lines, start, title

    @classmethod
    def read(cls, file: str, data: bytes) -> Self:
        if len(data) > MAX_SIZE:
            raise KiaiError(f"{file}: this is larger than the limit of {MAX_SIZE >> 20} MB")
        text = decode(data)
        if deep := _DEEP_KEY.search(text):
            line = text.count("\n", 0, deep.start()) + 1
            raise KiaiError(f"{file}, line {line}: {_TOO_DEEP}")
        try:
            values = tomllib.loads(text, parse_float=Decimal)
        except InvalidOperation:
            raise KiaiError(f"{file}: {_TOO_LARGE}") from None
        except (ValueError, RecursionError) as error:
            raise KiaiError(
                f'{file}: this is not valid TOML: {error}. Text goes in "straight quotes".'
            ) from None
        _check(values, file)
        return cls(values, file, text.splitlines())

    def refuse(self, name: str | None, problem: str) -> NoReturn:
        line = (
            self._find(rf"\[*{re.escape(name).replace('_', '[-_]')}\s*[=\].]", self._start) if name else None
        )
        place = ", ".join(filter(None, (self._title, name)))
        number = (self._start if line is None else line) + 1
        raise KiaiError(": ".join(filter(None, (f"{self.file}:{number}", place, problem))))

    @contextmanager
    def blaming(self, name: str) -> Iterator[None]:
        """Report a fault at the line of this setting."""
        try:
            yield
        except KiaiError as error:
            self.refuse(name, str(error))
        except OSError as error:
            self.refuse(name, f"{error.filename}: {error.strerror}")

    def allow(self, names: Collection[str]) -> None:
        for name in self.values:
            if name not in names:
                self.refuse(
                    name, f"unknown setting.{did_you_mean(name, names)} Allowed here: {', '.join(names)}"
                )

    def get(self, name: str, kind: type[T]) -> T | None:
        value = self.values.get(name)
        if value is not None and type(value) is not kind:
            self.refuse(name, f"this must be {_TYPES[kind]}")
        return value

    def choice(self, name: str, allowed: Collection[str]) -> Any:
        text = self.get(name, str)
        if text is not None and text.lower() not in allowed:
            self.refuse(name, f"{text!r} is not one of: {', '.join(allowed)}")
        return text and text.lower()

    def number(self, name: str, low: int, high: int) -> Rational | None:
        value = self.values.get(name)
        if value is None:
            return None
        usable = type(value) is int or (type(value) is Decimal and value.is_finite())
        if not usable or not low <= value <= high or abs(Decimal(value).adjusted()) > _MAX_EXPONENT:
            self.refuse(name, f"this must be a number from {low} to {high}, without quotes")
        return rational(format(Decimal(value), "f"))

    def moment(self, name: str) -> datetime | None:
        value = self.values.get(name)
        try:
            return None if value is None else local_moment(value)
        except (TypeError, ValueError, OverflowError):
            self.refuse(name, "this must be a date and time, such as 2027-03-01 23:59:00")

    def table(self, name: str) -> "Settings":
        start = self._find(rf"\[?{name}\s*[=\].]", self._start)
        return Settings(self.get(name, dict) or {}, self.file, self._lines, start or self._start, name)

    def holding(self, name: str, value: object) -> "Settings":
        """The same place in the file with this one value, so that a member of a list can be checked."""
        return Settings({name: value}, self.file, self._lines, self._start, self._title)

    def tables(self, name: str, within: str = "") -> Iterator["Settings"]:
        """`within` is the name of the list of tables that this one is a member of."""
        listed, header = self.values.get(name, []), f"{within}.{name}" if within else name
        if not isinstance(listed, list) or not all(isinstance(values, dict) for values in listed):
            self.refuse(name, f"start each one with a line [[{header}]]")
        start = self._start if within else -1
        for number, values in enumerate(listed, 1):
            start = self._find(rf"\[\[\s*{re.escape(header)}\s*\]\]", start + 1) or self._start
            title = ", ".join(filter(None, (self._title, f"{name} {number}")))
            yield Settings(values, self.file, self._lines, start, title)

    def _find(self, pattern: str, start: int) -> int | None:
        lines = enumerate(self._lines[start:], start)
        return next((index for index, line in lines if re.match(rf"\s*{pattern}", line, re.IGNORECASE)), None)


def _check(value: object, file: str, name: str = "", depth: int = 0) -> None:
    """Refuse what TOML allows, and Python cannot print or take as the name of a file."""
    if depth > _MAX_DEPTH:
        raise KiaiError(f"{file}: {_TOO_DEEP}")
    if isinstance(value, dict):
        for key, inner in value.items():
            _check(inner, file, key, depth + 1)
    elif isinstance(value, list):
        for inner in value:
            _check(inner, file, name, depth + 1)
    elif isinstance(value, int) and value.bit_length() > _MAX_BITS:
        raise KiaiError(f"{file}: {name}: {_TOO_LARGE}")
    elif isinstance(value, str) and "\0" in value:
        raise KiaiError(f"{file}: {name}: text cannot hold \\u0000; remove it")


def local_moment(value: str | date) -> datetime:
    """The moment in local time. A date alone means the end of that day."""
    if isinstance(value, str):
        value = (date if len(value) <= len("2027-03-01") else datetime).fromisoformat(value)
    if isinstance(value, datetime):
        return value.astimezone().replace(tzinfo=None) if value.tzinfo else value
    return datetime.combine(value, time(23, 59, 59))
