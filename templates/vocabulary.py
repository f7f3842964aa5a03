"""The words that the readers of answers know, from `reading.toml` of every language together."""

import re
import tomllib
from functools import cache

from templates import ROOT


@cache
def _languages() -> dict[str, dict[str, list[str]]]:
    files = sorted(ROOT.glob("*/reading.toml"))
    return {path.parent.name: tomllib.loads(path.read_text(encoding="utf-8-sig")) for path in files}


def _lists(name: str) -> list[list[str]]:
    if lacking := [language for language, lists in _languages().items() if name not in lists]:
        raise LookupError(f"templates/{lacking[0]}/reading.toml has no list called {name}")
    return [lists[name] for lists in _languages().values()]


@cache
def words(*names: str) -> tuple[str, ...]:
    """The words and phrases of these lists."""
    return tuple(dict.fromkeys(word for name in names for one in _lists(name) for word in one))


def numbers() -> dict[str, int]:
    """The value of each number that is read as a word."""
    return {word: value for one in _lists("numbers") for value, word in enumerate(one)}


def pattern(*names: str) -> str:
    """A regular expression for any word of these lists that is not part of a longer word."""
    longest_first = sorted(words(*names), key=len, reverse=True)
    spelled = (re.escape(word).replace(r"\ ", r"\s+").replace("'", "['’]") for word in longest_first)
    return rf"(?<![^\W\d])(?:{'|'.join(spelled)})(?![^\W\d])"
