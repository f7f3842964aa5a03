"""Writing into an assignment's folder: whole files only, and never over a person's work.

A file is first a draft under a hidden name. The store then learns its digest, and only after that does it
take its place. So wherever a run is killed, the next one can tell our files from edited ones.
"""

import hashlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct

from kiai.store import Store
from kiai.store.privacy import OWNER_ONLY

HANDOUT, SOLUTIONS, FEEDBACK = "handout", "solutions", "feedback"
GRADES, WORKBOOK = "grades.csv", "grades.xlsx"
GRADEBOOK, REPORT = "gradebook.csv", "report.html"


class Written(Struct, frozen=True, array_like=True):
    """A file as we left it."""

    digest: bytes
    made_from: bytes = b""
    """A digest of its inputs, so that an unchanged file is not rendered again."""
    replaces: bytes = b""
    """The digest of our file before it, which a killed run may have left in place."""
    beside: int = 0
    """How many edited files it had to step aside for."""

    def path(self, wanted: Path) -> Path:
        return _beside(wanted, self.beside)


def digest_of(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def digest_at(path: Path) -> bytes | None:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    except FileNotFoundError:
        return None


def form_name(code: str) -> str:
    return f"{HANDOUT}/{code}-answers.txt"


@contextmanager
def drafting(path: Path) -> Iterator[BinaryIO]:
    """The hidden file that is to become this one. Only what is handed out is for others to read."""
    mode = 0o666 if path.parent.name == HANDOUT else OWNER_ONLY
    path.parent.mkdir(
        0o700 if path.parent.name in (SOLUTIONS, FEEDBACK) else 0o777, parents=True, exist_ok=True
    )
    try:
        _draft(path).touch(mode)
        with _draft(path).open("wb") as file:
            yield file
    except OSError as error:
        _draft(path).unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None


def clear_drafts(folder: Path) -> None:
    for draft in folder.glob(_draft(Path("*")).name):
        draft.unlink()


def write_draft(path: Path, data: bytes) -> None:
    with drafting(path) as file:
        file.write(data)


def write_whole(path: Path, data: bytes) -> None:
    """A run that is killed leaves the old file or the new one."""
    write_draft(path, data)
    _put_in_place(path, path)


def update(store: Store, name: str, data: bytes) -> Path:
    """Bring a file of the assignment up to date, and commit. Returns where it is."""
    write_draft(store.folder / name, data)
    return publish(store, {name: b""})[name]


def update_all(store: Store, files: Mapping[str, bytes]) -> tuple[list[Path], list[str]]:
    """Returns where they are, and a note on each that had to go beside an edited one."""
    paths = {name: update(store, name, data) for name, data in files.items()}
    return list(paths.values()), edited_notes(store.folder, paths)


def publish(store: Store, drafts: Mapping[str, bytes]) -> dict[str, Path]:
    """Put drafts, each with what it was made from, in their places, or next to a file that was edited."""
    paths = {name: _reserve(store, name, made_from) for name, made_from in drafts.items()}
    store.commit()
    for name, path in paths.items():
        _put_in_place(store.folder / name, path)
    return paths


def is_current(wanted: Path, written: Written | None, made_from: bytes) -> bool:
    """Whether the file was made from these inputs. A person may have added to it since."""
    if written is None or written.made_from != made_from or not wanted.exists():
        return False
    return digest_at(written.path(wanted)) not in (None, written.replaces)


def withdraw(store: Store, name: str) -> bool:
    """Remove a file that is out of date. False if an edited one has to stay."""
    if written := store.get("written", name, Written):
        _remove_ours(store.folder / name, written)
        if (store.folder / name).exists():
            return False
        store.remove("written", name)
    return True


def edited_notes(folder: Path, paths: Mapping[str, Path]) -> list[str]:
    return [
        f"{name} has been edited, so the new one is {path}"
        for name, path in paths.items()
        if path != folder / name
    ]


def _reserve(store: Store, name: str, made_from: bytes) -> Path:
    wanted, before = store.folder / name, store.get("written", name, Written) or Written(b"")
    digest, beside = digest_at(_draft(wanted)) or b"", 0
    may_be_replaced = None, digest, before.digest, before.replaces
    while (present := digest_at(_beside(wanted, beside))) not in may_be_replaced:
        beside += 1
    if beside < before.beside:
        _remove_ours(wanted, before)
    if present == digest:
        present = before.replaces if before.digest == digest else None
    store.put("written", name, Written(digest, made_from, present or b"", beside))
    return _beside(wanted, beside)


def _remove_ours(wanted: Path, written: Written) -> None:
    if digest_at(written.path(wanted)) in (written.digest, written.replaces):
        written.path(wanted).unlink()


def _put_in_place(wanted: Path, path: Path) -> None:
    """A file that stays the same is not touched: it may be open in a spreadsheet, or being synchronised."""
    try:
        if not path.exists() or digest_at(path) != digest_at(_draft(wanted)):
            _draft(wanted).replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None
    finally:
        _draft(wanted).unlink(missing_ok=True)


def _draft(path: Path) -> Path:
    return path.with_name(f".{path.name}.part")


def _beside(path: Path, times: int) -> Path:
    return path.with_stem(path.stem + ".new" * times) if times else path
