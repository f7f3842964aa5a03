"""The numbers that a word processor or a browser puts in front of the items of a list."""

import re
from typing import NamedTuple

_PLACE = re.compile(r"%([1-9])")


class Level(NamedTuple):
    numeral: str  # "1", "a" or "A"; an item with any other, or with a bullet, shows no number
    pattern: str  # Such as "%1%2)", where %1 is the count of the outermost level
    start: int = 1


class Numbering:
    """One list, with its levels by depth from 0."""

    def __init__(self, levels: dict[int, Level]) -> None:
        self.levels = levels
        self._counts: dict[int, int] = {}

    def next(self, depth: int, restart: int | None = None) -> str:
        """What stands in front of the next item, with a space after it."""
        level = self.levels.get(depth, Level("", ""))
        count = self._counts.get(depth, level.start - 1) + 1 if restart is None else restart
        self._counts = {outer: x for outer, x in self._counts.items() if outer < depth} | {depth: count}
        if level.numeral not in ("1", "a", "A"):
            return ""
        number = _PLACE.sub(lambda place: self._spelled(int(place[1]) - 1), level.pattern[:50])
        return f"{number}) " if number[-1:].isalnum() else f"{number} "

    def _spelled(self, depth: int) -> str:
        level = self.levels.get(depth, Level("1", ""))
        count = self._counts.get(depth, level.start)
        return (
            chr(ord(level.numeral) + count - 1)
            if level.numeral in ("a", "A") and 0 < count < 27
            else str(count)
        )
