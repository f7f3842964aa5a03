"""Filling a column of the teacher's own gradebook export."""

from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from kiai.classroom.gradebook import Filled, column_maximum, fill_gradebook
from kiai.classroom.students import Student
from kiai.results.grading import mark_all
from kiai.results.records import Result
from kiai.results.scoring import grade_of
from kiai.spec import Scale
from kiai.store import Store
from kiai.workflows.grading import changes_since_last_run
from kiai_engine.errors import KiaiError
from kiai_engine.exact import Rational, rational
from kiai_engine.rounding import amount

_TOP_OF_SCALE = {"percent": Rational(100), "dutch": Rational(10)}


class Gradebook(NamedTuple):
    filled: Filled
    held: list[Student]
    """Left empty for an open review item, since Brightspace publishes a grade on import."""
    maximum: Rational
    strays: int
    """Files on the review list that may be anyone's."""
    is_ahead: bool
    """It has marks that the grade tables and the feedback do not have yet."""


def fill(store: Store, export: Path, column: str, accept_pending: bool = False) -> Gradebook:
    """Points are scaled to the column's maximum. A grade on another scale is never converted."""
    data, grading, scale = export.read_bytes(), mark_all(store), store.spec.rules.scale
    results = [result for result in grading.results if result.student]
    if len({result.student.key for result in results if result.student}) < len(results):
        raise KiaiError("some students answered several sheets, so they have no one grade; see grades.csv")
    if not results:
        raise KiaiError(f"no work in {store.folder} names a student, so there is nothing to fill in")
    stated = column_maximum(str(export), data, column)
    top = _TOP_OF_SCALE.get(scale) or max(result.max for result in results)
    maximum = rational(str(stated)) if stated else top
    if scale != "points" and maximum != top:
        raise KiaiError(
            f"{export}: {column!r} is out of {amount(maximum)}, and the {scale} scale goes up to {top}; "
            "change the item on the platform, or the scale in the spec"
        )
    pending = set() if accept_pending else grading.pending
    grades = {
        x.student: None if x.who in pending else _grade(x, scale, maximum) for x in results if x.student
    }
    held = [result.student for result in results if result.student and result.who in pending]
    filled = fill_gradebook(str(export), data, column, grades, Decimal(amount(maximum)))
    strays = len({item.attempt for item in grading.review if not item.who})
    return Gradebook(filled, held, maximum, strays, any(changes_since_last_run(store, grading)))


def _grade(result: Result, scale: Scale, maximum: Rational) -> Decimal | None:
    grade = grade_of(result, scale)
    if scale == "points" and result.score is not None and result.max:
        grade = result.score * maximum / result.max
    return None if grade is None else Decimal(amount(grade))
