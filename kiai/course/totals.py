"""From a student's place in each assignment to their total. All of it is exact, and rounded once."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from enum import StrEnum
from typing import Literal, NamedTuple

from kiai.classroom.students import Student
from kiai.course.ledger import Clock, Marked, Marks
from kiai.course.members import Members
from kiai.course.plan import Assignment, Plan
from kiai.results.scoring import on_scale
from kiai.spec import Scale
from kiai_engine.exact import ZERO, Rational


class Status(StrEnum):
    MARKED = "marked"
    REVIEW = "review"
    MISSING = "missing"
    EXEMPT = "exempt"
    OPEN = "open"
    """Nothing has come yet, and it still may."""


Pending = Literal["review", "removed", "twice", "unplaced"]


class Cell(NamedTuple):
    """One student in one assignment."""

    status: Status
    marked: Marked | None = None
    is_running: bool = False
    """They can still hand in on time, so their score may change."""
    is_released: bool = False
    doubt: Pending | None = None
    """Why it is in review."""

    @property
    def share(self) -> Rational | None:
        """The share of the points, for work that is marked beyond doubt."""
        x = self.marked
        return x.score / x.max if self.status is Status.MARKED and x and x.score is not None else None


class Standing(NamedTuple):
    student: Student
    cells: dict[str, Cell]
    share: Rational | None
    """That of the total. None with open review, or while nothing counts."""
    counting: frozenset[str]
    """The assignments that are in the total."""
    is_final: bool
    """No assignment with a weight is still to come for them, except a resit that they have not begun."""

    @property
    def status(self) -> str:
        if any(cell.status is Status.REVIEW for cell in self.cells.values()):
            return "review"
        return "final" if self.is_final else "provisional"


class Column:
    """The cells of one assignment."""

    def __init__(self, assignment: Assignment, clock: Clock, marks: Marks, members: Members) -> None:
        self.assignment, self.clock, self._members = assignment, clock, members
        self.strays = list(marks.strays)
        self.strangers: list[Student] = []
        """Those who have work here, and are not on the course's list, or no longer."""
        self._own: defaultdict[str, list[Marked]] = defaultdict(list)
        for who, marked in marks.by_who.items():
            key = members.key_of(marked.student) if marked.student else None
            if key and key in members.students:
                self._own[key].append(marked)
            elif key not in members.left and (marked.score is not None or marked.is_in_review):
                # Without a class list of its own, an assignment takes a mistyped id for another student.
                if marked.student and (key or marked.is_listed):
                    self.strangers.append(marked.student)
                else:
                    self.strays.append(marked.student.id if marked.student else who)

    def cell(self, key: str) -> Cell:
        own = self._own.get(key, [])
        worked = [x for x in own if x.score is not None or x.is_in_review or x.is_excused or x.is_removed]
        marked = next(iter(worked or own), None)
        there = marked.student.key if marked and marked.student else key
        status, doubt = self._status(key, worked, marked, self.clock.has_ended(there))
        only = None if worked[1:] else marked
        return Cell(status, only, self.clock.is_running(there), self.clock.is_released(there), doubt)

    def _status(
        self, key: str, worked: Sequence[Marked], marked: Marked | None, has_ended: bool
    ) -> tuple[Status, Pending | None]:
        if any(x.is_removed for x in worked):
            return Status.REVIEW, "removed"
        if self._members.is_exempt(key, self.assignment):
            return Status.EXEMPT, None
        if worked[1:]:
            return Status.REVIEW, "twice"
        if marked and marked.is_in_review:
            return Status.REVIEW, "review"
        if marked and (marked.is_excused or not marked.max):
            return Status.EXEMPT, None
        if worked:
            return Status.MARKED, None
        if not has_ended:
            return Status.OPEN, None
        # A file that nobody has read is never a 0.
        return (Status.REVIEW, "unplaced") if self.strays else (Status.MISSING, None)


def standing(plan: Plan, student: Student, cells: dict[str, Cell]) -> Standing:
    firsts = (x for x in plan.assignments.values() if x.is_a_duty)
    places = {x.name: [x.name, *_resits(plan, x.name)] for x in firsts}
    counting = {first: best for first, names in places.items() if (best := _best_try(names, cells))}
    for group in plan.best:
        ranked = sorted((x for x in group.names if x in counting), key=lambda x: -counting[x][0])
        for name in ranked[group.kept :]:
            del counting[name]
    weights = {name: plan.assignments[name].weight for name in counting}
    weighed = sum((weights[name] * share for name, (share, _) in counting.items()), ZERO)
    is_in_review = any(cell.status is Status.REVIEW for cell in cells.values())
    share = weighed / sum(weights.values(), ZERO) if counting and not is_in_review else None
    is_final = not any(_is_to_come(cells[x], x == first) for first, names in places.items() for x in names)
    return Standing(student, cells, share, frozenset(name for _, name in counting.values()), is_final)


def grade(share: Rational | None, scale: Scale) -> Rational | None:
    return None if share is None else on_scale(share, scale)


def _resits(plan: Plan, name: str) -> Iterator[str]:
    return (x.name for x in plan.assignments.values() if x.replaces == name)


def _best_try(names: Sequence[str], cells: Mapping[str, Cell]) -> tuple[Rational, str] | None:
    """The share that counts of an assignment and its resits, and which gave it. A resit is no duty."""
    tries = [(share, name) for name in names if (share := cells[name].share) is not None]
    if not tries and cells[names[0]].status is Status.MISSING:
        return ZERO, names[0]
    return max(tries, key=lambda x: x[0], default=None)


def _is_to_come(cell: Cell, is_a_duty: bool) -> bool:
    return is_a_duty if cell.status is Status.OPEN else cell.is_running and cell.status is not Status.EXEMPT
