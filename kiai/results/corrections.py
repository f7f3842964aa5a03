"""The overrides that are in force, arranged for looking up. Of two about one thing, the later holds."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from kiai.store.records import (
    Accept,
    Assign,
    Copy,
    Drop,
    Extend,
    OfOneStudent,
    Override,
    ReadAs,
    Remark,
    Remove,
    Reply,
    SetMark,
    Settle,
    Share,
    Undo,
    Use,
    Void,
    Weigh,
    Withdraw,
)
from kiai_engine.exact import ZERO, Rational
from kiai_engine.variant import Variant


class Used(NamedTuple):
    number: int
    """The number of the override in the log."""
    run: int
    time: datetime
    alone: bool


class Ruling(NamedTuple):
    """What staff decided about a student's whole grade."""

    decision: OfOneStudent
    time: datetime
    reason: str


class Corrections:
    def __init__(self, log: Sequence[Override]) -> None:
        self.marks: defaultdict[str, dict[str, tuple[SetMark, str]]] = defaultdict(dict)
        """The marks that staff set, each with its reason, by student and part."""
        self.numbers: dict[tuple[str, str], int] = {}
        """The number in the log of each of those marks, by student and part."""
        self.remarks: defaultdict[str, dict[int, Remark]] = defaultdict(dict)
        """The remarks, by question and number."""
        self.last_remark: Counter[str] = Counter()
        """The highest number that a remark on each question has had, undone or not."""
        self.replies: dict[tuple[str, str], Reply] = {}
        self.readings: defaultdict[str, dict[str, ReadAs]] = defaultdict(dict)
        self.accepted: list[tuple[Accept, str]] = []
        self.assigned: dict[str, Assign] = {}
        self.used: dict[str, Used] = {}
        self.dropped: set[str] = set()
        self.copies: dict[str, str] = {}
        self.shared: dict[str, Share] = {}
        self.withdrawn: set[int] = set()
        self.rulings: dict[str, Ruling] = {}
        self.weights: dict[int, Rational] = {}
        self.voided: dict[str, str] = {}
        self.deadlines: dict[str, datetime] = {}
        self.settled: set[str] = set()
        # Standing extra time comes last, so that it and an extension do not shorten each other.
        for override in sorted(in_force(log), key=lambda x: bool(x.extra_minutes)):
            self._add(override)
        for remark in (x.correction for x in log if isinstance(x.correction, Remark)):
            self.last_remark[remark.question] = max(self.last_remark[remark.question], remark.number)

    @property
    def removed(self) -> set[str]:
        """Those who dropped out."""
        return {who for who, ruling in self.rulings.items() if isinstance(ruling.decision, Remove)}

    def weight(self, number: int, variant: Variant) -> Rational | None:
        """What a point of this exercise is worth, if staff have reweighed it."""
        if number not in self.weights:
            return None
        printed = sum((part.points for part in variant.parts), ZERO)
        return self.weights[number] / printed if printed else None

    def _add(self, override: Override) -> None:
        match override.correction:
            case SetMark() as mark:
                self.marks[mark.who][mark.part] = mark, override.reason
                self.numbers[mark.who, mark.part] = override.number
            case Remark() as remark:
                self.remarks[remark.question][remark.number] = remark
            case Reply() as reply:
                self.replies[reply.who, reply.part] = reply
            case ReadAs() as reading:
                self.readings[reading.who][reading.part] = reading
                self.marks[reading.who].pop(reading.part, None)
            case Accept() as accepted:
                self.accepted.append((accepted, override.reason))
            case Assign() as assigned:
                self.assigned[assigned.attempt] = assigned
            case Use(attempt, run, alone):
                self.used[attempt] = Used(override.number, run, override.time, alone)
            case Copy(attempt, original):
                self.copies[attempt] = original
            case Share() as share:
                self.shared[share.attempt] = share
            case Withdraw() as download:
                self.withdrawn.update(download.submissions)
            case OfOneStudent() as decision:
                self.rulings[decision.who] = Ruling(decision, override.time, override.reason)
            case Weigh(exercise, points):
                self.weights[exercise] = points
            case Drop(attempt):
                self.dropped.add(attempt)
            case Void(part):
                self.voided[part] = override.reason
            case Extend(who, deadline, 0):
                self.deadlines[who] = deadline
            case Extend(who, deadline):
                self.deadlines[who] = max(deadline, self.deadlines.get(who, deadline))
            case Settle(items):
                self.settled.update(items)


def in_force(log: Sequence[Override]) -> list[Override]:
    undone = {override.correction.number for override in log if isinstance(override.correction, Undo)}
    return [x for x in log if x.number not in undone and not isinstance(x.correction, Undo)]


def selectors(part_id: str, name: str) -> tuple[str, str, str]:
    """The ways to name a part for everyone: `2b`, all that are called `2:gain`, or the whole of `2`."""
    return part_id, f"{part_id[:-1]}:{name.lower()}", part_id[:-1]
