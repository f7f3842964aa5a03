"""When work came in: against the deadline, and against other work."""

from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta

from kiai.files.findings import Finding, finding
from kiai.results.attempts import Attempt
from kiai.spec import Rules


class Deadlines:
    """The deadline of each student, by their key."""

    def __init__(self, rules: Rules, extensions: Mapping[str, datetime]) -> None:
        self.rules, self.extensions = rules, extensions

    def due(self, key: str) -> datetime | None:
        """An extension never takes time away, also when the deadline is moved past it."""
        deadline = self.rules.deadline
        return deadline and max(deadline, self.extensions.get(key, deadline))

    def is_extended(self, key: str) -> bool:
        return self.due(key) != self.rules.deadline

    def is_running(self, key: str, now: datetime) -> bool:
        """Whether they have a deadline, and can still meet it."""
        due = self.due(key)
        return due is not None and not self.days_after(due, now)

    def days_after(self, due: datetime | None, time: datetime) -> int:
        """The days that have begun since a deadline; 0 within its grace."""
        if due is None or time - due <= timedelta(minutes=self.rules.late.grace_minutes):
            return 0
        return -((due - time) // timedelta(days=1))

    def days_late(self, attempt: Attempt) -> int:
        """A file without a time is on time, unless the platform or their other work says otherwise."""
        attempt = attempt.as_late_as or attempt
        key, origin = attempt.student.key if attempt.student else "", attempt.handed_in.submission.origin
        if self.rules.deadline and attempt.time:
            return self.days_after(self.due(key), attempt.time)
        return int(bool(origin and origin.late) and not self.is_extended(key))

    def unclear(self, attempt: Attempt) -> Finding | None:
        """Why the time of an attempt cannot be held against the deadline, if that is so."""
        origin = attempt.handed_in.submission.origin
        written = (origin and origin.unclear_time) or attempt.handed_in.form.unclear_time
        if written and self.rules.deadline and not attempt.time:
            return finding("time-unclear", time=repr(written))
        if origin and origin.late and attempt.student and self.is_extended(attempt.student.key):
            return finding("late-without-a-time")
        return None


def is_after(one: Attempt, other: Attempt) -> bool:
    """Whether it is known to be later. A typed copy comes directly after its originals."""
    if other in one.originals:
        return True
    if one.time and other.time:
        return one.time > other.time
    return download_of(one) > download_of(other) > 0


def download_of(attempt: Attempt) -> float:
    """The age of its download, if nothing else says when it came; otherwise 0."""
    return 0 if attempt.time else attempt.handed_in.downloaded


def last_of(attempts: Sequence[Attempt]) -> list[Attempt]:
    """The attempts that no other is known to come after."""
    ends = [
        *sorted(attempts, key=lambda x: x.time or datetime.min)[-1:],
        *sorted(attempts, key=download_of)[-1:],
        *(x for x in attempts if x.originals),
    ]
    return [x for x in attempts if not any(is_after(end, x) for end in ends)]
