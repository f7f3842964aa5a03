"""Which of a student's attempts counts: the latest readable one that was on time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from kiai.marking.corrections import Corrections
from kiai.marking.placing import Attempt
from kiai.marking.results import ReviewItem
from kiai.spec import Rules
from kiai.store.records import Release


class Choice(NamedTuple):
    attempt: Attempt | None
    days_late: int
    review: list[ReviewItem]


def current(attempts: Sequence[Attempt]) -> list[Attempt]:
    """Without what a later version of the same file replaces.

    A version that names someone else replaces nothing: one file name may be reused for several students.
    """
    newest: dict[str, int] = {}
    for_whom: dict[tuple[str, str | None, datetime | None], int] = {}
    for attempt in attempts:
        submission = attempt.submission
        newest[submission.source] = for_whom[submission.source, attempt.who, attempt.time] = submission.number

    def stands(attempt: Attempt) -> bool:
        source, number = attempt.submission.source, attempt.submission.number
        if attempt.doubt or attempt.student is None:
            return newest[source] == number
        platform_replaced_it = attempt.submission.origin is not None and attempt.time is None
        return platform_replaced_it or for_whom[source, attempt.who, attempt.time] == number

    return list(filter(stands, attempts))


class Chooser:
    def __init__(self, rules: Rules, corrections: Corrections, releases: Mapping[str, Release]) -> None:
        self.rules, self.corrections, self.releases = rules, corrections, releases

    def choose(self, attempts: Sequence[Attempt]) -> Choice:
        """From one student's attempts, in the order in which they were received."""
        attempts, review = _from_one_sender(attempts)
        if used := [x for x in attempts if x.id in self.corrections.used]:
            chosen = max(used, key=lambda attempt: self.corrections.used[attempt.id])
            later = [
                x
                for x in attempts
                if x.submission.run > chosen.submission.run and x.answers != chosen.answers
            ]
            review += [
                x.item("after-override", f"it came after staff chose {chosen.id}, which counts")
                for x in later
            ]
            return Choice(chosen, self._days_late(chosen), review)
        late = [attempt for attempt in attempts if self._days_late(attempt)]
        on_time = [attempt for attempt in attempts if not self._days_late(attempt)]
        eligible = on_time or (late if self.rules.late.rule != "refuse" else [])
        counting = _latest(eligible)
        for attempt in late:
            when = f"at {attempt.time:%Y-%m-%d %H:%M}" if attempt.time else "late, the platform says"
            outcome = "it counts under the late rule" if attempt is counting else "it does not count"
            review.append(attempt.item("late", f"it was handed in {when}; {outcome}"))
        if counting:
            review += self._doubts(counting, eligible)
        return Choice(counting, self._days_late(counting) if counting else 0, review)

    def _deadline(self, attempt: Attempt) -> datetime | None:
        return self.corrections.deadlines.get(
            attempt.student.key if attempt.student else "", self.rules.deadline
        )

    def _days_late(self, attempt: Attempt) -> int:
        """Days that have begun. A file without a time is on time, unless the platform says otherwise."""
        deadline, origin = self._deadline(attempt), attempt.submission.origin
        if deadline is None or attempt.time is None:
            return int(bool(origin and origin.late) and deadline == self.rules.deadline)
        if attempt.time <= deadline + timedelta(minutes=self.rules.late.grace_minutes):
            return 0
        return -((deadline - attempt.time) // timedelta(days=1))

    def _doubts(self, counting: Attempt, attempts: Sequence[Attempt]) -> Iterator[ReviewItem]:
        others = [x for x in attempts if (x.answers, x.sheet) != (counting.answers, counting.sheet)]
        for other in others:
            if not _is_after(counting, other):
                message = (
                    f"it is not clear whether this came before or after {counting.id}, which counts for now"
                )
                yield other.item("order-unclear", message)
        fullest = max(
            (x for x in others if _is_after(counting, x)), key=lambda x: len(x.answers), default=counting
        )
        if len(fullest.answers) > len(counting.answers):
            counts = (
                f"{len(counting.answers)} answers, and the earlier {fullest.id} has {len(fullest.answers)}"
            )
            yield counting.item("fewer-answers", f"it counts, but it has {counts}")
        origin, form = counting.submission.origin, counting.form
        unclear = (origin and origin.unclear_time) or (form and form.unclear_time)
        if unclear and self._deadline(counting):
            yield counting.item(
                "time-unclear", f"it counts, but its time {unclear!r} cannot be held against the deadline"
            )
        release = self.releases.get(counting.sheet or "")
        if (
            release
            and counting.submission.run > release.run
            and not (counting.time and counting.time <= release.time)
        ):
            yield counting.item(
                "after-feedback", "it counts, but it came after feedback with the solutions was written"
            )


def _from_one_sender(attempts: Sequence[Attempt]) -> tuple[list[Attempt], list[ReviewItem]]:
    """Work from a second account never displaces the student's own, or what came first."""
    first = min(attempts, key=lambda x: (not x.vouched, x.time or datetime.max))
    account = first.submission.origin
    own, review = [], []
    for attempt in attempts:
        origin = attempt.submission.origin
        other = (
            origin and account and origin.platform == account.platform and origin.user_id != account.user_id
        )
        if other and not (attempt.vouched and origin and account and origin.name != account.name):
            review.append(
                attempt.item(
                    "two-senders", f"it has the sheet of {first.id}, from another account; it does not count"
                )
            )
        else:
            own.append(attempt)
    return own, review


def _latest(attempts: Iterable[Attempt]) -> Attempt | None:
    """Where the order is unclear, what was received first keeps counting."""
    latest = None
    for attempt in attempts:
        if latest is None or _is_after(attempt, latest):
            latest = attempt
    return latest


def _is_after(one: Attempt, other: Attempt) -> bool:
    if one.time and other.time:
        return one.time > other.time
    # Canvas and Moodle give no times, and a download holds only the current attempt.
    origins = [attempt.submission.origin for attempt in (one, other)]
    return (
        all(x and not x.time and not x.unclear_time for x in origins)
        and one.submission.run > other.submission.run
    )
