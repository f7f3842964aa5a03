"""Writing each student's feedback. A file that no longer tells the truth is replaced or removed."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from msgspec.structs import replace

from kiai import __version__
from kiai.classroom.origin import feedback_path, safe_name
from kiai.files.codec import encode, pack, unpack
from kiai.render import render
from kiai.results.corrections import Corrections
from kiai.results.grading import Grading
from kiai.results.records import Result
from kiai.spec import Rules
from kiai.store import Store, open_store
from kiai.store.records import Release
from kiai.workflows.folder import (
    FEEDBACK,
    Written,
    clear_drafts,
    digest_at,
    digest_of,
    drafting,
    edited_notes,
    is_current,
    publish,
    withdraw,
)
from kiai.workflows.workers import Workers
from kiai_engine.errors import KiaiError

ZIP = "feedback.zip"


class Feedback(NamedTuple):
    files: dict[str, Path]
    """By `who`."""
    held: int
    """For so many it was not written, as it holds the solutions."""
    warnings: list[str]
    zip: Path | None = None


def still_open(store: Store, codes: set[str]) -> set[str]:
    """Those of the sheets with an exercise that someone can still hand in on time."""
    rules = store.spec.rules
    if rules.deadline is None or _before_grace(rules) <= rules.deadline:
        return codes if rules.deadline else set()
    return held_for_extensions(store, codes)


def _before_grace(rules: Rules) -> datetime:
    return datetime.now().replace(microsecond=0) - timedelta(minutes=rules.late.grace_minutes)


def held_for_extensions(store: Store, codes: set[str]) -> set[str]:
    """Those of the sheets that share an exercise with a student whose extension still runs."""
    now = _before_grace(store.spec.rules)
    extended = [who for who, deadline in Corrections(store.overrides()).deadlines.items() if now <= deadline]
    own = {sheet.student: sheet.code for sheet in store.issued()}
    if not extended or any(who not in own for who in extended):
        return codes if extended else set()
    unanswered = {x.fingerprint for who in extended for x in store.wordings(own[who])}
    return {code for code in codes if any(x.fingerprint in unanswered for x in store.wordings(code))}


def write_feedback(
    store: Store, grading: Grading, held: Collection[str], format: str | None, workers: Workers
) -> Feedback:
    """Nothing new is written for the sheets that are `held`. The format stays as it was last chosen."""
    if format:
        store.put("setting", "feedback-format", format)
    format = store.get("setting", "feedback-format", str) or "html"
    results = _by_file_name((result for result in grading.results if result.parts), format)
    written, settings = store.all("written", Written), encode([store.spec.rules.scale, __version__])
    paths, due = {}, {}
    for name, result in results.items():
        if name not in written and result.sheet in held:
            continue
        made_from = digest_of(settings + encode(replace(result, file=None, attempt=None, origin=None)))
        if is_current(store.folder / name, written.get(name), made_from):
            paths[name] = written[name].path(store.folder / name)
        elif result.sheet not in held:
            due[name] = made_from
    _note_release(store, {results[name].sheet for name in due})
    new, warnings = _write_all(store, results, due, workers)
    paths |= new
    files = {results[name].who: path for name, path in paths.items()}
    zipped = _write_zip(store, grading, files)
    stale = [
        x for x in written if x not in paths and (x.startswith(f"{FEEDBACK}/") or (x == ZIP and not zipped))
    ]
    warnings += [
        f"{x} is out of date, but it has been edited, so it stays" for x in stale if not withdraw(store, x)
    ]
    store.commit()
    waiting = sum(result.sheet in held for name, result in results.items() if name not in paths)
    return Feedback(files, waiting, warnings + edited_notes(store.folder, paths | zipped), zipped.get(ZIP))


def _note_release(store: Store, sheets: set[str]) -> None:
    """This is committed before any solution is on disk."""
    release = Release(store.last_run(), datetime.now())
    for sheet in sorted(sheets - store.all("release", Release).keys()):
        store.put("release", sheet, release)
    store.commit()


def _by_file_name(results: Iterable[Result], format: str) -> dict[str, Result]:
    """By student, or else by the file that was handed in. Names differ on a system that ignores case too."""
    names: dict[str, Result] = {}
    taken: set[str] = set()
    for result in results:
        stem = safe_name(result.student.id if result.student else PurePosixPath(result.file or "").stem)
        if stem.lower() in taken:
            stem += f"-{digest_of(result.who.encode()).hex()[:8]}"
        taken.add(stem.lower())
        names[f"{FEEDBACK}/{stem}.{format}"] = result
    return names


def _write_all(
    store: Store, results: Mapping[str, Result], due: Mapping[str, bytes], workers: Workers
) -> tuple[dict[str, Path], list[str]]:
    jobs = [(name, pack(results[name])) for name in due]
    try:
        errors = dict(zip(due, workers.map(partial(_draft, store.folder), jobs, "Feedback"), strict=True))
        paths = publish(store, {name: made_from for name, made_from in due.items() if not errors[name]})
    finally:
        clear_drafts(store.folder / FEEDBACK)
    return paths, [f"{name} could not be written: {error}" for name, error in errors.items() if error]


def _draft(folder: Path, jobs: Sequence[tuple[str, bytes]]) -> list[str]:
    """For each, why it failed, or nothing."""
    from kiai.documents.feedback import feedback

    errors = []
    with open_store(folder) as store:
        spec = store.spec
        for name, packed in jobs:
            result = unpack(packed, Result)
            try:
                document = feedback(spec, store.sheet(result.sheet), store.wordings(result.sheet), result)
                data = render(document, name.rpartition(".")[2])
            except KiaiError as error:  # such as a name for which there is no font
                errors.append(str(error))
                continue
            with drafting(folder / name) as file:
                file.write(data)
            errors.append("")
    return errors


def _write_zip(store: Store, grading: Grading, files: Mapping[str, Path]) -> dict[str, Path]:
    """For the platform's bulk upload. It leaves out those whose marks may still change."""
    pending = grading.pending
    entries: dict[str, Path] = {}
    for result in grading.results:
        if result.origin and result.who in files and result.who not in pending:
            path = files[result.who]
            name = feedback_path(result.origin, f"feedback{path.suffix}")
            entries[feedback_path(result.origin, path.name) if name in entries else name] = path
    if not entries:
        return {}
    wanted, before = store.folder / ZIP, store.get("written", ZIP, Written)
    made_from = digest_of(encode({name: digest_at(path) for name, path in entries.items()}))
    if before and is_current(wanted, before, made_from):
        return {ZIP: before.path(wanted)}
    with drafting(wanted) as file, ZipFile(file, "w") as archive:
        for name, path in entries.items():
            archive.writestr(ZipInfo(name), path.read_bytes(), ZIP_DEFLATED, compresslevel=1)
    return publish(store, {ZIP: made_from})
