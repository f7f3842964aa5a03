"""Which answer each marker has open, so that two of them do not take the same one."""

from threading import Lock
from time import monotonic
from typing import NamedTuple

_GONE_AFTER_SECONDS = 20


class _Seat(NamedTuple):
    question: str
    who: str
    since: float
    heard: float


class Presence:
    """It is kept in memory only: it saves double work, and no mark depends on it."""

    def __init__(self) -> None:
        self._seats: dict[str, _Seat] = {}
        self._lock = Lock()

    def sit(self, tab: str, question: str, who: str) -> list[str]:
        """Returns whose answers others have open. This tab's own is among them if another came first."""
        with self._lock:
            now, before = monotonic(), self._seats.pop(tab, None)
            since = before.since if before and (before.question, before.who) == (question, who) else now
            self._seats = {name: x for name, x in self._seats.items() if now - x.heard < _GONE_AFTER_SECONDS}
            others = [x for x in self._seats.values() if x.question == question]
            self._seats[tab] = _Seat(question, who, since, now)
        return [x.who for x in others if x.who != who or x.since <= since]
