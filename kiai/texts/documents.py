"""A sheet as the documents that people get: its questions, its solutions, and its answer form."""

from collections.abc import Iterable, Sequence

from kiai.formats.form import write_form
from kiai.render import text
from kiai.render.document import Block, Document, Heading, Passage, Question, escape
from kiai.sheet import Sheet, part_ids
from kiai.spec import Paper
from kiai.texts.voice import Voice
from kiai.texts.words import PartWords, Wording
from kiai_engine.exact import ZERO
from kiai_engine.rounding import amount
from kiai_engine.variant import Part, Variant


def title(paper: Paper) -> str:
    return paper.title or Voice(paper.language).plain("sheet-title")


def questions(paper: Paper, sheet: Sheet, wordings: Sequence[Wording], reader: str = "") -> Document:
    """`reader` is the name to print on it."""
    voice = Voice(paper.language)
    blocks: list[Block] = [*filter(None, [paper.instructions.strip()]), *voice.passage("sheet-rules")]
    for number, (variant, wording) in enumerate(zip(sheet.variants, wordings, strict=True), 1):
        blocks += [_heading(voice, number, variant, wording), *wording.question]
        for part_id, part, words in _parts(number, variant, wording):
            blocks.append(
                Question(part_id, words.prompt, _points(voice, [part]), "wide" if part.key.wide else "short")
            )
    return Document(paper.language, title(paper), tuple(blocks), reader, sheet.code)


def solutions(paper: Paper, sheet: Sheet, wordings: Sequence[Wording]) -> Document:
    voice = Voice(paper.language)
    blocks: list[Block] = []
    for number, (variant, wording) in enumerate(zip(sheet.variants, wordings, strict=True), 1):
        blocks.append(_heading(voice, number, variant, wording))
        for part_id, part, words in _parts(number, variant, wording):
            body = (*words.prompt[:1], *worked(voice, variant, part, words))
            blocks.append(Question(part_id, body, _points(voice, [part]), "none"))
        blocks += wording.closing
    return Document(paper.language, title(paper), tuple(blocks), voice.plain("solutions-title"), sheet.code)


def worked(voice: Voice, variant: Variant, part: Part, words: PartWords) -> Passage:
    """The working of one part. An answer with a syntax of its own also stands there as it would be typed."""
    if not part.key.wide:
        return words.solution
    answer = part.key.answer(lambda english: variant.name(english, voice.language))
    return (*words.solution, f"{voice.say('typed-as')} {escape(answer)}")


def form(paper: Paper, sheet: Sheet, wordings: Sequence[Wording]) -> str:
    voice = Voice(paper.language)
    parts = [
        (part_id, [text.line(block) for block in words.prompt if isinstance(block, str)])
        for number, (variant, wording) in enumerate(zip(sheet.variants, wordings, strict=True), 1)
        for part_id, _, words in _parts(number, variant, wording)
    ]
    return write_form(sheet.code, None, [voice.plain("form-rules")], parts)


def _parts(number: int, variant: Variant, wording: Wording) -> Iterable[tuple[str, Part, PartWords]]:
    return zip(part_ids(number, variant), variant.parts, wording.parts, strict=True)


def _heading(voice: Voice, number: int, variant: Variant, wording: Wording) -> Heading:
    return Heading(f"{number}. {wording.title}", _points(voice, variant.parts))


def _points(voice: Voice, parts: Iterable[Part]) -> str:
    total = sum((part.points for part in parts), ZERO)
    return f"{amount(total)} {voice.plain('point' if total == 1 else 'points')}"
