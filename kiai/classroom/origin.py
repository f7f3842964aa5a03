"""What the names in a platform's bulk download tell, and the names under which feedback goes back."""

import re
from collections.abc import Sequence
from datetime import datetime
from enum import StrEnum
from hashlib import sha256

from msgspec import Struct

from kiai.files.times import read_time


class Platform(StrEnum):
    BRIGHTSPACE = "brightspace"
    CANVAS = "canvas"
    MOODLE = "moodle"


class Origin(Struct, frozen=True):
    platform: Platform
    user_id: str  # The platform's own number, not the student number
    folder: str  # The name that all files of one submission share
    name: str | None = None  # None when marking is anonymous
    student_number: str | None = None
    time: datetime | None = None
    unclear_time: str | None = None  # A time that was there but could not be read
    late: bool = False  # Canvas says so
    flat: bool = False  # The folder's name is the start of the file's name

    @property
    def alias(self) -> str:
        """Finds the student in a class list that came from the same platform."""
        return platform_alias(self.platform, self.user_id)

    @property
    def goes_by_download(self) -> bool:
        """Canvas and Moodle give no times, and a download holds only the current attempt."""
        return self.time is None and not self.unclear_time


def platform_alias(platform: Platform, user_id: str) -> str:
    return f"{platform}:{user_id}"


# A teacher's own folder, such as "2025-2026 - AI - week 3", is not a submission.
_PAIR = r"(?!20\d\d-(?:20[1-9]\d|\d\d?) )(?P<user>\d+)-\d+ - (?:(?P<number>[sS]?\d{4,}) (?:- )?+)?"
_DATED = re.compile(rf"(?P<folder>{_PAIR}(?P<name>.+?) ?- (?P<time>(?:(?!- ).)*?20\d\d.*?))(?P<file> - .+)?")
_UNDATED = re.compile(rf"(?P<folder>{_PAIR}(?P<name>.+) - (?P<time>.+))(?P<file>$)")
_MOODLE = re.compile(r"(?P<name>.+?)_(?P<user>\d+)_assignsubmission_(?:file|onlinetext|[a-z]+)(?:_$|(?=_)|$)")
_CANVAS = re.compile(
    r"""(?:(?:(?P<late_anonymous>LATE_)?anon_(?P<code>[A-Za-z0-9]{5}))
        | (?P<name>[^\sA-Z.]+?)_(?P<late>LATE_)?(?P<user>[1-9]\d+))
    (?:_[1-9]\d{2,}(?=_.)|(?=_(?:text|link)\.html$))""",
    re.VERBOSE,
)
_LONGEST_NAME = 500


def read_origin(path: Sequence[str]) -> Origin | None:
    """The outermost name that a platform made counts: a student chooses the names inside it."""
    for depth, name in enumerate(path, 1):
        if len(name) <= _LONGEST_NAME:
            is_file = depth == len(path) or name.lower().endswith(".zip")
            if origin := _brightspace(name) or _moodle(name) or (is_file and _canvas(name)):
                return origin
    return None


def _brightspace(name: str) -> Origin | None:
    name = name.removesuffix(".zip")
    found = _DATED.fullmatch(name) or _UNDATED.fullmatch(name)
    if not found:
        return None
    time = read_time(found["time"])
    return Origin(
        Platform.BRIGHTSPACE,
        found["user"],
        found["folder"],
        name=found["name"].strip(),
        student_number=found["number"],
        time=time,
        unclear_time=None if time else found["time"],
        flat=bool(found["file"]),
    )


def _moodle(name: str) -> Origin | None:
    found = _MOODLE.match(name) if "_assignsubmission_" in name else None
    if not found:
        return None
    anonymous = found["name"] in ("Participant", "Deelnemer")
    student = None if anonymous else found["name"]
    return Origin(Platform.MOODLE, found["user"], found[0], name=student, flat=found.end() < len(name))


def _canvas(name: str) -> Origin | None:
    found = _CANVAS.match(name)
    if not found:
        return None
    user, late = found["user"] or f"anon_{found['code']}", bool(found["late"] or found["late_anonymous"])
    return Origin(Platform.CANVAS, user, found[0], name=found["name"], late=late, flat=True)


_PATH_SIGNS = re.compile(r"[\x00-\x1f\x7f/\\\u202a-\u202e\u2066-\u2069]|^\.|(?<=^.):")
_NOT_PORTABLE = re.compile(r"[^\w.@-]|^[.-]|\.$")
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)


def feedback_path(origin: Origin, file_name: str) -> str:
    """Where a file goes in the zip that the platform takes back. It never leaves its folder."""
    joint = "/" if not origin.flat else " - " if origin.platform is Platform.BRIGHTSPACE else "_"
    return _PATH_SIGNS.sub("_", origin.folder) + joint + safe_name(file_name)


def safe_name(text: str) -> str:
    """One file name that is valid on every system. Texts that had to be changed stay different."""
    name = _NOT_PORTABLE.sub("_", text)
    if name == text and 0 < len(name.encode()) <= 200 and not _DEVICE.match(name):
        return name
    return f"{sha256(text.encode(errors='replace')).hexdigest()[:8]}-{name[-45:]}"
