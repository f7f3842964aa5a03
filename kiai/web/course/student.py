"""A student's page of the course: what is due, and their grades."""

from datetime import datetime
from typing import NamedTuple

from flask import Blueprint, abort, current_app, g, render_template
from flask.typing import ResponseReturnValue

from kiai.course.ledger import Clock
from kiai.course.plan import Assignment
from kiai.course.totals import Cell, Column, Status, grade, standing
from kiai.store import Store
from kiai.store.records import Saved
from kiai.web import terms
from kiai.web.access import guard, take_code
from kiai.web.course import doors
from kiai.web.course.site import site
from kiai.web.pages import offer_languages

pages = Blueprint("student", __name__, url_prefix="/student/<code>")
offer_languages(pages)
take_code(pages)
guard(pages, lambda: f"student/{g.code}")

_UNKNOWN = Cell(Status.OPEN)


class Row(NamedTuple):
    name: str
    title: str
    due: datetime | None
    phase: terms.Phase
    has_a_sheet: bool
    answers: int
    cell: Cell
    """It says nothing of their work until that is released."""


@pages.get("/")
def home() -> str:
    current_app.config["PAGES"].spend(g.code)
    plan, student = site().plan, site().members.students.get(g.owner) or abort(403)
    rows = [_row(*each) for each in site().assignments() if each[2].has_opened]
    whole = standing(
        plan, student, dict.fromkeys(plan.assignments, _UNKNOWN) | {x.name: x.cell for x in rows}
    )
    if any(x.cell is _UNKNOWN for x in rows if plan.assignments[x.name].replaces):
        whole = whole._replace(is_final=False)  # They may have taken a resit that is not released yet.
    to_do = [x for x in rows if x.phase != "closed" and x.cell.status is not Status.EXEMPT]
    return render_template(
        "course/student.html",
        student=student,
        to_do=sorted(to_do, key=lambda x: x.due or datetime.max),
        past=[x for x in rows if x not in to_do],
        whole=whole._replace(share=None) if site().problem else whole,
        grade=lambda share: grade(share, plan.scale),
        scale=plan.scale,
    )


@pages.get("/open/<path:name>")
def assignment(name: str) -> ResponseReturnValue:
    return doors.sign_in(g.owner, name)


def _row(assignment: Assignment, own: Store, clock: Clock) -> Row:
    members = site().members
    key = members.key_in(own, g.owner)
    has_a_sheet = doors.path_in(site(), assignment, own, g.owner) is not None
    saved = own.get("web", own.code_of(key) or "", Saved)
    phase: terms.Phase = "open" if clock.is_running(key) else "closed"
    if has_a_sheet:
        phase = terms.Terms(own).phase(key, saved, clock.now)
    cell = Cell(Status.EXEMPT) if members.is_exempt(g.owner, assignment) else _UNKNOWN
    if clock.is_released(key):
        cell = Column(assignment, clock, site().mount(assignment).ledger.about(key), members).cell(g.owner)
    answers = len(saved.given) if saved else 0
    return Row(assignment.name, clock.title, clock.schedule.due(key), phase, has_a_sheet, answers, cell)
