"""The points of a student's work, with the staff's corrections, and the grade that they make."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from grader import ladder
from grader.answers import is_blank, read
from grader.marks import RIGHT, Mark, Verdict
from grader.names import Names, folded
from grader.notes import Note, Unreadable
from kiai.results.corrections import Corrections, selectors
from kiai.results.records import PartResult, Result
from kiai.results.rubric import as_it_stands, rubric_of
from kiai.results.work import CountedWork
from kiai.spec import Scale, Spec
from kiai.store.records import OfOneAnswer
from kiai.store.sheet import Sheet, part_ids
from kiai_engine.exact import ZERO, Rational
from kiai_engine.keys.open import OpenKey
from kiai_engine.rounding import rounded
from kiai_engine.variant import Part, Variant


def grade_of(result: Result, scale: Scale) -> Rational | None:
    if result.score is None or not result.max:
        return None
    if scale == "points":
        return rounded(result.score, 2)
    return on_scale(result.score / result.max, scale)


def on_scale(share: Rational, scale: Scale) -> Rational:
    """The percentage or the Dutch grade for this share of the points."""
    return rounded(100 * share if scale == "percent" else 1 + 9 * share, 1)


def score_for(grade: Rational, scale: Scale, maximum: Rational) -> Rational:
    """The score that gives this grade."""
    if scale == "points":
        return grade
    return maximum * (grade / 100 if scale == "percent" else (grade - 1) / 9)


class Scorer:
    def __init__(
        self, spec: Spec, corrections: Corrections, on_paper: bool = False, remarks: bool = True
    ) -> None:
        """`on_paper` says that an open question may have been answered where kiai does not see it."""
        self.rules, self.corrections, self.remarks = spec.rules, corrections, remarks
        self.credits, self.on_paper = spec.rules.credits, on_paper or spec.paper.exam is not None

    def score(self, work: CountedWork, sheet: Sheet) -> Result:
        parts = tuple(
            result
            for number, variant in enumerate(sheet.variants, 1)
            for result in self._exercise(work, number, variant)
        )
        earned, maximum = sum((part.points for part in parts), ZERO), sum((part.max for part in parts), ZERO)
        penalty = min(earned, maximum * work.days_late * self.rules.late.penalty / 100)
        sources = set(work.sources.values())
        used = [x for x in work.attempts if x in sources] or work.attempts
        file, ids = used[-1].submission.path if used else None, tuple(x.id for x in used)
        return Result(
            work.who,
            work.student,
            sheet.code,
            maximum,
            parts,
            earned - penalty,
            penalty,
            file,
            ids,
            days_late=work.days_late,
        )

    def _exercise(self, work: CountedWork, number: int, variant: Variant) -> Iterator[PartResult]:
        ids, readings = part_ids(number, variant), self.corrections.readings[work.who]
        typed = list(map(work.typed, ids))
        meant = [
            readings[part_id].text if part_id in readings and applies(readings[part_id], work) else text
            for part_id, text in zip(ids, typed, strict=True)
        ]
        marks, weight = ladder.mark(variant, meant, self.remarks), self.corrections.weight(number, variant)
        for part_id, part, text, mark in zip(ids, variant.parts, typed, marks, strict=True):
            is_disputed = not text and part_id in work.sources
            if is_disputed and mark.verdict is Verdict.BLANK:
                mark = Mark(text, Verdict.UNREADABLE, note=Note("form-problem"))
            points = part.points * mark.credit(self.credits)
            result = PartResult(part_id, variant.exercise_of(part), part.name, mark, points, part.points)
            result = self._corrected(result, work, part, variant)
            is_left_open = result.is_unmarked and not (is_disputed or self.is_typed_in(work))
            if is_left_open and is_blank(text, part.key, Names.of(variant)):
                result = replace(result, mark=Mark(text, Verdict.BLANK))
            if weight is not None:
                result = replace(
                    result, points=result.points * weight, max=result.max * weight, weight=weight
                )
            yield result if mark.typed == text else replace(result, mark=replace(result.mark, typed=text))

    def is_typed_in(self, work: CountedWork) -> bool:
        """Whether staff typed the answers from paper or from a photo, and may have left an essay there."""
        from_paper = (x.originals or (x.form.row and not (x.time or x.account)) for x in work.attempts)
        return self.on_paper or not work.attempts or any(from_paper)

    def _corrected(self, result: PartResult, work: CountedWork, part: Part, variant: Variant) -> PartResult:
        if (reason := self._voided(result.id, part)) is not None:
            return replace(result, points=ZERO, max=ZERO, staff_note=reason)
        given = self.corrections.marks[work.who].get(result.id)
        if given and applies(given[0], work):
            rubric = rubric_of(part.key, self.corrections.remarks[selectors(result.id, part.name)[1]])
            points, remarks = as_it_stands(given[0], rubric, part.points)
            return replace(result, points=points, staff_note=given[1], remarks=tuple(remarks))
        for accepted, reason in self.corrections.accepted:
            if (
                result.mark.verdict not in RIGHT
                and accepted.sheet in (None, work.sheet)
                and accepted.part in selectors(result.id, part.name)
                and self._mean_the_same(result.mark.typed, accepted.text, part, variant)
            ):
                right = result.mark.revised(Verdict.CORRECT)
                return replace(result, mark=right, points=part.points, staff_note=reason)
        return result

    def _voided(self, part_id: str, part: Part) -> str | None:
        voided = self.corrections.voided
        return next((voided[x] for x in selectors(part_id, part.name) if x in voided), None)

    def _mean_the_same(self, typed: str, accepted: str, part: Part, variant: Variant) -> bool:
        if typed and not isinstance(part.key, OpenKey):
            names = Names.of(variant)
            with suppress(Unreadable):
                one, other = (read(text, part.key, names).value for text in (typed, accepted))
                return bool(getattr(one, "value", one) == getattr(other, "value", other))
        return bool(typed) and folded(typed) == folded(accepted)


def applies(override: OfOneAnswer, work: CountedWork) -> bool:
    """Whether it was given for the answer that counts now."""
    return (override.sheet, override.typed) == (work.sheet, work.evidence(override.part))
