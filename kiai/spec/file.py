"""Reading a spec from its TOML file."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import replace

from kiai.files.toml import Settings
from kiai.render import text
from kiai.spec import Exam, Item, Open, Paper, Spec, catalogue
from kiai.spec.rules import MARKING, rules_of
from kiai_engine.errors import KiaiError
from kiai_engine.exact import Rational
from templates import LANGUAGES

MAX_EXERCISES = 99

_PRINTED = (
    "title",
    "language",
    "instructions",
    "final_only",
    "by_hand",
    "templates",
    "seed",
    "exam",
    "exercise",
)
_ITEM = ("id", "title", "points", "final_only", "by_hand", "variant", "room", "options")
_OPEN = ("title", "text", "solution", "points", "room")
_EXAM_FACTS = ("course", "date", "duration", "aids")
_MOST_ROOM = 20
_EXAM_ROOM = Rational(2)


def read_spec(path: Path, issued: Sequence[Item] = ()) -> Spec:
    """`issued` are the items that it was issued with before. They stand in for data files that are gone."""
    top = Settings.read(str(path), path.read_bytes())
    top.allow([*_PRINTED, *MARKING])
    items = tuple(
        _open(entry) if "text" in entry.values else _item(entry, top, path.parent, issued)
        for entry in top.tables("exercise")
    )
    if not 0 < len(items) <= MAX_EXERCISES:
        top.refuse(
            None, f'a spec needs 1 to {MAX_EXERCISES} exercises: a line [[exercise]], then id = "gain"'
        )
    paper = Paper(
        items,
        top.choice("language", LANGUAGES) or "en",
        top.get("title", str) or "",
        _markdown(top, "instructions"),
        exam=_exam(top.table("exam")) if "exam" in top.values else None,
        templates=_templates(top, path.parent),
    )
    return Spec(paper, rules_of(top), str(top.values["seed"]) if "seed" in top.values else None)


def _markdown(settings: Settings, name: str) -> str:
    written = (settings.get(name, str) or "").strip()
    if re.search(r"[\x08\f\r]|\$[^$]*(?:\t(?:imes|ext|o)|\n(?:eg|e))\b[^$]*\$", written):
        settings.refuse(name, "in \"double quotes\" a backslash is an escape; put LaTeX in 'single quotes'")
    try:
        text.text((written,))
    except KiaiError as error:
        settings.refuse(name, str(error))
    return written


def _templates(top: Settings, home: Path) -> str:
    name = top.get("templates", str)
    try:
        if name and not any((home / name / inner).is_dir() for inner in (*LANGUAGES, "layout")):
            languages = ", ".join(f"{language}/" for language in LANGUAGES)
            top.refuse("templates", f"{home / name} must be a folder that holds {languages} or layout/")
    except OSError as error:
        top.refuse("templates", f"{error.filename}: {error.strerror}")
    return str((home / name).resolve()) if name else ""


def _exam(exam: Settings) -> Exam:
    exam.allow([*_EXAM_FACTS, "versions", "cover", "room"])
    course, date, duration, aids = (str(exam.values.get(name, "")) for name in _EXAM_FACTS)
    exam.get("versions", int)
    versions, room = int(exam.number("versions", 1, 26) or 1), exam.number("room", 0, _MOST_ROOM)
    cover = exam.get("cover", bool) is not False
    return Exam(course, date, duration, aids, versions, cover, _EXAM_ROOM if room is None else room)


def _open(entry: Settings) -> Item:
    entry.allow(_OPEN)
    title, points = entry.get("title", str), entry.number("points", 0, 1000)
    if not title or points is None:
        entry.refuse("text", "an open question also needs a title and points")
    question = Open(_markdown(entry, "text"), _markdown(entry, "solution"))
    return Item("open", points=points, title=title, room=entry.number("room", 0, _MOST_ROOM), open=question)


def _item(entry: Settings, top: Settings, home: Path, issued: Sequence[Item]) -> Item:
    name = entry.get("id", str)
    if name is None:
        entry.refuse(None, 'it needs an id from `kiai list`, such as id = "gain", or a text of your own')
    try:
        bare = catalogue.bare_item(name, home)
    except KiaiError as error:
        entry.refuse("id", str(error))
    except OSError as error:
        entry.refuse("id", f"{error.filename}: {error.strerror}")
    entry.allow([*_ITEM, *catalogue.of_item(bare).options])
    entry.get("variant", int)
    item = replace(
        bare,
        points=entry.number("points", 0, 1000),
        final_only=_switch("final_only", entry, top),
        by_hand=_switch("by_hand", entry, top),
        title=entry.get("title", str) or "",
        variant=int(entry.number("variant", 1, 10_000) or 1),
        room=entry.number("room", 0, _MOST_ROOM),
    )
    try:
        item = catalogue.with_options(item, _options(entry), home, issued)
        catalogue.check(item)
    except catalogue.OptionError as error:
        entry.refuse(error.option if error.option in entry.values else "id", str(error))
    return item


def _switch(name: str, entry: Settings, top: Settings) -> bool:
    """An exercise's own setting goes before that at the top."""
    everywhere, own = top.get(name, bool), entry.get(name, bool)
    return bool(everywhere if own is None else own)


def _options(entry: Settings) -> dict[str, str]:
    if "story" in entry.values:
        _markdown(entry, "story")
    written = entry.table("options").values | {
        x: value for x, value in entry.values.items() if x not in _ITEM
    }
    return {
        x: ", ".join(map(str, value)) if isinstance(value, list) else str(value)
        for x, value in written.items()
    }
