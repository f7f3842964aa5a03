"""The grades as tables: a row per student and a column per part. And the review list, and every attempt."""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from pathlib import Path

from kiai.classroom.students import Student
from kiai.files.spreadsheets import Cell, write_csv, write_xlsx
from kiai.results.grading import Grading
from kiai.results.records import Result, ReviewItem
from kiai.results.review import remedy
from kiai.store import Store
from kiai.workflows.folder import GRADES, WORKBOOK, update_all
from kiai.workflows.grade_edits import Shown, remember, shown
from kiai_engine.exact import Rational
from kiai_engine.rounding import amount

REVIEW, ATTEMPTS = "review.csv", "attempts.csv"
DOUBTS_SHOWN = 20

_REVIEW_COLUMNS = (
    "id",
    "reason",
    "student",
    "sheet",
    "attempt",
    "file",
    "line",
    "part",
    "message",
    "sure",
    "best",
    "command",
)
ATTEMPT_COLUMNS = ("attempt", "status", "student", "sheet", "time", "answers", "file", "row")


def write_grades(store: Store, grading: Grading) -> tuple[list[Path], list[str]]:
    """Returns the files, and warnings."""
    if not grading.results and not grading.attempts:
        return [], []
    scale = store.spec.rules.scale
    cells = {result.who: shown(result, scale) for result in grading.results}
    remember(store, cells)
    rows = list(_rows(grading, cells))
    folder = store.folder.resolve()
    review = (_review_row(item, folder) for item in grading.review)
    files = {
        GRADES: write_csv(rows),
        WORKBOOK: write_xlsx(rows),
        REVIEW: write_csv([_REVIEW_COLUMNS, *review]),
        ATTEMPTS: write_csv([ATTEMPT_COLUMNS, *attempt_rows(grading)]),
    }
    return update_all(store, files)


def attempt_rows(grading: Grading) -> Iterator[Sequence[Cell]]:
    """What became of each file, or of each row of a table."""
    statuses = {x.attempt: "review" for item in grading.review for x in item.doubts}
    statuses |= {name: "counts" for result in grading.results for name in result.attempts}
    for x in grading.attempts:
        student, time = x.student.id if x.student else None, f"{x.time:%Y-%m-%d %H:%M}" if x.time else None
        status = statuses.get(x.id, "unused")
        yield x.id, status, student, x.sheet, time, len(x.answers), x.submission.path, x.form.row


def status_of(result: Result, pending: set[str]) -> str:
    if result.who in pending:
        return "review"
    return "excused" if result.is_excused else "missing" if result.score is None else "marked"


def _review_row(item: ReviewItem, folder: Path) -> Sequence[Cell]:
    doubts = item.doubts[:DOUBTS_SHOWN]
    messages = [str(item.message), *(f"{x.reason} ({x.attempt}): {x.message}" for x in doubts[1:])]
    commands = " | ".join(dict.fromkeys(remedy(doubt, folder.name) for doubt in doubts))
    place = item.attempt, item.file, item.line, item.part
    stake = decimal(item.sure), decimal(item.best)
    return item.id, item.reason, item.student, item.sheet, *place, " | ".join(messages), *stake, commands


def _rows(grading: Grading, shown_by_who: Mapping[str, Shown]) -> Iterator[Sequence[Cell]]:
    ids = sorted({part.id for result in grading.results for part in result.parts}, key=lambda x: (len(x), x))
    yield ("student", "name", "sheet", "status", "grade", "score", "max", "late_penalty", *ids, "file")
    pending = grading.pending
    for result in grading.results:
        student = result.student or Student("")
        cells = {name: Decimal(text) for name, text in shown_by_who[result.who].cells.items()}
        totals = cells.get("grade"), cells.get("score"), decimal(result.max), decimal(result.penalty or None)
        whose = student.id, student.name, result.sheet
        yield (*whose, status_of(result, pending), *totals, *map(cells.get, ids), result.file)


def decimal(value: Rational | None) -> Decimal | None:
    return None if value is None else Decimal(amount(value))
