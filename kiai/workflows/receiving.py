"""Storing the files that were handed in, each as it came."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from os.path import abspath
from pathlib import Path, PurePath
from typing import NamedTuple

from kiai.classroom.form import Form
from kiai.classroom.submissions import read_upload
from kiai.classroom.uploads import Upload, walk
from kiai.files.refusal import Reason, Refusal
from kiai.store import Store
from kiai.store.records import Submission
from kiai.store.sheet import part_ids
from kiai.workflows.folder import HANDOUT, Written, digest_of
from kiai_engine.errors import KiaiError
from kiai_engine.keys.open import OpenKey

_FORMS = (f"{HANDOUT}/*-answers.txt", f"{HANDOUT}/*.pdf")
_OUR_OWN = Refusal(Reason.NOT_A_FORM, "this is a file that kiai wrote, such as the questions, and not a form")


class Received(NamedTuple):
    sources: set[str]
    """Of each file that was named, new or not."""
    outdated: list[str]
    """The paths of files that are an earlier version of what is stored."""


def receive(store: Store, paths: Sequence[Path]) -> Received:
    """With no paths: the forms in the handout that have been typed into."""
    stored = [(x.source, x.digest) for x in store.submissions()]
    number, run = len(stored), store.last_run() + 1
    newest, ever = dict(stored), set(stored)
    ours = {written.digest: name for name, written in store.all("written", Written).items()}
    received, open_parts = Received(set(), []), _open_parts(store)
    for upload, source, in_passing in _uploads(store.folder, paths):
        digest = digest_of(upload.data)
        if newest.get(source) == digest:
            received.sources.add(source)
            continue
        if upload.origin and (source, digest) in ever:  # an older download must not undo a newer one
            received.outdated.append(upload.path)
            continue
        is_readable = digest not in ours or any(map(PurePath(ours[digest]).match, _FORMS))
        content = read_upload(upload, open_parts) if is_readable else _OUR_OWN
        if in_passing and source not in newest and (digest in ours or _is_untouched(content)):
            continue
        forms, refusal = ((), content) if isinstance(content, Refusal) else (tuple(content), None)
        number += 1
        newest[source] = digest
        received.sources.add(source)
        submission = Submission(number, run, source, upload.path, digest, upload.origin, forms, refusal)
        store.add_submission(submission, upload.data)
    if paths and not any(received):
        raise KiaiError(f"nothing was found to grade in {', '.join(map(str, paths))}")
    return received


def _open_parts(store: Store) -> set[str]:
    """The labels of the open questions, which stand at the same place on every sheet."""
    return {
        part_id
        for issued in islice(store.issued(), 1)
        for number, variant in enumerate(store.sheet(issued.code).variants, 1)
        for part_id, part in zip(part_ids(number, variant), variant.parts, strict=True)
        if isinstance(part.key, OpenKey)
    }


def _is_untouched(content: list[Form] | Refusal) -> bool:
    """A form that was only opened and saved is not handed in, and must not turn an absence into a zero."""
    if isinstance(content, Refusal):
        return content.reason is Reason.UNTOUCHED
    return not any(form.answers or form.problems for form in content)


def _uploads(folder: Path, paths: Sequence[Path]) -> Iterator[tuple[Upload, str, bool]]:
    """Each with its source, and whether it was met in the handout without being named."""
    home = folder.resolve()
    if holder := next((path for path in paths if home.is_relative_to(path.resolve())), None):
        raise KiaiError(
            f"{holder} holds the assignment itself; name the files, folder or zip with the answers"
        )
    forms = sorted(path for pattern in _FORMS for path in folder.glob(pattern))
    for path, uploads in [(x, walk([x])) for x in paths or forms]:
        in_passing = not paths or path.resolve() == home / HANDOUT
        is_the_download = len(paths) == 1 and path.suffix.lower() == ".zip"
        namesakes: Counter[str] = Counter()  # a zip can hold two files of one name
        for upload in uploads:
            if is_the_download and upload.refusal and upload.path == path.as_posix():
                raise KiaiError(f"{path}: {upload.refusal.message}")
            source = _source(upload, folder)
            yield upload, f"{source}*{namesakes[source]}" if source in namesakes else source, in_passing
            namesakes[source] += 1


def _source(upload: Upload, folder: Path) -> str:
    """A platform's file is the same in every download, and a file in the assignment wherever that moves."""
    if upload.origin:
        inside = upload.path.partition(upload.origin.folder)[2]
        return f"{upload.origin.platform}:{upload.origin.folder}{inside}"
    path, home = Path(abspath(upload.path)), abspath(folder)  # noqa: PTH100 (it may run on inside a zip)
    return (path.relative_to(home) if path.is_relative_to(home) else path).as_posix()
