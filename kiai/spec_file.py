"""Reading a spec from its TOML file."""

from pathlib import Path
from typing import get_args

from grader.marks import Verdict
from kiai import catalogue
from kiai.formats.toml import Settings
from kiai.spec import Item, Late, LateRule, Paper, Rules, Scale, Spec
from kiai_engine.errors import KiaiError
from kiai_engine.exact import ZERO
from templates import LANGUAGES

MAX_EXERCISES = 99

_TOP = ("title", "language", "instructions", "final_only", "scale", "deadline", "late", "credit", "exercise")
_ITEM = ("id", "points", "final_only", "options")
_CREDITED: dict[str, Verdict] = {
    verdict.replace("-", "_"): verdict
    for verdict in Verdict
    if verdict not in (Verdict.UNREADABLE, Verdict.OPEN)
}


def read_spec(path: Path) -> Spec:
    top = Settings.read(str(path), path.read_bytes())
    top.allow(_TOP)
    items = tuple(_item(entry, top.get("final_only", bool) or False) for entry in top.tables("exercise"))
    if not 0 < len(items) <= MAX_EXERCISES:
        top.refuse(
            None, f'a spec needs 1 to {MAX_EXERCISES} exercises: a line [[exercise]], then id = "gain"'
        )
    language = top.choice("language", LANGUAGES) or "en"
    paper = Paper(items, language, top.get("title", str) or "", top.get("instructions", str) or "")
    return Spec(paper, _rules(top))


def _item(entry: Settings, final_only: bool) -> Item:
    name = entry.get("id", str)
    if name is None:
        entry.refuse(None, 'it needs an id, such as id = "gain"; `kiai list` shows them all')
    try:
        exercise = catalogue.exercise(name)
    except KiaiError as error:
        entry.refuse("id", str(error))
    entry.allow([*_ITEM, *exercise.options])
    written = entry.table("options").values | {
        x: value for x, value in entry.values.items() if x not in _ITEM
    }
    options = {option: str(value).lower() for option, value in written.items()}
    for option, text in options.items():
        try:
            catalogue.pinned(exercise, {option: text})
        except KiaiError as error:
            entry.refuse(option, str(error))
    points, own = entry.number("points", 0, 1000), entry.get("final_only", bool)
    return Item(exercise.id, options, points, final_only if own is None else own)


def _rules(top: Settings) -> Rules:
    credit = top.table("credit")
    credit.allow(_CREDITED)
    credits = {_CREDITED[name]: credit.number(name, 0, 1) or ZERO for name in credit.values}
    deadline, late = top.moment("deadline"), top.table("late")
    if late.values and deadline is None:
        late.refuse(None, "a late rule needs a deadline, above the first [table] of the file")
    return Rules(credits, top.choice("scale", get_args(Scale)) or "points", deadline, _late(late))


def _late(late: Settings) -> Late:
    late.allow(("rule", "penalty", "grace_minutes"))
    penalty = late.number("penalty", 0, 100)
    rule: LateRule = late.choice("rule", get_args(LateRule)) or ("refuse" if penalty is None else "penalty")
    if (rule == "penalty") != (penalty is not None):
        late.refuse("rule", 'rule = "penalty" goes with a penalty in percent per day, and no other rule does')
    return Late(rule, penalty or ZERO, int(late.number("grace_minutes", 0, 10_000) or 0))
