"""Who can still answer in time, as an assignment stands: staff may change that while a server runs."""

from datetime import datetime

from kiai.results.corrections import Corrections
from kiai.results.timing import Deadlines
from kiai.store import Store
from kiai.store.records import Extend, OfOneStudent, Undo


class Schedule(Deadlines):
    """The deadlines of a stored assignment, and its release."""

    def __init__(self, store: Store) -> None:
        self.log = [x for x in store.overrides() if isinstance(x.correction, Extend | OfOneStudent | Undo)]
        corrections = Corrections(self.log)
        super().__init__(store.spec.rules, corrections.deadlines)
        self.ruled = set(corrections.rulings)
        """Those whose whole grade staff have decided."""
        self.released = store.get("setting", "released", datetime)
        self._is_served = store.get("setting", "address", str) is not None

    def is_closed_by_release(self, key: str) -> bool:
        return self.released is not None and not self.is_extended(key)

    def is_answering(self, key: str, now: datetime) -> bool:
        """Without a deadline, an assignment on the web is open until its release."""
        if self.is_closed_by_release(key):
            return False
        return self.is_running(key, now) if self.rules.deadline else self._is_served

    def is_released_to(self, key: str, now: datetime) -> bool:
        return self.released is not None and not self.is_answering(key, now)
