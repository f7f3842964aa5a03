"""How large an answer of any kind may be."""

from grader.notes import Unreadable

MAX_LENGTH = 4000
MAX_DEPTH = 50
MAX_CUTS = 200
"""How many pieces of one wordy answer are tried as an answer."""
MAX_REREAD = 3 * MAX_LENGTH
"""How many characters those pieces may have together."""


def check_size(text: str) -> None:
    """Refuse an answer that is too long, or whose brackets nest too deeply."""
    if len(text) > MAX_LENGTH:
        raise Unreadable("too-long", limit=str(MAX_LENGTH))
    if len(text) <= MAX_DEPTH:
        return
    depth = 0
    for character in text:
        if character in "([{":
            depth += 1
            check_depth(depth)
        elif character in ")]}" and depth:
            depth -= 1


def check_depth(depth: int) -> None:
    """Refuses too deep a nesting, for a reader that also nests without brackets, as in 2^2^2."""
    if depth > MAX_DEPTH:
        raise Unreadable("too-deep", limit=str(MAX_DEPTH))
