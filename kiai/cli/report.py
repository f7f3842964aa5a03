"""`kiai report`."""

from pathlib import Path

import click

from kiai.cli.common import (
    FOLDER,
    JSON,
    PATH,
    next_step,
    print_json,
    tell,
    tell_notes,
)
from kiai_engine.messages import counted


@click.command()
@FOLDER
@click.option("--out", type=PATH, metavar="FILE", help="[default: DIR/report.html]")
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
    from kiai.workflows.folder import REPORT, update_all

    with change_store(folder) as store:
        facts = study(store)
        name = str(out.resolve()) if out else REPORT
        (path,), edited = update_all(store, {name: page(store, facts).encode()})
    if as_json:
        print_json(facts)
    tell_notes(edited)
    tell(f"{path}: on the work of {counted(len(facts.grades), 'student')}.")
    if facts.copying:
        pairs = ", ".join(f"{flag.student} (sheet of {flag.owner or flag.sheet})" for flag in facts.copying)
        tell(f"Wrong answers that are right on another sheet, for a person to judge: {pairs}")
    next_step("fill the gradebook", "gradebook", folder, "export.csv", "--column", "NAME")
