"""What only the examiner sees: the marking scheme for paper, and the candidates for a question."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from kiai.compose.voice import Voice
from kiai.compose.words import Wording
from kiai.documents.sheets import Place, document, places, voice_of
from kiai.render.document import Block, Document, Heading, Passage, Question, Table, escape
from kiai.spec import Paper
from kiai.store.sheet import Sheet
from kiai_engine.exact import ZERO, Rational
from kiai_engine.keys import Key
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.keys.open import OpenKey
from kiai_engine.margins import accepted
from kiai_engine.rounding import amount
from kiai_engine.variant import Mistake, Part, Variant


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
        keyed = (x for x in place.parts() if not isinstance(x[1].key, OpenKey))
        keys = "; ".join(f"{part_id}: {_key(place, part, voice)}" for part_id, part, _ in keyed)
        blocks += [
            Heading(place.wording.title),
            *place.asked(voice),
            f"**{voice.say('scheme key')}.** {keys}",
        ]
    return document(paper, sheet, blocks, voice.plain("candidates-title"))


def _marking(place: Place, voice: Voice) -> Iterator[Block]:
    """The parts in their order: an open one with its solution, and the others in tables."""
    solved = {block.label: block for block in place.solved(voice) if isinstance(block, Question)}
    for is_open, run in groupby(place.parts(), key=lambda found: isinstance(found[1].key, OpenKey)):
        parts = {part_id: part for part_id, part, _ in run}
        yield from map(solved.__getitem__, parts) if is_open else _keys(place, parts, voice)


def _keys(place: Place, parts: Mapping[str, Part], voice: Voice) -> Iterator[Block]:
    rows = (
        (
            part_id,
            amount(part.points),
            _key(place, part, voice),
            _accepted(place.variant, part, voice),
            "; ".join(f"{_answer(x.key, place)}\xa0*{x.slip}*" for x in sorted(part.mistakes, key=_size)),
        )
        for part_id, part in parts.items()
    )
    yield Table(
        tuple(voice.say(f"scheme {x}") for x in ("part", "points", "key", "accepted", "slips")), tuple(rows)
    )
    slips = dict.fromkeys(mistake.slip for part in parts.values() for mistake in part.mistakes)
    if slips:
        yield "\n".join(f"- *{slip}*: {_line(place.wording.slips[slip])}" for slip in slips)


def _size(mistake: Mistake) -> Rational:
    """The value by which a marker looks a wrong number up."""
    return mistake.key.value if isinstance(mistake.key, NumberKey) else ZERO


def _line(explanation: Passage) -> str:
    """The words with which an explanation opens, up to its first table or figure, on one line."""
    return " ".join(explanation[0].split()) if isinstance(explanation[0], str) else ""


def _key(place: Place, part: Part, voice: Voice) -> str:
    name = place.variant.name
    if isinstance(part.key, ChoiceKey):
        return escape(f" {voice.plain('or')} ".join(map(name, part.key.right)))
    return _answer(part.key, place)


def _accepted(variant: Variant, part: Part, voice: Voice) -> str:
    if isinstance(part.key, NumberKey) and len(set(band := accepted(variant, part))) > 1:
        low, high = map(voice.inline, band)
        return f"{low} {voice.say('scheme to')} {high}"
    return voice.say("scheme equivalent" if part.key.wide else "scheme exactly")


def _answer(key: Key, place: Place) -> str:
    """A key as it would be typed, but a number with a true minus sign."""
    typed = key.answer(place.variant.name)
    return escape(typed.replace("-", "−") if isinstance(key, NumberKey | CountKey) else typed)
