"""The server's exchange with the platform, in the background: the class list comes in, and grades go out."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from threading import Event, Lock, Thread
from time import monotonic

from flask import current_app

from kiai.course.overview import checked_column
from kiai.course.plan import Assignment
from kiai.course.totals import grade
from kiai.lti import accounts, grades, records
from kiai.lti.activities import Activity
from kiai.lti.calls import Caller, Connector
from kiai.lti.records import Account, Context, Problem
from kiai.lti.registration import for_library
from kiai.store import COURSE_FILE, Store, open_store
from kiai.web import terms
from kiai.web.course.site import Site
from kiai.workflows.gradebook import TOP_OF_SCALE
from kiai.workflows.refusals import Refused
from kiai_engine.errors import KiaiError

SECONDS_BETWEEN_LOOKS = 30
SECONDS_BETWEEN_FULL_ROUNDS = 600


class Exchange:
    """Most rounds call nobody. A full one reads the class list and the columns, and tries all again."""

    def __init__(self, site: Site) -> None:
        self._site = site
        self._admitting, self._exchanging = Lock(), Lock()
        self._waking, self._is_ending = Event(), False
        self._settled: dict[str, object] = {}
        self._last_full: tuple[Context, float] | None = None
        self._list_problem: Problem | None = None

    @contextmanager
    def running(self) -> Iterator[None]:
        thread = Thread(target=self._run, name="lti", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self._is_ending = True
            self._waking.set()
            thread.join(5)  # A call that takes longer is made again after the next start.

    def hurry(self) -> None:
        """Has a full round begin now."""
        self._last_full = None
        self._waking.set()

    def activities(self) -> Iterator[tuple[Assignment, Activity]]:
        highest = int(TOP_OF_SCALE[self._site.plan.scale])
        for assignment, _, clock in self._site.assignments():
            yield assignment, Activity(assignment.slug, clock.title, highest)

    def student_for(self, store: Store, account: Account) -> str:
        """Their key in the course, which they join if they are new."""
        try:
            # A launch may say less than the class list did, so it ends no doubt.
            if store.get("student", account.user, Account) is None:
                self._admit(store, [account])
            known = store.get("student", account.user, Account) or account
            self._take_in([known])
        except (KiaiError, OSError):
            raise Refused("lti-not-ready") from None
        if not known.student:
            raise Refused("lti-unmatched")
        if known.student in self._site.members.left:
            raise Refused("lti-left")
        return known.student

    def _take_in(self, matched: Iterable[Account]) -> None:
        """Reads the class again if someone has joined it through `kiai lti match`."""
        members = self._site.members
        if {x.student for x in matched if x.student} - members.students.keys() - members.left:
            self._site.enrol([])

    def round(self, is_full: bool = False) -> None:
        if not (self._site.folder / records.FILE).is_file():
            return
        with self._exchanging, records.open_records(self._site.folder) as store:
            platform, context = records.platform_of(store), records.context_of(store)
            if not (platform and context):
                return
            last = self._last_full
            if not last or last[0] != context or monotonic() - last[1] > SECONDS_BETWEEN_FULL_ROUNDS:
                is_full, self._last_full = True, (context, monotonic())
            with Caller(platform.origins) as caller:
                connector = Connector(for_library(store, platform), caller)
                if is_full:
                    self._list_problem = _problem_of(partial(self._read_class, store, connector, context))
                book = grades.Gradebook(connector, context.columns_url)
                self._site.follow(may_wait=True)
                store.put("setting", "assignments", [x.slug for x in self._site.plan.assignments.values()])
                store.commit()
                steps = [partial(self._take_in, store.all("student", Account).values())]
                steps += [partial(self._send, store, book, *x, is_full) for x in self.activities()]
                found = [self._list_problem, *map(_problem_of, steps)]
            store.put("setting", "problems", [x for i, x in enumerate(found) if x and x not in found[:i]])
            store.commit()

    def _run(self) -> None:
        while not self._is_ending:
            try:
                self.round()
            except Exception:
                logging.getLogger("kiai").exception("The exchange with the platform will be tried again.")
            self._waking.wait(SECONDS_BETWEEN_LOOKS)
            self._waking.clear()

    def _read_class(self, store: Store, connector: Connector, context: Context) -> None:
        if not context.members_url:
            raise Refused("lti-no-class-list")
        self._admit(store, accounts.class_list(connector, context.members_url))

    def _admit(self, store: Store, listed: Sequence[Account]) -> None:
        with self._admitting:
            with open_store(self._site.folder, file=COURSE_FILE) as course:
                roster = course.roster()
            accounts.admit(store, listed, roster, self._site.enrol)

    def _send(
        self, store: Store, book: grades.Gradebook, assignment: Assignment, activity: Activity, is_full: bool
    ) -> None:
        state = self._released(assignment), activity, store.all("student", Account)
        if self._settled.pop(activity.name, None) != state or is_full:
            sent = grades.deliver(store, book, activity, partial(self._released, assignment), is_full)
            state = sent, *state[1:]
        self._settled[activity.name] = state

    def _released(self, assignment: Assignment) -> grades.Grades:
        """The grades that students can see here, beyond doubt. It raises where any could be wrong."""
        if self._is_ending:
            raise KiaiError("the server was stopped")
        site = self._site
        plan, members = site.settled()
        if assignment.name not in plan.assignments:
            raise KiaiError(f"{assignment.name} has been taken out of the course")
        with site.lent(assignment) as own:
            if terms.Terms(own).released is None:
                return dict.fromkeys(members.students)
        column = checked_column(plan, members, assignment.name, site.mount(assignment).ledger)
        cells = {key: column.cell(key) for key in members.students}
        sure = {key: grade(x.share, plan.scale) if x.is_released else None for key, x in cells.items()}
        return {key: None if x is None else float(x) for key, x in sure.items()}


def exchange() -> Exchange:
    """That of the request's course."""
    own: Exchange = current_app.config["EXCHANGE"]
    return own


def _problem_of(step: Callable[[], None]) -> Problem | None:
    try:
        step()
    except Refused as error:
        return Problem.of(error)
    except (KiaiError, OSError) as error:
        return Problem("lti-held", {"reason": str(error)})
    return None
