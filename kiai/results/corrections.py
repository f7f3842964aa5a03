"""The overrides that are in force, arranged for looking up. Of two about one thing, the later holds."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import NamedTuple

from kiai.store.records import (
    Accept,
    Assign,
    Drop,
    Extend,
    Override,
    ReadAs,
    SetMark,
    Settle,
    Undo,
    Use,
    Void,
)


class Used(NamedTuple):
    number: int
    """Of the override."""
    run: int
    time: datetime


class Corrections:
    def __init__(self, log: Sequence[Override]) -> None:
        self.marks: defaultdict[str, dict[str, tuple[SetMark, str]]] = defaultdict(dict)
        """By who and part, with the reason."""
        self.readings: defaultdict[str, dict[str, ReadAs]] = defaultdict(dict)
        self.accepted: list[tuple[Accept, str]] = []
        self.assigned: dict[str, Assign] = {}
        self.used: dict[str, Used] = {}
        self.dropped: set[str] = set()
        self.voided: dict[str, str] = {}
        self.deadlines: dict[str, datetime] = {}
        self.settled: set[str] = set()
        for override in in_force(log):
            self._add(override)

    def _add(self, override: Override) -> None:
        match override.correction:
            case SetMark() as mark:
                self.marks[mark.who][mark.part] = mark, override.reason
            case ReadAs() as reading:
                self.readings[reading.who][reading.part] = reading
                self.marks[reading.who].pop(reading.part, None)
            case Accept() as accepted:
                self.accepted.append((accepted, override.reason))
            case Assign() as assigned:
                self.assigned[assigned.attempt] = assigned
            case Use(attempt, run):
                self.used[attempt] = Used(override.number, run, override.time)
            case Drop(attempt):
                self.dropped.add(attempt)
            case Void(part):
                self.voided[part] = override.reason
            case Extend(who, deadline):
                self.deadlines[who] = deadline
            case Settle(items):
                self.settled.update(items)


def in_force(log: Sequence[Override]) -> list[Override]:
    undone = {override.correction.number for override in log if isinstance(override.correction, Undo)}
    return [x for x in log if x.number not in undone and not isinstance(x.correction, Undo)]


def selectors(part_id: str, name: str) -> tuple[str, str, str]:
    """The ways to name a part for everyone: `2b`, all that are called `2:gain`, or the whole of `2`."""
    return part_id, f"{part_id[:-1]}:{name.lower()}", part_id[:-1]
