"""`kiai gradebook`."""

from collections.abc import Sequence
from pathlib import Path

import click

from kiai.cli.common import FOLDER, next_step, tell


@click.command()
@FOLDER
@click.argument("export", type=click.Path(path_type=Path))
@click.option(
    "--column", metavar="NAME", help="The grade item; a new one is added.  [default: the spec's title]"
)
@click.option("--out", type=click.Path(path_type=Path), metavar="FILE", help="[default: DIR/gradebook.csv]")
@click.option(
    "--accept-pending", is_flag=True, help="Also fill in students with an open review item, as marked now."
)
def gradebook(folder: Path, export: Path, column: str | None, out: Path | None, accept_pending: bool) -> None:
    """Fill one column of your Brightspace, Canvas or Moodle export, ready to import.

    A student who handed in nothing, or has an open review item, is left empty.

    \b
    Example:
      kiai gradebook week9 export.csv --column "Week 9"
    """
    from kiai.classroom.origin import Platform
    from kiai.store import change_store
    from kiai.workflows.folder import GRADEBOOK, edited_notes, update
    from kiai.workflows.gradebook import fill
    from kiai_engine.messages import counted
    from kiai_engine.rounding import amount

    with change_store(folder) as store:
        column = column or store.spec.paper.title
        if not column:
            raise click.UsageError("say with --column which grade item to fill")
        filled, held, maximum, strays, is_ahead = fill(store, export, column, accept_pending)
        name = str(out.resolve()) if out else GRADEBOOK
        path = update(store, name, filled.data)
    notes = edited_notes(folder, {name: path})
    notes += [f"the review list has {counted(strays, 'file')} that may be anyone's"] * bool(strays)
    notes += ["grades.csv and the feedback do not have the latest marks; run `kiai grade`"] * is_ahead
    if filled.added and filled.platform is Platform.MOODLE:
        notes.append(f"{export} is not an export of Brightspace or Canvas, so it was taken for Moodle's")
    for note in notes:
        tell(f"Note: {note}.")
    item = f"{'the new item' if filled.added else 'the item'} {filled.heading!r}"
    tell(f"{path}: {counted(filled.filled, 'grade')} out of {amount(maximum)}, in {item}.")
    _name("Left empty until their review items are settled", [x.id for x in held])
    _name("Not in the export", [x.id for x in filled.missing])
    _name("In the export, but not in this assignment", [x.id for x in filled.unknown])
    _name("Had another grade in the export", [f"{x.id} ({old})" for x, old in filled.replaced])
    if held or strays:
        next_step("see what is pending", "grade", folder)
    else:
        next_step(f"import it in {filled.platform.title()}; for the class's statistics", "report", folder)


def _name(what: str, students: Sequence[str]) -> None:
    if students:
        tell(f"{what} ({len(students)}): {', '.join(students)}")
