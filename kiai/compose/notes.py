"""The grader's notes in words."""

from grader.marks import Mark, Verdict
from grader.notes import Note
from kiai.compose.voice import Voice
from kiai.compose.words import Wording
from kiai.render import text
from kiai.render.document import Passage
from kiai_engine import latex


def unreadable_line(note: Note, language: str) -> str:
    return text.line(Voice(language).say(f"unreadable {note.code}", **note.facts))


def _facts(note: Note, wording: Wording) -> dict[str, str]:
    """The facts about a given are LaTeX, with their names still in English."""
    if note.code not in ("misread", "interchanged"):
        return note.facts
    return {
        fact: latex.Tex(latex.translated(text, lambda name: wording.names.get(name, name)))
        for fact, text in note.facts.items()
    }


def reasons(mark: Mark, wording: Wording, voice: Voice) -> Passage:
    """Why an answer got its verdict."""
    if mark.note is None:
        section = f"because {mark.verdict}"
        said = voice.passage(section) if section in voice.sections else ()
    else:
        family = "unreadable" if mark.verdict is Verdict.UNREADABLE else "note"
        said = voice.passage(f"{family} {mark.note.code}", **_facts(mark.note, wording))
    return (*said, *(wording.slips[mark.slip] if mark.slip else ()))
