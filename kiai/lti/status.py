"""How things stand with the platform, for the staff page and the command."""

from typing import NamedTuple

from kiai.lti.records import Account, Context, Delivery, Platform, Problem, context_of, platform_of
from kiai.store import Store


class Status(NamedTuple):
    platform: Platform | None
    context: Context | None
    problems: list[Problem]
    """What stopped the last exchange."""
    matched: int
    unmatched: list[Account]
    arrived: int
    waiting: list[Delivery]

    @property
    def needs_attention(self) -> bool:
        return bool(self.problems or self.unmatched or self.waiting)


def status_of(store: Store) -> Status:
    """It leaves out the deliveries of an assignment or a student that has left, and may yet return."""
    accounts = store.all("student", Account).values()
    assignments = store.get("setting", "assignments", list[str]) or []
    every = store.all("score", Delivery).values()
    deliveries = [x for x in every if x.assignment in assignments and not x.has_left]
    return Status(
        platform_of(store),
        context_of(store),
        store.get("setting", "problems", list[Problem]) or [],
        sum(x.student is not None for x in accounts),
        [x for x in accounts if x.student is None],
        sum(x.is_done and x.grade is not None for x in deliveries),
        [x for x in deliveries if not x.is_done],
    )
