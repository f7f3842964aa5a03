"""The words of one variant in one language. They are stored with it, so feedback needs no exercise code."""

from collections.abc import Iterator
from hashlib import blake2b
from itertools import pairwise

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from kiai.compose.roles import Role, Stretches, left_out, without
from kiai.render.document import Passage
from kiai_engine.by_hand import Aids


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
    aids: Aids | None = None
    """What its question gives in place of a calculator."""
    minutes: int = 0
    """About how long it takes."""
    story: str = ""
    """The id of its scenario, if it has one."""
    gists: tuple[bytes, ...] = ()
    """The `gist` of each exercise in it."""

    def question_without(self, *roles: Role) -> Passage:
        return without(roles, self.question, self.roles)

    def without(self, *roles: Role) -> "Wording":
        """With these roles left out of the question, the intros and the prompts."""

        def shortened(part: PartWords) -> PartWords:
            prompt, kept = left_out(roles, part.prompt, part.roles)
            intro = part.intro and Intro(*left_out(roles, part.intro.passage, part.intro.roles))
            return replace(part, prompt=prompt, roles=kept, intro=intro)

        question, kept = left_out(roles, self.question, self.roles)
        return replace(self, question=question, roles=kept, parts=tuple(map(shortened, self.parts)))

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
