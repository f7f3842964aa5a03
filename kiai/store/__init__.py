"""`assignment.sqlite`: the frozen sheets, every submission as received, and the corrections."""

import hashlib
import sqlite3
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar

from msgspec import DecodeError, msgpack
from msgspec.structs import replace

from kiai.classroom.students import Roster, Student
from kiai.compose.words import Wording
from kiai.files.codec import pack, unpack
from kiai.spec import Spec
from kiai.store.deferred import PackedSheet, deferred_variants
from kiai.store.migrations import FORMAT_VERSION, up_to_date, version_of
from kiai.store.privacy import OWNER_ONLY, make_private
from kiai.store.records import Issued, Override, Submission
from kiai.store.sheet import Sheet
from kiai.store.spec_file import SpecFile, check_specs_nearby
from kiai_engine.errors import KiaiError
from kiai_engine.variant import Variant

T = TypeVar("T")

FILE = "assignment.sqlite"
COURSE_FILE = "course.sqlite"
"""A course keeps its class, its links and the marks that it has seen in a store without sheets."""

Shelf: TypeAlias = Literal[
    "setting",
    "student",
    "submission",
    "first-download",
    "override",
    "release",
    "score",
    "written",
    "link",
    "web",
    "download",
    "shown",
    "appeal",
    "request",
    "marks",
]
"""Each is a mapping from a name to a record, in the order of arrival."""

_APPLICATION_ID = int.from_bytes(b"kiai")
_WAIT_SECONDS = 60
_SCHEMA = (
    "CREATE TABLE sheets (code TEXT PRIMARY KEY, owner TEXT UNIQUE NOT NULL, variants BLOB, wordings BLOB)",
    "CREATE TABLE fingerprints (fingerprint BLOB PRIMARY KEY) WITHOUT ROWID",
    "CREATE TABLE files (digest BLOB PRIMARY KEY, data BLOB NOT NULL)",
    "CREATE TABLE records (shelf TEXT, name TEXT, record BLOB NOT NULL, PRIMARY KEY (shelf, name))",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


class Store:
    """Changes last from `commit` on. Get one from `open_store`."""

    def __init__(self, folder: Path, connection: sqlite3.Connection) -> None:
        self.folder, self._db = folder, connection
        self._log: list[Override] = []

    def share(self) -> None:
        """From now on readers and a writer do not wait for each other, as a server needs."""
        self._db.execute("PRAGMA journal_mode = WAL")

    def begin(self) -> None:
        """Nobody else writes until `commit`, which returns only when the changes are on disk."""
        self._db.execute("BEGIN IMMEDIATE")

    def commit(self) -> None:
        self._db.commit()

    def rollback(self) -> None:
        if self._db.in_transaction:
            self._log = []
        self._db.rollback()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """All that is read within this is of one moment."""
        self._db.execute("BEGIN")
        try:
            yield
        finally:
            self._db.rollback()

    def revision(self) -> int:
        """A number that changes whenever another connection has committed."""
        return int(self._one("PRAGMA data_version"))

    def digest(self, without: Collection[Shelf]) -> bytes:
        """A digest of which sheets there are, and of the records on all other shelves."""
        others = f"shelf NOT IN ({', '.join('?' for _ in without)})"
        query = f"SELECT shelf, name, record FROM records WHERE {others} ORDER BY rowid"
        rows = self._db.execute(query, tuple(without)).fetchall()
        return hashlib.sha256(msgpack.encode([self.issued(), rows])).digest()

    def get(self, shelf: Shelf, name: str, kind: type[T]) -> T | None:
        row = self._one("SELECT record FROM records WHERE shelf = ? AND name = ?", shelf, name)
        return None if row is None else unpack(row, kind)

    def all(self, shelf: Shelf, kind: type[T]) -> dict[str, T]:
        rows = self._db.execute("SELECT name, record FROM records WHERE shelf = ? ORDER BY rowid", (shelf,))
        return {name: unpack(record, kind) for name, record in rows}

    def put(self, shelf: Shelf, name: str, record: object) -> None:
        self._db.execute(
            "INSERT INTO records VALUES (?, ?, ?) ON CONFLICT (shelf, name) "
            "DO UPDATE SET record = excluded.record WHERE record != excluded.record",
            (shelf, name, pack(record)),
        )

    def remove(self, shelf: Shelf, name: str) -> None:
        self._db.execute("DELETE FROM records WHERE shelf = ? AND name = ?", (shelf, name))

    @property
    def spec(self) -> Spec:
        """The spec, with the rules that its file has now. A half-edited file does not stop a server."""
        with suppress(KiaiError, OSError):
            return self._spec_now()
        return self._stored_spec()

    def follow_spec(self) -> None:
        """Takes over the rules in the spec's file, or says what is wrong with it."""
        if not self.spec_file:
            check_specs_nearby(self.folder, self._stored_spec())
        if (spec := self._spec_now()) != self._stored_spec():
            self.put("setting", "spec", spec)

    def check_spec(self) -> None:
        """Says what is wrong with the spec's file, if anything is."""
        self._spec_now()

    @property
    def spec_file(self) -> SpecFile | None:
        return self.get("setting", "spec-file", SpecFile)

    def _spec_now(self) -> Spec:
        spec, file = self._stored_spec(), self.spec_file
        return replace(spec, rules=file.rules(self.folder, spec.rules)) if file else spec

    def _stored_spec(self) -> Spec:
        spec = self.get("setting", "spec", Spec)
        if spec is None:
            raise KiaiError(f"{self.folder} holds no sheets yet; run `kiai sheet --out {self.folder}` again")
        return spec

    def roster(self) -> Roster:
        """Empty for an assignment without a class list."""
        return Roster(self.all("student", Student).values())

    def submissions(self) -> list[Submission]:
        return list(self.all("submission", Submission).values())

    def last_run(self) -> int:
        """The last run that received something; 0 if none has."""
        row = self._one("SELECT record FROM records WHERE shelf = 'submission' ORDER BY rowid DESC LIMIT 1")
        return 0 if row is None else unpack(row, Submission).run

    def overrides(self) -> list[Override]:
        """The log only grows, so each entry is read once. A server asks for it at every save."""
        query = "SELECT record FROM records WHERE shelf = 'override' AND name + 0 > ? ORDER BY name + 0"
        self._log += [unpack(record, Override) for (record,) in self._db.execute(query, (len(self._log),))]
        has_extra_time = any(x.extra_minutes for x in self._log)
        deadline = self.spec.rules.deadline if has_extra_time else None
        return [x.following(deadline) for x in self._log] if deadline else list(self._log)

    def issued(self) -> list[Issued]:
        return [Issued(*row) for row in self._db.execute("SELECT code, owner FROM sheets ORDER BY rowid")]

    def holders(self) -> dict[Issued, Student]:
        """Each sheet with its student. One that anyone may use has a student without an id."""
        students = self.all("student", Student)
        return {sheet: students.get(sheet.owner, Student("")) for sheet in self.issued()}

    def code_of(self, owner: str) -> str | None:
        code: str | None = self._one("SELECT code FROM sheets WHERE owner = ?", owner)
        return code

    def sheet(self, code: str) -> Sheet:
        return Sheet(
            code, unpack(self._one("SELECT variants FROM sheets WHERE code = ?", code), tuple[Variant, ...])
        )

    def sheet_to_mark(self, code: str) -> Sheet:
        """The sheet, with its slips and mistakes decoded only if an answer calls for them."""
        return Sheet(code, deferred_variants(self._one("SELECT variants FROM sheets WHERE code = ?", code)))

    def wordings(self, code: str) -> tuple[Wording, ...]:
        return unpack(self._one("SELECT wordings FROM sheets WHERE code = ?", code), tuple[Wording, ...])

    def contents(self, code: str) -> tuple[Sheet, tuple[Wording, ...]]:
        return self.sheet(code), self.wordings(code)

    def packed(self, code: str) -> PackedSheet:
        query = "SELECT code, variants, wordings FROM sheets WHERE code = ?"
        return PackedSheet(*self._db.execute(query, (code,)).fetchone())

    def add_sheet(
        self, code: str, owner: str, variants: bytes, wordings: bytes, fingerprints: Iterable[bytes]
    ) -> None:
        """The variants and wordings come packed."""
        self._db.execute("INSERT INTO sheets VALUES (?, ?, ?, ?)", (code, owner, variants, wordings))
        self._db.executemany("INSERT OR IGNORE INTO fingerprints VALUES (?)", zip(fingerprints))

    def __contains__(self, fingerprint: object) -> bool:
        """Whether a variant with this fingerprint or gist has been issued."""
        return self._one("SELECT 1 FROM fingerprints WHERE fingerprint = ?", fingerprint) is not None

    def add_submission(self, submission: Submission, data: bytes) -> None:
        self._db.execute("INSERT OR IGNORE INTO files VALUES (?, ?)", (submission.digest, data))
        self.put("submission", str(submission.number), submission)

    def file(self, digest: bytes) -> bytes:
        """A submission as it was received."""
        return bytes(self._one("SELECT data FROM files WHERE digest = ?", digest))

    def _one(self, query: str, *values: object) -> Any:
        row = self._db.execute(query, values).fetchone()
        return row and row[0]


@contextmanager
def open_store(folder: Path, create: bool = False, file: str = FILE) -> Iterator[Store]:
    """What has not been committed when this ends is dropped. Any thread may use it, one at a time."""
    path = folder / file
    if not create and not path.is_file():
        raise _no_assignment(folder)
    if not path.exists():
        path.touch(OWNER_ONLY)
    try:
        with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, check_same_thread=False)) as connection:
            connection.execute("PRAGMA synchronous = FULL")
            # On macOS, a plain sync leaves it in the disk's cache.
            connection.execute("PRAGMA fullfsync = ON")
            _check_format(connection, path, create)
            with up_to_date(connection) as current:
                yield Store(folder, current)
    except (zlib.error, DecodeError) as error:
        raise KiaiError(f"{path} is damaged, or was written by a newer kiai: {error}") from None
    except sqlite3.DatabaseError as error:
        raise KiaiError(f"{path}: {error}. All that was stored before this run is as it was.") from None


@contextmanager
def change_store(folder: Path, create: bool = False, file: str = FILE) -> Iterator[Store]:
    """The store, for one run at a time. The system drops the lock when a run is killed."""
    if create:
        check_not_lost(folder)
        folder.mkdir(parents=True, exist_ok=True)
    elif not (folder / file).is_file():
        raise _no_assignment(folder)
    with closing(sqlite3.connect(folder / ".lock", timeout=_WAIT_SECONDS)) as lock:
        try:
            lock.execute("PRAGMA journal_mode = OFF")
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            busy = "another kiai command is still at work here; run this one again when it is done"
            raise KiaiError(f"{folder}: {busy if 'locked' in str(error) else error}") from None
        make_private(folder)
        with open_store(folder, create, file) as store:
            yield store


def check_not_lost(folder: Path) -> None:
    """New sheets among the handouts of a lost store could not be told from those that students have."""
    if not (folder / FILE).is_file() and any(folder.glob("handout/*-answers.txt")):
        raise KiaiError(
            f"{folder} has handouts, but its {FILE} is gone, and with it their keys. "
            "Restore that file from a backup, or choose another --out"
        )


def _no_assignment(folder: Path) -> KiaiError:
    problem = f"it has no {FILE}" if folder.is_dir() else "there is no such folder"
    if (folder / COURSE_FILE).is_file():
        problem = "it is a course, and this is for one of its assignments"
    return KiaiError(
        f"{folder} is not an assignment: {problem}. Name the folder that `kiai sheet --out` made."
    )


def _check_format(connection: sqlite3.Connection, path: Path, create: bool) -> None:
    def number(query: str) -> int:
        return int(connection.execute(query).fetchone()[0])

    if create and not number("SELECT count(*) FROM sqlite_master"):
        connection.executescript(f"BEGIN; {'; '.join(_SCHEMA)}; COMMIT")
    if number("PRAGMA application_id") != _APPLICATION_ID:
        raise KiaiError(f"{path} is not a kiai assignment, or `kiai sheet` was stopped before it had begun")
    if (version := version_of(connection)) > FORMAT_VERSION:
        raise KiaiError(
            f"{path} has format version {version}, and this kiai reads up to {FORMAT_VERSION}; upgrade kiai"
        )
