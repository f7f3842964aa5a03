"""How much room a label takes. The estimate is on the wide side for the fonts of all writers."""

from math import fsum

_NARROW = frozenset(" .,:;'’!|()[]iljftrI-")
_WIDE = frozenset("mwMW%@→←↑↓")


def text_width(text: str, size: float = 10) -> float:
    # `sum` rounds floats differently from Python 3.12 on, and one seed must give the same figures.
    return size * fsum(map(_width, text))


def _width(character: str) -> float:
    if character in _NARROW:
        return 0.36
    if character in _WIDE or character > "\u2e7f":
        return 1.0
    return 0.53 if character.islower() or character.isdigit() else 0.76
