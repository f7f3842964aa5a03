"""A student's query about the mark of a part, and the reply of staff."""

from datetime import datetime, timedelta
from typing import NamedTuple

from grader.marks import Verdict
from kiai.results.corrections import Corrections
from kiai.results.records import PartResult, Result
from kiai.store import Store
from kiai.store.records import Appeal, Reply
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

    The period starts when the student can see all about the part: not before the release, the end of their
    extension, or a mark that staff gave. The model answer of an open question waits for every extension.
    """
    days, released = store.spec.rules.appeal_days, store.get("setting", "released", datetime)
    if not (days and released):
        return {}
    log = store.overrides()
    corrections = Corrections(log)

    def start(part: PartResult) -> datetime:
        is_shared = part.mark.verdict is Verdict.OPEN
        ends = [end for who, end in corrections.deadlines.items() if is_shared or who == result.who]
        number = corrections.numbers.get((result.who, part.id))
        return max([released, *ends, *([log[number - 1].time] if number else [])])

    return {x.id: start(x) + timedelta(days=days) for x in result.parts if x.max and not x.is_unmarked}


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
