"""The overrides that are in force, arranged for looking up. Of two about one thing, the later holds."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from kiai.store.records import Accept, Assign, Extend, Override, ReadAs, SetMark, Settle, Undo, Use, Void


class Corrections:
    def __init__(self, log: Sequence[Override]) -> None:
        self.marks: dict[tuple[str, str], tuple[SetMark, str]] = {}
        self.readings: dict[tuple[str, str], ReadAs] = {}
        self.accepted: defaultdict[str, list[tuple[Accept, str]]] = defaultdict(list)
        self.assigned: dict[str, Assign] = {}
        self.used: dict[str, int] = {}
        """The attempts that staff chose, each with the number of its override."""
        self.voided: dict[str, str] = {}
        self.deadlines: dict[str, datetime] = {}
        self.settled: set[str] = set()
        for override in in_force(log):
            self._add(override)

    def _add(self, override: Override) -> None:
        match override.correction:
            case SetMark() as mark:
                self.marks[mark.who, mark.part] = mark, override.reason
            case ReadAs() as reading:
                self.readings[reading.who, reading.part] = reading
            case Accept() as accepted:
                self.accepted[accepted.part].append((accepted, override.reason))
            case Assign() as assigned:
                self.assigned[assigned.attempt] = assigned
            case Use(attempt):
                self.used[attempt] = override.number
            case Void(part):
                self.voided[part] = override.reason
            case Extend(who, deadline):
                self.deadlines[who] = deadline
            case Settle(items):
                self.settled.update(items)


def in_force(log: Sequence[Override]) -> list[Override]:
    undone = {override.correction.number for override in log if isinstance(override.correction, Undo)}
    return [x for x in log if x.number not in undone and not isinstance(x.correction, Undo)]
