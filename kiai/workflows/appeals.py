"""A student's query about the mark of a part, and the reply of staff."""

from datetime import datetime, timedelta
from typing import NamedTuple

from kiai.results.corrections import Corrections, in_force
from kiai.results.records import PartResult, Result
from kiai.store import Store
from kiai.store.records import Appeal, Extend, Reply, SetMark
from kiai.workflows.correcting import MAX_TEXT, checked_text
from kiai.workflows.refusals import Outdated, Refused


class Case(NamedTuple):
    appeal: Appeal
    reply: Reply | None


def cases(store: Store) -> list[Case]:
    """All appeals, the oldest first."""
    replies = Corrections(store.overrides()).replies
    return [Case(x, replies.get((x.who, x.part))) for x in store.all("appeal", Appeal).values()]


def last_moments(store: Store, result: Result) -> dict[str, datetime]:
    """For each part that has a mark, until when it can be queried.

    The period starts at the release, the end of their extension or the giving of the mark: the latest.
    """
    days, released = store.spec.rules.appeal_days, store.get("setting", "released", datetime)
    if not (days and released):
        return {}
    log = in_force(store.overrides())
    extended = [
        x.deadline for x in (y.correction for y in log) if isinstance(x, Extend) and x.who == result.who
    ]
    start = max([released, *extended[-1:]])
    marked = {
        x.correction.part: x.time
        for x in log
        if isinstance(x.correction, SetMark) and x.correction.who == result.who
    }
    parts = (part.id for part in result.parts if part.max and not part.is_unmarked)
    return {part: max(start, marked.get(part, start)) + timedelta(days=days) for part in parts}


def lodge(store: Store, result: Result, part: PartResult, text: str, now: datetime) -> None:
    """A part can be queried once. The same query again changes nothing."""
    text, name = checked_text(text, MAX_TEXT), f"{result.who} {part.id}"
    if not text:
        raise Refused("no-text")
    until = last_moments(store, result).get(part.id)
    store.begin()
    if earlier := store.get("appeal", name, Appeal):
        if earlier.text != text:
            raise Refused("appealed-already", part=part.id)
    elif until is None or now > until:
        raise Refused("appeal-closed", part=part.id)
    else:
        store.put("appeal", name, Appeal(result.who, result.sheet, part.id, text, now, part.points))
    store.commit()


def reply(store: Store, who: str, part: str, text: str) -> Reply:
    text = checked_text(text, MAX_TEXT)
    if store.get("appeal", f"{who} {part}", Appeal) is None:
        raise Refused("no-appeal", part=part)
    if (who, part) in Corrections(store.overrides()).replies:
        raise Outdated("answered-meanwhile")
    if not text:
        raise Refused("no-text")
    return Reply(who, part, text)
