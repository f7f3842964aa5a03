"""`kiai grade`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from kiai.cli.common import (
    FOLDER,
    JSON,
    language_option,
    next_step,
    print_json,
    print_table,
    show,
    tell,
    workers,
)
from kiai.render import FORMATS

if TYPE_CHECKING:
    from kiai.results.records import Doubt, Result, ReviewItem
    from kiai.spec import Scale
    from kiai.workflows.grading import Change, GradingOutcome
    from kiai_engine.exact import Rational

_SHOWN_IN_FULL = 2
_LISTED = 40


@click.command()
@FOLDER
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--feedback/--no-feedback",
    default=None,
    help="Feedback holds the solutions.  [default: each waits until nobody can hand that question in]",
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
    from kiai.cli.review import print_review
    from kiai.workflows.grading import grade

    outcome = grade(
        folder, paths, feedback=feedback, feedback_format=feedback_format, dry_run=dry_run, workers=workers()
    )
    if as_json:
        _print_json(folder, outcome)
    else:
        _print_marks(folder, outcome)
        _print_changes(outcome.changes)
        print_review(folder, outcome.grading.review, dry_run)
    _conclude(folder, paths, outcome, dry_run)


def _print_json(folder: Path, outcome: "GradingOutcome") -> None:
    from kiai.workflows.grade_tables import ATTEMPT_COLUMNS, attempt_rows, status_of

    grading, scale, pending = outcome.grading, outcome.spec.rules.scale, outcome.grading.pending
    changes = [
        {"student": x.after.label, "before": x.before.total, "after": x.after.total}
        | {"parts": [{"id": part, "before": old, "after": new} for part, old, new in x.parts]}
        for x in outcome.changes
    ]
    print_json(
        {
            "results": [_result_json(x, scale) | {"status": status_of(x, pending)} for x in grading.results],
            "review": [_item_json(folder, x) for x in grading.review],
            "changes": changes,
            "attempts": [dict(zip(ATTEMPT_COLUMNS, row, strict=True)) for row in attempt_rows(grading)],
        }
    )


def _item_json(folder: Path, item: "ReviewItem") -> dict[str, object]:
    from msgspec.structs import asdict

    from kiai.results.review import remedy
    from kiai.workflows.grade_tables import DOUBTS_SHOWN

    def fields(doubt: "Doubt") -> dict[str, object]:
        return {name: x for name, x in asdict(doubt).items() if name != "who"} | {
            "message": str(doubt.message),
            "command": remedy(doubt, folder),
        }

    return fields(item) | {"doubts": list(map(fields, item.doubts[:DOUBTS_SHOWN]))}


def _result_json(result: "Result", scale: "Scale") -> dict[str, object]:
    from kiai.results.scoring import grade_of

    return {
        "sheet": result.sheet or None,
        "student": result.student and result.student.id,
        "score": result.score,
        "sure": result.sure,
        "best": result.best,
        "max": result.max,
        "grade": grade_of(result, scale),
        "late_penalty": result.penalty,
        "file": result.file,
        "parts": [
            {"id": x.id, "typed": x.mark.typed, "read_as": x.mark.read_as, "verdict": x.mark.verdict}
            | {"points": x.points, "max": x.max, "slip": x.mark.slip}
            for x in result.parts
        ],
    }


def _print_marks(folder: Path, outcome: "GradingOutcome") -> None:
    results = outcome.grading.results
    if 0 < len(outcome.named) <= _SHOWN_IN_FULL and not (
        outcome.feedback.held or outcome.feedback.without_solutions
    ):
        _print_feedback(folder, outcome.named)
    if 0 < len(results) <= _LISTED:
        print_table((x.label, x.sheet, f"{_points(x.score)} / {_points(x.max)}") for x in results)


def _print_feedback(folder: Path, results: Sequence["Result"]) -> None:
    from kiai.documents.feedback import feedback
    from kiai.render import render
    from kiai.store import open_store

    with open_store(folder) as store:
        for result in results:
            document = feedback(store.spec, *store.contents(result.sheet), result, brief=True)
            show(render(document, "txt").decode())


def _print_changes(changes: Sequence["Change"]) -> None:
    changed = [change for change in changes if change.before.total is not None]
    if changed:
        show("\nChanged since the last run:")
    for change in changed:
        _, before, after = change
        details = [f"{part} {_points(old)} → {_points(new)}" for part, old, new in change.parts]
        if after.max not in (None, before.max):
            details.append(f"out of {_points(before.max)} → {_points(after.max)}")
        totals = f"  {after.label}: {_points(before.total)} → {_points(after.total)}"
        show(totals + (f" ({', '.join(details)})" if details else ""))


def _points(points: "Rational | None") -> str:
    from kiai_engine.rounding import amount

    return "none" if points is None else amount(points)


def _conclude(folder: Path, paths: Sequence[Path], outcome: "GradingOutcome", dry_run: bool) -> None:
    from kiai.results.records import OPEN_QUESTION
    from kiai.workflows.folder import HANDOUT

    results, review, attempts = outcome.grading
    marked = sum(result.score is not None for result in results)
    new = sum(change.before.total is None for change in outcome.changes)
    tell(outcome.rules)
    for warning in outcome.warnings:
        tell(f"Note: {warning}.")
    if not marked and not attempts:
        tell(
            f"Nothing has been handed in yet. Type answers into a form in {folder / HANDOUT}, or name a file."
        )
        next_step("when there are answers", "grade", folder, "answers.txt")
        return
    missing = f", {len(results) - marked:,} without work that counts" if len(results) > marked else ""
    tell(f"\n{marked:,} marked ({new:,} new){missing}, {len(review):,} for review.")
    if dry_run:
        next_step("to store this", "grade", folder, *paths)
        return
    _print_files(outcome)
    if any(x.reason == OPEN_QUESTION for item in review for x in item.doubts):
        next_step("mark the open questions in a table, and run", "override", folder, "marks", "marks.csv")
    elif review:
        next_step("run the commands in the list, or see", "override", "--help")
    elif len(results) > _SHOWN_IN_FULL:
        next_step("fill the gradebook", "gradebook", folder, "export.csv", "--column", "NAME")
    else:
        language = language_option(outcome.spec.paper.language)
        next_step("for a new sheet", "sheet", "--out", f"{folder}-2", *language)


def _print_files(outcome: "GradingOutcome") -> None:
    files, held, _, zipped, without_solutions = outcome.feedback
    tell(f"  Grades:    {outcome.tables[0]}")
    if first := next(iter(files.values()), None):
        tell(f"  Feedback:  {first if len(files) == 1 else first.parent}")
    if zipped:
        tell(f"  To upload: {zipped}")
    if held:
        tell(f"  Feedback for {held:,} is not written, as it holds the solutions. --feedback writes it now.")
    if without_solutions:
        tell(
            f"  Feedback for {without_solutions:,} has marks, but lacks solutions while work is in review "
            "or can still be handed in. --feedback lets them out."
        )
