"""Until when a student may answer, and from when they may see their feedback."""

from datetime import datetime
from typing import Literal, TypeAlias

from kiai.results.schedule import Schedule
from kiai.store import Store
from kiai.store.records import Extend, Saved

Phase: TypeAlias = Literal["open", "late", "closed"]


def now() -> datetime:
    """The present time in whole seconds, as deadlines and overrides are."""
    return datetime.now().replace(microsecond=0)


class Terms(Schedule):
    """What the schedule means for a student's page."""

    def phase(self, owner: str, saved: Saved | None, time: datetime) -> Phase:
        due, days_after = self.due(owner), self.days_after
        if not days_after(due, time):
            return "closed" if self.is_closed_by_release(owner) else "open"
        # Late work counts only for someone who has nothing on time.
        has_work_on_time = saved and any(
            x.given and not days_after(due, x.time) for x in (*saved.kept, saved)
        )
        return "closed" if self.released or has_work_on_time or self.rules.late.rule == "refuse" else "late"

    def kept(self, owner: str, saved: Saved | None, time: datetime) -> tuple[Saved, ...]:
        """What to keep of a sheet that is changed now, in case an extension is taken back."""
        if saved is None:
            return ()
        extensions = (x.correction for x in self.log)
        ends = [
            self.rules.deadline,
            *(x.deadline for x in extensions if isinstance(x, Extend) and x.who == owner),
        ]
        days_after = self.days_after
        has_passed = any(days_after(end, time) and not days_after(end, saved.time) for end in ends)
        return (*saved.kept, Saved(saved.time, saved.answers)) if has_passed else saved.kept


def release(store: Store, is_released: bool) -> None:
    """To release again changes nothing, so it does not move the period for appeals."""
    if is_released:
        store.put("setting", "released", store.get("setting", "released", datetime) or now())
    else:
        store.remove("setting", "released")
    store.commit()
