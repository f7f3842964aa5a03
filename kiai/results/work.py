"""A student's work, and what its doubts can change."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from kiai.classroom.students import Student
from kiai.results.attempts import Attempt
from kiai.results.records import Doubt
from kiai_engine.exact import Rational


class Stake(NamedTuple):
    """A doubt, with the marks that a decision about it can change."""

    doubt: Doubt
    gains: Collection[str] = ()
    """The parts that may turn out to deserve full marks."""
    losses: Collection[str] = ()
    """The parts that may turn out to deserve nothing, or only what is `left`."""
    left: Mapping[str, Rational] = {}
    """The points of each part by the student's other uploads."""
    rival: Attempt | None = None
    """An attempt whose answers may turn out to be the ones that count."""
    rival_may_cost: bool = False
    """Whether the rival's answers would also count where they are worse."""
    on_penalty: bool = False
    """Whether the penalty for late work may be lifted."""
    is_stray: bool = False
    """The file may be another student's, so it is listed even if this one has nothing to gain."""


@dataclass(slots=True)
class CountedWork:
    """The answer that counts for each part, from whichever upload."""

    who: str
    student: Student | None
    sheet: str
    attempts: list[Attempt] = field(default_factory=list)
    """The uploads that count."""
    sources: Mapping[str, Attempt] = field(default_factory=dict)
    """The upload that each part's answer comes from."""
    days_late: int = 0
    stakes: list[Stake] = field(default_factory=list)
    unread: list[Attempt] = field(default_factory=list)
    """The uploads that would count if they could be read."""
    earlier: list[Attempt] = field(default_factory=list)
    """The states of their sheet on the web that would count but for a later one."""

    @classmethod
    def of(cls, attempt: Attempt, days_late: int = 0) -> "CountedWork":
        """The work that one form makes by itself."""
        sources = dict.fromkeys(parts_in(attempt), attempt)
        return cls(attempt.who or "", attempt.student, attempt.sheet or "", [attempt], sources, days_late)

    def typed(self, part: str) -> str:
        return self.sources[part].answers.get(part, "") if part in self.sources else ""

    def evidence(self, part: str) -> str:
        return self.sources[part].evidence(part) if part in self.sources else ""

    def parts_from(self, attempt: Attempt) -> list[str]:
        return [part for part, source in self.sources.items() if source is attempt]


def parts_in(attempt: Attempt) -> Iterable[str]:
    """The parts that an attempt has anything for, clear or not."""
    return [*attempt.answers, *(problem.part for problem in attempt.form.problems if problem.part)]
