"""Finding the sheet, student or file that a member of staff names."""

import re

from kiai.formats.codes import read_code
from kiai.formats.students import Student, plain_id
from kiai.marking.corrections import Corrections
from kiai.marking.grading import attempts_in, mark_all
from kiai.marking.placing import Attempt
from kiai.marking.results import Result
from kiai.store import Store
from kiai_engine.errors import KiaiError


def find_sheet(store: Store, text: str) -> str:
    """By its code or version, or by the student whose own it is."""
    code, student = read_code(text), store.roster().find(text)
    for issued in store.issued():
        if issued.code == code or issued.version == text.upper() or (student and issued.owner == student.key):
            return issued.code
    raise KiaiError(f"{store.folder} has no sheet with the code {text!r}, nor a student with that id")


def find_student(store: Store, text: str) -> Student:
    """By id, e-mail address or name. Without a class list, any id is a student."""
    roster = store.roster()
    if not len(roster):
        return Student(text)
    found = (student,) if (student := roster.find(text)) else roster.named(text)
    if len(found) != 1:
        several = f"could be {' or '.join(x.id for x in found)}" if found else "is not on the class list"
        raise KiaiError(f"{text!r} {several}. To add a student, run `kiai sheet` again with the new list.")
    return found[0]


def find_attempt(store: Store, text: str) -> Attempt:
    """By its number, such as F12, or by the end of its path."""
    attempts = attempts_in(store, Corrections(store.overrides()))
    tail = "/" + text.replace("\\", "/").removeprefix("./").lstrip("/")
    found = [x for x in attempts if x.id == text.upper()]
    found = found or [
        x for x in attempts if any(f"/{y}".endswith(tail) for y in (x.submission.path, x.submission.source))
    ]
    if len(found) != 1:
        several = f"fits {', '.join(x.id for x in found[:8])}" if found else "fits no file that was handed in"
        raise KiaiError(f"{text!r} {several}; name one by its number in the review list, such as F12")
    return found[0]


def find_result(store: Store, text: str) -> Result:
    """Of a student, or for work that names nobody, of its file."""
    if len(store.roster()):
        whos = {find_student(store, text).key}
    else:
        attempts = attempts_in(store, Corrections(store.overrides()))
        whos = {x.who for x in attempts if x.who and x.student and x.student.key == plain_id(text)}
        whos = whos or {find_attempt(store, text).who or ""}
    results = mark_all(store, only=whos).results
    if len(results) > 1:
        raise KiaiError(
            f"{text} answered several sheets; name the file: {', '.join(x.file or '' for x in results)}"
        )
    if not results or not results[0].parts:
        raise KiaiError(
            f"no work of {text} counts yet; `kiai override {store.folder} assign` or `use` makes a file count"
        )
    return results[0]


def part_id(text: str) -> str:
    return re.sub(r"[\s.()]", "", text).lower()
