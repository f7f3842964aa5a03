"""The report in words, in the language of the sheets."""

from collections.abc import Iterator
from functools import cache
from itertools import groupby, pairwise
from math import floor, log10

import numpy as np

from kiai.compose import sections
from kiai.compose.mistakes import catalogued, mistake_name
from kiai.compose.voice import Markdown, Voice
from kiai.documents.sheets import title
from kiai.render.document import Block, Callout, Document, Heading, Passage
from kiai.report import charts
from kiai.report.copying import FLAG_BELOW, Flag
from kiai.report.facts import ENOUGH_STUDENTS, Facts, PartFacts, SlipFacts
from kiai.store import Store
from kiai.store.sheet import part_ids

_SLIPS_IN_FULL = 6
_BINS = 10
_LONGEST_SHOWN = 40


def document(store: Store, facts: Facts) -> Document:
    paper = store.spec.paper
    voice = Voice(paper.language, sections.ours(paper.language, "report.md"))
    writer = _Writer(store, facts, voice)
    blocks = [
        *voice.passage(
            "counts",
            marked=len(facts.grades),
            missing=facts.missing,
            pending=facts.pending,
            flagged=len(facts.copying),
        )
    ]
    if facts.grades:
        blocks += [
            *writer.grades(),
            *writer.slips(),
            *writer.parts(),
            *writer.copying(),
            *writer.rarer_slips(),
        ]
    return Document(paper.language, title(paper), tuple(blocks), voice.plain("title"))


class _Writer:
    def __init__(self, store: Store, facts: Facts, voice: Voice) -> None:
        self.facts, self.voice, self.sheets = facts, voice, len(store.issued())
        self.sheet, self.wordings = cache(store.sheet), cache(store.wordings)

    def grades(self) -> Iterator[Block]:
        facts, voice = self.facts, self.voice
        bins = round(facts.top - facts.bottom) if facts.bottom else _BINS
        bounds = np.linspace(facts.bottom, facts.top, bins + 1).round(2)
        counts = np.histogram(facts.grades, bounds)[0].tolist()
        edges = [f"{bound:g}" for bound in bounds]
        rows = ((f"{low}–{high}", n) for (low, high), n in zip(pairwise(edges), counts, strict=True))
        statistics = {
            "mean": np.mean(facts.grades),
            "median": np.median(facts.grades),
            "spread": np.std(facts.grades),
        }
        yield Heading(voice.plain("grades"))
        as_text = voice.passage("grade-table", rows=rows)
        yield charts.histogram(edges, counts, voice.plain("histogram"), as_text)
        yield from voice.passage(
            "summary", top=edges[-1], **{name: f"{x:.1f}" for name, x in statistics.items()}
        )
        if facts.reliability is None:
            yield from voice.passage("no-reliability", enough=ENOUGH_STUDENTS)
        else:
            yield from voice.passage("reliability", alpha=charts.signed(facts.reliability))

    def slips(self) -> Iterator[Block]:
        slips, voice = self.facts.slips, self.voice
        yield Heading(voice.plain("slips"))
        yield from voice.passage("slips-intro" if slips else "no-slips")
        for slip in slips[:_SLIPS_IN_FULL]:
            made_by = voice.plain(
                "made-by", n=slip.students, share=f"{slip.students / len(self.facts.grades):.0%}"
            )
            body = f"*{voice.say('asked')}* {self._question(slip)}", *self._explanation(slip)
            name = mistake_name(catalogued(slip.name), voice.language)
            yield Callout("neutral", f"{self._exercise(slip)}: {name}", body, made_by)

    def rarer_slips(self) -> Iterator[Block]:
        if rarer := self.facts.slips[_SLIPS_IN_FULL:]:
            rows = ((x.number, x.students, _first_line(self._explanation(x))) for x in rarer)
            yield Heading(self.voice.plain("rarer-slips"))
            yield from self.voice.passage("slip-table", rows=rows)

    def parts(self) -> Iterator[Block]:
        voice = self.voice
        exercises = [list(group) for _, group in groupby(self.facts.parts, lambda part: part.number)]
        if not exercises:
            return
        rows: list[tuple[str, float | None, float | None]] = []
        for parts in exercises:
            rows += [
                (self._exercise(parts[0]), None, None),
                *((_label(x), x.score, x.discrimination) for x in parts),
            ]
        yield Heading(voice.plain("parts"))
        yield from voice.passage("parts-intro", weak=charts.WEAK, enough=ENOUGH_STUDENTS)
        yield charts.part_bars(
            (voice.plain("score"), voice.plain("discrimination")), rows, voice.plain("bars")
        )
        for parts in exercises:
            yield Heading(self._exercise(parts[0]), level=2)
            yield from voice.passage("part-table", rows=map(self._part_row, parts))

    def copying(self) -> Iterator[Block]:
        voice = self.voice
        if self.sheets > 1:
            yield Heading(voice.plain("copying"))
            yield from voice.passage(
                "copying-intro" if self.facts.copying else "no-copying", odds=round(1 / FLAG_BELOW)
            )
            yield from map(self._flag, self.facts.copying)

    def _flag(self, flag: Flag) -> Callout:
        rows = (
            (
                x.part,
                x.typed[:_LONGEST_SHOWN],
                x.own_key,
                f"{x.their_key} ({x.their_part})",
                f"{x.sheets} / {self.sheets}",
            )
            for x in flag.matches
        )
        power = floor(-log10(max(flag.chance, 1e-99)))
        owner = _person(flag.owner_name, flag.owner or "")
        said = self.voice.passage("flag", flag=flag, count=len(flag.matches), owner=owner, power=power)
        table = self.voice.passage("match-table", rows=rows)
        return Callout("neutral", _person(flag.name, flag.student), said + table)

    def _part_row(self, part: PartFacts) -> tuple[object, ...]:
        discrimination = "" if part.discrimination is None else charts.signed(part.discrimination)
        shares = f"{part.score:.0%}", f"{part.blank:.0%}"
        return _label(part), self._question(part), part.students, *shares, discrimination

    def _exercise(self, within: PartFacts | SlipFacts) -> str:
        return f"{within.number}. {self.wordings(within.sheet)[within.number - 1].title}"

    def _question(self, at: PartFacts | SlipFacts) -> Markdown:
        ids = part_ids(at.number, self.sheet(at.sheet).variants[at.number - 1])
        return _first_line(self.wordings(at.sheet)[at.number - 1].parts[ids.index(at.part)].prompt)

    def _explanation(self, slip: SlipFacts) -> Passage:
        return self.wordings(slip.sheet)[slip.number - 1].slips.get(slip.name, ())


def _label(part: PartFacts) -> str:
    letters = f"{part.ids[0]}–{part.ids[-1][-1]}" if len(part.ids) > 1 else part.ids[0]
    return f"{letters} {part.name}"


def _person(name: str, id: str) -> str:
    return f"{name} ({id})" if name and name != id else id


def _first_line(passage: Passage) -> Markdown:
    opening = next((block for block in passage if isinstance(block, str)), "")
    return Markdown(" ".join(opening.partition("\n\n")[0].split()))
