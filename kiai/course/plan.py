"""Reading `course.toml`: the assignments, how they add up, and what holds for single students."""

import re
from collections.abc import Iterator, Mapping
from datetime import datetime, time
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from kiai.files.toml import Settings
from kiai.spec import Scale
from kiai.store import FILE
from kiai_engine.errors import KiaiError
from kiai_engine.exact import ONE, ZERO, Rational
from kiai_engine.messages import did_you_mean
from templates import LANGUAGES

PLAN = "course.toml"
MAX_ASSIGNMENTS = 200

_SCALES = ("percent", "dutch")
_OF_THE_SERVER = ("practice", "staff", "student", "sheet", "static", "sheet.css", "health", "lti")


class Assignment(NamedTuple):
    name: str
    """Its folder, as the file names it."""
    folder: Path
    weight: Rational
    replaces: str | None
    opens: datetime | None
    on_the_web: bool
    column: str | None

    @property
    def slug(self) -> str:
        """Its place in an address."""
        return re.sub(r"[^\w.~-]+", "-", PurePosixPath(self.name).name, flags=re.ASCII)

    @property
    def is_a_duty(self) -> bool:
        """Whether to hand in nothing costs points."""
        return self.replaces is None and bool(self.weight)

    def has_opened(self, now: datetime) -> bool:
        return self.opens is None or self.opens <= now


class Best(NamedTuple):
    """Of these assignments, which weigh the same, only so many count."""

    kept: int
    names: tuple[str, ...]


class Arrangement(NamedTuple):
    """What holds for one student throughout the course."""

    id: str
    extra_minutes: int
    exempt: frozenset[str]
    has_left: bool
    entry: Settings
    """Its place in the file, for when the class turns out not to have this student."""


class Plan(NamedTuple):
    folder: Path
    title: str
    language: str | None
    scale: Scale
    roster: Path | None
    assignments: dict[str, Assignment]
    best: tuple[Best, ...]
    arrangements: tuple[Arrangement, ...]


def is_course(folder: Path) -> bool:
    return (folder / PLAN).is_file()


def check_course(folder: Path) -> None:
    if not is_course(folder):
        raise KiaiError(f"{folder} is not a course; name the folder that has {PLAN}")


def read_plan(folder: Path) -> Plan:
    check_course(folder)
    top = Settings.read(str(folder / PLAN), (folder / PLAN).read_bytes())
    top.allow(("title", "language", "scale", "roster", "assignment", "best", "student"))
    if not top.values:
        top.refuse(
            None, "this is empty; a course has a title, a roster, and an [[assignment]] for each folder"
        )
    if (folder / FILE).exists():
        top.refuse(None, f"{folder} is an assignment itself; put {PLAN} in the folder above its assignments")
    roster = top.get("roster", str)
    if roster is not None and not (folder / roster).is_file():
        top.refuse("roster", f"there is no file {folder / roster}")
    assignments = _assignments(top, folder)
    return Plan(
        folder,
        top.get("title", str) or folder.resolve().name,
        top.choice("language", LANGUAGES),
        top.choice("scale", _SCALES) or "percent",
        None if roster is None else folder / roster,
        assignments,
        tuple(_best(top, assignments)),
        tuple(_arrangement(entry, assignments) for entry in top.tables("student")),
    )


def _assignments(top: Settings, home: Path) -> dict[str, Assignment]:
    entries = list(top.tables("assignment"))
    if len(entries) > MAX_ASSIGNMENTS:
        top.refuse("assignment", f"a course has at most {MAX_ASSIGNMENTS} assignments")
    found: dict[str, Assignment] = {}
    for entry in entries:
        new = _assignment(entry, home)
        if new.slug.lower() in _OF_THE_SERVER:
            entry.refuse("folder", f"the server needs the name {new.slug} itself; rename the folder")
        for other in found.values():
            if other.slug == new.slug or other.folder.samefile(new.folder):
                entry.refuse("folder", f"{other.name} is listed already; each needs a name of its own")
        found[new.name] = new
    for entry, resit in zip(entries, found.values(), strict=True):
        if resit.replaces is None:
            continue
        if _known(entry, "replaces", resit.replaces, found).replaces is not None:
            entry.refuse("replaces", f"{resit.replaces} is a resit itself; name the first assignment")
        if "weight" in entry.values and resit.weight != found[resit.replaces].weight:
            entry.refuse("weight", "a resit has the weight of what it replaces; leave this out")
    return found


def _assignment(entry: Settings, home: Path) -> Assignment:
    entry.allow(("folder", "weight", "replaces", "opens", "web", "column"))
    name, replaces = entry.get("folder", str), entry.get("replaces", str)
    if not name:
        entry.refuse(None, 'name its folder, as in folder = "week1"')
    if not (home / _plain(name) / FILE).is_file():
        entry.refuse("folder", f"{home / name} is no assignment yet; issue it with `kiai sheet --out`")
    weight = entry.number("weight", 0, 1000)
    return Assignment(
        _plain(name),
        home / _plain(name),
        ONE if weight is None else weight,
        replaces and _plain(replaces),
        _opening(entry),
        entry.get("web", bool) is not False,
        entry.get("column", str),
    )


def _opening(entry: Settings) -> datetime | None:
    """A date alone is the start of that day, where for a deadline it is the end."""
    moment = entry.moment("opens")
    is_a_date = len(str(entry.values.get("opens"))) <= len("2027-03-01")
    return datetime.combine(moment, time()) if moment and is_a_date else moment


def _best(top: Settings, assignments: Mapping[str, Assignment]) -> Iterator[Best]:
    seen: set[str] = set()
    for entry in top.tables("best"):
        entry.allow(("count", "of"))
        members, count = _listed(entry, "of", assignments), entry.get("count", int)
        if not members or count is None:
            entry.refuse(None, 'write it like count = 2 and of = ["week1", "week2", "week3"]')
        if not 1 <= count <= len(members):
            entry.refuse("count", f"this must be from 1 to {len(members)}")
        for member in members:
            if member.name in seen:
                entry.refuse("of", f"{member.name} is listed twice")
            if member.replaces is not None:
                entry.refuse("of", f"{member.name} is a resit, and counts in the place of {member.replaces}")
            if member.weight != members[0].weight:
                entry.refuse("of", f"{member.name} and {members[0].name} must have the same weight")
            seen.add(member.name)
        yield Best(count, tuple(member.name for member in members))


def _arrangement(entry: Settings, assignments: Mapping[str, Assignment]) -> Arrangement:
    entry.allow(("id", "extra_days", "extra_hours", "extra_minutes", "exempt", "left"))
    if type(entry.values.get("id")) not in (str, int):
        entry.refuse(None, 'name the student, as in id = "s1234567"')
    units = {"extra_days": (24 * 60, 365), "extra_hours": (60, 1000), "extra_minutes": (1, 10_000)}
    minutes = sum((size * (entry.number(x, 0, most) or ZERO) for x, (size, most) in units.items()), ZERO)
    exempt = frozenset(x.name for x in _listed(entry, "exempt", assignments))
    has_left = bool(entry.get("left", bool))
    return Arrangement(str(entry.values["id"]), -int(-minutes // 1), exempt, has_left, entry)


def _listed(entry: Settings, setting: str, assignments: Mapping[str, Assignment]) -> list[Assignment]:
    names = (entry.holding(setting, x).get(setting, str) or "" for x in entry.get(setting, list) or ())
    return [_known(entry, setting, _plain(name), assignments) for name in names]


def _known(entry: Settings, setting: str, name: str, assignments: Mapping[str, Assignment]) -> Assignment:
    if name not in assignments:
        entry.refuse(setting, f"no [[assignment]] has the folder {name!r}.{did_you_mean(name, assignments)}")
    return assignments[name]


def _plain(folder: str) -> str:
    return PurePosixPath(folder.replace("\\", "/")).as_posix()
