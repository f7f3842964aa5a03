"""Until when a student may answer, and from when they may see their feedback."""

from datetime import datetime, timedelta
from typing import Literal, TypeAlias

from kiai.results.corrections import Corrections
from kiai.store import Store
from kiai.store.records import Saved
from kiai.workflows.feedback import held_for_extensions

Phase: TypeAlias = Literal["open", "late", "closed"]


def now() -> datetime:
    """In whole seconds, as deadlines and overrides are."""
    return datetime.now().replace(microsecond=0)


class Terms:
    """As they are at this moment: staff may change them while the server runs."""

    def __init__(self, store: Store) -> None:
        self._store, self.rules = store, store.spec.rules
        self.extensions = Corrections(store.overrides()).deadlines
        self.released = store.get("setting", "released", datetime)

    def due(self, owner: str) -> datetime | None:
        return self.extensions.get(owner, self.rules.deadline)

    def phase(self, owner: str, saved: Saved | None, time: datetime) -> Phase:
        due = self.due(owner)
        last = due + timedelta(minutes=self.rules.late.grace_minutes) if due else datetime.max
        if time <= last:
            return "closed" if self.released and owner not in self.extensions else "open"
        # Late work counts only for someone who has nothing on time, and a change would make all of it late.
        has_work_on_time = saved and saved.given and saved.time <= last
        return "closed" if self.released or has_work_on_time or self.rules.late.rule == "refuse" else "late"

    def shows_feedback(self, code: str) -> bool:
        return self.released is not None and not held_for_extensions(self._store, {code})


def release(store: Store, is_released: bool) -> None:
    if is_released:
        store.put("setting", "released", now())
    else:
        store.remove("setting", "released")
    store.commit()
