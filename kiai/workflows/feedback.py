"""Writing each student's feedback. A file that no longer tells the truth is replaced or removed."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from msgspec import Struct
from msgspec.structs import replace

from kiai import __version__
from kiai.classroom.origin import feedback_path, safe_name
from kiai.files.codec import decode, encode
from kiai.render import render
from kiai.results.grading import Grading
from kiai.results.records import Result, number_of
from kiai.spec import Spec
from kiai.store import Store
from kiai.store.deferred import PackedSheet
from kiai.workflows import own_templates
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
    write_draft,
)
from kiai.workflows.withholding import Embargo, note_release, without_work
from kiai.workflows.workers import Workers
from kiai_engine.errors import KiaiError

ZIP = "feedback.zip"


class Feedback(NamedTuple):
    files: dict[str, Path]
    """The feedback file of each result, by its `who`."""
    held: int
    """The number of students whose feedback was not written, as they can still answer."""
    warnings: list[str]
    zip: Path | None = None
    without_solutions: int = 0
    """So many files have marks, but not all solutions."""


class _Page(Struct, frozen=True):
    """All that one feedback file is made from, beside its sheet."""

    result: Result
    withheld: tuple[int | str, ...]


def embargo_on(store: Store, grading: Grading) -> Embargo:
    return Embargo(store, without_work(grading.results))


def write_feedback(
    store: Store, grading: Grading, wanted: bool | None, format: str | None, workers: Workers
) -> Feedback:
    """`wanted` lets all solutions out if true, and writes nothing new if false. The format is remembered."""
    if format:
        store.put("setting", "feedback-format", format)
    format, spec = store.get("setting", "feedback-format", str) or "html", store.spec
    embargo = embargo_on(store, grading)
    if wanted:
        embargo.lift()
    # Someone whose work is in doubt may be asked to hand it in again.
    in_doubt = grading.pending if not wanted and (spec.rules.deadline or len(store.roster())) else set()
    results = _by_file_name((result for result in grading.results if result.parts), format)
    written = store.all("written", Written)
    settings = encode([spec.rules.scale, __version__, *own_templates.sources(spec.paper)])
    paths, due, pages = {}, {}, {}
    for name, result in results.items():
        if embargo.waits(result.student.key if result.student else None):
            continue
        if wanted is False and name not in written:
            continue
        every = tuple(range(1, number_of(result.parts[-1].id) + 1))
        plain = replace(result, file=None, attempts=(), origin=None, sure=None, best=None)
        pages[name] = _Page(plain, every if result.who in in_doubt else embargo.withheld(result.sheet))
        made_from = digest_of(settings + encode(pages[name]))
        if is_current(store.folder / name, written.get(name), made_from):
            paths[name] = written[name].path(store.folder / name)
        elif wanted is not False:
            due[name] = made_from
    note_release(store, {results[x].sheet for x in due if results[x].who not in in_doubt}, datetime.now())
    new, warnings = _write_all(store, pages, due, workers)
    warnings += own_templates.gone(spec.paper) if new else []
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
    waiting = sum(name not in paths and name not in due for name in results)
    lacking = sum(bool(pages[name].withheld) for name in paths)
    return Feedback(
        files, waiting, warnings + edited_notes(store.folder, paths | zipped), zipped.get(ZIP), lacking
    )


def has_feedback(store: Store) -> bool:
    return any(name.startswith(f"{FEEDBACK}/") for name in store.all("written", Written))


def _by_file_name(results: Iterable[Result], format: str) -> dict[str, Result]:
    """The results by file name: the student's, or else the upload's. Names differ in more than case."""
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
    store: Store, pages: Mapping[str, _Page], due: Mapping[str, bytes], workers: Workers
) -> tuple[dict[str, Path], list[str]]:
    jobs = ((name, store.packed(pages[name].result.sheet), encode(pages[name])) for name in due)
    drafts = workers.map(partial(_draft, store.folder, store.spec), jobs, len(due), "Feedback")
    try:
        errors = dict(zip(due, drafts, strict=True))
        paths = publish(store, {name: made_from for name, made_from in due.items() if not errors[name]})
    finally:
        clear_drafts(store.folder / FEEDBACK)
    return paths, [f"{name} could not be written: {error}" for name, error in errors.items() if error]


def _draft(folder: Path, spec: Spec, job: tuple[str, PackedSheet, bytes]) -> str:
    """Writes one feedback file, and returns why that failed, or an empty text."""
    from kiai.documents.feedback import feedback

    name, packed, encoded = job
    page = decode(encoded, _Page)
    try:
        document = feedback(spec, *packed.unpacked(), page.result, withheld=page.withheld)
        data = render(document, name.rpartition(".")[2])
    except KiaiError as error:  # such as a name for which there is no font
        return str(error)
    write_draft(folder / name, data)
    return ""


def _write_zip(store: Store, grading: Grading, files: Mapping[str, Path]) -> dict[str, Path]:
    """Writes the zip for the platform's bulk upload, without those whose marks may still change."""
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
