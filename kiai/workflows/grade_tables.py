"""The grades as tables: a row per student and a column per part. And the review list."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path

from kiai.formats.spreadsheets import Cell, write_csv, write_xlsx
from kiai.formats.students import Student
from kiai.marking.results import Grading, Result
from kiai.marking.scoring import grade_of
from kiai.spec import Scale
from kiai.store import Store
from kiai.workflows.files import update
from kiai_engine.exact import Rational
from kiai_engine.rounding import amount

GRADES, WORKBOOK, REVIEW = "grades.csv", "grades.xlsx", "review.csv"


def write_grades(store: Store, grading: Grading) -> tuple[list[Path], list[str]]:
    """Returns the files, and warnings."""
    if not grading.results and not grading.review:
        return [], []
    rows = list(_rows(grading, store.spec.rules.scale))
    files = {GRADES: write_csv(rows), WORKBOOK: write_xlsx(rows)}
    if grading.review or (store.folder / REVIEW).exists():
        columns = ("id", "reason", "student", "sheet", "attempt", "file", "line", "part", "message")
        files[REVIEW] = write_csv(
            [columns, *([getattr(x, column) for column in columns] for x in grading.review)]
        )
    paths = {name: update(store, name, data) for name, data in files.items()}
    edited = [
        f"{name} has been edited, so the new one is {path}"
        for name, path in paths.items()
        if path.name != name
    ]
    return list(paths.values()), edited


def status_of(result: Result, pending: set[str]) -> str:
    return "review" if result.who in pending else "missing" if result.score is None else "marked"


def _rows(grading: Grading, scale: Scale) -> Iterator[Sequence[Cell]]:
    ids = sorted({part.id for result in grading.results for part in result.parts}, key=lambda x: (len(x), x))
    yield ("student", "name", "sheet", "status", "grade", "score", "max", "late_penalty", *ids, "file")
    pending = grading.pending
    numbers: dict[Rational | None, Decimal | None] = {None: None}
    for result in grading.results:
        student, points = result.student or Student(""), {part.id: part.points for part in result.parts}
        values = [
            grade_of(result, scale),
            result.score,
            result.max,
            result.penalty or None,
            *map(points.get, ids),
        ]
        numbers |= {x: Decimal(amount(x)) for x in values if x is not None and x not in numbers}
        cells = map(numbers.__getitem__, values)
        yield (student.id, student.name, result.sheet, status_of(result, pending), *cells, result.file)
