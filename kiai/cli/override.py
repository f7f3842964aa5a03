"""`kiai override`."""

import functools
import re
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import click

from kiai.cli.common import (
    FOLDER,
    JSON,
    PATH,
    TAKES_ANY_TEXT,
    InOrder,
    next_step,
    print_json,
    print_table,
    tell,
)

if TYPE_CHECKING:
    from kiai.store import Store
    from kiai.store.records import Override

_SHEET = click.option("--sheet", metavar="CODE|STUDENT", help="The sheet, by its code or by whose it is.")


@click.group(cls=InOrder, subcommand_metavar="ACTION ...")
@FOLDER
@click.pass_context
def override(context: click.Context, folder: Path) -> None:
    """Correct marks. Each correction is logged, and survives regrading.

    A FILE is its number in the review list or in attempts.csv, such as F12, or the end of its path.
    Students see the reason of a mark, an accepted answer and a voided part in their feedback.

    \b
    Examples:
      kiai override week9 mark s1234567 2b 1.5 --reason "right method, copied wrongly"
      kiai override week9 marks open-questions.xlsx
      kiai override week9 read s1234567 1a "log2(3)"
      kiai override week9 assign F12 s1234567
      kiai override week9 void 3c --reason "the figure was cut off"
      kiai override week9 settle --all
    """
    context.obj = folder


def _action(usage: str, needs_reason: bool = False) -> Callable[[Callable[..., Any]], click.Command]:
    """The decorated function takes the store, and gives the correction to log, or a list of them."""
    name, *arguments = usage.lower().split()
    params: list[click.Parameter] = [click.Argument([x]) for x in arguments]

    def decorate(correct: Callable[..., Any]) -> click.Command:
        @override.command(name, params=params, context_settings=TAKES_ANY_TEXT)
        @click.option("--reason", required=needs_reason, help="Why; it goes into the log.")
        @functools.wraps(correct)
        def command(reason: str | None, **given: Any) -> None:
            from kiai.store import change_store

            folder = click.get_current_context().obj
            with change_store(folder) as store:
                store.follow_spec()
                made = correct(store, **given)
                corrections = made if isinstance(made, list) else [made]
                _confirm(store, _correcting().log(store, corrections, reason or "", _user()))
            next_step("bring the grades up to date", "grade", folder)

        return command

    return decorate


def _correcting() -> ModuleType:
    from kiai.workflows import correcting

    return correcting


def _rulings() -> ModuleType:
    from kiai.workflows import rulings

    return rulings


@_action("mark STUDENT PART POINTS", needs_reason=True)
def _mark(store: "Store", student: str, part: str, points: str) -> object:
    """Give a student's answer so many points."""
    return _correcting().set_mark(store, student, part, points)


@_action("marks")
@click.argument("table", type=PATH)
def _marks(store: "Store", table: Path) -> object:
    """Take marks from a table, as for open questions.

    It has a row per student and a column per part, under a header such as student,3a,3b. An empty cell
    changes nothing. If one row is wrong, no mark is taken.
    """
    from kiai.workflows.marks_table import read_marks

    marks, notes = read_marks(store, table)
    if notes:
        tell(f"Left {len(notes):,} of its cells, which `mark` can still set: {'; '.join(notes[:3])}.")
    return marks


@_action("remark PART TEXT POINTS")
@click.option("--number", type=int, metavar="N", help="Change this remark, for all who got it.")
def _remark(store: "Store", part: str, text: str, points: str, number: int | None) -> object:
    """Add a remark to the rubric of an open question."""
    from kiai.results.corrections import Corrections
    from kiai.workflows import essays

    asked = essays.find_question(store, part)
    return essays.remark(Corrections(store.overrides()), asked, number, text, points, is_retired=False)


@_action("reply STUDENT PART TEXT")
def _reply(store: "Store", student: str, part: str, text: str) -> object:
    """Answer a student's appeal about a part."""
    from kiai.workflows.appeals import reply
    from kiai.workflows.lookup import Finder, part_id

    return reply(store, Finder(store).who(student), part_id(part), text)


@_action("grade STUDENT GRADE", needs_reason=True)
def _grade(store: "Store", student: str, grade: str) -> object:
    """Set a student's whole grade, on the scale of the spec."""
    return _rulings().set_grade(store, student, grade)


@_action("excuse STUDENT")
def _excuse(store: "Store", student: str) -> object:
    """Excuse a student from this assignment: they get no grade."""
    return _rulings().excuse(store, student)


@_action("remove STUDENT")
def _remove(store: "Store", student: str) -> object:
    """Take a student who dropped out off every list. Their work stays stored."""
    return _rulings().remove(store, student)


@_action("read STUDENT PART TEXT")
def _read(store: "Store", student: str, part: str, text: str) -> object:
    """Read a student's answer as this text."""
    return _correcting().read_as(store, student, part, text)


@_action("accept PART ANSWER")
@_SHEET
@click.option("--all-sheets", is_flag=True, help="On every sheet.")
def _accept(store: "Store", part: str, answer: str, sheet: str | None, all_sheets: bool) -> object:
    """Give full marks for a further answer to a part."""
    return _correcting().accept(store, part, answer, sheet, all_sheets)


@_action("assign FILE STUDENT")
@_SHEET
def _assign(store: "Store", file: str, student: str, sheet: str | None) -> object:
    """Say whose a stray file is."""
    return _correcting().assign(store, file, student, sheet)


@_action("pair FILE")
@click.argument("students", metavar="[STUDENT]...", nargs=-1)
@_SHEET
def _pair(store: "Store", file: str, students: tuple[str, ...], sheet: str | None) -> object:
    """Credit a file to its sender and to these students; by default, all whom it names."""
    return _rulings().pair(store, file, students, sheet)


@_action("copy FILE ORIGINAL")
def _copy(store: "Store", file: str, original: str) -> object:
    """Say which upload a typed copy stands in for."""
    return _rulings().copy(store, file, original)


@_action("use FILE")
def _use(store: "Store", file: str) -> object:
    """Put this attempt before the student's others, also if it is late."""
    return _correcting().use(store, file)


@_action("drop FILE")
def _drop(store: "Store", file: str) -> object:
    """Never count this attempt. It stays stored."""
    return _correcting().drop(store, file)


@_action("withdraw DOWNLOAD")
def _withdraw(store: "Store", download: str) -> object:
    """Take back a zip, folder or table that was graded. It stays stored."""
    return _rulings().withdraw(store, download)


@_action("weigh EXERCISE POINTS")
def _weigh(store: "Store", exercise: str, points: str) -> object:
    """Make an exercise worth so many points, for everyone."""
    return _rulings().weigh(store, exercise, points)


@_action("void PART")
def _void(store: "Store", part: str) -> object:
    """Take a part (2b, 1:gain) or an exercise (2) out, for everyone."""
    return _correcting().void(store, part)


@_action("extend STUDENT")
@click.argument("text", metavar="TIME")
def _extend(store: "Store", student: str, text: str) -> object:
    """Give a student a deadline of their own, as "2027-04-20 12:00". A date alone is the end of that day."""
    from kiai.files.toml import local_moment

    try:
        deadline = local_moment(text)
    except (ValueError, OverflowError):
        raise click.BadParameter(
            f'{text!r} is no date; write it like 2027-04-20 or "2027-04-20 12:00"', param_hint="TIME"
        ) from None
    return _correcting().extend(store, student, deadline)


@_action("settle")
@click.argument("items", metavar="[ITEM]...", nargs=-1)
@click.option(
    "--all", "everything", is_flag=True, help="All on the review list now, except work that was not read."
)
def _settle(store: "Store", items: tuple[str, ...], everything: bool) -> object:
    """Close review items, and let the marks stand as they are."""
    if bool(items) == everything:
        raise click.UsageError("name items from the review list, such as R3FA91C20B, or give --all")
    if items:
        return _correcting().settle(store, items)
    settled, left = _correcting().settle_all(store)
    if left:
        tell(f"Still in review, as nobody has read or marked their work: {left:,}. Each needs a decision.")
    return settled


@_action("undo")
@click.argument("numbers", metavar="NUMBER[-NUMBER]")
def _undo(store: "Store", numbers: str) -> object:
    """Take overrides back, by their numbers in the log."""
    span = re.fullmatch(r"([0-9]{1,9})(?:-([0-9]{1,9}))?", numbers)
    if not span:
        raise click.UsageError("give a number from the log, such as 12, or a range, such as 12-40")
    return _correcting().undo(store, int(span[1]), int(span[2] or span[1]))


@override.command()
@JSON
@click.pass_obj
def log(folder: Path, as_json: bool) -> None:
    """Show all overrides."""
    from kiai.store import open_store
    from kiai.workflows.log_words import LogWords

    with open_store(folder) as store:
        overrides, in_words = store.overrides(), LogWords(store.roster())
    if as_json:
        print_json(overrides)
        return
    print_table(
        (x.number, f"{x.time:%Y-%m-%d %H:%M}", x.by, in_words(x), x.further_reason) for x in overrides
    )
    next_step("apply them" if overrides else "as there are none, see what needs one", "grade", folder)


def _confirm(store: "Store", logged: Sequence["Override"]) -> None:
    from kiai.workflows.log_words import LogWords

    if not logged:
        tell("Nothing was logged: these are the marks that stand already.")
    elif logged[2:]:
        parts = ", ".join(sorted({getattr(x.correction, "part", "") for x in logged}))
        tell(
            f"Overrides {logged[0].number}-{logged[-1].number}: {len(logged):,} in all"
            + (f", for {parts}" if parts else "")
        )
    else:
        for entry in logged:
            tell(f"Override {entry.number}: {LogWords(store.roster())(entry)}")


def _user() -> str:
    import getpass

    try:
        return getpass.getuser()
    except (OSError, KeyError):
        return ""
