"""The log of overrides, and the rules in force, in plain words."""

from typing import assert_never

from kiai.classroom.students import Roster
from kiai.spec import Rules
from kiai.store import records
from kiai_engine.exact import Rational
from kiai_engine.messages import counted
from kiai_engine.rounding import amount


class LogWords:
    def __init__(self, roster: Roster) -> None:
        self._names = {x.key: f"{x.name} ({x.id})" if x.name else x.id for x in roster}

    def _name(self, who: str) -> str:
        return self._names.get(who, who)

    def __call__(self, override: records.Override) -> str:
        match x := override.correction:
            case records.SetMark():
                return f"{self._name(x.who)} gets {amount(x.points * x.weight)} for {x.part}{_was(x.was)}"
            case records.ReadAs():
                return f"{x.part} of {self._name(x.who)} is read as {_quoted(x.text)}, not {_quoted(x.typed)}"
            case records.Accept():
                sheets = f"sheet {x.sheet}" if x.sheet else "every sheet"
                return f"{_quoted(x.text)} is right for {x.part} on {sheets}"
            case records.Assign():
                return f"{x.attempt} is the work of {self._name(x.student)}"
            case records.Share():
                return f"{x.attempt} counts for {' and '.join(map(self._name, x.students))}"
            case records.Copy():
                return f"{x.attempt} is a typed copy of {x.original}"
            case records.Use():
                return f"{x.attempt} counts, before the student's other uploads"
            case records.Drop():
                return f"{x.attempt} does not count"
            case records.Withdraw():
                return f"{x.path} is taken back, with {counted(len(x.submissions), 'file')}"
            case records.Void():
                return f"{x.part} counts for nobody"
            case records.Weigh():
                return f"exercise {x.exercise} is worth {amount(x.points)}"
            case records.Extend():
                return f"{self._name(x.who)} has until {x.deadline:%Y-%m-%d %H:%M}"
            case records.SetGrade():
                return f"{self._name(x.who)} gets the grade {amount(x.grade)}{_was(x.was)}"
            case records.Excuse():
                return f"{self._name(x.who)} is excused"
            case records.Remove():
                return f"{self._name(x.who)} has left the class"
            case records.Settle():
                return f"left as it is: {x.about or counted(len(x.items), 'review item')}"
            case records.Undo():
                return f"override {x.number} is taken back"
            case _:
                assert_never(x)


def _was(before: Rational | None) -> str:
    return "" if before is None else f" (was {amount(before)})"


def _quoted(text: str) -> str:
    return repr(" ".join(text.split())[:60])


def rules_in_words(rules: Rules) -> str:
    words = [
        f"scale {rules.scale}",
        f"deadline {rules.deadline:%Y-%m-%d %H:%M}" if rules.deadline else "no deadline",
    ]
    if rules.late.grace_minutes:
        words.append(f"{counted(rules.late.grace_minutes, 'minute')} of grace")
    if rules.deadline:
        late = {
            "refuse": "is refused",
            "accept": "is accepted",
            "penalty": f"costs {amount(rules.late.penalty)}% a day",
        }
        words.append(f"late work {late[rules.late.rule]}")
    words += (f"{verdict} earns {amount(100 * share)}%" for verdict, share in rules.credit.items())
    return ", ".join(words)
