"""`kiai grade`: receive, mark, and write the grades and the feedback."""

import shlex
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from kiai.classroom.origin import Platform
from kiai.results.attempts import Attempt
from kiai.results.grading import Grading, mark_all
from kiai.results.records import Result
from kiai.spec import Spec
from kiai.store import Store, change_store
from kiai.store.records import Remove
from kiai.workflows import appeals
from kiai.workflows.feedback import Feedback, embargo_on, has_feedback, write_feedback
from kiai.workflows.folder import GRADEBOOK, REPORT
from kiai.workflows.grade_tables import write_grades
from kiai.workflows.handouts import set_aside_tried, write_distribution, write_handouts
from kiai.workflows.log_words import rules_in_words
from kiai.workflows.receiving import downloads, receive
from kiai.workflows.workers import Workers
from kiai_engine.exact import Rational
from kiai_engine.messages import counted


class Score(Struct, frozen=True, array_like=True):
    """A result as the last run left it."""

    label: str
    total: Rational | None = None
    max: Rational | None = None
    parts: dict[str, Rational] = {}


class Change(NamedTuple):
    who: str
    before: Score
    after: Score

    @property
    def parts(self) -> list[tuple[str, Rational | None, Rational]]:
        old = self.before.parts
        return [(x, old.get(x), new) for x, new in self.after.parts.items() if old and old.get(x) != new]


class GradingOutcome(NamedTuple):
    spec: Spec
    grading: Grading
    changes: list[Change]
    named: list[Result]
    """The results that come from the files named in this run."""
    warnings: list[str]
    rules: str
    """The rules in force, in words."""
    tables: Sequence[Path] = ()
    feedback: Feedback = Feedback({}, 0, [])


def grade(
    folder: Path,
    paths: Sequence[Path] = (),
    *,
    feedback: bool | None = None,
    feedback_format: str | None = None,
    dry_run: bool = False,
    workers: Workers | None = None,
) -> GradingOutcome:
    """Feedback holds the solutions: unless `feedback` says otherwise, they wait until nobody can hand in."""
    with workers or Workers() as workers, change_store(folder) as store:
        store.follow_spec()
        restored = [] if dry_run else _restore_handouts(store, workers)
        sources, outdated = receive(store, paths)
        grading = mark_all(store, remarks=feedback is not False or has_feedback(store))
        changes = list(changes_since_last_run(store, grading))
        from_named = {x.id for x in grading.attempts if x.submission.source in sources}
        named = [result for result in grading.results if not from_named.isdisjoint(result.attempts)]
        warnings = [*restored, *_wrong_downloads(store, grading), *_warnings(store, grading, outdated)]
        rules = _rules_line(store)
        if dry_run:
            waiting = Feedback({}, len(named) if embargo_on(store, grading).open and not feedback else 0, [])
            return GradingOutcome(store.spec, grading, changes, named, warnings, rules, (), waiting)
        store.commit()
        tables, edited = write_grades(store, grading)
        written = write_feedback(store, grading, feedback, feedback_format, workers)
        _remember(store, changes)
        warnings += [*edited, *written.warnings, *(_made_before(folder) if changes else ())]
        return GradingOutcome(store.spec, grading, changes, named, warnings, rules, tables, written)


def _restore_handouts(store: Store, workers: Workers) -> list[str]:
    """Blank forms for those that were tried out, and a distribution list without those who dropped out."""
    if notes := set_aside_tried(store):
        return [*notes, *write_handouts(store, workers)]
    has_removals = any(isinstance(x.correction, Remove) for x in store.overrides())  # also undone ones
    return write_distribution(store) if has_removals else []


def _rules_line(store: Store) -> str:
    path = store.spec_file and store.spec_file.find(store.folder)
    source = f"from {path.name}" if path else "as stored"
    return f"Rules, {source}: {rules_in_words(store.spec.rules)}."


def changes_since_last_run(store: Store, grading: Grading) -> Iterator[Change]:
    before = store.all("score", Score)
    for result in grading.results:
        old, new = before.pop(result.who, Score(result.label)), Score(result.label)
        if result.score is not None:
            new = Score(result.label, result.score, result.max, {x.id: x.points for x in result.parts})
        if (old.total, old.max, old.parts) != (new.total, new.max, new.parts):
            yield Change(result.who, old, new)
    yield from (Change(who, old, Score(old.label)) for who, old in before.items())


def _remember(store: Store, changes: Sequence[Change]) -> None:
    """This comes last, so that a run that was stopped has not used up the list of changes."""
    for change in changes:
        if change.after.total is None:
            store.remove("score", change.who)
        else:
            store.put("score", change.who, change.after)
    store.commit()


def _wrong_downloads(store: Store, grading: Grading) -> Iterator[str]:
    """Those in which most forms have the code of another assignment, and some are still under review."""
    if not any(x.reason == "foreign-sheet" for item in grading.review for x in item.doubts):
        return
    foreign = [x for x in grading.attempts if x.doubt and x.doubt.reason == "foreign-sheet"]
    theirs = Counter(x.submission.number for x in foreign)
    coded = Counter(x.submission.number for x in grading.attempts if x.form.sheet)
    for download in downloads(store).values():
        count, of = (sum(forms[number] for number in download.submissions) for forms in (theirs, coded))
        if count > max(1, of / 2):
            command = shlex.join(["kiai", "override", str(store.folder), "withdraw", download.path])
            yield f"{download.path} seems to be of another assignment; take it back with `{command}`"


def _warnings(store: Store, grading: Grading, outdated: Sequence[str]) -> Iterator[str]:
    if store.spec.rules.deadline and not store.spec_file:
        yield f"these rules follow no spec; to change them, run `kiai sheet SPEC --out {store.folder}`"
    if store.spec_file and store.spec_file.has_other_sheets(store.folder):
        yield (
            "the spec now describes other sheets, and these are marked as they were issued; to change what "
            f"an exercise is worth, run `kiai override {store.folder} weigh EXERCISE POINTS`"
        )
    if outdated:
        files = counted(len(outdated), "file")
        yield f"skipped {files} of which a later version is stored, such as {outdated[0]}"
    if waiting := [case.appeal for case in appeals.cases(store) if case.reply is None]:
        yield (
            f"no answer has been given to {counted(len(waiting), 'appeal')}; "
            f"see Appeals on the staff pages of `kiai serve {store.folder}`"
        )
    counting = {name for result in grading.results for name in result.attempts}
    dated = {x.who for x in grading.attempts if not _is_undated(x)}  # their loose files may be typed copies
    undated = sum(
        x.id in counting and _is_undated(x) and (bool(x.account) or x.who not in dated)
        for x in grading.attempts
    )
    if undated and store.spec.rules.deadline:
        yield f"{counted(undated, 'attempt')} without a time will count as on time"


def _is_undated(attempt: Attempt) -> bool:
    """Canvas gives no time either, but says what is late."""
    origin = attempt.submission.origin
    return attempt.time is None and not (origin and origin.platform is Platform.CANVAS)


def _made_before(folder: Path) -> Iterator[str]:
    for name, command in ((GRADEBOOK, "gradebook"), (REPORT, "report")):
        if (folder / name).exists():
            yield f"{folder / name} may not have these changes; run `kiai {command}` again"
