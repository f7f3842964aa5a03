"""`kiai grade`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kiai.cli.common import FOLDER, JSON, next_step, print_json, print_table, show, tell, workers
from kiai.render import FORMATS

if TYPE_CHECKING:
    from kiai.marking.results import Result, ReviewItem
    from kiai.workflows.grading import Change, Outcome
    from kiai_engine.exact import Rational

_SHOWN_IN_FULL = 2
_LISTED = 40


@click.command()
@FOLDER
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--feedback/--no-feedback",
    default=None,
    help="Feedback holds the solutions.  [default: write it, once the deadline has passed]",
)
@click.option(
    "--format",
    "feedback_format",
    type=click.Choice(FORMATS, case_sensitive=False),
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
    from kiai.workflows.grading import grade

    outcome = grade(
        folder, paths, feedback=feedback, feedback_format=feedback_format, dry_run=dry_run, workers=workers()
    )
    if as_json:
        _print_json(folder, outcome)
    else:
        _print_marks(folder, outcome)
        _print_changes(outcome.changes)
        print_review(outcome.grading.review)
    _conclude(folder, paths, outcome, dry_run)


def _print_json(folder: Path, outcome: "Outcome") -> None:
    from msgspec.structs import asdict

    from kiai.marking.scoring import grade_of
    from kiai.store import open_store

    with open_store(folder) as store:
        scale = store.spec.rules.scale
    results = [
        {
            "sheet": result.sheet,
            "student": result.student and result.student.id,
            "score": result.score,
            "max": result.max,
            "grade": grade_of(result, scale),
            "file": result.file,
            "parts": [
                {"id": x.id, "typed": x.mark.typed, "read_as": x.mark.read_as, "verdict": x.mark.verdict}
                | {"points": x.points, "max": x.max, "slip": x.mark.slip}
                for x in result.parts
            ],
        }
        for result in outcome.grading.results
    ]
    review = [
        {"id": x.id} | {k: v for k, v in asdict(x).items() if k != "who"} for x in outcome.grading.review
    ]
    print_json({"results": results, "review": review, "changes": [x._asdict() for x in outcome.changes]})


def _print_marks(folder: Path, outcome: "Outcome") -> None:
    results = outcome.grading.results
    if 0 < len(outcome.named) <= _SHOWN_IN_FULL:
        _print_feedback(folder, outcome.named)
    if 0 < len(results) <= _LISTED:
        print_table((x.label, x.sheet, f"{_points(x.score)} / {_points(x.max)}") for x in results)


def _print_feedback(folder: Path, results: Sequence["Result"]) -> None:
    from kiai.render import render
    from kiai.store import open_store
    from kiai.texts.feedback import feedback

    with open_store(folder) as store:
        for result in results:
            document = feedback(
                store.spec, store.sheet(result.sheet), store.wordings(result.sheet), result, brief=True
            )
            show(render(document, "txt").decode())


def _print_changes(changes: Sequence["Change"]) -> None:
    changed = [change for change in changes if change.before is not None]
    if changed:
        show("\nChanged since the last run:")
    for change in changed:
        parts = ", ".join(f"{part} {_points(old)} → {_points(new)}" for part, old, new in change.parts)
        show(
            f"  {change.student}: {_points(change.before)} → {_points(change.after)}"
            + f" ({parts})" * bool(parts)
        )


def print_review(items: Sequence["ReviewItem"]) -> None:
    if items:
        show("\nFor review:")
    for item in items[:_LISTED]:
        whose = f", {item.student[:40]}" if item.student else ""
        place = f"{item.file}:{item.line}" if item.line else item.file
        show(f"  {item.id}  {item.reason} ({item.attempt}{whose})\n    {place}: {item.message}")
    if items[_LISTED:]:
        show(f"  … and {len(items) - _LISTED:,} more, in review.csv.")


def _points(points: "Rational | None") -> str:
    from kiai_engine.rounding import amount

    return "none" if points is None else amount(points)


def _conclude(folder: Path, paths: Sequence[Path], outcome: "Outcome", dry_run: bool) -> None:
    from kiai.workflows.files import FEEDBACK, HANDOUT

    results, review = outcome.grading
    marked, new = sum(x.score is not None for x in results), sum(x.before is None for x in outcome.changes)
    for warning in outcome.warnings:
        tell(f"Note: {warning}.")
    if not marked and not review:
        tell(
            f"Nothing has been handed in yet. Type answers into a form in {folder / HANDOUT}, or name a file."
        )
        next_step("when there are answers", "grade", folder, "answers.txt")
        return
    missing = f", {len(results) - marked:,} without work that counts" * (len(results) > marked)
    tell(f"\n{marked:,} marked ({new:,} new){missing}, {len(review):,} for review.")
    if dry_run:
        next_step("to store this", "grade", folder, *paths)
        return
    tell(f"  Grades:    {outcome.tables[0]}")
    if outcome.feedback is None:
        tell("  Feedback:  not written, as it holds the solutions. --feedback writes it now.")
    elif outcome.feedback:
        files = list(outcome.feedback.values())
        tell(f"  Feedback:  {files[0] if len(files) == 1 else folder / FEEDBACK}")
    if review:
        next_step("mend the files and grade again, or see", "override", "--help")
    elif marked > _SHOWN_IN_FULL:
        next_step("fill the gradebook", "gradebook", folder, "export.csv", "--column", "NAME")
    else:
        next_step("for a new sheet", "sheet", "--out", f"{folder}-2")
