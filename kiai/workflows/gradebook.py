"""Filling a column of the teacher's own gradebook export."""

import re
from datetime import datetime
from decimal import Decimal
from pathlib import Path
from typing import NamedTuple

from kiai.classroom.gradebook import Export, Filled, fill_gradebook, read_export
from kiai.classroom.origin import Platform
from kiai.classroom.students import Student
from kiai.compose.voice import Voice
from kiai.results.grading import mark_all
from kiai.results.records import Result
from kiai.results.schedule import Schedule
from kiai.results.scoring import grade_of
from kiai.spec import Scale
from kiai.store import Store
from kiai.workflows.grade_edits import check_unedited
from kiai.workflows.grade_tables import decimal
from kiai.workflows.grading import changes_since_last_run
from kiai.workflows.refusals import Refused
from kiai_engine.exact import Rational, rational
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
    export = read_export(path.name, path.read_bytes(), column)
    store.follow_spec()
    grading, scale = mark_all(store, remarks=False), store.spec.rules.scale
    check_unedited(store, grading)
    results = {result.student: result for result in grading.results if result.student}
    if len({student.key for student in results}) < sum(bool(result.student) for result in grading.results):
        raise Refused("no-one-grade")
    if not results:
        raise Refused("no-students", folder=store.folder)
    top = TOP_OF_SCALE.get(scale) or max(result.max for result in results.values())
    out_of = item_maximum(export, maximum, top)
    if scale != "points":
        check_scale(export, column, out_of, scale, "the spec")
    pending = grading.unread if accept_pending else grading.pending
    deadlines, now = Schedule(store), datetime.now()
    held = [student for student, result in results.items() if result.who in pending]
    extended = [x for x in results if deadlines.is_extended(x.key) and deadlines.is_running(x.key, now)]
    grades = {student: _grade(result, scale, out_of) for student, result in results.items()}
    filled = fill_gradebook(export, grades | dict.fromkeys([*held, *extended]), amount(out_of))
    strays = len({item.attempt for item in grading.review if not item.who})
    is_ahead = any(changes_since_last_run(store, grading))
    return Gradebook(export, filled, out_of, held, extended, strays, is_ahead, deadlines.is_running("", now))


def notes(book: Gradebook, language: str = "en") -> list[str]:
    """What staff should know before they import the file."""
    export, voice = book.export, Voice(language)
    applies = {
        "early": book.is_early,
        "strays": book.strays > 0,
        "ahead": book.is_ahead,
        "skipped": export.may_be_skipped,
        "new-in-brightspace": export.is_new and export.platform is Platform.BRIGHTSPACE,
        "new-in-moodle": export.is_new and export.platform is Platform.MOODLE,
    }
    facts = {"file": export.name, "column": repr(export.heading), "most": amount(book.maximum)}
    return [
        voice.plain(f"gradebook {name}", strays=book.strays, **facts) for name in applies if applies[name]
    ]


def left_and_replaced(book: Gradebook, language: str = "en") -> dict[str, list[str]]:
    """The students whom staff may want to look at, under a heading that says why."""
    filled, voice = book.filled, Voice(language)
    lists = {
        "held": [x.id for x in book.held],
        "extended": [x.id for x in book.extended],
        "locked": [x.id for x in filled.locked],
        "kept": [f"{x.id} ({old})" for x, old in filled.kept],
        "missing": [x.id for x in filled.missing],
        "unknown": [x.id for x in filled.unknown],
        "replaced": [f"{x.id} ({old})" for x, old in filled.replaced],
    }
    return {voice.plain(f"gradebook {name}"): students for name, students in lists.items() if students}


def check_scale(export: Export, column: str, out_of: Rational, scale: Scale, set_in: str) -> None:
    if out_of != (top := TOP_OF_SCALE[scale]):
        raise Refused(
            "other-scale",
            file=export.name,
            column=repr(column),
            most=amount(out_of),
            scale=scale,
            top=top,
            set_in=set_in,
        )


def item_maximum(export: Export, typed: str | None, top: Rational) -> Rational:
    """The item's maximum comes from the export or from staff. Only a new item can take ours."""
    item = f"{export.name}: {export.heading!r}"
    stated = rational(f"{export.maximum:f}") if export.maximum else None
    if typed is None:
        if not (stated or export.takes_any_maximum):
            raise Refused("no-maximum", item=item)
        return stated or top
    given = rational(typed.replace(",", ".")) if _POINTS.fullmatch(typed) else None
    if not given:
        raise Refused("not-a-maximum", text=repr(typed[:20]))
    if stated and stated != given:
        raise Refused("other-maximum", item=item, most=amount(stated), text=typed)
    return given


def _grade(result: Result, scale: Scale, maximum: Rational) -> Decimal | None:
    grade = grade_of(result, scale)
    if scale == "points" and result.score is not None and result.max:
        grade = result.score * maximum / result.max
    return decimal(grade)
