"""A course as a running server knows it. It follows the course's files, and opens assignments as needed."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, suppress
from pathlib import Path
from threading import Lock
from time import monotonic

from flask import Flask, current_app

from kiai.classroom.students import Student
from kiai.course.ledger import Clock, Ledger
from kiai.course.members import Members, bring_up_to_date, change_course
from kiai.course.overview import Overview, checked_column, overview
from kiai.course.plan import PLAN, Assignment, Plan, read_plan
from kiai.store import FILE, Store
from kiai.web import course_links, terms
from kiai.web.access import Stores
from kiai.web.assignment import open_app
from kiai.workflows.workers import Workers
from kiai_engine.errors import KiaiError

_SECONDS_BETWEEN_TRIES = 5


class Mount(ExitStack):
    """What the server holds open of one assignment."""

    def __init__(self, course: Path, assignment: Assignment) -> None:
        super().__init__()
        self.stores = self.enter_context(Stores(assignment.folder))
        self.ledger = self.enter_context(Ledger(course, assignment))
        self._folder, self._lock = assignment.folder, Lock()
        self._app: Flask | None = None

    def app(self, prepare: Callable[[Flask], None]) -> Flask:
        with self._lock:
            if self._app is None:
                app = self.enter_context(open_app(self._folder))
                prepare(app)
                self._app = app
            return self._app


class Site(ExitStack):
    """A fault in the course's files stops the start. Later it is `problem`, and what was good stays."""

    def __init__(self, folder: Path, address: str, workers: Workers | None = None) -> None:
        super().__init__()
        self.folder, self.address, self.plan = folder, address, read_plan(folder)
        self.problem: str | None = None
        self._updating, self._mounting = Lock(), Lock()
        self._mounts: dict[tuple[str, int], Mount] = {}
        self._specs: list[Path] = []
        self._read = _state_of(folder / PLAN)
        self._followed: object = None
        self._tried: tuple[object, float] = None, 0
        self._update(workers)

    def follow(self, may_wait: bool) -> None:
        """Takes over what has changed. Issuing sheets takes time, so one request that `may_wait` does it."""
        try:
            if (state := _state_of(self.folder / PLAN)) != self._read:
                self.plan, self._read = read_plan(self.folder), state
            if may_wait and self._is_due(sources := self._sources(state)) and self._updating.acquire(False):
                try:
                    self._tried = sources, monotonic()
                    self._update()
                finally:
                    self._updating.release()
        except (KiaiError, OSError) as error:
            if str(error) != self.problem:
                logging.getLogger("kiai").warning("The course goes on as it was: %s", error)
            self.problem, self._followed = str(error), None

    def enrol(self, students: Sequence[Student]) -> None:
        """Makes them members, with sheets and links, whatever the class list says."""
        with self._updating:
            self._update(joining=students)

    def settled(self) -> tuple[Plan, Members]:
        """The course as its files have it now. It raises if one of them has a fault."""
        self.follow(may_wait=True)
        with self._updating:
            if self.problem:
                raise KiaiError(self.problem)
            if self._sources(self._read) != self._followed:
                self._update()
            return self._settled

    def survey(self) -> Overview:
        plan, members = self.settled()
        ledgers = {name: self.mount(x).ledger for name, x in plan.assignments.items()}
        return overview(plan, members, {x: checked_column(plan, members, x, y) for x, y in ledgers.items()})

    def mount(self, assignment: Assignment) -> Mount:
        """An assignment that was deleted and issued again is another one."""
        name = assignment.name, (assignment.folder / FILE).stat().st_ino
        with self._mounting:
            if name not in self._mounts:
                self._mounts[name] = self.enter_context(Mount(self.folder, assignment))
            return self._mounts[name]

    def assignments(self) -> Iterator[tuple[Assignment, Store, Clock]]:
        """Each store is lent until the next is asked for. One whose folder has gone is passed over."""
        for assignment in self.plan.assignments.values():
            if (assignment.folder / FILE).is_file():
                with self.lent(assignment) as store:
                    yield assignment, store, Clock(store, assignment, terms.now())

    def lent(self, assignment: Assignment) -> AbstractContextManager[Store]:
        return self.mount(assignment).stores.lent()

    def _update(self, workers: Workers | None = None, joining: Sequence[Student] = ()) -> None:
        read = self._read  # before the plan, so that one that is replaced just now is followed later
        plan = self.plan
        self._specs = list(self._spec_paths())
        self.language = plan.language or next((x.paper.language for _, _, x in self.assignments()), "en")
        sources = self._sources(read)
        with change_course(self.folder) as store:
            store.share()
            members = bring_up_to_date(plan, store, workers, joining)
            self.files = course_links.publish(store, plan, members, self.address)
            self.paths, self.members = course_links.paths_in(store), members
        self._settled, self._followed, self._tried = (plan, members), sources, (None, 0)
        if read == _state_of(self.folder / PLAN):
            self.problem = None

    def _is_due(self, sources: object) -> bool:
        """Files that had a fault are not read again at each request."""
        tried, at = self._tried
        return sources != self._followed and (sources != tried or monotonic() - at > _SECONDS_BETWEEN_TRIES)

    def _sources(self, read: object) -> object:
        """What tells that the class, a spec or an assignment is new."""
        plan = self.plan
        stores = [_state_of(x.folder / FILE)[:1] for x in plan.assignments.values()]
        return read, plan.roster and _state_of(plan.roster), stores, list(map(_state_of, self._specs))

    def _spec_paths(self) -> Iterator[Path]:
        for assignment, store, _ in self.assignments():
            if file := store.spec_file:
                yield file.find(assignment.folder) or assignment.folder / file.relative


def site() -> Site:
    """That of the request."""
    own: Site = current_app.config["SITE"]
    return own


def _state_of(path: Path) -> tuple[int, ...]:
    with suppress(OSError):
        state = path.stat()
        return state.st_ino, state.st_size, state.st_mtime_ns, state.st_ctime_ns
    return ()
