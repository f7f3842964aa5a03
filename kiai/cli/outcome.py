"""What `kiai grade` prints. It is imported only when that command runs."""

from collections.abc import Sequence
from pathlib import Path

from msgspec.structs import asdict

from kiai.cli.common import language_option, next_step, print_json, print_table, show, tell, tell_notes
from kiai.cli.review import print_review
from kiai.render import render
from kiai.results.records import OPEN_QUESTION, Doubt, Result, ReviewItem
from kiai.results.review import remedy
from kiai.results.scoring import grade_of
from kiai.spec import Scale
from kiai.store import open_store
from kiai.workflows.folder import HANDOUT
from kiai.workflows.grade_tables import ATTEMPT_COLUMNS, DOUBTS_SHOWN, attempt_rows, status_of
from kiai.workflows.grading import Change, GradingOutcome
from kiai_engine.exact import Rational
from kiai_engine.rounding import amount

_SHOWN_IN_FULL = 2
_LISTED = 40


def print_outcome(folder: Path, outcome: GradingOutcome, dry_run: bool, as_json: bool) -> None:
    if as_json:
        _print_json(folder, outcome)
    else:
        _print_marks(folder, outcome)
        _print_changes(outcome.changes)
        print_review(folder, outcome.grading.review, dry_run)


def _print_json(folder: Path, outcome: GradingOutcome) -> None:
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


def _item_json(folder: Path, item: ReviewItem) -> dict[str, object]:

    def fields(doubt: Doubt) -> dict[str, object]:
        return {name: x for name, x in asdict(doubt).items() if name != "who"} | {
            "message": str(doubt.message),
            "command": remedy(doubt, folder),
        }

    return fields(item) | {"doubts": list(map(fields, item.doubts[:DOUBTS_SHOWN]))}


def _result_json(result: Result, scale: Scale) -> dict[str, object]:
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


def _print_marks(folder: Path, outcome: GradingOutcome) -> None:
    results = outcome.grading.results
    if 0 < len(outcome.named) <= _SHOWN_IN_FULL and not (
        outcome.feedback.held or outcome.feedback.without_solutions
    ):
        _print_feedback(folder, outcome.named)
    if 0 < len(results) <= _LISTED:
        print_table((x.label, x.sheet, f"{_points(x.score)} / {_points(x.max)}") for x in results)


def _print_feedback(folder: Path, results: Sequence[Result]) -> None:
    from kiai.documents.feedback import feedback

    with open_store(folder) as store:
        for result in results:
            document = feedback(store.spec, *store.contents(result.sheet), result, brief=True)
            show(render(document, "txt").decode())


def _print_changes(changes: Sequence[Change]) -> None:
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


def _points(points: Rational | None) -> str:
    return "none" if points is None else amount(points)


def conclude(folder: Path, paths: Sequence[Path], outcome: GradingOutcome, dry_run: bool) -> None:
    results, review, attempts = outcome.grading
    marked = sum(result.score is not None for result in results)
    new = sum(change.before.total is None for change in outcome.changes)
    tell(outcome.rules)
    tell_notes(outcome.warnings)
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


def _print_files(outcome: GradingOutcome) -> None:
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
