"""The grades as tables: a row per student and a column per part. And the review list, and every attempt."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from pathlib import Path

from kiai.classroom.students import Student
from kiai.files.spreadsheets import Cell, write_csv, write_xlsx
from kiai.results.grading import Grading
from kiai.results.scoring import grade_of
from kiai.spec import Scale
from kiai.store import Store
from kiai.workflows.folder import edited_notes, update
from kiai_engine.exact import Rational
from kiai_engine.rounding import amount

GRADES, WORKBOOK, REVIEW, ATTEMPTS = "grades.csv", "grades.xlsx", "review.csv", "attempts.csv"

_REVIEW_COLUMNS = ("id", "reason", "student", "sheet", "attempt", "file", "line", "part", "message")
ATTEMPT_COLUMNS = ("attempt", "status", "student", "sheet", "time", "answers", "file", "row")


def write_grades(store: Store, grading: Grading) -> tuple[list[Path], list[str]]:
    """Returns the files, and warnings."""
    if not grading.results and not grading.attempts:
        return [], []
    rows = list(_rows(grading, store.spec.rules.scale))
    review = ([getattr(item, column) for column in _REVIEW_COLUMNS] for item in grading.review)
    files = {
        GRADES: write_csv(rows),
        WORKBOOK: write_xlsx(rows),
        REVIEW: write_csv([_REVIEW_COLUMNS, *review]),
        ATTEMPTS: write_csv([ATTEMPT_COLUMNS, *attempt_rows(grading)]),
    }
    paths = {name: update(store, name, data) for name, data in files.items()}
    return list(paths.values()), edited_notes(store.folder, paths)


def attempt_rows(grading: Grading) -> Iterator[Sequence[Cell]]:
    """What became of each file, or of each row of a table."""
    statuses = {x.attempt: "review" for x in grading.review} | {
        x.attempt or "": "counts" for x in grading.results
    }
    for x in grading.attempts:
        student, time = x.student.id if x.student else None, f"{x.time:%Y-%m-%d %H:%M}" if x.time else None
        status = statuses.get(x.id, "unused")
        yield x.id, status, student, x.sheet, time, len(x.answers), x.submission.path, x.form.row


def _rows(grading: Grading, scale: Scale) -> Iterator[Sequence[Cell]]:
    ids = sorted({part.id for result in grading.results for part in result.parts}, key=lambda x: (len(x), x))
    yield ("student", "name", "sheet", "status", "grade", "score", "max", "late_penalty", *ids, "file")
    pending, number = grading.pending, cache(_number)
    for result in grading.results:
        student = result.student or Student("")
        points = {part.id: part.points for part in result.parts if part.max and not part.is_unmarked}
        status = "review" if result.who in pending else "missing" if result.score is None else "marked"
        totals = grade_of(result, scale), result.score, result.max, result.penalty or None
        cells = map(number, (*totals, *map(points.get, ids)))
        yield (student.id, student.name, result.sheet, status, *cells, result.file)


def _number(value: Rational | None) -> Decimal | None:
    return None if value is None else Decimal(amount(value))
