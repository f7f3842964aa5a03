"""The marks of one assignment, kept for as long as all that they came from is the same.

Marking is a pure function of the store, the rules and kiai's code, and each kept mark has a digest of those.
Nothing here depends on the clock: deadlines are held against it when the marks are used.
"""

import hashlib
from collections.abc import Collection, Mapping
from contextlib import ExitStack
from datetime import datetime
from functools import cache
from importlib import import_module
from pathlib import Path
from threading import RLock

from msgspec import Struct

from kiai.classroom.students import Student
from kiai.compose.mistakes import catalogued
from kiai.course.plan import Assignment
from kiai.files.codec import encode
from kiai.results.grading import Marker
from kiai.results.schedule import Schedule
from kiai.spec import Paper
from kiai.store import COURSE_FILE, Shelf, Store, open_store
from kiai.store.records import Release
from kiai_engine.exact import Rational

_NO_PART_OF_A_MARK: tuple[Shelf, ...] = ("written", "link", "score", "shown", "request", "appeal")
_OF_ONE_SHEET: tuple[Shelf, ...] = ("web", "release")


class Marked(Struct, frozen=True, array_like=True):
    """What a course needs of one student's result."""

    made_from: bytes
    student: Student | None
    score: Rational | None
    max: Rational
    is_listed: bool
    """They are on the assignment's own class list."""
    is_excused: bool
    is_removed: bool
    """`kiai override remove` has taken them out, with or without work."""
    is_in_review: bool
    is_unread: bool
    """The review is about work that nobody may have read."""
    strays: tuple[str, ...]
    """Files that do not count for them, and may be someone else's."""
    slips: tuple[str, ...]
    """The names of the slips that cost them points."""


class Marks(Struct, frozen=True):
    made_from: bytes = b""
    by_who: dict[str, Marked] = {}
    strays: tuple[str, ...] = ()
    """The files on the review list that may be anyone's."""


class Clock:
    """Who can still hand in, and who may see their grade, as the assignment stands at one moment."""

    def __init__(self, store: Store, assignment: Assignment, now: datetime) -> None:
        spec = store.spec
        self.paper: Paper = spec.paper
        self.title, self.rules, self.now = spec.paper.title or assignment.name, spec.rules, now
        self.schedule = Schedule(store)
        self.has_opened, self.released = assignment.has_opened(now), self.schedule.released

    def is_running(self, key: str) -> bool:
        """Whether they can still hand in on time."""
        return not self.has_opened or self.schedule.is_answering(key, self.now)

    def has_ended(self, key: str) -> bool:
        """Whether work that has not come is missing. Without a deadline, only the release says so."""
        return not self.is_running(key) and bool(self.rules.deadline or self.released)

    def is_released(self, key: str) -> bool:
        return self.released is not None and not self.is_running(key)

    @property
    def takes_work(self) -> bool:
        """Whether anyone can still hand in, late or not."""
        takes_late = self.rules.late.rule != "refuse" and not self.released
        return takes_late or not all(map(self.has_ended, ("", *self.schedule.extensions)))


class Ledger(ExitStack):
    """Any thread may use it. `course` is the folder whose store keeps the marks between runs."""

    def __init__(self, course: Path, assignment: Assignment) -> None:
        super().__init__()
        self._course, self._name, self._code = course, assignment.name, _code_digest()
        self._store = self.enter_context(open_store(assignment.folder))
        self._lock = RLock()
        self._seen: object = None
        self._marks: Marks | None = None
        self._latest: dict[str, Marked] = {}
        self._marker: Marker | None = None
        self._wanted: dict[str, bytes] = {}
        self._stamp = b""

    def everyone(self) -> Marks:
        with self._lock:
            marks = self._refresh()
            if marks.made_from != self._stamp:
                assert self._marker
                by_who = self._mark(self._wanted)
                marks = self._marks = Marks(self._stamp, by_who, _strays(self._marker, by_who))
                with open_store(self._course, file=COURSE_FILE) as kept:
                    kept.put("marks", self._name, marks)
                    kept.commit()
            return marks

    def about(self, key: str) -> Marks:
        """Enough for one student, without marking all others. `key` is theirs in the assignment."""
        with self._lock:
            marks = self._refresh()
            marker = self._marker
            if marks.made_from == self._stamp or marker is None or key not in marker.students:
                marks = self.everyone()
                listed = marks.by_who.get(key)
                return Marks(b"", {key: listed}, marks.strays) if listed and listed.is_listed else marks
            own = self._mark([key])
            if own[key].score is not None:
                return Marks(b"", own)
            # Their work may be among the files of others. What came through a personal link cannot be.
            with_files = [who for who, x in marker.uploads.items() if not all(y.on_the_web for y in x)]
            return Marks(b"", own, _strays(marker, self._mark(with_files)))

    def _refresh(self) -> Marks:
        """Afterwards the marks are whole if they have the stamp, and otherwise the marker can make them."""
        if self._marks is None:
            with open_store(self._course, file=COURSE_FILE) as kept:
                self._marks = _kept(kept, self._name, self._code)
            self._latest = dict(self._marks.by_who)
        store = self._store
        revision, rules = store.revision(), store.spec.rules
        if (revision, rules) != self._seen:
            self._seen = None
            with store.snapshot():
                self._stamp = self._code + _digest(rules, store.digest(_NO_PART_OF_A_MARK))
                if self._marks.made_from != self._stamp:
                    shared = _digest(self._code, rules, store.digest((*_NO_PART_OF_A_MARK, *_OF_ONE_SHEET)))
                    self._marker = Marker(store)
                    self._wanted = _sources(self._marker, shared, store.all("release", Release))
            if store.spec.rules != rules:  # the spec was saved just now
                return self._refresh()
            self._seen = revision, rules
        return self._marks

    def _mark(self, whos: Collection[str]) -> dict[str, Marked]:
        assert self._marker
        for who in whos:
            if who not in self._latest or self._latest[who].made_from != self._wanted[who]:
                self._latest[who] = _marked(self._marker, who, self._wanted[who])
        return {who: self._latest[who] for who in whos}


def _kept(store: Store, name: str, code: bytes) -> Marks:
    """What other code has kept is not read, as it may have another shape."""
    stamp = store.get("marks", name, _Stamp)
    return (
        store.get("marks", name, Marks) if stamp and stamp.made_from.startswith(code) else None
    ) or Marks()


class _Stamp(Struct):
    made_from: bytes


def _sources(marker: Marker, shared: bytes, releases: Mapping[str, Release]) -> dict[str, bytes]:
    """A digest for each student. A save on the web, or feedback that is opened, changes only their own."""
    return {
        who: _digest(
            shared, [(x.id, x.who, x.sheet, x.time, x.answers, releases.get(x.sheet or "")) for x in uploads]
        )
        for who, uploads in marker.uploads.items()
    }


def _marked(marker: Marker, who: str, made_from: bytes) -> Marked:
    result, doubts, strays = marker.mark(who)
    is_removed = who in marker.corrections.removed
    slips = {catalogued(x.mark.slip) for x in result.parts if x.mark.slip and x.points < x.max}
    return Marked(
        made_from,
        result.student,
        result.score,
        result.max,
        is_listed=who in marker.students,
        is_excused=result.is_excused and not is_removed,
        is_removed=is_removed,
        is_in_review=bool(doubts),
        is_unread=any(doubt.is_unread for doubt in doubts),
        strays=tuple(doubt.file for doubt in strays),
        slips=tuple(sorted(slips)),
    )


def _strays(marker: Marker, marked: Mapping[str, Marked]) -> tuple[str, ...]:
    files = {doubt.file for doubt in marker.strays}.union(*(x.strays for x in marked.values()))
    return tuple(sorted(files))


def _digest(*values: object) -> bytes:
    return hashlib.sha256(encode(values)).digest()


@cache
def _code_digest() -> bytes:
    """This also tells two builds of one version apart. The templates hold words that answers may use."""
    digest = hashlib.sha256()
    for package in ("kiai", "kiai_engine", "grader", "templates"):
        root = Path(import_module(package).__path__[0])
        for path in sorted(x for x in root.rglob("*") if x.suffix in (".py", ".toml", ".md")):
            digest.update(path.read_bytes())
    return digest.digest()
