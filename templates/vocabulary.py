"""The words that the readers of answers know, from `reading.toml` of every language together."""

import re
from functools import cache

from templates.words import word_lists


@cache
def words(*names: str) -> tuple[str, ...]:
    """The words and phrases of these lists."""
    return tuple(dict.fromkeys(word for name in names for one in word_lists("reading", name) for word in one))


def numbers() -> dict[str, int]:
    """The value of each number that is read as a word."""
    return {word: value for one in word_lists("reading", "numbers") for value, word in enumerate(one)}


def pattern(*names: str) -> str:
    """A regular expression for any word of these lists that is not part of a longer word."""
    longest_first = sorted(words(*names), key=len, reverse=True)
    spelled = (re.escape(word).replace(r"\ ", r"\s+").replace("'", "['’]") for word in longest_first)
    return rf"(?<![^\W\d])(?:{'|'.join(spelled)})(?![^\W\d])"
