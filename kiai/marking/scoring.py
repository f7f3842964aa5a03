"""The points of one attempt, with the staff's corrections, and the grade that they make."""

from collections.abc import Iterator
from contextlib import suppress

from msgspec.structs import replace

from grader import ladder
from grader.marks import Mark, Verdict
from grader.names import Names, folded
from grader.notes import Note, Unreadable
from kiai.formats.form import Form
from kiai.marking.corrections import Corrections
from kiai.marking.placing import Attempt
from kiai.marking.results import PartResult, Result, ReviewItem
from kiai.sheet import Sheet, part_ids
from kiai.spec import Scale, Spec
from kiai_engine.exact import ZERO, Rational
from kiai_engine.rounding import rounded
from kiai_engine.variant import Part, Variant


def grade_of(result: Result, scale: Scale) -> Rational | None:
    if result.score is None or scale == "points":
        return result.score and rounded(result.score, 2)
    share = result.score / result.max if result.max else ZERO
    return rounded(100 * share if scale == "percent" else 1 + 9 * share, 1)


class Scorer:
    def __init__(self, spec: Spec, corrections: Corrections) -> None:
        self.language, self.rules, self.corrections = spec.paper.language, spec.rules, corrections
        self.credits = spec.rules.credits

    def maximum(self, sheet: Sheet) -> Rational:
        return sum((part.points for part_id, _, part in sheet.parts() if self._voided(part_id) is None), ZERO)

    def score(self, attempt: Attempt, sheet: Sheet, days_late: int) -> tuple[Result, list[ReviewItem]]:
        assert attempt.form is not None
        assert attempt.who is not None
        parts = [
            result
            for number, variant in enumerate(sheet.variants, 1)
            for result in self._exercise(
                attempt.who, attempt.form, sheet.code, part_ids(number, variant), variant
            )
        ]
        earned, maximum = sum((part.points for part in parts), ZERO), sum((part.max for part in parts), ZERO)
        penalty = min(earned, maximum * days_late * self.rules.late.penalty / 100)
        submission = attempt.submission
        result = Result(
            attempt.who,
            attempt.student,
            sheet.code,
            maximum,
            tuple(parts),
            earned - penalty,
            penalty,
            submission.path,
            attempt.id,
            submission.origin,
        )
        return result, list(self._review(attempt, attempt.form, parts))

    def _exercise(
        self, who: str, form: Form, code: str, ids: list[str], variant: Variant
    ) -> Iterator[PartResult]:
        typed = [form.answers.get(part_id, "") for part_id in ids]
        readings = [self.corrections.readings.get((who, part_id)) for part_id in ids]
        meant = [x.text if x and x.typed == text else text for x, text in zip(readings, typed, strict=True)]
        marks = ladder.mark(variant, meant, self.language)
        disputed = {problem.part for problem in form.problems}
        for part_id, part, text, mark in zip(ids, variant.parts, typed, marks, strict=True):
            if mark.verdict is Verdict.BLANK and part_id in disputed:
                mark = Mark(text, Verdict.UNREADABLE, note=Note("form-problem"))
            elif mark.typed != text:
                mark = replace(mark, typed=text)
            result = PartResult(
                part_id,
                variant.exercise,
                part.name,
                mark,
                part.points * mark.credit(self.credits),
                part.points,
            )
            yield self._corrected(result, who, code, part, variant)

    def _corrected(self, result: PartResult, who: str, code: str, part: Part, variant: Variant) -> PartResult:
        if (reason := self._voided(result.id)) is not None:
            return replace(result, points=ZERO, max=ZERO, staff_note=reason)
        mark, reason = self.corrections.marks.get((who, result.id), (None, None))
        if mark and mark.typed == result.mark.typed:
            return replace(result, points=mark.points, staff_note=reason)
        for accepted, reason in self.corrections.accepted.get(result.id, ()):
            if accepted.sheet in (None, code) and self._mean_the_same(
                result.mark.typed, accepted.text, part, variant
            ):
                right = Mark(result.mark.typed, Verdict.CORRECT, result.mark.read_as)
                return replace(
                    result, mark=right, points=part.points * right.credit(self.credits), staff_note=reason
                )
        return result

    def _voided(self, part_id: str) -> str | None:
        return self.corrections.voided.get(part_id, self.corrections.voided.get(part_id[:-1]))

    def _mean_the_same(self, typed: str, accepted: str, part: Part, variant: Variant) -> bool:
        names = Names(variant.dutch, self.language)
        with suppress(Unreadable):
            one, other = (ladder.read(text, part.key, names).value for text in (typed, accepted))
            return bool(getattr(one, "value", one) == getattr(other, "value", other))
        return folded(typed) == folded(accepted)

    def _review(self, attempt: Attempt, form: Form, parts: list[PartResult]) -> Iterator[ReviewItem]:
        who = attempt.who or ""
        decided = {part.id for part in parts if part.staff_note is not None}
        for part in parts:
            line, mark = form.lines.get(part.id), part.mark
            if part.id not in decided and mark.review:
                yield attempt.item(mark.review, _explained(part), line, part.id)
            given = (
                self.corrections.readings.get((who, part.id)),
                self.corrections.marks.get((who, part.id), [None])[0],
            )
            if any(x and x.typed == mark.typed for x in given):
                decided.add(part.id)
            elif any(given) and part.id not in decided:
                message = (
                    f"{part.id} had an override for another answer than this one, so that does not apply"
                )
                yield attempt.item("override-outdated", message, line, part.id)
        for problem in form.problems:
            if problem.part not in decided:
                yield attempt.item("form-problem", problem.message, problem.line, problem.part)
        for stray in sorted(form.answers.keys() - {part.id for part in parts}):
            yield attempt.item(
                "unknown-part", f"this sheet has no part {stray}", form.lines.get(stray), stray
            )


def _explained(part: PartResult) -> str:
    mark = part.mark
    if mark.verdict is Verdict.OPEN:
        return f"{part.id} is an open question, and has no mark yet"
    answer = f"{part.id}: {mark.typed[:60]!r}"
    if mark.verdict is Verdict.UNREADABLE and mark.note:
        from kiai.texts.notes import unreadable_line

        return f"{answer} cannot be read. {unreadable_line(mark.note, 'en')}"
    return f"{answer} follows from own wrong answers that show no work, so it got no follow-through"
