"""The words of one variant in one language. They are stored with it, so feedback needs no exercise code."""

from collections.abc import Iterator
from hashlib import blake2b
from itertools import pairwise

import msgspec
from msgspec import Struct

from kiai.compose.roles import Role, Stretches, without
from kiai.render.document import Passage


class Intro(Struct, frozen=True, array_like=True):
    """What one exercise of a long question adds to the setting. It holds up to the next intro."""

    passage: Passage = ()
    roles: Stretches = ()

    def without(self, *roles: Role) -> Passage:
        return without(roles, self.passage, self.roles)


class PartWords(Struct, frozen=True, array_like=True, omit_defaults=True):
    prompt: Passage
    solution: Passage
    """The working since the part before."""
    result: int | None = None
    """The place in `solution` of the equation that ends in the answer, if that is a number."""
    roles: Stretches = ()
    intro: Intro | None = None
    """In a long question, the first part of each exercise and each open part has one, which may be empty."""

    def prompt_without(self, *roles: Role) -> Passage:
        return without(roles, self.prompt, self.roles)


class Wording(Struct, frozen=True):
    title: str
    question: Passage
    parts: tuple[PartWords, ...]
    closing: Passage
    """What the solution says after the last part."""
    slips: dict[str, Passage]
    roles: Stretches = ()
    names: dict[str, str] = {}
    """What this language calls the things that the label of a given may name."""

    def question_without(self, *roles: Role) -> Passage:
        return without(roles, self.question, self.roles)

    def intros(self) -> Iterator[tuple[range, Intro]]:
        """Each intro with the places of the parts that it holds for."""
        starts = {place: part.intro for place, part in enumerate(self.parts) if part.intro}
        for start, end in pairwise([*starts, len(self.parts)]):
            yield range(start, end), starts[start]

    @property
    def fingerprint(self) -> bytes:
        """A digest that is the same for two variants exactly if a student sees the same question."""
        intros = (intro.passage for _, intro in self.intros())
        shown = msgspec.msgpack.encode([self.question, [x.prompt for x in self.parts], *intros], enc_hook=str)
        return blake2b(shown, digest_size=8).digest()
