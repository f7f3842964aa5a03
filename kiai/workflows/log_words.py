"""The log of overrides, and the rules in force, in plain words."""

from kiai.classroom.students import Roster
from kiai.compose.voice import Voice
from kiai.spec import Rules
from kiai.store import records
from kiai_engine.messages import counted
from kiai_engine.rounding import amount

_LONGEST_QUOTE = 60


class LogWords:
    """The words of an override are the section `log ACTION`."""

    def __init__(self, roster: Roster, language: str = "en") -> None:
        self._names = {x.key: f"{x.name} ({x.id})" if x.name else x.id for x in roster}
        self._voice = Voice(language)

    def __call__(self, override: records.Override) -> str:
        action = override.correction.__struct_config__.tag
        helpers = {"name": self._name, "amount": amount, "quoted": _quoted}
        return self._voice.plain(f"log {action}", x=override.correction, **helpers)

    def _name(self, who: str) -> str:
        return self._names.get(who, who)


def _quoted(text: str) -> str:
    line = " ".join(text.split())
    return repr(f"{line[:_LONGEST_QUOTE]}…" if line[_LONGEST_QUOTE:] else line)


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
    if rules.appeal_days:
        words.append(f"appeals for {counted(rules.appeal_days, 'day')}")
    words += (f"{verdict} earns {amount(100 * share)}%" for verdict, share in rules.credit.items())
    return ", ".join(words)
