"""Marking one submission in Gradescope's container, in whose `/autograder` this module is run."""

import json
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from grader.marks import Verdict
from kiai.classroom.codes import read_code
from kiai.classroom.form import Form
from kiai.classroom.students import Roster, Student
from kiai.classroom.uploads import walk
from kiai.compose.notes import reasons
from kiai.compose.voice import Voice
from kiai.compose.words import Wording
from kiai.documents.feedback import answer_line, feedback
from kiai.documents.sheets import voice_of
from kiai.files.codec import unpack
from kiai.files.findings import in_language
from kiai.files.refusal import Refusal
from kiai.render import text
from kiai.render.document import Callout
from kiai.results.attempts import Attempt
from kiai.results.corrections import Corrections
from kiai.results.doubting import about_answers
from kiai.results.records import PartResult, Result
from kiai.results.scoring import Scorer
from kiai.results.timing import Deadlines
from kiai.results.work import CountedWork
from kiai.spec import Spec
from kiai.store.records import Issued, Override, Submission
from kiai.store.sheet import Sheet
from kiai.workflows.folder import write_whole
from kiai.workflows.open_parts import FormReader

ASSIGNMENT, SHEETS = "assignment/settings", "assignment/sheets"

_MOST_REMARKS = 10
_LONGEST_QUOTE = 60
# Text is shown as it is. The default format is HTML, and would run what a student has typed.
_AS_TEXT = {"output_format": "text", "test_output_format": "text", "test_name_format": "text"}


class Assignment(Struct, frozen=True):
    spec: Spec
    issued: tuple[Issued, ...]
    students: tuple[Student, ...]
    """Empty unless the sheets are personal."""
    overrides: tuple[Override, ...]


class SheetToGrade(Struct, frozen=True):
    sheet: Sheet
    wordings: tuple[Wording, ...]
    withheld: tuple[int | str, ...]
    """The solutions that stay out of its feedback."""


class _Dates(Struct):
    due_date: datetime | None = None


class _User(Struct):
    email: str | None = None
    sid: str | int | None = None
    """The student ID, which Gradescope does not promise to give."""
    assignment: _Dates | None = None
    """The assignment's dates, with this student's extension."""


class _Metadata(Struct):
    users: list[_User] | None = None
    created_at: datetime | None = None
    assignment: _Dates | None = None


class _Refused(Exception):
    """Its argument tells the student why nothing was marked."""


def refusal(message: str) -> dict[str, Any]:
    return {"score": 0, "output": message, "stdout_visibility": "hidden", **_AS_TEXT}


def results(root: Path) -> dict[str, Any]:
    assignment = unpack((root / "source" / ASSIGNMENT).read_bytes(), Assignment)
    about = root / "submission_metadata.json"
    metadata = msgspec.json.decode(about.read_bytes(), type=_Metadata) if about.exists() else _Metadata()
    if own := _sheets_for(assignment, metadata):
        return _marked(root, assignment, metadata, own)
    # It may be a teacher who tries the autograder, and only staff see what is printed.
    trial = _marked(root, assignment, metadata, assignment.issued)
    print(
        f"This account is not on the class list. From the sheet's owner, this would earn {trial['score']:g}."
    )
    print(trial["output"])
    addresses = ", ".join(user.email or "" for user in metadata.users or ())
    return refusal(voice_of(assignment.spec.paper).plain("autograder stranger", address=addresses))


def _marked(
    root: Path, assignment: Assignment, metadata: _Metadata, allowed: Sequence[Issued]
) -> dict[str, Any]:
    voice = voice_of(assignment.spec.paper)
    reader = FormReader(assignment.spec.paper, allowed, lambda code: _packed(root, code).sheet)
    try:
        attempt = _attempt(root / "submission", allowed, reader, voice)
    except _Refused as refused:
        return refusal(str(refused))
    packed, corrections = _packed(root, str(attempt.sheet)), Corrections(assignment.overrides)
    work = CountedWork.of(attempt, _days_late(assignment.spec, metadata))
    result = Scorer(assignment.spec, corrections, on_paper=True).score(work, packed.sheet)
    doubts = [stake.doubt.message for stake in about_answers(work, result.parts, corrections)]
    for message in (*doubts, *(x.message for x in attempt.form.problems)):  # only staff see what is printed
        print(f"For review: {message}")
    return {
        "score": float(result.score or 0),
        "output": "\n".join(_receipt(attempt.form, result, voice)),
        "visibility": "after_published",
        "stdout_visibility": "hidden",
        "tests": [*_readings(result, packed.wordings, voice), *_marks(assignment.spec, packed, result)],
        **_AS_TEXT,
    }


def _packed(root: Path, code: str) -> SheetToGrade:
    return unpack((root / "source" / SHEETS / code).read_bytes(), SheetToGrade)


def _sheets_for(assignment: Assignment, metadata: _Metadata) -> list[Issued]:
    """Gradescope says who hands in. Nothing in a file does, and nor does a name, which anyone can change.

    A submission without users is a teacher's test, which may be of any sheet.
    """
    if not (assignment.students and metadata.users):
        return list(assignment.issued)
    roster, users = Roster(assignment.students), metadata.users
    known = (roster.find(user.email or "") or roster.find(str(user.sid or "")) for user in users)
    keys = {student.key for student in known if student}
    return [issued for issued in assignment.issued if issued.owner in keys]


def _attempt(folder: Path, allowed: Sequence[Issued], reader: FormReader, voice: Voice) -> Attempt:
    found: list[tuple[str, Form]] = []
    reasons_why = []
    for upload in walk([folder]) if folder.is_dir() else ():
        content = reader.read(upload)
        if isinstance(content, Refusal):
            reasons_why.append(
                f"{upload.name[:_LONGEST_QUOTE]}: {in_language(content.message, voice.language)}"
            )
        else:
            found += ((upload.name, form) for form in content)
    filled = [(name, form) for name, form in found if form.answers or form.problems] or found
    if not filled:
        raise _Refused("\n".join([voice.plain("autograder no-form"), *reasons_why[:_MOST_REMARKS]]))
    codes = [_sheet_of(form, allowed, voice) for _, form in filled]
    name, form = filled[0]
    if len(set(codes)) > 1 or any(other.answers != form.answers for _, other in filled):
        raise _Refused(voice.plain("autograder several"))
    return Attempt("F1", 1, Submission(1, 1, name, name, b""), form, sheet=codes[0], who=codes[0])


def _sheet_of(form: Form, allowed: Sequence[Issued], voice: Voice) -> str:
    typed = form.sheet or ""
    named = [x.code for x in allowed if x.code == read_code(typed) or x.version == typed.upper()]
    if named:
        return named[0]
    if not typed and not allowed[1:]:
        return allowed[0].code
    own = [issued.code for issued in allowed if issued.student][:_MOST_REMARKS]
    raise _Refused(voice.plain("autograder other-sheet", typed=typed[:_LONGEST_QUOTE], own=own))


def _days_late(spec: Spec, metadata: _Metadata) -> int:
    """Gradescope decides what it still takes. Its time of handing in holds, also when it marks again."""
    dates = (metadata.assignment, *(user.assignment for user in metadata.users or ()))
    due = max((x.due_date for x in dates if x and x.due_date), default=None)
    if spec.rules.late.rule != "penalty" or not metadata.created_at:
        return 0
    return Deadlines(spec.rules, {}).days_after(due, metadata.created_at)


def _receipt(form: Form, result: Result, voice: Voice) -> Iterator[str]:
    yield voice.plain("autograder receipt", code=result.sheet)
    for problem in form.problems[:_MOST_REMARKS]:
        yield voice.plain(
            "autograder problem", line=problem.line, what=in_language(problem.message, voice.language)
        )
    if strays := sorted(form.answers.keys() - {part.id for part in result.parts}):
        yield voice.plain("autograder strays", parts=strays[:_MOST_REMARKS])


def _readings(result: Result, wordings: Sequence[Wording], voice: Voice) -> Iterator[dict[str, Any]]:
    """Nothing here depends on whether an answer is right."""
    for part in result.parts:
        mark = part.mark
        said = answer_line(mark, voice)
        if mark.verdict is Verdict.UNREADABLE:
            said += reasons(mark, wordings[0], voice)
        is_read = bool(mark.typed) and mark.verdict is not Verdict.UNREADABLE
        state = "autograder read" if is_read else f"verdict {'unreadable' if said else 'blank'}"
        yield {
            "name": f"{part.id}. {voice.plain(state)}",
            "status": "passed" if is_read else "failed",
            "output": text.text(said),
            "visibility": "visible",
        }


def _marks(spec: Spec, packed: SheetToGrade, result: Result) -> Iterator[dict[str, Any]]:
    blocks = feedback(spec, packed.sheet, packed.wordings, result, withheld=packed.withheld).blocks
    verdicts = [block for block in blocks if isinstance(block, Callout)]
    for part, verdict in zip(result.parts, verdicts, strict=True):
        if not part.is_unmarked:
            yield _scored(verdict.title, text.text(verdict.body), part)
    if result.penalty:
        late = {"name": voice_of(spec.paper).plain("autograder late"), "score": -float(result.penalty)}
        yield late | {"max_score": 0, "visibility": "after_published"}


def _scored(name: str, output: str, part: PartResult) -> dict[str, Any]:
    points = {"score": float(part.points), "max_score": float(part.max)}
    return {"name": name, **points, "output": output, "visibility": "after_published"}


if __name__ == "__main__":
    write_whole(Path("results", "results.json"), json.dumps(results(Path())).encode())
