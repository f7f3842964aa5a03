"""A bank of questions, as every target takes it."""

from msgspec import Struct

from kiai.compose.voice import Voice
from kiai.render.document import Passage
from kiai_engine.bands import Band
from kiai_engine.exact import Rational


class Wrong(Struct, frozen=True):
    """Where a named slip ends up. It never meets the band that is accepted."""

    band: Band
    feedback: Passage


class Number(Struct, frozen=True):
    """The key and the ends of all bands are decimals that end."""

    key: Rational
    band: Band
    slips: tuple[Wrong, ...]
    is_count: bool


class Option(Struct, frozen=True):
    shown: Passage
    is_right: bool
    feedback: Passage = ()


class Choice(Struct, frozen=True):
    """One option is picked. Several may be right."""

    options: tuple[Option, ...]


class Gap(Struct, frozen=True):
    prompt: Passage
    points: Rational
    answer: Number | Choice


class Question(Struct, frozen=True):
    name: str
    """Unique in its bank, and fit to be an identifier or the name of a file."""
    title: str
    stem: Passage
    gaps: tuple[Gap, ...]
    rule: Passage
    """How to type a number. It comes last."""
    solution: Passage

    @property
    def asked(self) -> Passage:
        """All that stands between the boxes."""
        return (*self.stem, *(block for gap in self.gaps for block in gap.prompt), *self.rule)


class Pool(Struct, frozen=True):
    """A student gets one of its questions. They are all worth the same."""

    name: str
    title: str
    points: Rational
    questions: tuple[Question, ...]


class Bank(Struct, frozen=True):
    name: str
    """Differs between banks, because a platform overwrites what it has imported under the same name."""
    title: str
    voice: Voice
    pools: tuple[Pool, ...]

    @property
    def questions(self) -> list[Question]:
        return [question for pool in self.pools for question in pool.questions]


def centred(band: Band) -> tuple[Rational, Rational]:
    """The middle and the tolerance that cover exactly this band. The key need not lie in the middle."""
    return (band[0] + band[1]) / 2, (band[1] - band[0]) / 2
