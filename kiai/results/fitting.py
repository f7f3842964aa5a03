"""Holding one upload against a sheet: whether it can be read, and whether it answers that sheet at all."""

from collections.abc import Callable, Iterator, Mapping

from grader import ladder
from grader.answers import is_blank
from grader.marks import RIGHT, Mark, Verdict
from grader.names import Names
from kiai.files.findings import finding
from kiai.files.refusal import Reason
from kiai.results.attempts import Attempt
from kiai.results.corrections import Corrections
from kiai.results.records import Doubt
from kiai.store.sheet import Sheet, part_ids
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.variant import Part

_OF_THIS_SHEET = RIGHT | {Verdict.SLIP, Verdict.COARSE}
# By chance, a few numbers for another sheet fit this one too.
_AT_LEAST_ONE_IN = 5


class Fitter:
    def __init__(
        self, sheet: Callable[[str], Sheet], versions: Mapping[str, str], corrections: Corrections
    ) -> None:
        """`versions` has the letter of each exam version, by its code."""
        self.sheet, self.versions, self.corrections = sheet, versions, corrections

    def part_ids(self, code: str) -> frozenset[str]:
        return frozenset(part_id for part_id, _, _ in self.sheet(code).parts())

    def given(self, form: Attempt) -> dict[str, str]:
        """Its answers, without those such as `?` that say there is none."""
        blank = {
            part_id
            for part_id, variant, part in self.sheet(form.sheet or "").parts()
            if not any(map(str.isdigit, text := form.answers.get(part_id, "")))
            and is_blank(text, part.key, Names.of(variant))
        }
        return {part: text for part, text in form.answers.items() if part not in blank}

    def is_partly_unread(self, upload: Attempt) -> bool:
        if refusal := upload.submission.refusal:
            return refusal.reason is not Reason.COVER_NOTE
        if upload.doubt or upload.form.problems or not upload.answers:
            return True
        return any(mark.verdict is Verdict.UNREADABLE for _, mark in self._marks(upload, upload.sheet or ""))

    def misfit(self, form: Attempt) -> Doubt | None:
        """Only a sheet's own code proves what the answers are for; a version's letter is easily mistaken."""
        code, assigned = form.sheet or "", self.corrections.assigned.get(form.id)
        is_named_by_staff = assigned and assigned.sheet
        if not (form.is_sheet_assumed or (code in self.versions and not is_named_by_staff)):
            return None
        verdicts = self._verdicts(form, code)
        fitting, given = _fitting(verdicts), len(verdicts)
        if 2 * fitting > given:
            return None
        others = {x: _fitting(self._verdicts(form, x)) for x in self.versions if x != code}
        best = max(others, key=others.__getitem__, default=None)
        if best and others[best] > fitting:
            versions = {"other": self.versions[best], "own": self.versions[code]}
            return form.doubt_for("other-version", more=others[best], fewer=fitting, **versions)
        if given < 2 or fitting * _AT_LEAST_ONE_IN >= given:
            return None
        if 2 * (unreadable := verdicts.count(Verdict.UNREADABLE)) > given:
            return form.doubt_about(
                "form-problem", finding("mostly-unreadable", count=unreadable, given=given)
            )
        return form.doubt_for("fits-no-sheet", fitting=fitting, given=given, sheet=code)

    def _verdicts(self, form: Attempt, code: str) -> list[Verdict]:
        """What this sheet makes of the numbers that it gives."""
        marks = (x for part, x in self._marks(form, code) if isinstance(part.key, NumberKey | CountKey))
        return [mark.verdict for mark in marks if mark.verdict is not Verdict.BLANK]

    def _marks(self, form: Attempt, code: str) -> Iterator[tuple[Part, Mark]]:
        for number, variant in enumerate(self.sheet(code).variants, 1):
            typed = [form.answers.get(part_id, "") for part_id in part_ids(number, variant)]
            yield from zip(variant.parts, ladder.mark(variant, typed), strict=True)


def _fitting(verdicts: list[Verdict]) -> int:
    return sum(verdict in _OF_THIS_SHEET for verdict in verdicts)
