"""A whole course at one moment: every student in every assignment, and what staff should know of it."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import NamedTuple, get_args

from kiai.course.ledger import Clock, Ledger
from kiai.course.members import Members, bring_up_to_date, change_course
from kiai.course.plan import Plan, read_plan
from kiai.course.totals import Column, Pending, Standing, Status, grade, standing
from kiai.files.spreadsheets import Cell, write_csv
from kiai.results.grading import mark_all
from kiai.store import Store, open_store
from kiai.workflows.grade_edits import check_unedited, saved_by_others
from kiai.workflows.grade_tables import decimal
from kiai.workflows.workers import Workers

TOTALS = "totals.csv"


class Caution(NamedTuple):
    """Why totals may not be what they seem. Its words are the section `caution KIND`."""

    kind: str
    assignment: str
    students: Sequence[str]


class Overview(NamedTuple):
    plan: Plan
    members: Members
    columns: dict[str, Column]
    standings: list[Standing]

    @property
    def language(self) -> str:
        return self.plan.language or next((x.clock.paper.language for x in self.columns.values()), "en")

    def cautions(self) -> Iterator[Caution]:
        for name, column in self.columns.items():
            having: defaultdict[str, list[str]] = defaultdict(list)
            for own in self.standings:
                cell = own.cells[name]
                having[cell.doubt or cell.status].append(own.student.id)
            is_a_duty, is_a_resit = column.assignment.is_a_duty, column.assignment.replaces is not None
            has_work = any(having[x] for x in (Status.MARKED, *get_args(Pending)) if x != "removed")
            is_endless = column.clock.has_opened and not column.clock.rules.deadline
            found = {
                "review": having["review"],
                "removed": having["removed"],
                "twice": having["twice"],
                "strays": column.strays,
                "unplaced": having["unplaced"],
                "strangers": [x.id for x in column.strangers],
                "no-work": having[Status.MISSING] if is_a_duty and not has_work else [],
                "no-resit": having[Status.MISSING] if is_a_resit and not has_work else [],
                "no-deadline": having[Status.OPEN] if is_a_duty and is_endless else [],
            }
            yield from (Caution(kind, name, whom) for kind, whom in found.items() if whom)


@contextmanager
def surveying(folder: Path, workers: Workers | None = None) -> Iterator[tuple[Store, Overview]]:
    """For a command: the course's own store, and the course once its assignments have its class."""
    plan = read_plan(folder)
    with change_course(folder) as store:
        members, columns = bring_up_to_date(plan, store, workers), {}
        for name, assignment in plan.assignments.items():
            with Ledger(folder, assignment) as ledger:
                columns[name] = checked_column(plan, members, name, ledger)
        yield store, overview(plan, members, columns)


def checked_column(plan: Plan, members: Members, name: str, ledger: Ledger) -> Column:
    """It stops at a fault in the assignment's spec, and at a grade that was edited in its tables."""
    assignment = plan.assignments[name]
    with open_store(assignment.folder) as store:
        store.check_spec()
        if saved_by_others(store):
            check_unedited(store, mark_all(store))
        clock = Clock(store, assignment, datetime.now().replace(microsecond=0))
    return Column(assignment, clock, ledger.everyone(), members)


def overview(plan: Plan, members: Members, columns: dict[str, Column]) -> Overview:
    standings = [
        standing(plan, student, {name: x.cell(key) for name, x in columns.items()})
        for key, student in members.students.items()
    ]
    return Overview(plan, members, columns, standings)


def totals_table(course: Overview) -> bytes:
    """A cell without a grade says why."""
    scale = course.plan.scale
    rows: list[Sequence[Cell]] = [("student", "name", *course.columns, "total", "status")]
    for own in course.standings:
        cells = (x.status if x.share is None else decimal(grade(x.share, scale)) for x in own.cells.values())
        rows.append((own.student.id, own.student.name, *cells, decimal(grade(own.share, scale)), own.status))
    return write_csv(rows)
