"""Reading a spec from its TOML file."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from exercises import CONVENTIONS
from kiai.files.toml import Settings
from kiai.spec import Exam, ExamLayout, Item, Paper, Spec, overlaps
from kiai.spec.catalogue import with_conventions
from kiai.spec.entries import MOST_ROOM, Source, markdown, read_entry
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
    "conventions",
    "definitions",
    "templates",
    "seed",
    "exam",
    "exercise",
)
_EXAM_FACTS = ("course", "date", "duration", "aids")
_EXAM_ROOM = Rational(2)


def read_spec(path: Path, issued: Sequence[Item] = ()) -> Spec:
    """`issued` are the items that it was issued with before. They stand in for data files that are gone."""
    top = Settings.read(str(path), path.read_bytes())
    top.allow([*_PRINTED, *MARKING])
    source = Source(top, path.parent, issued)
    entries = list(top.tables("exercise"))
    items = tuple(read_entry(entry, source) for entry in entries)
    conventions = top.choice("conventions", CONVENTIONS)
    items = tuple(x if "conventions" in x.options else with_conventions(x, conventions) for x in items)
    if not 0 < len(items) <= MAX_EXERCISES:
        top.refuse(
            None, f'a spec needs 1 to {MAX_EXERCISES} exercises: a line [[exercise]], then id = "gain"'
        )
    paper = Paper(
        items,
        top.choice("language", LANGUAGES) or "en",
        top.get("title", str) or "",
        markdown(top, "instructions"),
        definitions=top.get("definitions", bool),
        exam=_exam(top.table("exam")) if "exam" in top.values else None,
        templates=_templates(top, path.parent),
    )
    overlaps.check(paper, entries)
    return Spec(paper, rules_of(top), str(top.values["seed"]) if "seed" in top.values else None)


def _templates(top: Settings, home: Path) -> str:
    name = top.get("templates", str)
    with top.blaming("templates"):
        if name and not any((home / name / inner).is_dir() for inner in (*LANGUAGES, "layout")):
            languages = ", ".join(f"{language}/" for language in LANGUAGES)
            raise KiaiError(f"{home / name} must be a folder that holds {languages} or layout/")
    return str((home / name).resolve()) if name else ""


def _exam(exam: Settings) -> Exam:
    exam.allow([*_EXAM_FACTS, "versions", "cover", "room", "layout"])
    course, date, duration, aids = (str(exam.values.get(name, "")) for name in _EXAM_FACTS)
    exam.get("versions", int)
    versions, room = int(exam.number("versions", 1, 26) or 1), exam.number("room", 0, MOST_ROOM)
    layout: ExamLayout = exam.choice("layout", get_args(ExamLayout)) or "booklet"
    cover = exam.get("cover", bool)
    cover = layout == "booklet" if cover is None else cover
    return Exam(course, date, duration, aids, versions, cover, _EXAM_ROOM if room is None else room, layout)
