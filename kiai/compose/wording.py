"""Putting a drawn variant into words, from its template."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence

from msgspec.structs import replace

from kiai.compose import sections as files
from kiai.compose.naming import glossary
from kiai.compose.roles import SIGNS, with_roles
from kiai.compose.sections import Section
from kiai.compose.voice import Voice
from kiai.compose.words import PartWords, Wording
from kiai.render.document import Block, Equation, Passage
from kiai_engine.dependence import steps_of, with_upstream
from kiai_engine.derivation import Step
from kiai_engine.exercise import Drawn
from kiai_engine.freezing import asked
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.latex import Tex
from kiai_engine.solution import Solution
from kiai_engine.variant import Variant
from kiai_engine.work import Line, Work

_SENTENCE = "situations-sentence"

_LONGEST_NAME = 30
"""What is longer in a glossary is a story."""


def word(drawn: Drawn, language: str, sections: Mapping[str, Section] | None = None) -> Wording:
    variant = drawn.variant
    sections = files.of_exercise(language, variant.exercise, drawn.file) if sections is None else sections
    return _Writer(drawn, Voice(language, sections, glossary(drawn.work, language))).wording()


def with_sentences(variant: Variant, drawn: Drawn, language: str, sections: Mapping[str, Section]) -> Variant:
    """The variant with the sentence beside each lettered option, so that an answer may quote it."""
    if _SENTENCE not in sections:
        return variant
    voice, parts = Voice(language, sections, glossary(drawn.work, language)), list(variant.parts)
    for place, line in enumerate(asked(drawn.work, drawn.final_only)):
        key, situation = parts[place].key, line.facts.get("situation")
        if isinstance(key, ChoiceKey) and situation:
            sentences = tuple(voice.plain(_SENTENCE, situation=situation, letter=x) for x in key.options)
            parts[place] = replace(parts[place], key=replace(key, sentences=sentences))
    return replace(variant, parts=tuple(parts))


def worked_out(work: Work, voice: Voice, results: Container[str] = (), **facts: object) -> Passage:
    """All the working, where nothing is asked. The lines named in `results` stand out, and end exactly."""
    explainer = _Explainer(work, work.steps, voice, facts)
    blocks: list[Block] = []
    for line in work.lines:
        blocks += explainer.explained(line, bold=line.name in results)
        if line.name in results:
            blocks += explainer.exactly(line, explainer.solution.closed_form)
    return tuple(blocks)


def _is_in_words(line: Line) -> bool:
    """Whether it has an answer that no step of the derivation decides."""
    is_scored = isinstance(line.key, ChoiceKey) and line.key.scores
    return line.key is not None and line.step is None and not is_scored


class _Explainer:
    """Turns recorded lines into blocks."""

    def __init__(
        self, work: Work, steps: Sequence[Step], voice: Voice, facts: dict[str, object], by_hand: bool = False
    ) -> None:
        self.steps, self.voice, self.facts = steps, voice, work.facts | facts
        self.solution = Solution(steps, work.values, by_hand)

    def _facts(self, line: Line) -> dict[str, object]:
        facts = self.facts | line.facts
        if line.step is not None:
            facts["label"] = Tex(self.steps[line.step].label)
        return facts

    def explained(self, line: Line, bold: bool) -> Iterator[Block]:
        """The words of a line and then, for a step, its equation."""
        if line.step is None:
            yield from self.voice.passage(f"why {line.name}", **self._facts(line))
            return
        yield from self._optional(f"why {line.name}", self._facts(line))
        label, *sides = map(self.voice.math, self.solution.working(line.step, line.rule, bold=bold))
        yield Equation(str(label), tuple(str(side) for side in sides if side))

    def exactly(self, line: Line, form: Callable[[int], str | None]) -> Passage:
        """The exact value of a step whose decimal is rounded, if it has one of this form."""
        if line.step is None or not (closed := form(line.step)):
            return ()
        return self.voice.passage("exactly", label=Tex(self.steps[line.step].label), exact=Tex(closed))

    def _optional(self, section: str, facts: Mapping[str, object]) -> Passage:
        return self.voice.passage(section, **facts) if section in self.voice.sections else ()


class _Writer(_Explainer):
    def __init__(self, drawn: Drawn, voice: Voice) -> None:
        facts = {"p": drawn.params, "final_only": drawn.final_only, "shared": drawn.shared}
        super().__init__(drawn.work, drawn.variant.steps, voice, facts, by_hand=drawn.aids is not None)
        self.drawn, self.asked = drawn, asked(drawn.work, drawn.final_only)

    def wording(self) -> Wording:
        drawn, voice = self.drawn, self.voice
        parts: list[PartWords] = []
        working: list[Block] = []
        for line in self._lines():
            is_part = any(line is other for other in self.asked)
            working += self.explained(line, bold=is_part)
            result = None if line.step is None else len(working) - 1
            if line.ask == "final" or line is self.asked[-1]:
                working += self.exactly(line, self.solution.fraction)
            if is_part:
                prompt, roles = with_roles(self._prompt(line))
                parts.append(PartWords(prompt, tuple(working), result, roles))
                working = []
        title = voice.plain("title")
        if drawn.lecture:
            title = voice.plain("lecture-title", title=title)
            working += self._optional(f"lecture {drawn.lecture}", self.facts)
        names = [slip.name for slip in drawn.variant.slips]
        names += [mistake.slip for part in drawn.variant.parts for mistake in part.mistakes]
        slips = {name: voice.passage(f"slip {name}", **self.facts) for name in dict.fromkeys(names)}
        question, roles = with_roles(self._question())
        short = {thing: name for thing, name in voice.glossary.items() if len(thing) <= _LONGEST_NAME}
        return Wording(title, question, tuple(parts), tuple(working), slips, roles, short)

    def _question(self) -> Iterator[Block]:
        yield from self.voice.passage("question", role=SIGNS, **self.facts)
        if self.drawn.aids and not self.drawn.shared:
            yield SIGNS.aids
            yield from self.voice.passage("by-hand", aids=self.drawn.aids)

    def _lines(self) -> list[Line]:
        """The lines that lead to what is asked. Words go with the step after them."""
        lines = self.drawn.work.lines
        if not (self.drawn.final_only or self.drawn.is_selection):
            return lines
        shown = [*self.asked, *self._unasked_grounds()]
        ends = [line.step for line in shown if line.step is not None]
        ends += [step for line in shown for step in steps_of(line.key)]
        needed = with_upstream(self.steps, ends)
        kept: list[Line] = []
        keep = not self.drawn.is_selection  # closing words speak of all parts
        for line in reversed(lines):
            if line.step is not None or line.key is not None:
                keep = line.step in needed or any(line is other for other in shown)
            if keep:
                kept.append(line)
        return kept[::-1]

    def _unasked_grounds(self) -> list[Line]:
        """Answers in words that were left out, and on which a later one that is asked may rest."""
        lines = self.drawn.work.lines if self.drawn.is_selection else []
        resting = [place for place, x in enumerate(lines) if x.ask and (x.basis or _is_in_words(x))]
        return [line for line in lines[: max(resting, default=0)] if _is_in_words(line)]

    def _prompt(self, line: Line) -> Iterator[Block]:
        """A step without a section of its own is asked for by its label. A kind may explain its syntax."""
        section = f"ask {line.name}"
        by_label = line.step is not None and section not in self.voice.sections
        yield from self.voice.passage("ask" if by_label else section, **{"role": SIGNS, **self._facts(line)})
        if line.key:
            yield SIGNS.typing
            yield from self._optional(f"syntax {line.key.kind}", {"key": line.key})
