"""Staff's corrections: each is checked against the assignment, and then logged."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import partial
from itertools import pairwise

from grader import answers
from grader.names import Names
from grader.notes import Unreadable
from kiai.results.corrections import in_force
from kiai.results.grading import mark_all
from kiai.results.records import OPEN_QUESTION, Doubt, PartResult
from kiai.results.work import CountedWork
from kiai.spec.rules import YEARS
from kiai.store import Store
from kiai.store.records import (
    Accept,
    Assign,
    Correction,
    Drop,
    Extend,
    Override,
    ReadAs,
    Reply,
    SetMark,
    Settle,
    Undo,
    Use,
    Void,
)
from kiai.workflows.lookup import Finder, find_part, find_sheet, part_id
from kiai.workflows.refusals import Refused
from kiai_engine.errors import KiaiError
from kiai_engine.exact import Rational
from kiai_engine.keys.open import OpenKey
from kiai_engine.rounding import amount, rounded

MAX_TEXT = 2000
"""The most characters in a reason, an appeal or a reply."""

# Not 1/2 or 50%: those may be meant as a share of the part's points.
_POINTS = re.compile(r"(?=[.,]?[0-9])([0-9]{0,6})(?:[.,]([0-9]{0,20}))?")


def log(store: Store, corrections: Iterable[Correction], reason: str, by: str) -> list[Override]:
    """All of them, or none."""
    now, reason = datetime.now().replace(microsecond=0), checked_text(reason, MAX_TEXT)
    overrides = [
        Override(n, now, by, reason, x) for n, x in enumerate(corrections, len(store.overrides()) + 1)
    ]
    for override in overrides:
        store.put("override", str(override.number), override)
    store.commit()
    return overrides


def checked_text(text: str, most: int) -> str:
    """What a person typed, with plain line ends. It is refused if it is too long, and never cut."""
    text = text.replace("\r\n", "\n").strip()
    if len(text) > most:
        raise Refused("too-long", length=len(text), most=most)
    return text


def set_mark(store: Store, student: str, part: str, points: str) -> SetMark:
    finder = Finder(store)
    work = finder.work(student)
    return mark_for(work, part_of(finder.score(work).parts, part), points)


def part_of(parts: Sequence[PartResult], text: str) -> PartResult:
    for part in parts:
        if part.id == part_id(text):
            return part
    raise Refused("not-their-part", text=repr(text), parts=", ".join(x.id for x in parts))


def read_points(text: str, what: str) -> Rational:
    number = _POINTS.fullmatch(text.strip())
    if not number:
        raise Refused("not-points", text=repr(text[:40]), what=what)
    whole, decimals = number.groups("")
    return Rational(int(whole + decimals), 10 ** len(decimals))


def within(text: str, part: str, most: Rational) -> Rational:
    """The points that were typed for a part that is worth `most`."""
    points = read_points(text, part)
    points = most if points == rounded(most, 2) else points  # as the sheet prints it
    if points > most:
        raise Refused("too-many-points" if most else "void", part=part, most=amount(most), text=text)
    return points


def mark_for(work: CountedWork, part: PartResult, text: str) -> SetMark:
    points = within(text, part.id, part.max)
    return SetMark(
        *_answer(work, part.id), points / part.weight, part.weight, None if part.is_unmarked else part.points
    )


def read_as(store: Store, student: str, part: str, text: str) -> ReadAs:
    from kiai.compose.notes import unreadable_line

    finder = Finder(store)
    work = finder.work(student)
    if not work.attempts:
        raise Refused("no-work-counts", student=student)
    marked = part_of(finder.score(work).parts, part)
    variant, own = next((x, y) for name, x, y in finder.marker.sheet(work.sheet).parts() if name == marked.id)
    if isinstance(own.key, OpenKey):
        raise Refused("read-open", part=marked.id)
    try:
        answers.read(text, own.key, Names.of(variant))
    except Unreadable as error:
        raise Refused("unreadable-too", text=repr(text), why=partial(unreadable_line, error.note)) from None
    return ReadAs(*_answer(work, marked.id), text)


def _answer(work: CountedWork, part: str) -> tuple[str, str, str, str]:
    return work.who, work.sheet, part, work.evidence(part)


def accept(store: Store, part: str, text: str, sheet: str | None, all_sheets: bool) -> Accept:
    if not text.strip():
        raise Refused("accept-empty")
    if sheet is None and not all_sheets and len(store.issued()) > 1:
        raise KiaiError(
            "each sheet has its own answers: add --sheet with a code or a student, or --all-sheets"
        )
    if part_id(part).isdigit():
        raise Refused("whole-exercise", part=part)
    code = find_sheet(store, sheet) if sheet else None
    return Accept(find_part(store, part, code), text, code)


def assign(store: Store, file: str, student: str, sheet: str | None) -> Assign:
    finder = Finder(store)
    attempt, person = finder.in_play(file), finder.student(student)
    own = finder.marker.sheet_of(person.key)
    if sheet is None and own and attempt.own_code not in (None, own):
        raise Refused("which-sheet", file=attempt.id, sheet=attempt.own_code, student=person.id, own=own)
    code = find_sheet(store, sheet) if sheet else None
    if not (code or own or attempt.own_code or attempt.submission.refusal):
        raise Refused("no-sheet-code", file=attempt.id)
    return Assign(attempt.id, person.key if finder.marker.students else person.id, code)


def use(store: Store, file: str) -> Use:
    attempt = Finder(store).in_play(file)
    if attempt.doubt:
        remedy = "type its answers into a form" if attempt.submission.refusal else "`assign` says whose it is"
        raise KiaiError(f"{attempt.id} cannot count yet ({attempt.doubt.message}); {remedy}")
    return Use(attempt.id, store.last_run(), alone=False)


def drop(store: Store, file: str) -> Drop:
    return Drop(Finder(store).in_play(file).id)


def void(store: Store, part: str) -> Void:
    return Void(find_part(store, part))


def extend(store: Store, student: str, deadline: datetime) -> Extend:
    usual = store.spec.rules.deadline
    if usual is None:
        raise Refused("no-deadline", folder=store.folder)
    if deadline <= usual or deadline.year not in YEARS:
        raise Refused("extension", deadline=f"{usual:%Y-%m-%d %H:%M}", year=YEARS.stop)
    return Extend(Finder(store).student(student).key, deadline)


def settle(store: Store, ids: Sequence[str]) -> Settle:
    """The marks stand as they are, for whole review items or single doubts. An essay has no mark to stand."""
    review = mark_all(store).review
    pending = {x.id: (x,) for item in review for x in item.doubts} | {item.id: item.doubts for item in review}
    doubts: list[Doubt] = []
    for name in map(str.upper, ids):
        if name not in pending:
            raise KiaiError(f"{name} is not on the review list; `kiai grade {store.folder}` shows it")
        doubts += closable(name, pending[name])
    return settling(doubts)


def closable(name: str, doubts: Iterable[Doubt]) -> list[Doubt]:
    """The doubts of an item that can be left as they are."""
    closing = [x for x in doubts if x.reason != OPEN_QUESTION]
    if not closing:
        raise Refused("settle-open", item=name)
    return closing


def settle_all(store: Store) -> tuple[list[Settle], int]:
    """Leaves what may be work that nobody has read. Also gives how many items stay for that."""
    review = mark_all(store).review
    doubts = [x for item in review for x in item.doubts if not x.is_unread]
    return [settling(doubts)] if doubts else [], sum(any(x.is_unread for x in item.doubts) for item in review)


def settling(doubts: Sequence[Doubt]) -> Settle:
    named = list(dict.fromkeys(f"{x.reason} of {x.student or x.attempt}" for x in doubts))
    about = ", ".join(named[:3]) + (f" and {len(named) - 3:,} more" if named[3:] else "")
    return Settle(tuple(dict.fromkeys(x.id for x in doubts)), about)


def undo(store: Store, first: int, last: int) -> list[Undo]:
    """The reply to an appeal and the mark that came with it are taken back together."""
    log = in_force(store.overrides())
    numbers = {x.number for x in log if first <= x.number <= last}
    if not numbers:
        raise Refused("not-in-force", first=first, last=last, folder=store.folder)
    pairs = ({one.number, other.number} for one, other in pairwise(log) if _is_one_decision(one, other))
    return [Undo(number) for number in sorted(numbers.union(*(x for x in pairs if x & numbers)))]


def _is_one_decision(one: Override, other: Override) -> bool:
    """As the page of appeals logs it: a mark and then the reply, which is the reason of both."""
    mark = one.correction
    return (
        isinstance(mark, SetMark)
        and other.correction == Reply(mark.who, mark.part, one.reason)
        and (other.number, other.reason) == (one.number + 1, one.reason)
    )
