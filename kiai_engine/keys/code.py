"""The key of a binary prefix code of the least mean length."""

from collections.abc import Mapping

from kiai_engine.keys.base import BaseKey, Namer


class CodeKey(BaseKey, frozen=True, tag="code"):
    wide = True

    weights: dict[str, int]
    """How often each symbol occurs. A symbol's name is one word, without digits."""
    words: dict[str, str]
    """One right code. Any prefix code of the same mean length is right too."""
    by_lengths: bool = False
    """Whether any words of just these lengths fit, prefix code or not. A slip's key uses this."""

    def answer(self, name: Namer = str) -> str:
        return written(self.words, name)


def written(code: Mapping[str, str], name: Namer) -> str:
    return ", ".join(f"{name(symbol)} = {word}" for symbol, word in code.items())
