"""A module per kind of answer, named after the kind. Each has the first three of `Kind`'s fields."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from importlib import import_module
from typing import Any, NamedTuple

from grader.marks import Fit, Mark, Reading
from grader.names import Names
from grader.notes import Note
from grader.trail import Candidate, Trail
from kiai_engine.keys import Key
from kiai_engine.variant import Mistake


def _nothing(*_: object) -> tuple[()]:
    return ()


class Kind(NamedTuple):
    """`Any` is the kind's own key."""

    read: Callable[[str, Any, Names], Reading]
    """Reads a plain answer, or raises Unreadable. What it returns never depends on what is right."""
    rivals: Callable[[str, Reading, Any, Names], bool]
    """Whether words beside the answer name something that could replace it or add to it."""
    check: Callable[[Reading, Any, Names], Fit]
    contrast: Callable[[Reading, Any, Names], Note | None] = lambda *_: None
    """How a wrong answer differs from the key, where that is too dear to work out in every check."""
    agrees: Callable[[Reading, Reading], bool] = lambda other, answer: other.value == answer.value
    """Whether what is written beside the answer is that answer again."""
    contradicts: Callable[[str, Reading, Any, Names], bool] = lambda *_: False
    """Whether words beside the answer may give another answer in other words."""
    refer: Callable[[Any, Iterable[tuple[Key, Reading | None]]], Key] = lambda key, _: key
    """The key with which it is read, given the earlier parts and their answers, which it may name."""
    is_single: bool = False
    """Whether an answer is one thing, so that a comma ends it."""
    follow: Callable[[Reading, Any, Trail], Iterable[Candidate]] = _nothing
    """The keys that the student's own earlier answers lead to."""
    slips: Callable[[Reading, Any, Trail], Iterable[Mistake]] = _nothing
    """The slips that may give this answer from the student's own earlier answers."""
    carry: Callable[[Reading, Any, Mark, Trail], object] = _nothing
    """Put the answer into the derivation."""
    imply: Callable[[Reading, Any, Key, Mapping[str, str]], Key | None] = lambda *_: None
    """What the key of a later part becomes, going by this answer, if this part is its `Basis`."""


@cache
def kind(name: str) -> Kind:
    module = import_module(f"{__name__}.{name}")
    return Kind(**{field: getattr(module, field) for field in Kind._fields if hasattr(module, field)})
