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
        code, is_placed_by_staff = form.sheet or "", form.id in self.corrections.assigned
        if is_placed_by_staff or not (form.is_sheet_assumed or code in self.versions):
            return None
        fitting, given = self._fit(form, code)
        if 2 * fitting > given:
            return None
        others = {x: self._fit(form, x)[0] for x in self.versions if x != code}
        best = max(others, key=others.__getitem__, default=None)
        if best and others[best] > fitting:
            versions = {"other": self.versions[best], "own": self.versions[code]}
            message = finding("other-version", more=others[best], fewer=fitting, **versions)
            return form.doubt_about("other-version", message)
        if given > 1 and fitting * _AT_LEAST_ONE_IN < given:
            message = finding("fits-no-sheet", fitting=fitting, given=given, sheet=code)
            return form.doubt_about("fits-no-sheet", message)
        return None

    def _fit(self, form: Attempt, code: str) -> tuple[int, int]:
        """How many of its numbers are right or a known slip on this sheet, and how many it has."""
        marks = [x for part, x in self._marks(form, code) if isinstance(part.key, NumberKey | CountKey)]
        return sum(x.verdict in _OF_THIS_SHEET for x in marks), sum(
            x.verdict is not Verdict.BLANK for x in marks
        )

    def _marks(self, form: Attempt, code: str) -> Iterator[tuple[Part, Mark]]:
        for number, variant in enumerate(self.sheet(code).variants, 1):
            typed = [form.answers.get(part_id, "") for part_id in part_ids(number, variant)]
            yield from zip(variant.parts, ladder.mark(variant, typed), strict=True)
