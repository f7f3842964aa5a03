"""Which feedback has to wait, and which solutions stay out of it, because someone can still hand in."""

from collections.abc import Collection
from datetime import datetime
from functools import cached_property

from kiai.results.corrections import Corrections
from kiai.results.records import number_of
from kiai.results.timing import Deadlines
from kiai.store import Store
from kiai_engine.keys.open import OpenKey

_ANYONE = ""
_WAIVED = "solutions-out"


class Embargo:
    """What is held back at this moment. `without_work` are those of whom nothing on time counts."""

    def __init__(self, store: Store, without_work: Collection[str] = ()) -> None:
        self._store, spec, corrections = store, store.spec, Corrections(store.overrides())
        self._has_long_questions = any(item.parts for item in spec.paper.items)
        self._own = {sheet.student: sheet.code for sheet in store.issued() if sheet.student}
        self._deadlines = Deadlines(spec.rules, corrections.deadlines)
        now = datetime.now().replace(microsecond=0)
        listed = {student.key for student in store.roster()}
        everyone = (listed or {_ANYONE, *corrections.deadlines}) - corrections.rulings.keys()
        is_released = store.get("setting", "released", datetime) is not None
        is_served = store.get("setting", "address", str) is not None

        def is_answering(who: str) -> bool:
            if is_released and not self._deadlines.is_extended(who):
                return False
            return self._deadlines.is_running(who, now) if spec.rules.deadline else is_served

        def may_follow(who: str) -> bool:
            if spec.rules.deadline is None:
                return who in listed and who in without_work and not spec.paper.exam
            return spec.rules.late.rule != "refuse" and (who == _ANYONE or who in without_work)

        waived = set(store.get("setting", _WAIVED, list[str]) or ())
        everyone = {who for who in everyone if self._terms(who) not in waived}
        self.answering = set(filter(is_answering, everyone))
        """Those whose own deadline has not passed."""
        self.open = self.answering | (set() if is_released else set(filter(may_follow, everyone)))
        """All who can still hand in, late or not."""

    def lift(self) -> "Embargo":
        """Staff want the solutions out. A new deadline or extension holds them back again."""
        waived = self._store.get("setting", _WAIVED, list[str]) or []
        self._store.put("setting", _WAIVED, [*waived, *sorted(map(self._terms, self.open))])
        self.answering, self.open = set(), set()
        return self

    def _terms(self, who: str) -> str:
        return f"{who} {self._deadlines.due(who)}"

    def waits(self, student: str | None) -> bool:
        """Even a verdict would help someone who can still change their answer in time."""
        return _ANYONE in self.answering or student in self.answering

    def withheld(self, code: str) -> tuple[int | str, ...]:
        """What someone can still hand in of this sheet: exercises by number, and single parts by id.

        An open part has one solution for everyone, also in a long question whose numbers differ.
        """
        if not self.open:
            return ()
        numbered = enumerate(self._store.wordings(code), 1)
        shared = tuple(n for n, x in numbered if self._in_play is None or x.fingerprint in self._in_play)
        if not self._has_long_questions:
            return shared
        parts = (name for name, _, part in self._store.sheet(code).parts() if isinstance(part.key, OpenKey))
        return (*shared, *(name for name in parts if number_of(name) not in shared))

    @cached_property
    def _in_play(self) -> set[bytes] | None:
        """None if one of them has no sheet of their own, and so may answer any."""
        if not self.open <= self._own.keys():
            return None
        return {x.fingerprint for who in self.open for x in self._store.wordings(self._own[who])}
