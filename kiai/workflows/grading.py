"""`kiai grade`: receive, mark, and write the grades and the feedback."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from kiai.marking.grading import mark_all
from kiai.marking.results import Grading, Result
from kiai.store import Store, change_store
from kiai.workflows.feedback import write_feedback
from kiai.workflows.grade_tables import write_grades
from kiai.workflows.receiving import receive
from kiai.workflows.workers import Workers
from kiai_engine.exact import Rational


class Score(Struct, frozen=True, array_like=True):
    """A result as the last run left it."""

    label: str
    total: Rational | None
    parts: dict[str, Rational]


class Change(NamedTuple):
    student: str
    before: Rational | None
    after: Rational | None
    parts: list[tuple[str, Rational | None, Rational]]


class Outcome(NamedTuple):
    grading: Grading
    changes: list[Change]
    named: list[Result]
    """The results that come from the files named in this run."""
    tables: list[Path]
    feedback: dict[str, Path] | None
    """The file of each `who`; None where feedback is held back."""
    warnings: list[str]


def grade(
    folder: Path,
    paths: Sequence[Path] = (),
    *,
    feedback: bool | None = None,
    feedback_format: str | None = None,
    dry_run: bool = False,
    workers: Workers | None = None,
) -> Outcome:
    """Feedback holds the solutions: unless `feedback` says otherwise, it waits for the last deadline."""
    with workers or Workers() as workers, change_store(folder) as store:
        sources = set(receive(store, paths))
        grading = mark_all(store)
        changes = list(_changes(store, grading))
        files = {f"F{x.number}" for x in store.submissions() if x.source in sources}
        named = [x for x in grading.results if x.attempt and x.attempt.partition(".")[0] in files]
        if dry_run:
            store.rollback()
            return Outcome(grading, changes, named, [], None, [])
        store.commit()
        tables, warnings = write_grades(store, grading)
        store.commit()
        written = None
        if feedback or (feedback is None and not is_open(store)):
            written, more = write_feedback(store, grading, feedback_format, workers)
            warnings += more
        return Outcome(grading, changes, named, tables, written, warnings)


def is_open(store: Store) -> bool:
    """Whether anyone can still hand in on time."""
    from kiai.marking.corrections import Corrections

    rules = store.spec.rules
    deadlines = [*filter(None, [rules.deadline]), *Corrections(store.overrides()).deadlines.values()]
    return any(
        (datetime.now() - deadline).total_seconds() <= 60 * rules.late.grace_minutes for deadline in deadlines
    )


def _changes(store: Store, grading: Grading) -> Iterator[Change]:
    """Also stores the new scores."""
    before = store.all("score", Score)
    for result in grading.results:
        new = Score(result.label, result.score, {part.id: part.points for part in result.parts})
        old = before.pop(result.who, Score(result.label, None, {}))
        if (old.total, old.parts) != (new.total, new.parts):
            store.put("score", result.who, new)
            parts = [
                (x, old.parts.get(x), y) for x, y in new.parts.items() if old.parts and old.parts.get(x) != y
            ]
            yield Change(new.label, old.total, new.total, parts)
    for who, old in before.items():
        store.remove("score", who)
        yield Change(old.label, old.total, None, [])
