"""What each solver returns, and the pieces that they share."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from kiai.compose.voice import Markdown, Voice
from kiai.data.source import Note
from kiai.render import text
from kiai.render.document import Block, Document, Heading, Passage
from kiai_engine.exact import Rational
from kiai_engine.rounding import TIGHT, fixed

_SMALLEST_WRITTEN_OUT = Rational(1, 10**6)


class Solved(NamedTuple):
    kind: str
    facts: dict[str, Any]
    """The result as data."""
    notes: tuple[Note, ...]
    explain: Callable[[str], Iterable[Block]]
    """The working in a language. It may take longer than the result, so it is made on request."""

    def document(self, language: str, source: str) -> Document:
        voice = Voice(language)
        listing = voice.passage("solve-notes", notes=[_with_advice(voice, note) for note in self.notes])
        blocks = (*listing, *self.explain(language))
        return Document(language, voice.plain(f"solve-title {self.kind}"), blocks, source)


def _with_advice(voice: Voice, note: Note) -> Markdown:
    sections = (f"data-note {note.code}", f"data-advice {note.code}")
    return Markdown(" ".join(voice.say(x, **note.facts) for x in sections if x in voice.sections).strip())


def note_lines(notes: Iterable[Note], language: str) -> list[str]:
    """What was done to the data, as plain text."""
    return [text.line(_with_advice(Voice(language), note)) for note in notes]


def heading(voice: Voice, name: str) -> Heading:
    return Heading(voice.plain(f"solve-heading {name}"))


def shown(value: Rational | int, bold: bool = False) -> Markdown:
    """A number in a table or a sentence."""
    number = Rational(value)
    if tiny := scientific(number):
        return Markdown(f"${tiny}$")
    digits = fixed(number, TIGHT.places(number)).replace("-", "−")
    return Markdown(f"**{digits}**" if bold else digits)


def scientific(value: Rational) -> str | None:
    """LaTeX for a number with too many zeros to count."""
    if not 0 < abs(value) < _SMALLEST_WRITTEN_OUT:
        return None
    power = len(str(value.denominator // abs(value.numerator)))
    return rf"{fixed(value * 10**power, 3)} \cdot 10^{{-{power}}}"


def chances_table(voice: Voice, name: str, chances: Mapping[str, Rational]) -> Passage:
    return voice.passage("solve-chances", name=name, rows=[(x, shown(p)) for x, p in chances.items()])
