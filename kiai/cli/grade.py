"""`kiai grade`."""

from pathlib import Path

import click

from kiai.cli.common import FOLDER, FORMAT, JSON, PATH, workers


@click.command()
@FOLDER
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=PATH)
@click.option(
    "--feedback/--no-feedback",
    default=None,
    help="Feedback holds the solutions.  [default: each waits until nobody can hand that question in]",
)
@click.option(
    "--format",
    "feedback_format",
    type=FORMAT,
    help="Of the feedback files.  [default: html]",
)
@click.option("--dry-run", is_flag=True, help="Show what would change, and store and write nothing.")
@JSON
def grade(
    folder: Path,
    paths: tuple[Path, ...],
    feedback: bool | None,
    feedback_format: str | None,
    dry_run: bool,
    as_json: bool,
) -> None:
    """Store submissions, and mark all that is stored.

    A PATH is a filled-in form, a table with a row per student, a folder, or a platform's zip. With no PATH,
    the forms that were typed into in DIR/handout are taken.

    \b
    Examples:
      kiai grade week1
      kiai grade week1 my-answers.txt
      kiai grade week9 submissions.zip --dry-run
    """
    from kiai.cli.outcome import conclude, print_outcome
    from kiai.workflows.grading import grade

    outcome = grade(
        folder, paths, feedback=feedback, feedback_format=feedback_format, dry_run=dry_run, workers=workers()
    )
    print_outcome(folder, outcome, dry_run, as_json)
    conclude(folder, paths, outcome, dry_run)
