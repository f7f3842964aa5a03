"""Staff's corrections: each is checked against the assignment, and then logged."""

import re
from collections.abc import Iterable, Sequence
from datetime import datetime

from msgspec.structs import asdict

from grader import answers
from grader.names import Names
from grader.notes import Unreadable
from kiai.results.attempts import Attempt
from kiai.results.corrections import in_force
from kiai.results.grading import mark_all
from kiai.results.records import OPEN_QUESTION, PartResult
from kiai.store import Store
from kiai.store.records import (
    Accept,
    Assign,
    Correction,
    Drop,
    Extend,
    Override,
    ReadAs,
    SetMark,
    Settle,
    Undo,
    Use,
    Void,
)
from kiai.workflows.lookup import Finder, find_part, find_sheet, part_id
from kiai_engine.errors import KiaiError
from kiai_engine.exact import Rational
from kiai_engine.keys.open import OpenKey
from kiai_engine.rounding import amount, rounded

# Not 1/2 or 50%: those may be meant as a share of the part's points.
_POINTS = re.compile(r"(?=[.,]?[0-9])([0-9]{0,6})(?:[.,]([0-9]{0,20}))?")


def log(store: Store, corrections: Iterable[Correction], reason: str, by: str) -> list[Override]:
    """All of them, or none."""
    now = datetime.now().replace(microsecond=0)
    overrides = [
        Override(n, now, by, reason, x) for n, x in enumerate(corrections, len(store.overrides()) + 1)
    ]
    for override in overrides:
        store.put("override", str(override.number), override)
    store.commit()
    return overrides


def described(override: Override) -> str:
    def shown(value: object) -> str:
        if isinstance(value, tuple):
            return " ".join(value[:3]) + f" and {len(value) - 3:,} more" * (len(value) > 3)
        return amount(value) if isinstance(value, Rational) else " ".join(str(value).split())[:60]

    correction = override.correction
    facts = (
        f"{name} {shown(x)}"
        for name, x in asdict(correction).items()
        if x not in (None, "") and name != "run"
    )
    return f"{correction.__struct_config__.tag} ({', '.join(facts)})"


def set_mark(store: Store, student: str, part: str, points: str) -> SetMark:
    finder = Finder(store)
    attempt = finder.work(student)
    return mark_for(attempt, part_of(marked_parts(finder, attempt), part), points)


def marked_parts(finder: Finder, attempt: Attempt) -> Sequence[PartResult]:
    return finder.marker.scorer.score(attempt, finder.marker.sheet(attempt.sheet), 0)[0].parts


def part_of(parts: Sequence[PartResult], text: str) -> PartResult:
    for part in parts:
        if part.id == part_id(text):
            return part
    raise KiaiError(f"their sheet has no part {text!r}; it has {', '.join(x.id for x in parts)}")


def mark_for(attempt: Attempt, part: PartResult, text: str) -> SetMark:
    number = _POINTS.fullmatch(text.strip())
    if not number:
        raise KiaiError(f"{text[:40]!r} for {part.id} is not a number of points; write it like 2, 1.5 or 1,5")
    whole, decimals = number.groups("")
    points = Rational(int(whole + decimals), 10 ** len(decimals))
    points = part.max if points == rounded(part.max, 2) else points  # as the sheet prints it
    if points > part.max:
        worth = f"is worth 0 to {amount(part.max)} points" if part.max else "does not count"
        raise KiaiError(f"part {part.id} {worth}, so it cannot get {text}")
    return SetMark(*_answer(attempt, part.id), points)


def read_as(store: Store, student: str, part: str, text: str) -> ReadAs:
    from kiai.compose.notes import unreadable_line

    finder = Finder(store)
    attempt = finder.work(student)
    if not attempt.id:
        raise KiaiError(f"no work of {student} counts yet; `assign` or `use` makes a file count")
    marked = part_of(marked_parts(finder, attempt), part)
    variant, own = next(
        (x, y) for name, x, y in finder.marker.sheet(attempt.sheet).parts() if name == marked.id
    )
    if isinstance(own.key, OpenKey):
        raise KiaiError(f"{marked.id} is an open question; `mark` gives it points")
    try:
        answers.read(text, own.key, Names.of(variant))
    except Unreadable as error:
        raise KiaiError(f"{text!r} cannot be read either. {unreadable_line(error.note, 'en')}") from None
    return ReadAs(*_answer(attempt, marked.id), text)


def _answer(attempt: Attempt, part: str) -> tuple[str, str, str, str]:
    return attempt.who or "", attempt.sheet or "", part, attempt.evidence(part)


def accept(store: Store, part: str, text: str, sheet: str | None, all_sheets: bool) -> Accept:
    if not text.strip():
        raise KiaiError("an empty answer cannot be accepted; `void` takes a part out for everyone")
    if sheet is None and not all_sheets and len(store.issued()) > 1:
        raise KiaiError(
            "each sheet has its own answers: add --sheet with a code or a student, or --all-sheets"
        )
    if part_id(part).isdigit():
        raise KiaiError(f"{part} is a whole exercise; name one part, such as {part}a")
    code = find_sheet(store, sheet) if sheet else None
    return Accept(find_part(store, part, code), text, code)


def assign(store: Store, file: str, student: str, sheet: str | None) -> Assign:
    finder = Finder(store)
    attempt, person = _in_play(finder, file), finder.student(student)
    own = finder.marker.sheet_of(person.key)
    if sheet is None and own and attempt.sheet not in (None, own):
        raise KiaiError(
            f"{attempt.id} has the code {attempt.sheet}, and the sheet of {person.id} is {own}; "
            "say with --sheet which one it is to be marked against"
        )
    code = find_sheet(store, sheet) if sheet else own or attempt.sheet
    if code is None and not attempt.submission.refusal:
        raise KiaiError(f"{attempt.id} has no usable sheet code; add --sheet CODE")
    return Assign(attempt.id, person.key if finder.marker.students else person.id, code)


def use(store: Store, file: str) -> Use:
    attempt = _in_play(Finder(store), file)
    if attempt.doubt:
        remedy = "type its answers into a form" if attempt.submission.refusal else "`assign` says whose it is"
        raise KiaiError(f"{attempt.id} cannot count yet ({attempt.doubt.message}); {remedy}")
    return Use(attempt.id, store.last_run())


def drop(store: Store, file: str) -> Drop:
    return Drop(_in_play(Finder(store), file).id)


def _in_play(finder: Finder, file: str) -> Attempt:
    attempt = finder.attempt(file)
    if attempt.id in finder.marker.corrections.dropped:
        raise KiaiError(f"{attempt.id} has been dropped; `undo` takes that back")
    return attempt


def void(store: Store, part: str) -> Void:
    return Void(find_part(store, part))


def extend(store: Store, student: str, deadline: datetime) -> Extend:
    if store.spec.rules.deadline is None:
        raise KiaiError(f"{store.folder} has no deadline; set one in its spec, and run `kiai sheet` again")
    return Extend(Finder(store).student(student).key, deadline)


def settle(store: Store, items: Sequence[str] | None) -> Settle:
    """The marks stand as they are. None is all that is pending, except open questions: those have no mark."""
    pending = {item.id: item.reason for item in mark_all(store).review}
    wanted = (
        [x for x in pending if pending[x] != OPEN_QUESTION] if items is None else [x.upper() for x in items]
    )
    if unknown := [item for item in wanted if item not in pending]:
        raise KiaiError(f"{unknown[0]} is not on the review list; `kiai grade {store.folder}` shows it")
    if not wanted:
        raise KiaiError(
            "nothing is waiting for review" + ", except open questions; use `marks`" * bool(pending)
        )
    return Settle(tuple(wanted))


def undo(store: Store, first: int, last: int) -> list[Undo]:
    numbers = [x.number for x in in_force(store.overrides()) if first <= x.number <= last]
    if not numbers:
        wanted = f"{first} to {last}" if last != first else first
        raise KiaiError(f"no override {wanted} is in force; `kiai override {store.folder} log` lists them")
    return [Undo(number) for number in numbers]
