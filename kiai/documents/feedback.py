"""A result as a document: per part what was typed, how it was read, the verdict, why, and the working."""

from collections.abc import Collection, Iterator, Sequence

from grader.marks import RIGHT, Mark, Verdict
from kiai.compose.notes import reasons
from kiai.compose.voice import Voice
from kiai.compose.words import PartWords, Wording
from kiai.documents.sheets import document, model_answer, places, voice_of, worked
from kiai.render.document import Block, Callout, Document, Heading, Inline, Passage, Tone, escape
from kiai.results.records import PartResult, Result, RubricLine, number_of
from kiai.results.scoring import grade_of
from kiai.spec import Spec
from kiai.store.sheet import Sheet
from kiai_engine.exact import ZERO, Rational
from kiai_engine.keys.open import OpenKey
from kiai_engine.rounding import amount
from kiai_engine.variant import Part, Variant

_LONGEST_SHOWN = 500


def feedback(
    spec: Spec,
    sheet: Sheet,
    wordings: Sequence[Wording],
    result: Result,
    brief: bool = False,
    withheld: Collection[int | str] = (),
) -> Document:
    """`brief` leaves out the questions' stories, and the working of parts that are right or blank.

    What is `withheld`, by number or part id, gets its marks, and nothing that tells the solution.
    """
    voice = voice_of(spec.paper)
    blocks = [*_total(spec, result, voice)]
    results = iter(result.parts)
    for place in places(sheet, wordings):
        number, variant, wording = place
        own, is_withheld = [next(results) for _ in variant.parts], number in withheld
        earned, most = sum((x.points for x in own), ZERO), sum((x.max for x in own), ZERO)
        blocks += [Heading(place.title, _out_of(earned, most)), *(() if brief else wording.question)]
        blank = [x.id for x in own if brief and x.mark.verdict is Verdict.BLANK and x.staff_note is None]
        intros = {} if brief else place.intros(voice)
        for marked, part, words in zip(own, variant.parts, wording.parts, strict=True):
            blocks += intros.get(marked.id, ())
            if marked.id in blank:
                continue
            waits = is_withheld or marked.id in withheld
            is_solved = not waits and not (brief and marked.mark.verdict in RIGHT)
            working = _working(voice, variant, part, words, marked.weight) if is_solved else ()
            blocks.append(_callout(marked, wording, words.prompt[:1], working, voice, waits))
            if marked.id in withheld:
                blocks += voice.passage("part-withheld", part=marked.id)
        if blank:
            blocks.append(f"{voice.say('verdict blank')}: {', '.join(blank)}.")
        blocks += voice.passage("solution-withheld") if is_withheld else wording.closing
    reader = (result.student.name, result.student.id) if result.student else ()
    return document(spec.paper, sheet, blocks, voice.plain("feedback-title"), *reader)


def part_in_full(spec: Spec, sheet: Sheet, wordings: Sequence[Wording], marked: PartResult) -> Passage:
    """One part as its student sees it in the feedback, under its question."""
    voice, place = voice_of(spec.paper), places(sheet, wordings)[number_of(marked.id) - 1]
    part, words = next((part, words) for name, part, words in place.parts() if name == marked.id)
    working = _working(voice, place.variant, part, words, marked.weight)
    callout = _callout(marked, place.wording, words.prompt, working, voice)
    return (*place.wording.question, *place.intros(voice).get(marked.id, ()), callout)


def _working(voice: Voice, variant: Variant, part: Part, words: PartWords, weight: Rational) -> Passage:
    """The stored words of a model answer have the points that the sheet prints."""
    if weight != 1 and isinstance(part.key, OpenKey) and part.key.elements:
        return model_answer(voice, part.key, weight)
    return worked(voice, variant, part, words)


def _callout(
    marked: PartResult,
    wording: Wording,
    prompt: Passage,
    working: Passage,
    voice: Voice,
    is_withheld: bool = False,
) -> Callout:
    body = [*prompt, *answer_line(marked.mark, voice)]
    tells_no_solution = marked.mark.verdict in (Verdict.UNREADABLE, Verdict.OPEN)
    if not is_withheld or marked.staff_note is not None or tells_no_solution:
        body += _why(marked, wording, voice)
    if marked.remarks:  # a rubric tells what the model answer says
        body += voice.passage("remarks-withheld") if is_withheld else [_remarks(marked)]
    heading = f"{marked.id}. {voice.plain(_verdict(marked))}"
    return Callout(_tone(marked), heading, (*body, *working), _out_of(marked.points, marked.max))


def _verdict(marked: PartResult) -> str:
    """The grader's verdict is not shown beside points that a teacher gave in spite of it."""
    return (
        "verdict by-staff"
        if marked.staff_note is not None and marked.max and marked.mark.verdict not in RIGHT
        else f"verdict {marked.mark.verdict}"
    )


def answer_line(mark: Mark, voice: Voice) -> Passage:
    """What was typed, and how it was read."""
    if not mark.typed:
        return ()
    if mark.verdict is Verdict.OPEN and "\n" in mark.typed:
        return (f"{voice.say('you-typed')}:", *_paragraphs(f"“{mark.typed}”"))
    is_whole = mark.verdict is Verdict.OPEN or len(mark.typed) <= _LONGEST_SHOWN
    typed = mark.typed if is_whole else f"{mark.typed[:_LONGEST_SHOWN]}…"
    read = f", {voice.say('read-as')} **{escape(mark.read_as)}**" if mark.read_as else ""
    return (f"{voice.say('you-typed')} “{escape(typed)}”{read}.",)


def _paragraphs(text: str) -> Passage:
    return tuple(escape(line) for line in text.splitlines() if line.strip())


def line_text(line: RubricLine) -> Inline:
    return " ".join(line.text.split()) if line.is_markdown else escape(line.text)


def signed(points: Rational) -> str:
    return f"−{amount(-points)}" if points < 0 else f"+{amount(points)}"


def _remarks(marked: PartResult) -> Block:
    return "\n".join(f"- {line_text(x)} ({signed(x.points * marked.weight)})" for x in marked.remarks)


def _why(marked: PartResult, wording: Wording, voice: Voice) -> Passage:
    if marked.staff_note is None:
        return reasons(marked.mark, wording, voice)
    return voice.passage("by-staff" if marked.max else "voided", reason=marked.staff_note)


def _total(spec: Spec, result: Result, voice: Voice) -> Iterator[Block]:
    grade = grade_of(result, spec.rules.scale)
    facts = {"score": amount(result.score or ZERO), "max": amount(result.max), "grade": amount(grade or ZERO)}
    # The score of a grade that staff set is only worked back from it.
    section = "total" if result.staff_note is None or spec.rules.scale == "points" else "grade-alone"
    yield from voice.passage(section, scale=spec.rules.scale, penalty=amount(result.penalty), **facts)
    if result.staff_note is not None:
        yield from voice.passage("grade-by-staff", reason=result.staff_note)


def tone_of(mark: Mark, share: Rational) -> Tone:
    """`share` is the part of the points that it got."""
    if not share and mark.verdict in (Verdict.BLANK, Verdict.UNREADABLE, Verdict.OPEN):
        return "neutral"
    return "good" if share >= 1 else "partly" if share else "bad"


def _tone(marked: PartResult) -> Tone:
    return tone_of(marked.mark, marked.points / marked.max) if marked.max else "neutral"


def _out_of(points: Rational, most: Rational) -> str:
    return f"{amount(points)} / {amount(most)}"
