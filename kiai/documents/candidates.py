"""The candidates for one question of an exam, with their keys, for the examiner to choose from."""

from collections.abc import Sequence

from kiai.compose.words import Wording
from kiai.documents.schemes import right_answers
from kiai.documents.sheets import document, places, voice_of
from kiai.render.document import Document, Heading
from kiai.spec import Paper
from kiai.store.sheet import Sheet
from kiai_engine.keys.open import OpenKey


def candidates(paper: Paper, sheet: Sheet, wordings: Sequence[Wording]) -> Document:
    voice = voice_of(paper)
    blocks = [*voice.passage("candidates-rules")]
    for place in places(sheet, wordings):
        keyed = (x for x in place.parts() if not isinstance(x[1].key, OpenKey))
        keys = "; ".join(f"{part_id}: {right_answers(place, part, voice)}" for part_id, part, _ in keyed)
        blocks += [
            Heading(place.wording.title),
            *(place.on_paper(voice) if paper.exam else place).asked(voice),
            f"**{voice.say('scheme key')}.** {keys}",
        ]
    return document(paper, sheet, blocks, voice.plain("candidates-title"))
