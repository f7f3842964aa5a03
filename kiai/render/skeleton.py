"""Writing a text once for all the sheets on which only its numbers differ."""

import re
from collections.abc import Callable
from functools import lru_cache

from kiai_engine.errors import ExerciseError

Write = Callable[[str], str]

CACHE_SIZE = 4096

# Digits whose value or count decides the structure stay in: `x_2`, `\frac12`, `&#35;`, and `1.` in a list.
_NUMBER = re.compile(r"([0-9](?<![\w^#.].)(?:[0-9]{0,3}\.[0-9]{1,6}|[0-9]{0,3}(?![.)](?:\s|$)))(?![0-9]))")
_STAND_IN = re.compile(r"98([0-9]{3})")
_MOST_NUMBERS = 1000


def by_skeleton(write: Write) -> Write:
    """`write` with a cache. It must copy numbers to its output, and treat them alike whatever their value."""

    @lru_cache(CACHE_SIZE)
    def template(*skeleton: str) -> str | None:
        return _template(write, skeleton)

    @lru_cache(CACHE_SIZE)
    def cached(source: str) -> str:
        pieces = _NUMBER.split(source)
        found = template(*pieces[::2]) if len(pieces) > 1 else None
        return write(source) if found is None else found.format(*pieces[1::2])

    return cached


def _template(write: Write, skeleton: tuple[str, ...]) -> str | None:
    """The output with a `{0}` for each number; None unless each one is sure to land in its own place."""
    *before, last = skeleton
    if len(before) > _MOST_NUMBERS or any(map(_STAND_IN.search, skeleton)):
        return None
    try:
        output = write("".join(f"{piece}98{index:03}" for index, piece in enumerate(before)) + last)
    except ExerciseError:  # raised again by the caller, in a message with the real numbers
        return None
    if set(map(int, _STAND_IN.findall(output))) != set(range(len(before))):
        return None
    return _STAND_IN.sub(lambda match: f"{{{int(match[1])}}}", output.replace("{", "{{").replace("}", "}}"))
