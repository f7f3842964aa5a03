"""Filling a column of the teacher's own gradebook export."""

import re
from collections.abc import Iterator
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from kiai.classroom.gradebook import Export, Filled, fill_gradebook, read_export
from kiai.classroom.origin import Platform
from kiai.classroom.students import Student
from kiai.results.corrections import Corrections
from kiai.results.grading import mark_all
from kiai.results.records import Result
from kiai.results.scoring import grade_of
from kiai.results.timing import Deadlines
from kiai.spec import Scale
from kiai.store import Store
from kiai.workflows.grade_edits import check_unedited
from kiai.workflows.grading import changes_since_last_run
from kiai_engine.errors import KiaiError
from kiai_engine.exact import Rational, rational
from kiai_engine.messages import counted
from kiai_engine.rounding import amount

TOP_OF_SCALE = {"percent": Rational(100), "dutch": Rational(10)}
_POINTS = re.compile(r"[0-9]{1,6}(?:[.,][0-9]{1,2})?")


class Gradebook(NamedTuple):
    export: Export
    filled: Filled
    maximum: Rational
    held: list[Student]
    """Those who wait for a review item. Brightspace publishes a grade on import."""
    extended: list[Student]
    """Those whose extension still runs."""
    strays: int
    """The number of files on the review list that may be anyone's."""
    is_ahead: bool
    """It has marks that the grade tables and the feedback do not have yet."""
    is_early: bool
    """The class's deadline has not passed."""


def fill(
    store: Store, path: Path, column: str, accept_pending: bool = False, maximum: str | None = None
) -> Gradebook:
    """`maximum` is that of the item on the platform, as staff typed it. Points are scaled to it."""
    export = read_export(str(path), path.read_bytes(), column)
    store.follow_spec()
    grading, scale = mark_all(store), store.spec.rules.scale
    check_unedited(store, grading)
    results = {result.student: result for result in grading.results if result.student}
    if len({student.key for student in results}) < sum(bool(result.student) for result in grading.results):
        raise KiaiError("some students answered several sheets, so they have no one grade; see grades.csv")
    if not results:
        raise KiaiError(f"no work in {store.folder} names a student, so there is nothing to fill in")
    top = TOP_OF_SCALE.get(scale) or max(result.max for result in results.values())
    out_of = item_maximum(export, maximum, top)
    if scale != "points":
        check_scale(export, column, out_of, scale, "the spec")
    pending = grading.unread if accept_pending else grading.pending
    deadlines, now = Deadlines(store.spec.rules, Corrections(store.overrides()).deadlines), datetime.now()
    held = [student for student, result in results.items() if result.who in pending]
    extended = [x for x in results if deadlines.is_extended(x.key) and deadlines.is_running(x.key, now)]
    grades = {student: _grade(result, scale, out_of) for student, result in results.items()}
    filled = fill_gradebook(export, grades | dict.fromkeys([*held, *extended]), amount(out_of))
    strays = len({item.attempt for item in grading.review if not item.who})
    is_ahead = any(changes_since_last_run(store, grading))
    return Gradebook(export, filled, out_of, held, extended, strays, is_ahead, deadlines.is_running("", now))


def notes(book: Gradebook) -> Iterator[str]:
    """What staff should know before they import the file."""
    export, maximum = book.export, amount(book.maximum)
    if book.is_early:
        yield "the deadline has not passed, so students who see these grades can still change their answers"
    if book.strays:
        yield f"the review list has {counted(book.strays, 'file')} that may be anyone's"
    if book.is_ahead:
        yield "grades.csv and the feedback do not have the latest marks; run `kiai grade`"
    if export.may_be_skipped:
        yield f"Canvas may take {export.heading!r} for one of its totals and skip it; if so, rename the item"
    if export.is_new and export.platform is Platform.BRIGHTSPACE:
        yield f"when the import makes the new item, give it a maximum of {maximum}"
    if export.is_new and export.platform is Platform.MOODLE:
        yield (
            f"{Path(export.name).name} is not an export of Brightspace or Canvas, so it was taken for "
            f"Moodle's. Make the item there first, out of {maximum}: one that the import makes is out of 100"
        )


def left_and_replaced(book: Gradebook) -> dict[str, list[str]]:
    """The students whom staff may want to look at, under a heading that says why."""
    filled = book.filled
    lists = {
        "Left as they are until their review items are settled": [x.id for x in book.held],
        "Left as they are until their extension ends": [x.id for x in book.extended],
        "Locked in Moodle's gradebook, so a worksheet cannot change them": [x.id for x in filled.locked],
        "Keep the grade that they have in the export": [f"{x.id} ({old})" for x, old in filled.kept],
        "Not in the export": [x.id for x in filled.missing],
        "In the export, but not in this assignment": [x.id for x in filled.unknown],
        "Had another grade in the export": [f"{x.id} ({old})" for x, old in filled.replaced],
    }
    return {heading: students for heading, students in lists.items() if students}


def check_scale(export: Export, column: str, out_of: Rational, scale: Scale, set_in: str) -> None:
    if out_of != (top := TOP_OF_SCALE[scale]):
        raise KiaiError(
            f"{export.name}: {column!r} is out of {amount(out_of)}, and the {scale} scale goes up to {top}; "
            f"change the item on the platform, or the scale in {set_in}"
        )


def item_maximum(export: Export, typed: str | None, top: Rational) -> Rational:
    """The item's maximum comes from the export or from staff. Only a new item can take ours."""
    item = f"{export.name}: {export.heading!r}"
    stated = rational(f"{export.maximum:f}") if export.maximum else None
    if typed is None:
        if not (stated or export.takes_any_maximum):
            raise KiaiError(
                f"{item} has no maximum in the export; look up what the item is out of on the platform, and "
                "give that as the maximum (--max)"
            )
        return stated or top
    given = rational(typed.replace(",", ".")) if _POINTS.fullmatch(typed) else None
    if not given:
        raise KiaiError(f"the maximum is a number above 0, such as 10 or 27.5, and not {typed[:20]!r}")
    if stated and stated != given:
        raise KiaiError(
            f"{item} is out of {amount(stated)}, and not {typed}; leave the maximum out, or export again"
        )
    return given


def _grade(result: Result, scale: Scale, maximum: Rational) -> Decimal | None:
    grade = grade_of(result, scale)
    if scale == "points" and result.score is not None and result.max:
        grade = result.score * maximum / result.max
    return None if grade is None else Decimal(amount(grade))
