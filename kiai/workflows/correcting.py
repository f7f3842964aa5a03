"""Staff's corrections: each is checked against the assignment, and then logged."""

from datetime import datetime

from grader import ladder
from grader.names import Names
from grader.notes import Unreadable
from kiai.marking.corrections import in_force
from kiai.marking.grading import mark_all
from kiai.marking.results import PartResult, Result
from kiai.store import Store
from kiai.store.records import (
    Accept,
    Assign,
    Correction,
    Extend,
    Override,
    ReadAs,
    SetMark,
    Settle,
    Undo,
    Use,
    Void,
)
from kiai.workflows.lookup import find_attempt, find_result, find_sheet, find_student, part_id
from kiai_engine.errors import KiaiError
from kiai_engine.exact import rational
from kiai_engine.rounding import amount


def log(store: Store, correction: Correction, reason: str, by: str) -> Override:
    override = Override(
        len(store.overrides()) + 1, datetime.now().replace(microsecond=0), by, reason, correction
    )
    store.put("override", str(override.number), override)
    store.commit()
    return override


def set_mark(store: Store, student: str, part: str, points: str) -> SetMark:
    result = find_result(store, student)
    marked, given = _part_of(result, part), rational(points.replace(",", "."))
    if not 0 <= given <= marked.max:
        raise KiaiError(
            f"part {marked.id} of {result.label} is worth 0 to {amount(marked.max)} points, not {points}"
        )
    return SetMark(result.who, marked.id, marked.mark.typed, given)


def read_as(store: Store, student: str, part: str, text: str) -> ReadAs:
    from kiai.texts.notes import unreadable_line

    result = find_result(store, student)
    marked = _part_of(result, part)
    variant, own = next((x, y) for name, x, y in store.sheet(result.sheet).parts() if name == marked.id)
    try:
        ladder.read(text, own.key, Names(variant.dutch, store.spec.paper.language))
    except Unreadable as error:
        raise KiaiError(f"{text!r} cannot be read either. {unreadable_line(error.note, 'en')}") from None
    return ReadAs(result.who, marked.id, marked.mark.typed, text)


def accept(store: Store, part: str, text: str, sheet: str | None, all_sheets: bool) -> Accept:
    if not text.strip():
        raise KiaiError("an empty answer cannot be accepted; `void` takes a part out for everyone")
    if sheet is None and not all_sheets and len(store.issued()) > 1:
        raise KiaiError(
            "each sheet has its own answers: add --sheet with a code or a student, or --all-sheets"
        )
    code = find_sheet(store, sheet) if sheet else None
    return Accept(_existing_part(store, part, code), text, code)


def assign(store: Store, file: str, student: str, sheet: str | None) -> Assign:
    attempt, person = find_attempt(store, file), find_student(store, student)
    if attempt.form is None:
        raise KiaiError(
            f"{attempt.id} holds no answers that can be read; type them into a form, and grade that"
        )
    issued, listed = store.issued(), len(store.roster()) > 0
    own = next((x.code for x in issued if x.student == person.key), None if issued[1:] else issued[0].code)
    if sheet is None and own and attempt.sheet not in (None, own):
        raise KiaiError(
            f"{attempt.id} has the code {attempt.sheet}, and the sheet of {person.id} is {own}; "
            "say with --sheet which one it is to be marked against"
        )
    code = find_sheet(store, sheet) if sheet else own or attempt.sheet
    if code is None:
        raise KiaiError(f"{attempt.id} has no usable sheet code; add --sheet CODE")
    return Assign(attempt.id, person.key if listed else person.id, code)


def use(store: Store, file: str) -> Use:
    attempt = find_attempt(store, file)
    if attempt.doubt:
        raise KiaiError(f"{attempt.id} cannot count yet: {attempt.doubt.message}. `assign` says whose it is.")
    return Use(attempt.id)


def void(store: Store, part: str) -> Void:
    name = part_id(part)
    _existing_part(store, f"{name}a" if name.isdigit() else name, None)
    return Void(name)


def extend(store: Store, student: str, deadline: datetime) -> Extend:
    if store.spec.rules.deadline is None:
        raise KiaiError(f"{store.folder} has no deadline; set one in its spec, and run `kiai sheet` again")
    return Extend(find_student(store, student).key, deadline)


def settle(store: Store, items: tuple[str, ...] | None) -> Settle:
    """The marks stand as they are. None is all that is pending."""
    pending = [item.id for item in mark_all(store).review]
    wanted = pending if items is None else [item.upper() for item in items]
    if unknown := [item for item in wanted if item not in pending]:
        raise KiaiError(f"{unknown[0]} is not on the review list; `kiai grade {store.folder}` shows it")
    if not wanted:
        raise KiaiError("nothing is waiting for review")
    return Settle(tuple(wanted))


def undo(store: Store, number: int) -> Undo:
    if all(override.number != number for override in in_force(store.overrides())):
        raise KiaiError(f"no override {number} is in force; `kiai override {store.folder} log` lists them")
    return Undo(number)


def _part_of(result: Result, text: str) -> PartResult:
    for part in result.parts:
        if part.id == part_id(text):
            return part
    raise KiaiError(
        f"the sheet of {result.label} has no part {text!r}; it has {', '.join(x.id for x in result.parts)}"
    )


def _existing_part(store: Store, text: str, code: str | None) -> str:
    codes = [code] if code else [issued.code for issued in store.issued()]
    if not any(name == part_id(text) for x in codes for name, _, _ in store.sheet(x).parts()):
        raise KiaiError(f"there is no part {text!r}; write it like 2b")
    return part_id(text)
