"""What each passage of a question is for, so that a medium can choose what it prints.

In a template, `<< role.definition >>` gives that role to all that follows, up to the next role.
"""

from collections.abc import Callable, Container, Iterable, Iterator
from enum import StrEnum
from itertools import groupby
from types import SimpleNamespace

from msgspec import Struct

from kiai.compose.voice import Markdown
from kiai.render.document import Block, Passage


class Role(StrEnum):
    TASK = "task"
    """What is particular to this exercise. It is the role of all that has been given no other."""
    STORY = "story"
    DATA = "data"
    """The table, network, grid or process of the story, and how to read it."""
    CONVENTION = "convention"
    """A choice or a notation on which the answer depends."""
    DEFINITION = "definition"
    """What a student who has learned the subject knows."""
    TYPING = "typing"
    OVERVIEW = "overview"
    """What is said about the parts together, and so does not hold for a part that is asked alone."""
    AIDS = "aids"
    """What stands in for a calculator."""


class Stretch(Struct, frozen=True, array_like=True):
    """A piece of a passage with its role: the characters `start` to `end` of a text, or any other block."""

    role: Role
    block: int
    start: int = 0
    end: int = 0


Stretches = tuple[Stretch, ...]

# Unicode keeps the code points from U+FDD0 for a program's own use.
_SIGN = "\ufdd0"
_CODES = {chr(0xFDD1 + place): role for place, role in enumerate(Role)}
SIGNS = SimpleNamespace(**{role.value: Markdown(_SIGN + code) for code, role in _CODES.items()})
"""What a template knows as `role`."""


def with_roles(filled: Iterable[Block]) -> tuple[Passage, Stretches]:
    """The blocks of a filled template without its signs, and the stretches that the signs marked."""
    role = Role.TASK
    blocks: list[Block] = []
    stretches = []
    for block in filled:
        if not isinstance(block, str):
            stretches.append(Stretch(role, len(blocks)))
            blocks.append(block)
            continue
        text = ""
        for piece in block.split(_SIGN):
            if piece[:1] in _CODES:
                role, piece = _CODES[piece[0]], piece[1:]
            if piece := piece if text else piece.lstrip():
                stretches.append(Stretch(role, len(blocks), len(text), len(text) + len(piece)))
                text += piece
        if text:
            blocks.append(text.rstrip())
    return tuple(blocks), tuple(stretches)


def recast(
    passage: Passage, stretches: Stretches, cast: Callable[[Role, Block], Block | None]
) -> Iterator[Block]:
    """The passage with its signs back in it, and each stretch replaced by what `cast` gives.

    Where that is None the stretch is left out, but a new paragraph at its end still starts.
    """
    for place, own in groupby(stretches, key=lambda stretch: stretch.block):
        block, text = passage[place], ""
        for stretch in own:
            piece = block[stretch.start : stretch.end] if isinstance(block, str) else block
            new, sign = cast(stretch.role, piece), getattr(SIGNS, stretch.role)
            if isinstance(new, str):
                text += sign + new
            elif new is not None:
                yield from (sign, new)
            elif isinstance(piece, str) and piece.endswith("\n\n"):
                text = text.rstrip() + "\n\n"
        yield text


def without(roles: Container[Role], passage: Passage, stretches: Stretches) -> Passage:
    """The passage with these roles left out. One that was stored without roles stays whole."""
    return left_out(roles, passage, stretches)[0]


def left_out(roles: Container[Role], passage: Passage, stretches: Stretches) -> tuple[Passage, Stretches]:
    """As `without`, with the stretches of what remains."""
    if not stretches:
        return passage, stretches
    return with_roles(recast(passage, stretches, lambda role, block: None if role in roles else block))
