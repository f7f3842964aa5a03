"""The words of one variant in one language. They are stored with it, so feedback needs no exercise code."""

from hashlib import blake2b

import msgspec
from msgspec import Struct

from kiai.render.document import Passage


class PartWords(Struct, frozen=True, array_like=True):
    prompt: Passage
    solution: Passage
    """The working since the part before."""


class Wording(Struct, frozen=True):
    title: str
    question: Passage
    parts: tuple[PartWords, ...]
    closing: Passage
    """What the solution says after the last part."""
    slips: dict[str, Passage]

    @property
    def fingerprint(self) -> bytes:
        """The same for two variants exactly if a student would see the same question."""
        shown = msgspec.msgpack.encode([self.question, [part.prompt for part in self.parts]], enc_hook=str)
        return blake2b(shown, digest_size=8).digest()
