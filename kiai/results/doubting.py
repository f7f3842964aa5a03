"""The doubts about work that has been marked: its answers, what was not read, and when it came."""

from collections.abc import Iterator, Sequence

from grader.marks import Verdict
from kiai.files.findings import Finding, finding
from kiai.files.refusal import Reason
from kiai.results.attempts import Attempt
from kiai.results.corrections import Corrections
from kiai.results.fitting import Fitter
from kiai.results.records import Doubt, PartResult, number_of
from kiai.results.scoring import applies
from kiai.results.timing import Deadlines, is_after
from kiai.results.work import CountedWork, Stake
from kiai.store.records import Release, Submission

_NO_FILE = Submission(0, 0, "", "", b"")
_LONGEST_ESSAY_SHOWN = 2000


def about_answers(
    work: CountedWork, parts: Sequence[PartResult], corrections: Corrections
) -> Iterator[Stake]:
    """A mark that asks for a person, and an override that was given for another answer."""
    decided = decided_parts(work, parts, corrections)
    for place, part in enumerate(parts):
        if part.mark.review and part.staff_note is None:
            # What follows through from this answer may be right as well.
            later = (x for x in parts[place + 1 :] if number_of(x.id) == number_of(part.id) and x.mark.typed)
            doubt = _source(work, part.id).doubt_about_part(part.mark.review, _explained(part), part.id)
            yield Stake(doubt, [part.id, *(x.id for x in later)])
    for name in sorted({*corrections.readings[work.who], *corrections.marks[work.who]} - decided):
        message = finding("override-outdated", part=name)
        yield Stake(_source(work, name).doubt_about_part("override-outdated", message, name), [name])
    if not work.attempts and decided:
        yield Stake(_source(work).doubt_for("marks-only"), [x.id for x in parts if not x.is_unmarked])


def decided_parts(work: CountedWork, parts: Sequence[PartResult], corrections: Corrections) -> set[str]:
    readings = corrections.readings[work.who].values()
    return {x.id for x in parts if x.staff_note is not None} | {x.part for x in readings if applies(x, work)}


def about_unread(work: CountedWork, decided: set[str], fitter: Fitter) -> Iterator[Stake]:
    """Files and lines that were not taken. They may hold any answer that no later upload gives."""
    every = fitter.part_ids(work.sheet)
    blank = every - {part for part in work.sources if work.typed(part)}

    def open_to(upload: Attempt) -> frozenset[str]:
        later = {part for part, x in work.sources.items() if is_after(x, upload) and work.typed(part)}
        return every - later

    for file in work.unread:
        assert file.doubt
        refusal = file.submission.refusal
        # An empty file may have been meant to hold what is still missing; a greeting holds nothing.
        known = {Reason.EMPTY: blank, Reason.UNTOUCHED: blank, Reason.COVER_NOTE: frozenset[str]()}
        gains = known.get(refusal.reason, open_to(file)) if refusal else open_to(file)
        yield Stake(file.doubt, gains, is_stray=not (refusal and file.who))
    replaced = {original for form in work.attempts for original in form.originals}
    for form in (x for x in work.attempts if x not in replaced):
        for problem in form.form.problems:
            if problem.part not in decided:
                doubt = form.doubt_about("form-problem", problem.message, problem.line, problem.part)
                # An answer that stands under the wrong label leaves its own part blank.
                gains = open_to(form) & {problem.part, *blank} if problem.part in every else open_to(form)
                yield Stake(doubt, gains)
        for name in sorted(form.answers.keys() - every):
            message = finding("unknown-part", part=name)
            yield Stake(form.doubt_about_part("unknown-part", message, name), open_to(form))
        # A heading that is no label may stand for a part that has no column.
        if (headings := form.form.unread_columns) and (lacking := blank - form.form.lines.keys()):
            parts, columns = ", ".join(sorted(lacking)[:5]), ", ".join(map(repr, headings[-3:]))
            message = finding("no-column", parts=parts, columns=columns)
            yield Stake(form.doubt_about("form-problem", message), lacking)
        if not form.answers and not form.form.problems and (form.account or work.student):
            yield Stake(form.doubt_for("no-answers"), blank)


def about_time(
    work: CountedWork, deadlines: Deadlines, release: Release | None
) -> Iterator[tuple[Attempt, Doubt]]:
    """Answers that count, or would without later ones, but may have come too late."""
    for form in (*work.earlier, *work.attempts):
        if why := deadlines.unclear(form):
            yield form, form.doubt_about("time-unclear", why)
        if release and form.handed_in.run > release.run and not (form.time and form.time <= release.time):
            is_invited = (
                form.student and deadlines.is_extended(form.student.key) and not deadlines.days_late(form)
            )
            message = finding("within-extension" if is_invited else "after-feedback")
            yield form, form.doubt_about("after-feedback", message)


def _source(work: CountedWork, part: str = "") -> Attempt:
    """Where a doubt about a part is said to stand. Without an answer, that is in the last upload."""
    if work.attempts:
        return work.sources.get(part, work.attempts[-1])
    return Attempt("", 0, _NO_FILE, student=work.student, sheet=work.sheet, who=work.who)


def _explained(part: PartResult) -> Finding:
    mark = part.mark
    if mark.verdict is Verdict.OPEN:
        code = "open-question" if mark.typed else "open-on-paper"
        return finding(code, part=part.id, essay=mark.typed[:_LONGEST_ESSAY_SHOWN])
    answer = f"{part.id}: {mark.typed[:60]!r}"
    if mark.verdict is Verdict.UNREADABLE and mark.note:
        from kiai.compose.notes import unreadable_line

        return finding("unreadable", answer=answer, why=unreadable_line(mark.note, "en"))
    if mark.review in ("follow-through-refused", "may-follow"):
        return finding(mark.review, answer=answer)
    return finding("not-certain", answer=answer, verdict=mark.verdict)
