"""The points of one attempt, with the staff's corrections, and the grade that they make."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from grader import ladder
from grader.answers import read
from grader.marks import RIGHT, Mark, Verdict
from grader.names import Names, folded
from grader.notes import Note, Unreadable
from kiai.results.attempts import Attempt
from kiai.results.corrections import Corrections, selectors
from kiai.results.records import PartResult, Result, ReviewItem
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
    share = result.score / result.max
    return rounded(100 * share if scale == "percent" else 1 + 9 * share, 1)


class Scorer:
    def __init__(self, spec: Spec, corrections: Corrections) -> None:
        self.rules, self.corrections = spec.rules, corrections
        self.credits = spec.rules.credits

    def maximum(self, sheet: Sheet) -> Rational:
        return sum((x.points for part_id, _, x in sheet.parts() if self._voided(part_id, x) is None), ZERO)

    def score(self, attempt: Attempt, sheet: Sheet, days_late: int) -> tuple[Result, list[ReviewItem]]:
        assert attempt.who is not None
        parts = tuple(
            result
            for number, variant in enumerate(sheet.variants, 1)
            for result in self._exercise(attempt, part_ids(number, variant), variant)
        )
        earned, maximum = sum((part.points for part in parts), ZERO), sum((part.max for part in parts), ZERO)
        penalty = min(earned, maximum * days_late * self.rules.late.penalty / 100)
        source = attempt.submission.path or None, attempt.id or None, attempt.address
        result = Result(
            attempt.who, attempt.student, sheet.code, maximum, parts, earned - penalty, penalty, *source
        )
        return result, list(self._review(attempt, parts))

    def _exercise(self, attempt: Attempt, ids: list[str], variant: Variant) -> Iterator[PartResult]:
        readings = self.corrections.readings[attempt.who or ""]
        typed = [attempt.answers.get(part_id, "") for part_id in ids]
        meant = [
            readings[part_id].text if part_id in readings and _applies(readings[part_id], attempt) else text
            for part_id, text in zip(ids, typed, strict=True)
        ]
        marks = ladder.mark(variant, meant)
        disputed = {problem.part for problem in attempt.form.problems}
        for part_id, part, text, mark in zip(ids, variant.parts, typed, marks, strict=True):
            if part_id in disputed and mark.verdict is Verdict.BLANK:
                mark = Mark(text, Verdict.UNREADABLE, note=Note("form-problem"))
            points = part.points * mark.credit(self.credits)
            result = PartResult(part_id, variant.exercise, part.name, mark, points, part.points)
            result = self._corrected(result, attempt, part, variant)
            yield result if mark.typed == text else replace(result, mark=replace(result.mark, typed=text))

    def _corrected(self, result: PartResult, attempt: Attempt, part: Part, variant: Variant) -> PartResult:
        if (reason := self._voided(result.id, part)) is not None:
            return replace(result, points=ZERO, max=ZERO, staff_note=reason)
        given = self.corrections.marks[attempt.who or ""].get(result.id)
        if given and _applies(given[0], attempt):
            return replace(result, points=given[0].points, staff_note=given[1])
        for accepted, reason in self.corrections.accepted:
            if (
                result.mark.verdict not in RIGHT
                and accepted.sheet in (None, attempt.sheet)
                and accepted.part in selectors(result.id, part.name)
                and self._mean_the_same(result.mark.typed, accepted.text, part, variant)
            ):
                right = Mark(result.mark.typed, Verdict.CORRECT, result.mark.read_as)
                return replace(result, mark=right, points=part.points, staff_note=reason)
        return result

    def _voided(self, part_id: str, part: Part) -> str | None:
        if voided := self.corrections.voided:
            return next((voided[x] for x in selectors(part_id, part.name) if x in voided), None)
        return None

    def _mean_the_same(self, typed: str, accepted: str, part: Part, variant: Variant) -> bool:
        if typed and not isinstance(part.key, OpenKey):
            names = Names.of(variant)
            with suppress(Unreadable):
                one, other = (read(text, part.key, names).value for text in (typed, accepted))
                return bool(getattr(one, "value", one) == getattr(other, "value", other))
        return bool(typed) and folded(typed) == folded(accepted)

    def _review(self, attempt: Attempt, parts: tuple[PartResult, ...]) -> Iterator[ReviewItem]:
        form, who = attempt.form, attempt.who or ""
        decided = {part.id for part in parts if part.staff_note is not None}
        for part in parts:
            if part.mark.review and part.id not in decided:
                yield attempt.item(part.mark.review, _explained(part), form.lines.get(part.id), part.id)
        given = [
            *self.corrections.readings[who].values(),
            *(x for x, _ in self.corrections.marks[who].values()),
        ]
        decided |= {override.part for override in given if _applies(override, attempt)}
        for name in sorted({override.part for override in given} - decided):
            message = f"{name} had an override for another answer than this one, so that does not apply"
            yield attempt.item("override-outdated", message, form.lines.get(name), name)
        for problem in form.problems:
            if problem.part not in decided:
                yield attempt.item("form-problem", problem.message, problem.line, problem.part)
        for stray in sorted(form.answers.keys() - {part.id for part in parts}):
            yield attempt.item(
                "unknown-part", f"this sheet has no part {stray}", form.lines.get(stray), stray
            )
        if not attempt.id and any(part.id not in decided and not part.is_unmarked for part in parts):
            yield attempt.item(
                "marks-only", "staff gave some marks, but no answers count for the other parts"
            )


def _applies(override: OfOneAnswer, attempt: Attempt) -> bool:
    return (override.sheet, override.typed) == (attempt.sheet, attempt.evidence(override.part))


def _explained(part: PartResult) -> str:
    mark = part.mark
    if mark.verdict is Verdict.OPEN:
        return f"{part.id} is an open question, and has no mark yet" + f": {mark.typed}" * bool(mark.typed)
    answer = f"{part.id}: {mark.typed[:60]!r}"
    if mark.verdict is Verdict.UNREADABLE and mark.note:
        from kiai.compose.notes import unreadable_line

        return f"{answer} cannot be read. {unreadable_line(mark.note, 'en')}"
    return f"{answer} follows from own wrong answers that show no work, so it got no follow-through"
