"""Which of a student's attempts counts: the latest readable one that was on time."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from itertools import filterfalse
from typing import NamedTuple

from kiai.results.attempts import Attempt, Proof
from kiai.results.corrections import Corrections
from kiai.results.records import ReviewItem
from kiai.spec import Rules
from kiai.store.records import Release
from kiai_engine.messages import counted


class Choice(NamedTuple):
    attempt: Attempt | None
    days_late: int
    review: list[ReviewItem]


class Chooser:
    def __init__(
        self, rules: Rules, corrections: Corrections, releases: Mapping[str, Release], has_list: bool
    ) -> None:
        self.rules, self.corrections, self.releases, self.has_list = rules, corrections, releases, has_list

    def choose(self, attempts: Sequence[Attempt]) -> Choice:
        """From one student's attempts."""
        if used := [x for x in attempts if x.id in self.corrections.used]:
            return self._as_staff_chose(max(used, key=lambda x: self.corrections.used[x.id].number), attempts)
        attempts, review = _from_one_sender(attempts)
        late = [attempt for attempt in attempts if self._days_late(attempt)]
        on_time = [attempt for attempt in attempts if not self._days_late(attempt)]
        eligible = on_time or (late if self.rules.late.rule != "refuse" else [])
        counting = _latest(eligible)
        review += [self._late(attempt, attempt is counting) for attempt in late]
        if counting is None:
            return Choice(None, 0, review)
        review += [*_rivals(counting, eligible), *self._doubts(counting)]
        return Choice(counting, self._days_late(counting), review)

    def _as_staff_chose(self, chosen: Attempt, attempts: Sequence[Attempt]) -> Choice:
        used = self.corrections.used[chosen.id]
        message = f"it came after staff chose {chosen.id}, which counts"
        unseen = (
            x for x in attempts if (x.time > used.time if x.on_the_web and x.time else x.run > used.run)
        )
        later = [x for x in unseen if _differ(x, chosen)]
        return Choice(chosen, self._days_late(chosen), [x.item("after-override", message) for x in later])

    def _deadline(self, attempt: Attempt) -> datetime | None:
        key = attempt.student.key if attempt.student else ""
        return self.corrections.deadlines.get(key, self.rules.deadline)

    def _days_late(self, attempt: Attempt) -> int:
        """Days that have begun. A file without a time is on time, unless the platform says otherwise."""
        deadline, origin = self._deadline(attempt), attempt.submission.origin
        if deadline is None or attempt.time is None:
            return int(bool(origin and origin.late) and deadline == self.rules.deadline)
        if attempt.time <= deadline + timedelta(minutes=self.rules.late.grace_minutes):
            return 0
        return -((deadline - attempt.time) // timedelta(days=1))

    def _late(self, attempt: Attempt, counts: bool) -> ReviewItem:
        when = f"at {attempt.time:%Y-%m-%d %H:%M}" if attempt.time else "late, the platform says"
        days = counted(self._days_late(attempt), "day")
        outcome = f"it counts under the late rule, as {days} late" if counts else "it does not count"
        return attempt.item("late", f"it was handed in {when}; {outcome}")

    def _doubts(self, counting: Attempt) -> Iterator[ReviewItem]:
        origin, deadline = counting.submission.origin, self._deadline(counting)
        unclear = (origin and origin.unclear_time) or counting.form.unclear_time
        if unclear and deadline and not counting.time:
            message = f"it counts, but its time {unclear!r} cannot be held against the deadline"
            yield counting.item("time-unclear", message)
        elif origin and origin.late and deadline != self.rules.deadline:
            message = (
                "it counts, but the platform calls it late, and gives no time to hold against the extension"
            )
            yield counting.item("time-unclear", message)
        if not (self.has_list or deadline or origin):
            return  # someone who practises alone may read the solutions and try again
        if not counting.answers and not counting.form.problems:
            yield counting.item("no-answers", "it counts, but the form is empty; it may not have been saved")
        release = self.releases.get(counting.sheet or "")
        if release and counting.run > release.run and not (counting.time and counting.time <= release.time):
            message = "it counts, but it came after feedback with the solutions was written"
            yield counting.item("after-feedback", message)


def _from_one_sender(attempts: Sequence[Attempt]) -> tuple[list[Attempt], list[ReviewItem]]:
    """Work from elsewhere never displaces the student's own, or what came first."""
    first = min(attempts, key=lambda x: (-x.proof, x.run, x.time or datetime.max))

    def is_foreign(attempt: Attempt) -> bool:
        if attempt.proof is Proof.VOUCHED:
            return False
        if first.proof is Proof.VOUCHED and _is_after(attempt, first):
            return _differ(attempt, first)
        senders = [x.account or (x.form.email or "").lower() for x in (attempt, first)]
        return all(senders) and senders[0] != senders[1]

    message = f"it has the sheet of {first.id}, but not the same sender; it does not count"
    review = [attempt.item("two-senders", message) for attempt in filter(is_foreign, attempts)]
    return list(filterfalse(is_foreign, attempts)), review


def _latest(attempts: Sequence[Attempt]) -> Attempt | None:
    """Where the order is unclear: the surest to be theirs, then the first received, then the fullest."""
    by_time = sorted(attempts, key=lambda x: x.time or datetime.min)[-1:]
    by_download = sorted(filter(_goes_by_download, attempts), key=lambda x: x.run)[-1:]
    last = (x for x in attempts if not any(_is_after(end, x) for end in by_time + by_download))
    return min(last, key=lambda x: (-x.proof, x.run, -len(x.answers)), default=None)


def _rivals(counting: Attempt, attempts: Sequence[Attempt]) -> Iterator[ReviewItem]:
    others = [attempt for attempt in attempts if _differ(attempt, counting)]
    earlier = [attempt for attempt in others if _is_after(counting, attempt)]
    message = f"it is not clear whether this came before or after {counting.id}, which counts for now"
    message += "; `kiai override DIR use` chooses one"
    yield from (other.item("order-unclear", message) for other in others if not _is_after(counting, other))
    fullest = max([counting, *earlier], key=lambda attempt: len(attempt.answers))
    if fullest is not counting:
        own = counted(len(counting.answers), "answer")
        message = f"it counts, but it has {own}, and the earlier {fullest.id} has {len(fullest.answers)}"
        yield counting.item("fewer-answers", message)


def _differ(one: Attempt, other: Attempt) -> bool:
    return (one.answers, one.sheet) != (other.answers, other.sheet)


def _is_after(one: Attempt, other: Attempt) -> bool:
    if one.time and other.time:
        return one.time > other.time
    return _goes_by_download(one) and _goes_by_download(other) and one.run > other.run


def _goes_by_download(attempt: Attempt) -> bool:
    """Canvas and Moodle give no times, and a download holds only the current attempt."""
    origin = attempt.submission.origin
    return origin is not None and not attempt.time and not origin.unclear_time
