"""Writing into an assignment's folder: whole files only, and never over a person's work."""

import hashlib
from pathlib import Path

from msgspec import Struct

from kiai.store import Store

HANDOUT, SOLUTIONS, FEEDBACK = "handout", "solutions", "feedback"


class Written(Struct, frozen=True, array_like=True):
    """A file as we left it."""

    digest: bytes
    made_from: bytes = b""
    """A digest of its inputs, so that an unchanged file is not rendered again."""


def digest_of(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()


def form_name(code: str) -> str:
    return f"{HANDOUT}/{code}-answers.txt"


def write_whole(path: Path, data: bytes) -> None:
    """A run that is killed leaves the old file or the new one."""
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f".{path.name}.part")
    try:
        unfinished.write_bytes(data)
        unfinished.replace(path)
    except OSError as error:
        unfinished.unlink(missing_ok=True)
        raise OSError(error.errno, error.strerror, str(path)) from None


def is_as_written(path: Path, written: Written | None) -> bool:
    return written is not None and path.is_file() and digest_of(path.read_bytes()) == written.digest


def write_unless_edited(path: Path, data: bytes, written: Written | None) -> Path:
    """Where a person has changed the file, the new one goes beside it. Returns where it went."""
    present = path.read_bytes() if path.exists() else None
    if present == data:
        return path
    if present is not None and (written is None or digest_of(present) != written.digest):
        return write_unless_edited(path.with_stem(f"{path.stem}.new"), data, written)
    write_whole(path, data)
    return path


def update(store: Store, name: str, data: bytes) -> Path:
    """Bring a file of the assignment up to date. Returns where it is."""
    path = write_unless_edited(store.folder / name, data, store.get("written", name, Written))
    store.put("written", name, Written(digest_of(data)))
    return path
