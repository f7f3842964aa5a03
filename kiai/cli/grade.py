"""`kiai grade`."""

import gc
from collections import Counter, defaultdict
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
    from kiai.results.records import Result, ReviewItem
    from kiai.spec import Scale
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

    # A class's results pile up without cycles, and searching them for any took a tenth of the run.
    gc.set_threshold(50_000)
    outcome = grade(
        folder, paths, feedback=feedback, feedback_format=feedback_format, dry_run=dry_run, workers=workers()
    )
    if as_json:
        _print_json(outcome)
    else:
        _print_marks(folder, outcome)
        _print_changes(outcome.changes)
        _print_review(outcome.grading.review, dry_run)
    _conclude(folder, paths, outcome, dry_run)


def _print_json(outcome: "Outcome") -> None:
    from msgspec.structs import asdict

    from kiai.workflows.grade_tables import ATTEMPT_COLUMNS, attempt_rows

    grading = outcome.grading
    changes = [
        {"student": x.after.label, "before": x.before.total, "after": x.after.total}
        | {"parts": [{"id": part, "before": old, "after": new} for part, old, new in x.parts]}
        for x in outcome.changes
    ]
    print_json(
        {
            "results": [_result_json(result, outcome.spec.rules.scale) for result in grading.results],
            "review": [{k: v for k, v in asdict(x).items() if k != "who"} for x in grading.review],
            "changes": changes,
            "attempts": [dict(zip(ATTEMPT_COLUMNS, row, strict=True)) for row in attempt_rows(grading)],
        }
    )


def _result_json(result: "Result", scale: "Scale") -> dict[str, object]:
    from kiai.results.scoring import grade_of

    return {
        "sheet": result.sheet or None,
        "student": result.student and result.student.id,
        "score": result.score,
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


def _print_marks(folder: Path, outcome: "Outcome") -> None:
    results = outcome.grading.results
    if 0 < len(outcome.named) <= _SHOWN_IN_FULL and not outcome.feedback.held:
        _print_feedback(folder, outcome.named)
    if 0 < len(results) <= _LISTED:
        print_table((x.label, x.sheet, f"{_points(x.score)} / {_points(x.max)}") for x in results)


def _print_feedback(folder: Path, results: Sequence["Result"]) -> None:
    from kiai.documents.feedback import feedback
    from kiai.render import render
    from kiai.store import open_store

    with open_store(folder) as store:
        for result in results:
            document = feedback(
                store.spec, store.sheet(result.sheet), store.wordings(result.sheet), result, brief=True
            )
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
        show(totals + f" ({', '.join(details)})" * bool(details))


def _print_review(review: Sequence["ReviewItem"], dry_run: bool) -> None:
    """Open questions take one line together. Of the rest, each reason gets its share of the list."""
    from kiai.results.records import OPEN_QUESTION
    from kiai_engine.messages import counted

    by_reason: defaultdict[str, list[ReviewItem]] = defaultdict(list)
    for item in review:
        by_reason[item.reason].append(item)
    unmarked = Counter(item.part for item in by_reason.pop(OPEN_QUESTION, ()))
    if review:
        show("\nFor review:")
    room = max(_LISTED // len(by_reason), 1) if len(review) - unmarked.total() > _LISTED else _LISTED
    for reason, items in by_reason.items():
        for item in items[:room]:
            _print_item(item)
        if items[room:]:
            show(
                f"  … and {len(items) - room:,} more of {reason}, in {'--json' if dry_run else 'review.csv'}."
            )
    if unmarked:
        parts = ", ".join(f"{part} of {counted(count, 'student')}" for part, count in unmarked.items())
        show(f"  Open questions without a mark: {parts}.")


def _print_item(item: "ReviewItem") -> None:
    whose = ", ".join(filter(None, (item.attempt, (item.student or "")[:40])))
    place = f"{item.file}:{item.line}" if item.line else item.file
    show(f"  {item.id}  {item.reason} ({whose})\n    {': '.join(filter(None, (place, item.message)))}")


def _points(points: "Rational | None") -> str:
    from kiai_engine.rounding import amount

    return "none" if points is None else amount(points)


def _conclude(folder: Path, paths: Sequence[Path], outcome: "Outcome", dry_run: bool) -> None:
    from kiai.results.records import OPEN_QUESTION
    from kiai.workflows.folder import HANDOUT

    results, review, attempts = outcome.grading
    marked = sum(result.score is not None for result in results)
    new = sum(change.before.total is None for change in outcome.changes)
    for warning in outcome.warnings:
        tell(f"Note: {warning}.")
    if not marked and not attempts:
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
    _print_files(outcome)
    if any(item.reason == OPEN_QUESTION for item in review):
        next_step("mark the open questions in a table, and run", "override", folder, "marks", "marks.csv")
    elif review:
        next_step("mend the files and grade again, or see", "override", "--help")
    elif len(results) > _SHOWN_IN_FULL:
        next_step("fill the gradebook", "gradebook", folder, "export.csv", "--column", "NAME")
    else:
        language = language_option(outcome.spec.paper.language)
        next_step("for a new sheet", "sheet", "--out", f"{folder}-2", *language)


def _print_files(outcome: "Outcome") -> None:
    files, held, _, zipped = outcome.feedback
    tell(f"  Grades:    {outcome.tables[0]}")
    if first := next(iter(files.values()), None):
        tell(f"  Feedback:  {first if len(files) == 1 else first.parent}")
    if zipped:
        tell(f"  To upload: {zipped}")
    if held:
        tell(f"  Feedback for {held:,} is not written, as it holds the solutions. --feedback writes it now.")
