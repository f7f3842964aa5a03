"""`kiai report`."""

from pathlib import Path

import click

from kiai.cli.common import FOLDER, JSON, next_step, print_json, tell


@click.command()
@FOLDER
@click.option("--out", type=click.Path(path_type=Path), metavar="FILE", help="[default: DIR/report.html]")
@JSON
def report(folder: Path, out: Path | None, as_json: bool) -> None:
    """Write one page on how the class did: grades, parts, slips, and answers that may be copied.

    The page is for staff: it names students and shows answers.

    \b
    Example:
      kiai report week9
    """
    from kiai.report import page, study
    from kiai.store import change_store
    from kiai.workflows.folder import REPORT, edited_notes, update
    from kiai_engine.messages import counted

    with change_store(folder) as store:
        facts = study(store)
        name = str(out.resolve()) if out else REPORT
        path = update(store, name, page(store, facts).encode())
    if as_json:
        print_json(facts)
    for note in edited_notes(folder, {name: path}):
        tell(f"Note: {note}.")
    tell(f"{path}: on the work of {counted(len(facts.grades), 'student')}.")
    if facts.copying:
        pairs = ", ".join(f"{flag.student} (sheet of {flag.owner or flag.sheet})" for flag in facts.copying)
        tell(f"Wrong answers that are right on another sheet, for a person to judge: {pairs}")
    next_step("fill the gradebook", "gradebook", folder, "export.csv", "--column", "NAME")
