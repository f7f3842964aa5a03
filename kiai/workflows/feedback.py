"""Writing each student's feedback."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from kiai import __version__
from kiai.formats.origin import feedback_path, safe_name
from kiai.marking.results import Grading, Result
from kiai.render import render
from kiai.store import Store, open_store
from kiai.store.codec import pack, unpack
from kiai.store.records import Release
from kiai.workflows.files import FEEDBACK, Written, digest_of, is_as_written, update, write_unless_edited
from kiai.workflows.workers import Workers
from kiai_engine.errors import KiaiError

ZIP = "feedback.zip"


class _Job(NamedTuple):
    name: str
    result: bytes
    made_from: bytes
    before: Written | None


def write_feedback(
    store: Store, grading: Grading, format: str | None, workers: Workers
) -> tuple[dict[str, Path], list[str]]:
    """Returns the file of each `who`, and warnings. The format stays as it was last chosen."""
    format = format or store.get("setting", "feedback-format", str) or "html"
    store.put("setting", "feedback-format", format)
    results = [result for result in grading.results if result.parts]
    _note_release(store, results)
    names = _file_names(results, format)
    written, settings = store.all("written", Written), pack([store.spec.rules.scale, __version__])
    jobs = []
    for result in results:
        name, packed = names[result.who], pack(result)
        job = _Job(name, packed, digest_of(settings + packed), written.get(name))
        if not (
            job.before
            and job.before.made_from == job.made_from
            and is_as_written(store.folder / name, job.before)
        ):
            jobs.append(job)
    done = list(workers.map(partial(_write, store.folder), jobs, "Feedback"))
    paths = {name: store.folder / name for name in names.values()}
    warnings = []
    for job, (path, record) in zip(jobs, done, strict=True):
        if isinstance(record, str):
            warnings.append(f"{job.name} could not be written: {record}")
            del paths[job.name]
            continue
        store.put("written", job.name, record)
        if path != paths[job.name]:
            warnings.append(f"{job.name} has been edited, so the new one is {path}")
            paths[job.name] = path
    for name in written.keys() - names.values():
        if name.startswith(f"{FEEDBACK}/") and is_as_written(store.folder / name, written[name]):
            (store.folder / name).unlink()  # its marks are gone, and it must not be sent
    files = {who: paths[name] for who, name in names.items() if name in paths}
    _write_zip(store, grading, files, format)
    store.commit()
    return files, warnings


def _note_release(store: Store, results: Sequence[Result]) -> None:
    """This is committed before any solution is on disk."""
    release = Release(max((x.run for x in store.submissions()), default=0), datetime.now())
    for sheet in sorted({result.sheet for result in results} - store.all("release", Release).keys()):
        store.put("release", sheet, release)
    store.commit()


def _file_names(results: Sequence[Result], format: str) -> dict[str, str]:
    """By student, or else by the file that was handed in. Names differ on a system that ignores case too."""
    names: dict[str, str] = {}
    taken: set[str] = set()
    for result in results:
        stem = safe_name(result.student.id if result.student else PurePosixPath(result.file or "").stem)
        if stem.lower() in taken:
            stem += f"-{digest_of(result.who.encode()).hex()[:8]}"
        taken.add(stem.lower())
        names[result.who] = f"{FEEDBACK}/{stem}.{format}"
    return names


def _write(folder: Path, jobs: Sequence[_Job]) -> list[tuple[Path, Written | str]]:
    from kiai.texts.feedback import feedback

    done: list[tuple[Path, Written | str]] = []
    with open_store(folder) as store:
        spec = store.spec
        for job in jobs:
            result, path = unpack(job.result, Result), folder / job.name
            document = feedback(spec, store.sheet(result.sheet), store.wordings(result.sheet), result)
            try:
                data = render(document, path.suffix[1:])
            except KiaiError as error:  # such as a name for which there is no font
                done.append((path, str(error)))
                continue
            done.append(
                (write_unless_edited(path, data, job.before), Written(digest_of(data), job.made_from))
            )
    return done


def _write_zip(store: Store, grading: Grading, files: dict[str, Path], format: str) -> None:
    """For the platform's bulk upload. It leaves out those whose marks may still change."""
    pending = grading.pending
    entries = [
        (feedback_path(result.origin, f"feedback.{format}"), files[result.who])
        for result in grading.results
        if result.origin and result.who in files and result.who not in pending
    ]
    if entries or (store.folder / ZIP).exists():
        from io import BytesIO
        from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

        data = BytesIO()
        with ZipFile(data, "w") as archive:
            for name, path in entries:
                archive.writestr(ZipInfo(name), path.read_bytes(), ZIP_DEFLATED, compresslevel=1)
        update(store, ZIP, data.getvalue())
