"""Every file in the folders and zips that a teacher brings. Nothing is unpacked to disk."""

import os
import re
import stat
import time
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path, PurePath
from typing import BinaryIO
from zipfile import ZipFile, ZipInfo

from msgspec import Struct
from msgspec.structs import replace

from kiai.classroom.origin import Origin, Platform, read_origin
from kiai.files.archive import entry_path, open_zip, unpack
from kiai.files.findings import finding
from kiai.files.refusal import MB, Reason, Refusal, UnusableFile, too_large
from kiai_engine.errors import KiaiError

MAX_FILE = 32 * MB
MAX_INNER_ZIP = 200 * MB
MAX_DEPTH = 4
CLASS_LIMITS = (100_000, 8192 * MB)  # Files and unpacked bytes of a zip, with the zips inside it
STUDENT_LIMITS = (500, 200 * MB)  # The same for a zip that one student handed in

_LITTER = re.compile(r"__MACOSX|\.DS_Store|\.git|\._.*|~\$.*|\.~lock\..*|Thumbs\.db|desktop\.ini")

_Names = tuple[str, ...]


class Upload(Struct, frozen=True):
    path: str  # With slashes; a zip counts as a folder
    data: bytes  # Empty when there is a refusal
    origin: Origin | None = None
    refusal: Refusal | None = None
    downloaded: float = 0  # The time of the newest file in the platform's zip that holds it, if one does

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


@dataclass
class _Allowance:
    """What may still be unpacked. One student's zip has its own, so that it cannot use up the class's."""

    limits: tuple[int, int]
    outer: "_Allowance | None" = None
    files: int = 0
    size: int = 0

    def take(self, files: int, size: int) -> None:
        most_files, most_bytes = self.limits
        if self.files + files > most_files:
            raise UnusableFile(Reason.TOO_LARGE, finding("too-many-files", limit=most_files))
        if self.size + size > most_bytes:
            raise too_large("the-unpacked-zip", most_bytes)
        if self.outer:
            self.outer.take(files, size)
        self.files += files
        self.size += size


def walk(paths: Iterable[str | os.PathLike[str]]) -> Iterator[Upload]:
    """Each file once, in the order of its name. Only a path that does not exist raises, and at once."""
    given = [Path(path) for path in paths]
    for path in given:
        if not os.path.lexists(path):
            raise KiaiError(f"{path}: no such file or folder")
    return (upload for path in given for upload in _from_disk(path, _names(path)))


def _names(path: PurePath) -> _Names:
    text = os.fsencode(path.as_posix()).decode(errors="replace")
    return tuple(unicodedata.normalize("NFC", text).split("/"))


def _from_disk(path: Path, names: _Names) -> Iterator[Upload]:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            yield from _from_folder(path, names)
        elif not stat.S_ISREG(status.st_mode):
            raise UnusableFile(Reason.UNSUPPORTED, finding("special-file"))
        elif _is_zip(names):
            with path.open("rb") as file:
                yield from _from_zip(file, names, _Allowance(CLASS_LIMITS), depth=1)
        elif status.st_size > MAX_FILE:
            raise too_large("the-file", MAX_FILE)
        else:
            yield _upload(names, path.read_bytes())
    except OSError as error:
        yield _upload(names, refusal=Refusal(Reason.NO_ACCESS, finding("no-access", why=error.strerror)))
    except UnusableFile as error:
        yield _upload(names, refusal=error.refusal)


def _from_folder(folder: Path, names: _Names) -> Iterator[Upload]:
    children = [(child, (*names, *_names(PurePath(child.name)))) for child in sorted(folder.iterdir())]
    wanted = _filter([inner for _, inner in children], len(names))
    for child, inner in children:
        if not wanted(inner):
            continue
        if child.is_symlink():  # Unpacked from a student's zip, it could point at anyone's answers
            yield _upload(inner, refusal=Refusal(Reason.UNSUPPORTED, finding("file-link")))
        else:
            yield from _from_disk(child, inner)


def _from_zip(file: BinaryIO, names: _Names, allowance: _Allowance, depth: int) -> Iterator[Upload]:
    if depth > MAX_DEPTH:
        raise UnusableFile(Reason.TOO_LARGE, finding("too-deep", limit=MAX_DEPTH))
    archive = open_zip(file)
    listed = [
        ((*names, *entry_path(entry)), entry)
        for entry in archive.infolist()
        if not entry.filename.endswith(("/", "\\"))
    ]
    wanted = _filter([inner for inner, _ in listed], len(names))
    entries = sorted((pair for pair in listed if wanted(pair[0])), key=lambda pair: pair[0])
    if not entries and (depth > 1 or read_origin(names)):
        raise UnusableFile(Reason.EMPTY, finding("empty-zip"))
    if not allowance.outer and read_origin(names):
        allowance = _Allowance(STUDENT_LIMITS, allowance)
    sizes = (entry.file_size for inner, entry in entries if entry.file_size <= _limit(inner))
    allowance.take(len(entries), sum(sizes))
    # The times in a student's own zip are theirs to choose.
    newest = None if read_origin(names) else max((entry.date_time for _, entry in entries), default=None)
    downloaded = time.mktime((*newest, 0, 0, -1)) if newest else 0
    for inner, entry in entries:
        for upload in _from_entry(archive, entry, inner, allowance, depth):
            yield replace(upload, downloaded=upload.downloaded or downloaded)


def _from_entry(
    archive: ZipFile, entry: ZipInfo, names: _Names, allowance: _Allowance, depth: int
) -> Iterator[Upload]:
    try:
        data = unpack(archive, entry, _limit(names))
        if _is_zip(names):
            yield from _from_zip(BytesIO(data), names, allowance, depth + 1)
        else:
            yield _upload(names, data)
    except UnusableFile as error:
        yield _upload(names, refusal=error.refusal)


def _is_zip(names: _Names) -> bool:
    return names[-1].lower().endswith(".zip")


def _limit(names: _Names) -> int:
    return MAX_INNER_ZIP if _is_zip(names) else MAX_FILE


def _upload(names: _Names, data: bytes = b"", refusal: Refusal | None = None) -> Upload:
    return Upload("/".join(names), data, read_origin(names), refusal)


def _filter(listing: Sequence[_Names], start: int) -> Callable[[_Names], bool]:
    """Leaves out what systems put beside people's files, and the index of a Brightspace download."""
    indexes = {names for names in listing if names[-1] == "index.html" and not read_origin(names)}
    if indexes and not any(map(_is_from_brightspace, listing)):
        indexes = set()
    return lambda names: names not in indexes and not any(map(_LITTER.fullmatch, names[start:]))


def _is_from_brightspace(names: _Names) -> bool:
    origin = read_origin(names)
    return origin is not None and origin.platform is Platform.BRIGHTSPACE
