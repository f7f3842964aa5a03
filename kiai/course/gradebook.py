"""Filling all of a course's columns in the teacher's own gradebook export."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kiai.classroom.gradebook import Export, combine, fill_gradebook, read_export
from kiai.classroom.students import Student
from kiai.course.overview import Overview
from kiai.course.plan import PLAN
from kiai.course.totals import Cell, Column, Status, grade
from kiai.workflows.grade_tables import decimal
from kiai.workflows.gradebook import TOP_OF_SCALE, Gradebook, check_scale, item_maximum, notes
from kiai_engine.errors import KiaiError
from kiai_engine.exact import Rational
from kiai_engine.messages import counted
from kiai_engine.rounding import amount


class Upload(NamedTuple):
    data: bytes
    books: list[Gradebook]
    notes: list[str]


class _Item(NamedTuple):
    title: str
    shares: dict[Student, Rational | None]
    held: list[Student]
    extended: list[Student]
    is_in_points: bool = False


def fill_all(
    course: Overview, path: Path, total: str | None, maximum: str | None, accept_pending: bool
) -> Upload:
    """`total` names the item of the totals. Without it, that is an item with the course's title, if any."""
    data, running = path.read_bytes(), [name for name, x in course.columns.items() if x.clock.is_running("")]
    items = [_of(course, x, accept_pending) for name, x in course.columns.items() if name not in running]
    remarks = [f"{name} is left out, as students can still hand it in" for name in running]
    if empty := [x.assignment for x in course.cautions() if x.kind == "no-work"]:
        remarks.append(f"the totals are left out, as {empty[0]} has no work; grade it, or give it weight = 0")
    elif total or not read_export(str(path), data, course.plan.title).is_new:
        items.append(_totals(course, total or course.plan.title))
        if waiting := sum(own.status == "provisional" for own in course.standings):
            remarks.append(
                f"the total of {counted(waiting, 'student')} is left out, as work is still to come"
            )
    else:
        remarks.append("the totals are left out; name their item with --column")
    items = [item for item in items if any(x is not None for x in item.shares.values())]
    if not items:
        raise KiaiError(f"{course.plan.folder} has no grade that can go out yet; `kiai course` shows why")
    exports = [read_export(str(path), data, item.title) for item in items]
    books = [_filled(course, item, export, maximum) for item, export in zip(items, exports, strict=True)]
    upload, copied = combine([(book.export, book.filled) for book in books])
    _check_apart(exports)
    if copied:
        remarks.append(
            f"for want of a grade, {counted(copied, 'cell')} will be set to what the export has. If grades "
            "have changed on the platform since you exported it, export it again first"
        )
    remarks += [*_other_scales(course), *(note for book in books for note in notes(book))]
    return Upload(upload, books, list(dict.fromkeys(remarks)))


def _of(course: Overview, column: Column, accept_pending: bool) -> _Item:
    assignment = column.assignment
    cells = {own.student: own.cells[assignment.name] for own in course.standings}
    shares = {student: _accepted(cell) if accept_pending else cell.share for student, cell in cells.items()}
    held = [x for x, cell in cells.items() if cell.status is Status.REVIEW and shares[x] is None]
    extended = [student for student, cell in cells.items() if cell.is_running]
    title = assignment.column or column.clock.title
    return _Item(
        title, shares | dict.fromkeys(extended), held, extended, column.clock.rules.scale == "points"
    )


def _accepted(cell: Cell) -> Rational | None:
    is_read = cell.status is Status.REVIEW and cell.marked and not cell.marked.is_unread
    return (cell._replace(status=Status.MARKED) if is_read else cell).share


def _totals(course: Overview, title: str) -> _Item:
    shares = {own.student: own.share if own.is_final else None for own in course.standings}
    return _Item(title, shares, [own.student for own in course.standings if own.status == "review"], [])


def _filled(course: Overview, item: _Item, export: Export, typed: str | None) -> Gradebook:
    """Grades are on the course's scale. An assignment in points also fits an item with another maximum."""
    scale = course.plan.scale
    out_of = item_maximum(export, typed, TOP_OF_SCALE[scale])
    if item.is_in_points and out_of != TOP_OF_SCALE[scale]:
        grades = {student: share and share * out_of for student, share in item.shares.items()}
    else:
        check_scale(export, item.title, out_of, scale, PLAN)
        grades = {student: grade(share, scale) for student, share in item.shares.items()}
    filled = fill_gradebook(export, {student: decimal(x) for student, x in grades.items()}, amount(out_of))
    return Gradebook(export, filled, out_of, item.held, item.extended, 0, is_ahead=False, is_early=False)


def _check_apart(exports: list[Export]) -> None:
    heading, times = Counter(x.heading.casefold() for x in exports).most_common(1)[0]
    if times > 1:
        raise KiaiError(f"two grades would go in the item {heading!r}; give one its own `column` in {PLAN}")


def _other_scales(course: Overview) -> Iterator[str]:
    for name, column in course.columns.items():
        if (own := column.clock.rules.scale) not in ("points", course.plan.scale):
            yield f"{name} goes in on the course's {course.plan.scale} scale, and its spec says {own}"
