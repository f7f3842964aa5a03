"""`kiai gradebook`."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from kiai.cli.common import (
    FOLDER,
    PATH,
    next_step,
    tell,
    tell_notes,
    workers,
)
from kiai.cli.course import tell_about
from kiai_engine.messages import counted

if TYPE_CHECKING:
    from kiai.workflows.gradebook import Gradebook


@click.command()
@FOLDER
@click.argument("export", type=PATH)
@click.option(
    "--column",
    metavar="NAME",
    help="The grade item, or for a course that of its total; a new one is added.  [default: the title]",
)
@click.option(
    "--max",
    "maximum",
    metavar="POINTS",
    help="What the item is out of on the platform. Needed where the export does not say, as with Moodle.",
)
@click.option("--out", type=PATH, metavar="FILE", help="[default: DIR/gradebook.csv]")
@click.option(
    "--accept-pending", is_flag=True, help="Also fill in students with an open review item, as marked now."
)
def gradebook(
    folder: Path,
    export: Path,
    column: str | None,
    maximum: str | None,
    out: Path | None,
    accept_pending: bool,
) -> None:
    """Fill in your Brightspace, Canvas or Moodle export, ready to import.

    The import changes only the cells of students who get a grade: not of those who handed in nothing, have
    an open review item, or whose extension still runs. For a course it fills a column per assignment.

    \b
    Examples:
      kiai gradebook week9 export.csv --column "Week 9"
      kiai gradebook week9 moodle.csv --column "Week 9" --max 10
      kiai gradebook ai2027 export.csv --column "Final grade"
    """
    from kiai.course.plan import is_course
    from kiai.store import change_store
    from kiai.workflows.folder import GRADEBOOK, update_all
    from kiai.workflows.gradebook import fill, notes

    name = str(out.resolve()) if out else GRADEBOOK
    if is_course(folder):
        _of_a_course(folder, export, column, maximum, name, accept_pending)
        return
    with change_store(folder) as store:
        column = column or store.spec.paper.title
        if not column:
            raise click.UsageError("say with --column which grade item to fill")
        book = fill(store, export, column, accept_pending, maximum)
        (path,), edited = update_all(store, {name: book.filled.data})
    tell_notes([*edited, *notes(book)])
    _tell_filled(path, book)
    if book.held or book.strays:
        next_step("see what is pending", "grade", folder)
    else:
        next_step(
            f"import it in {book.export.platform.title()}; for the class's statistics", "report", folder
        )


def _of_a_course(
    folder: Path, export: Path, total: str | None, maximum: str | None, name: str, accept_pending: bool
) -> None:
    from kiai.course.gradebook import fill_all
    from kiai.course.overview import surveying
    from kiai.workflows.folder import update_all

    with surveying(folder, workers()) as (store, whole):
        upload = fill_all(whole, export, total, maximum, accept_pending)
        (path,), edited = update_all(store, {name: upload.data})
    tell_about(whole)
    tell_notes([*edited, *upload.notes])
    for book in upload.books:
        _tell_filled(path, book)
    tell(f"Next, import it in {upload.books[0].export.platform.title()}.")


def _tell_filled(path: Path, book: "Gradebook") -> None:
    from kiai.workflows.gradebook import left_and_replaced
    from kiai_engine.rounding import amount

    item = f"{'the new item' if book.export.is_new else 'the item'} {book.export.heading!r}"
    tell(f"{path}: {counted(book.filled.filled, 'grade')} out of {amount(book.maximum)}, in {item}.")
    for heading, students in left_and_replaced(book).items():
        tell(f"{heading} ({len(students)}): {', '.join(students)}")
