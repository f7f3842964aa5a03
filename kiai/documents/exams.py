"""What only the examiner sees: the marking scheme for paper, and the candidates for a question."""

import re
from collections.abc import Iterator, Sequence

from kiai.compose.voice import Voice
from kiai.compose.words import Wording
from kiai.documents.sheets import Place, document, places, voice_of
from kiai.render.document import Block, Document, Heading, Table, escape
from kiai.spec import Paper
from kiai.store.sheet import Sheet
from kiai_engine.exact import ZERO, Rational
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.numbers import NumberKey
from kiai_engine.keys.open import OpenKey
from kiai_engine.rounding import amount, decimal
from kiai_engine.variant import Mistake, Part

_FIRST_SENTENCE = re.compile(r"(?:\$[^$]*\$|[^$])*?[.:!](?=\s+[A-Z$]|$)")


def scheme(paper: Paper, sheet: Sheet, wordings: Sequence[Wording], version: str | None = None) -> Document:
    voice = voice_of(paper)
    blocks = [*voice.passage("scheme-rules")]
    for place in places(sheet, wordings):
        blocks += [place.heading(voice), *_marking(place, voice)]
    return document(paper, sheet, blocks, voice.plain("scheme-title"), version=version)


def candidates(paper: Paper, sheet: Sheet, wordings: Sequence[Wording]) -> Document:
    voice = voice_of(paper)
    blocks = [*voice.passage("candidates-rules")]
    for place in places(sheet, wordings):
        keys = "; ".join(f"{part_id}: {_key(place, part, voice)}" for part_id, part, _ in place.parts())
        blocks += [
            Heading(place.wording.title),
            *place.asked(voice),
            f"**{voice.say('scheme key')}.** {keys}",
        ]
    return document(paper, sheet, blocks, voice.plain("candidates-title"))


def _marking(place: Place, voice: Voice) -> Iterator[Block]:
    parts = place.variant.parts
    if isinstance(parts[0].key, OpenKey):
        yield from place.solved(voice)
        return
    name = place.variant.name
    rows = (
        (
            part_id,
            amount(part.points),
            _key(place, part, voice),
            _accepted(part, voice),
            "; ".join(
                f"{_shown(x.key.answer(name))}\xa0*{x.slip}*" for x in sorted(part.mistakes, key=_size)
            ),
        )
        for part_id, part, _ in place.parts()
    )
    yield Table(
        tuple(voice.say(f"scheme {x}") for x in ("part", "points", "key", "accepted", "slips")), tuple(rows)
    )
    slips = dict.fromkeys(mistake.slip for part in parts for mistake in part.mistakes)
    if slips:
        yield "\n".join(f"- *{slip}*: {first_sentence(place.wording.slips[slip][0])}" for slip in slips)


def _size(mistake: Mistake) -> Rational:
    """A marker looks a number up by its value."""
    return mistake.key.value if isinstance(mistake.key, NumberKey) else ZERO


def first_sentence(block: Block) -> str:
    text = " ".join(block.split()) if isinstance(block, str) else ""
    return found[0] if (found := _FIRST_SENTENCE.match(text)) else text


def _key(place: Place, part: Part, voice: Voice) -> str:
    name = place.variant.name
    if isinstance(part.key, ChoiceKey):
        return escape(f" {voice.plain('or')} ".join(map(name, part.key.right)))
    return _shown(part.key.answer(name))


def _accepted(part: Part, voice: Voice) -> str:
    if isinstance(part.key, NumberKey) and part.key.loose[0] != part.key.loose[1]:
        low, high = (_shown(decimal(end)) for end in part.key.loose)
        return f"{low} {voice.say('scheme to')} {high}"
    return voice.say("scheme equivalent" if part.key.wide else "scheme exactly")


def _shown(answer: str) -> str:
    return escape(re.sub(r"^-(?=\d)", "−", answer))
