"""A sheet as the documents that people get: its questions, its solutions, and its answer form."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from kiai.classroom.form import write_form
from kiai.classroom.labels import STUDENT
from kiai.compose import sections
from kiai.compose.roles import Role, recast, with_roles
from kiai.compose.voice import Markdown, Voice
from kiai.compose.words import PartWords, Wording
from kiai.documents import printing
from kiai.render import paging, text
from kiai.render.document import (
    AnswerBox,
    Beside,
    Block,
    Document,
    Figure,
    Heading,
    Inline,
    PageBreak,
    Passage,
    Question,
    Table,
    escape,
)
from kiai.spec import Exam, Paper
from kiai.store.sheet import Sheet, part_ids
from kiai_engine.exact import ONE, ZERO, Rational
from kiai_engine.keys.open import OpenKey
from kiai_engine.keys.sets import SetKey
from kiai_engine.rounding import amount
from kiai_engine.variant import Part, Variant

_LETTERS_IN_A_BOX = 8


class Place(NamedTuple):
    """One numbered exercise of a sheet."""

    number: int
    variant: Variant
    wording: Wording

    def parts(self) -> Iterator[tuple[str, Part, PartWords]]:
        return zip(part_ids(self.number, self.variant), self.variant.parts, self.wording.parts, strict=True)

    @property
    def title(self) -> str:
        return f"{self.number}. {self.wording.title}"

    def heading(self, voice: Voice) -> Heading:
        return Heading(self.title, points_text(voice, _total(self.variant.parts)))

    def intros(self, voice: Voice) -> dict[str, Passage]:
        """What stands before some parts of a long question, by their id. No rule is said twice."""
        said: set[Block] = set()

        def once(role: Role, block: Block) -> Block | None:
            if role in (Role.CONVENTION, Role.DEFINITION) and isinstance(block, str):
                if block.strip() in said:
                    return None
                said.add(block.strip())
            return block

        ids, found = part_ids(self.number, self.variant), {}
        for places, intro in self.wording.intros():
            if passage := with_roles(recast(intro.passage, intro.roles, once))[0]:
                label = voice.say("for-parts", ids=[ids[place] for place in places])
                found[ids[places[0]]] = labelled(f"**{label}**", _words_first(passage))
        return found

    def on_paper(self, voice: Voice) -> "Place":
        """With words that say what to draw or write, and not how to type it."""
        parts = tuple(printing.for_paper(part, words, voice) for _, part, words in self.parts())
        return self._replace(wording=replace(self.wording, parts=parts).without(Role.TYPING))

    def asked(self, voice: Voice) -> Iterator[Block]:
        yield from self.wording.question
        intros = self.intros(voice)
        for part_id, part, words in self.parts():
            yield from intros.get(part_id, ())
            yield Question(part_id, words.prompt, points_text(voice, part.points), _box(part))

    def solved(self, voice: Voice) -> Iterator[Block]:
        for part_id, part, words in self.parts():
            body = (*words.prompt[:1], *worked(voice, self.variant, part, words))
            yield Question(part_id, body, points_text(voice, part.points), "none")
        yield from self.wording.closing


def labelled(label: Inline, passage: Passage) -> Passage:
    """The passage with a label that runs into its first paragraph."""
    if passage and isinstance(passage[0], str):
        return (f"{label} {passage[0]}", *passage[1:])
    return (label, *passage)


def _words_first(passage: Passage) -> Passage:
    """A figure at the start follows the paragraph after it, so that a label does not stand alone above it."""
    match passage:
        case (Figure() | Beside() as figure, str(words), *rest):
            return (words, figure, *rest)
    return passage


def _box(part: Part, room: float = 0, fillable: bool = False, on_paper: bool = False) -> AnswerBox:
    """A text or a drawing fills its room, and needs no box below that."""
    is_drawing = on_paper and bool(room) and part.key.kind in printing.DRAWINGS
    if is_drawing or (isinstance(part.key, OpenKey) and (fillable or room)):
        return "tall" if fillable else "none"
    is_some_letters = isinstance(part.key, SetKey) and len("".join(part.key.members)) <= _LETTERS_IN_A_BOX
    return "wide" if part.key.wide and not is_some_letters else "short"


def places(sheet: Sheet, wordings: Sequence[Wording]) -> list[Place]:
    return [Place(number, *pair) for number, pair in enumerate(zip(sheet.variants, wordings, strict=True), 1)]


def voice_of(paper: Paper) -> Voice:
    return Voice(paper.language, sections.common(paper.language, paper.templates))


def title(paper: Paper) -> str:
    return paper.title or voice_of(paper).plain("exam-title" if paper.exam else "sheet-title")


def document(
    paper: Paper, sheet: Sheet, blocks: Iterable[Block], *subtitle: str | None, version: str | None = None
) -> Document:
    versioned = (
        version and paper.exam and paper.exam.versions > 1 and voice_of(paper).plain("version", label=version)
    )
    byline = " · ".join(piece for piece in (versioned, *subtitle) if isinstance(piece, str) and piece)
    return Document(paper.language, title(paper), tuple(blocks), byline, sheet.code, paper.templates)


def questions(
    paper: Paper,
    sheet: Sheet,
    wordings: Sequence[Wording],
    reader: str = "",
    version: str | None = None,
    fillable: bool = False,
) -> Document:
    """`reader` is the name to print on it. The boxes of a `fillable` one are the form fields of a PDF."""
    voice = voice_of(paper)
    blocks = list(printing.rules(paper, sheet, voice))
    if aids := printing.shared_aids(sheet, wordings):
        blocks += voice.passage("by-hand", aids=aids)
        wordings = [wording.without(Role.AIDS) for wording in wordings]
    numbered = places(sheet, list(printing.told_once(wordings, voice)))
    if paper.exam:
        blocks = list(_front(paper.exam, voice, numbered, blocks, fillable))
    elif fillable:
        blocks += [*voice.passage("fill-in"), Question("", (voice.say("student-number"),), field=STUDENT)]
    for place in numbered:
        own = [place.heading(voice), *printed(paper, place, voice, fillable)]
        # What cannot stay on one page starts one, so that as many parts as can be stand by the data.
        if place.number > 1 and paging.overruns(own):
            blocks.append(PageBreak())
        blocks += own
    whole = document(paper, sheet, blocks, reader, version=version)
    return replace(whole, keeps_sections=True, compact=paper.is_compact)


def printed(paper: Paper, place: Place, voice: Voice, fillable: bool = False) -> Iterator[Block]:
    """One exercise with the room and the boxes that this paper gives it."""
    place = (
        place.on_paper(voice) if paper.exam else place._replace(wording=printing.helped_once(place.wording))
    )
    parts = {part_id: part for part_id, part, _ in place.parts()}
    for block in place.asked(voice):
        if not isinstance(block, Question):
            yield block
        elif paper.is_compact:
            yield replace(block, box="none")
        else:
            part = parts[block.label]
            room = printing.room_for(paper, place.number, place.variant, part)
            box = _box(part, room, fillable, on_paper=bool(paper.exam))
            yield replace(block, box=box, room=room, field=block.label if fillable else "")


def solutions(
    paper: Paper, sheet: Sheet, wordings: Sequence[Wording], version: str | None = None
) -> Document:
    voice = voice_of(paper)
    blocks = (
        block for place in places(sheet, wordings) for block in (place.heading(voice), *place.solved(voice))
    )
    return document(paper, sheet, blocks, voice.plain("solutions-title"), version=version)


def worked(voice: Voice, variant: Variant, part: Part, words: PartWords) -> Passage:
    """The working of one part. An answer with a syntax of its own also stands there as it would be typed."""
    answer = part.key.wide and part.key.answer(variant.name)
    return (*words.solution, f"{voice.say('typed-as')} {escape(answer)}") if answer else words.solution


def model_answer(voice: Voice, key: OpenKey, weight: Rational = ONE) -> Passage:
    listed = [(Markdown(x.text), points_text(voice, x.points * weight)) for x in key.elements]
    return voice.passage("elements", elements=listed)


def form(paper: Paper, sheet: Sheet, wordings: Sequence[Wording]) -> str:
    parts = [
        (part_id, [text.line(block) for block in words.prompt if isinstance(block, str)])
        for place in places(sheet, wordings)
        for part_id, _, words in place.parts()
    ]
    return write_form(sheet.code, None, [voice_of(paper).plain("form-rules")], parts)


def points_text(voice: Voice, points: Rational) -> str:
    unit = "point" if points == 1 else "part-of-a-point" if 0 < points < 1 else "points"
    return f"{amount(points)} {voice.plain(unit)}"


def _total(parts: Iterable[Part]) -> Rational:
    return sum((part.points for part in parts), ZERO)


def _front(
    exam: Exam, voice: Voice, numbered: Sequence[Place], rules: Sequence[Block], fillable: bool
) -> Iterator[Block]:
    facts = {"course": exam.course, "date": exam.date, "duration": exam.duration, "aids": exam.aids}
    lines = [f"**{voice.say(f'exam {name}')}** {escape(value)}" for name, value in facts.items() if value]
    total = _total(part for place in numbered for part in place.variant.parts)
    if exam.layout == "compact":
        yield " · ".join([*lines, f"**{voice.say('exam points')}:** {amount(total)}"])
    else:
        yield from lines
        yield Question("", (voice.say("exam name"),), box="wide")
        yield Question("", (voice.say("exam number"),), box="wide", field=STUDENT if fillable else "")
    yield from rules
    if exam.cover:
        rows = [
            (str(x.number), escape(x.wording.title), amount(_total(x.variant.parts)), "") for x in numbered
        ]
        header = tuple(voice.say(f"exam {name}") for name in ("question", "subject", "points", "score"))
        yield Table(header, (*rows, ("", f"**{voice.say('exam total')}**", amount(total), "")))
        yield PageBreak()
