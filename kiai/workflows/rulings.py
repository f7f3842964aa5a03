"""Staff's decisions about whole students, exercises and downloads."""

from collections.abc import Sequence
from pathlib import PurePosixPath

from kiai.results.corrections import in_force
from kiai.results.scoring import grade_of
from kiai.store import Store
from kiai.store.records import Copy, Excuse, Remove, SetGrade, Share, Weigh, Withdraw
from kiai.workflows.correcting import read_points
from kiai.workflows.lookup import Finder, find_part, find_sheet
from kiai.workflows.receiving import downloads
from kiai.workflows.refusals import Refused
from kiai_engine.errors import KiaiError
from kiai_engine.exact import ONE, ZERO, Rational
from kiai_engine.rounding import amount, rounded

_MOST_POINTS = 1000


def set_grade(store: Store, student: str, text: str) -> SetGrade:
    finder, scale = Finder(store), store.spec.rules.scale
    result, grade = finder.marker.mark(finder.who(student)).result, read_points(text, "the grade")
    ends = {"dutch": (ONE, Rational(10)), "percent": (ZERO, Rational(100)), "points": (ZERO, result.max)}
    (bottom, top), decimals = ends[scale], 2 if scale == "points" else 1
    if not bottom <= grade <= top or grade != rounded(grade, decimals):
        step = amount(Rational(1, 10**decimals))
        raise Refused("no-grade", bottom=amount(bottom), top=amount(top), step=step, text=text)
    return SetGrade(result.who, store.last_run(), grade, scale, grade_of(result, scale))


def excuse(store: Store, student: str) -> Excuse:
    return Excuse(Finder(store).who(student), store.last_run())


def remove(store: Store, student: str) -> Remove:
    return Remove(Finder(store).who(student), store.last_run())


def weigh(store: Store, exercise: str, text: str) -> Weigh:
    number, points = find_part(store, exercise), read_points(text, f"exercise {exercise}")
    if not number.isdigit():
        raise KiaiError(f"{exercise} is a part; only a whole exercise, such as 2, can be reweighed")
    if not 0 < points <= _MOST_POINTS:
        raise KiaiError(
            f"an exercise is worth more than 0 and at most {_MOST_POINTS} points; `void` takes one out"
        )
    return Weigh(int(number), points)


def pair(store: Store, file: str, students: Sequence[str], sheet: str | None) -> Share:
    """Its sender is credited in any case, and without `students` also those whom the form names."""
    finder = Finder(store)
    attempt, has_list = finder.in_play(file), bool(finder.marker.students)
    named = [*map(finder.student, students)] or [*attempt.partners]
    sender = [attempt.student] if attempt.student and (has_list or not attempt.partners) else []
    people = tuple(dict.fromkeys(x.key if has_list else x.id for x in (*sender, *named)))
    if len(people) < 2:
        raise Refused("no-pair", file=attempt.id)
    code = find_sheet(store, sheet) if sheet else attempt.sheet
    if code is None:
        raise Refused("no-sheet-code", file=attempt.id)
    is_assumed = attempt.is_sheet_assumed and not sheet and code == finder.marker.sheet_of(people[0])
    return Share(attempt.id, people, None if is_assumed else code)


def copy(store: Store, file: str, original: str) -> Copy:
    finder = Finder(store)
    typed, source = finder.in_play(file), finder.in_play(original)
    if typed.doubt or typed is source:
        raise Refused("no-copy", file=typed.id, original=source.id)
    if typed.who != (source.doubt.who if source.doubt else source.who):
        raise Refused("copy-of-another", file=typed.id, original=source.id)
    return Copy(typed.id, source.id)


def withdraw(store: Store, text: str) -> Withdraw:
    """The latest download of that name. A file that another download holds too stays."""
    taken = {x.correction.download for x in in_force(store.overrides()) if isinstance(x.correction, Withdraw)}
    standing = {name: x for name, x in downloads(store).items() if name not in taken}
    tail = "/" + PurePosixPath(text.replace("\\", "/")).as_posix().lstrip("/")
    found = [name for name, x in standing.items() if f"/{x.path}".endswith(tail)]
    if not found:
        known = ", ".join(x.path for x in list(standing.values())[-8:]) or "none"
        raise KiaiError(f"nothing was graded under the name {text!r}; the latest downloads are: {known}")
    download = standing.pop(found[-1])
    elsewhere = {number for other in standing.values() for number in other.submissions}
    return Withdraw(download.path, found[-1], tuple(x for x in download.submissions if x not in elsewhere))
