"""The words of one variant in one language. They are stored with it, so feedback needs no exercise code."""

from hashlib import blake2b

import msgspec
from msgspec import Struct

from kiai.compose.roles import Role, Stretches, without
from kiai.render.document import Passage


class PartWords(Struct, frozen=True, array_like=True):
    prompt: Passage
    solution: Passage
    """The working since the part before."""
    result: int | None = None
    """The place in `solution` of the equation that ends in the answer, if that is a number."""
    roles: Stretches = ()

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

    def question_without(self, *roles: Role) -> Passage:
        return without(roles, self.question, self.roles)

    @property
    def fingerprint(self) -> bytes:
        """A digest that is the same for two variants exactly if a student sees the same question."""
        shown = msgspec.msgpack.encode([self.question, [part.prompt for part in self.parts]], enc_hook=str)
        return blake2b(shown, digest_size=8).digest()
