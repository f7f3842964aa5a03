"""Reading the rules of marking from a spec. This needs none of its exercises or data files."""

from typing import get_args

from grader.marks import Verdict
from kiai.files.toml import Settings
from kiai.spec import Late, LateRule, Rules, Scale
from kiai_engine.exact import ZERO

YEARS = range(1971, 3000)
MARKING = ("scale", "deadline", "late", "credit", "appeal_days")
_CREDITED: dict[str, Verdict] = {
    verdict.replace("-", "_"): verdict
    for verdict in Verdict
    if verdict not in (Verdict.UNREADABLE, Verdict.OPEN)
}


def read_rules(name: str, data: bytes) -> tuple[Rules, dict[str, object]]:
    """The rules in a spec's file, and all else that it sets."""
    top = Settings.read(name, data)
    return rules_of(top), {key: value for key, value in top.values.items() if key not in MARKING}


def rules_of(top: Settings) -> Rules:
    credit = top.table("credit")
    credit.allow(_CREDITED)
    credits = {_CREDITED[name]: credit.number(name, 0, 1) or ZERO for name in credit.values}
    deadline, late = top.moment("deadline"), top.table("late")
    if deadline and deadline.year not in YEARS:
        top.refuse("deadline", f"a deadline lies between the years {YEARS[0]} and {YEARS[-1]}")
    if late.values and deadline is None:
        late.refuse(None, "a late rule needs a deadline, above the first [table] of the file")
    appeal_days = top.number("appeal_days", 0, 365) or ZERO
    if appeal_days != int(appeal_days):
        top.refuse("appeal_days", "this must be a whole number of days")
    scale: Scale = top.choice("scale", get_args(Scale)) or "points"
    return Rules(credits, scale, deadline, _late(late), int(appeal_days))


def _late(late: Settings) -> Late:
    late.allow(("rule", "penalty", "grace_minutes"))
    penalty = late.number("penalty", 0, 100)
    rule: LateRule = late.choice("rule", get_args(LateRule)) or ("refuse" if penalty is None else "penalty")
    if (rule == "penalty") != (penalty is not None):
        late.refuse("rule", 'rule = "penalty" goes with a penalty in percent per day, and no other rule does')
    return Late(rule, penalty or ZERO, int(late.number("grace_minutes", 0, 10_000) or 0))
