"""Bringing the platform's gradebook in line with the released grades.

What should be there is written down before anything is sent, and ticked off when the platform has taken it.
So after a crash a grade may be sent twice, but is never lost, and one that may have arrived is taken back.
"""

from collections.abc import Callable, Collection
from datetime import UTC, datetime
from functools import cached_property
from typing import Any

import msgspec
from msgspec.structs import replace
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.grade import Grade
from pylti1p3.lineitem import LineItem

from kiai.lti.activities import Activity
from kiai.lti.calls import Connector, Rejected, calling
from kiai.lti.records import Account, Delivery, Problem
from kiai.lti.registration import GRADE_SCOPES
from kiai.store import Store
from kiai.workflows.refusals import Refused

Grades = dict[str, float | None]
"""Each student of the course, with their grade if that is released and sure."""

_AT_A_TIME = 20
"""After so many, the grades are looked at again, so that a long run sends none that has become doubtful."""
_ABOUT_ALL = (401, 429, 502, 503, 504)
"""Answers that are not about one student."""
_NO_SUBMISSION = {"https://canvas.instructure.com/lti/submission": {"new_submission": False}}
"""Canvas would otherwise take a grade for work that is handed in at that moment, and so late."""


class _Column(msgspec.Struct, rename="camel"):
    id: str
    tag: str | None = None
    resource_id: str | None = None


class Gradebook:
    """The columns of one course at the platform, during one exchange."""

    def __init__(self, connector: Connector, url: str | None) -> None:
        self._url = url
        settings: Any = {"scope": GRADE_SCOPES, "lineitems": url}
        self._service = AssignmentsGradesService(connector, settings)

    @cached_property
    def _columns(self) -> list[_Column]:
        if not self._url:
            raise Refused("lti-no-gradebook")
        with calling():
            return msgspec.convert(list(self._service.get_lineitems()), list[_Column])

    def columns(self, activity: Activity, create: bool) -> list[str]:
        """Those of the links to this activity. If staff have made none, it can get one of its own."""
        found = [x.id for x in self._columns if activity.name == (x.resource_id or x.tag)]
        if found or not create:
            return found
        with calling():
            made = msgspec.convert(self._service.create_lineitem(activity.column()).get_id(), str)
        self._columns.append(_Column(made, activity.name))
        return [made]

    def send(self, delivery: Delivery, column: str) -> None:
        assert delivery.user
        score = Grade().set_user_id(delivery.user).set_activity_progress("Completed")
        score.set_timestamp(datetime.now(UTC).isoformat(timespec="milliseconds"))
        score.set_extra_claims(_NO_SUBMISSION)
        if delivery.grade is None:
            score.set_grading_progress("PendingManual")
        else:
            score.set_score_given(delivery.grade).set_grading_progress("FullyGraded")
        with calling():
            self._service.put_grade(score.set_score_maximum(delivery.maximum), LineItem({"id": column}))


def note(store: Store, activity: Activity, grades: Grades) -> list[Delivery]:
    """Writes down what the gradebook should hold, and returns all deliveries of this activity."""
    assert activity.maximum
    users = {x.student: x.user for x in store.all("student", Account).values() if x.student}
    known = {x.name: x for x in store.all("score", Delivery).values() if x.assignment == activity.name}
    left = {user for student, user in users.items() if student not in grades}
    # A student without an account is listed too, so that staff see them.
    sure = {student: grade for student, grade in grades.items() if grade is not None}
    wanted = [Delivery(activity.name, x, grade, activity.maximum, users.get(x)) for x, grade in sure.items()]
    graded = {x.user for x in wanted}
    gone = (x for x in known.values() if x.user and x.user not in graded)
    wanted += [Delivery(activity.name, x.student, None, x.maximum, x.user, x.user in left) for x in gone]
    deliveries = []
    for new in wanted:
        old = known.pop(new.name, None)
        is_same = old and replace(old, arrived=(), is_done=False, problem=None) == new
        deliveries.append(old if old and is_same else new)
        if not is_same:
            store.put("score", new.name, new)
    for name in known:
        store.remove("score", name)
    store.commit()
    return deliveries


def deliver(
    store: Store, book: Gradebook, activity: Activity, grades: Callable[[], Grades], retry: bool
) -> Grades:
    """Returns the grades that it has dealt with. `retry` also tries what the platform has rejected."""
    tried: set[tuple[str, float | None]] = set()
    while True:
        latest = grades()
        deliveries = [x for x in note(store, activity, latest) if x.user and not x.has_left]
        if not deliveries:
            return latest
        columns = book.columns(activity, create=any(x.grade is not None for x in deliveries))
        due = [x for x in deliveries if not x.is_done or not set(columns) <= set(x.arrived)]
        batch = [x for x in due if (x.name, x.grade) not in tried and (retry or not x.problem)][:_AT_A_TIME]
        if not batch:
            return latest
        for delivery in batch:
            tried.add((delivery.name, delivery.grade))
            store.put("score", delivery.name, _sent(book, delivery, columns))
            store.commit()


def _sent(book: Gradebook, delivery: Delivery, columns: Collection[str]) -> Delivery:
    arrived, problem = [x for x in columns if x in delivery.arrived], None
    for column in (x for x in columns if x not in delivery.arrived):
        try:
            book.send(delivery, column)
            arrived.append(column)
        except Rejected as error:
            if error.status in _ABOUT_ALL:
                raise
            problem = Problem.of(error)
    return replace(delivery, arrived=tuple(arrived), is_done=problem is None, problem=problem)
