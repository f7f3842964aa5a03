"""Small pieces of error messages."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """A sentence that starts with a space, or nothing."""
    names = list(known)
    jumbled = [name for name in names if sorted(name) == sorted(typed.lower())]
    containing = [name for name in names if typed.lower() in name]
    near = jumbled or get_close_matches(typed.lower(), names, n=1) or containing
    return f" Did you mean {near[0]}?" if typed and near else ""


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def first_few(names: Sequence[str], most: int) -> str:
    """`a, b and 3 more`."""
    shown = ", ".join(names[:most])
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown
