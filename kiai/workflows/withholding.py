"""Which feedback has to wait, and which solutions stay out of it, because someone can still hand in."""

from collections.abc import Collection, Container, Iterable
from datetime import datetime
from functools import cached_property

from grader.marks import Verdict
from kiai.results.records import Result, number_of
from kiai.results.schedule import Schedule
from kiai.spec import Paper
from kiai.store import Store
from kiai.store.records import Release
from kiai.workflows.open_parts import open_parts

_ANYONE = ""
_WAIVED = "solutions-out"


class Embargo:
    """What is held back at this moment. `without_work` are those of whom nothing on time counts."""

    def __init__(self, store: Store, without_work: Collection[str] = ()) -> None:
        self._store, spec = store, store.spec
        self._paper = spec.paper
        self._own = {sheet.student: sheet.code for sheet in store.issued() if sheet.student}
        self._schedule = schedule = Schedule(store)
        now = datetime.now().replace(microsecond=0)
        listed = {student.key for student in store.roster()}
        everyone = (listed or {_ANYONE, *schedule.extensions}) - schedule.ruled

        def may_follow(who: str) -> bool:
            if spec.rules.deadline is None:
                return who in listed and who in without_work and not spec.paper.exam
            return spec.rules.late.rule != "refuse" and (who == _ANYONE or who in without_work)

        waived = set(store.get("setting", _WAIVED, list[str]) or ())
        everyone = {who for who in everyone if self._terms(who) not in waived}
        self.answering = {who for who in everyone if schedule.is_answering(who, now)}
        """Those whose own deadline has not passed."""
        self.open = self.answering | (set() if schedule.released else set(filter(may_follow, everyone)))
        """All who can still hand in, late or not."""

    def lift(self) -> None:
        """Staff want the solutions out. A new deadline or extension holds them back again."""
        waived = self._store.get("setting", _WAIVED, list[str]) or []
        self._store.put("setting", _WAIVED, [*waived, *sorted(map(self._terms, self.open))])
        self.answering, self.open = set(), set()

    def _terms(self, who: str) -> str:
        return f"{who} {self._schedule.due(who)}"

    def waits(self, student: str | None) -> bool:
        """Even a verdict would help someone who can still change their answer in time."""
        return _ANYONE in self.answering or student in self.answering

    def withheld(self, code: str) -> tuple[int | str, ...]:
        """What someone can still hand in of this sheet."""
        return shared_solutions(self._store, self._paper, code, self._in_play) if self.open else ()

    @cached_property
    def _in_play(self) -> set[bytes] | None:
        """None if one of them has no sheet of their own, and so may answer any."""
        if not self.open <= self._own.keys():
            return None
        return {x.fingerprint for who in self.open for x in self._store.wordings(self._own[who])}


def note_release(store: Store, sheets: Iterable[str], time: datetime) -> None:
    """This comes before anyone sees their solutions, so that an answer after that goes to review."""
    if new := sorted(x for x in sheets if store.get("release", x, Release) is None):
        release = Release(store.last_run(), time)
        for sheet in new:
            store.put("release", sheet, release)
    store.commit()


def without_work(results: Iterable[Result]) -> set[str]:
    """Those of whom no answer counts as on time. A `?` is no answer, so their late work would count."""
    return {
        result.who
        for result in results
        if result.days_late
        or not any(x.mark.typed and x.mark.verdict is not Verdict.BLANK for x in result.parts)
    }


def shared_solutions(
    store: Store, paper: Paper, code: str, in_play: Container[bytes] | None
) -> tuple[int | str, ...]:
    """The solutions of a sheet that would help others: exercises by number, and single parts by id.

    `in_play` has the fingerprints of their variants, or is None if they may answer any sheet. Variants on
    the instructor's own data have steps in common, and an open part has one solution for everyone.
    """
    shared = tuple(
        number
        for number, (item, wording) in enumerate(zip(paper.items, store.wordings(code), strict=True), 1)
        if in_play is None or item.data or wording.fingerprint in in_play
    )
    if not any(item.has_open for item in paper.items):
        return shared
    return (*shared, *(x for x in open_parts(store.sheet_to_mark(code)) if number_of(x) not in shared))
