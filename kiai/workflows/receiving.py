"""Storing the files that were handed in, each as it came."""

from collections.abc import Iterator, Sequence
from os.path import abspath
from pathlib import Path

from kiai.formats.refusal import Reason, Refusal
from kiai.formats.submissions import read_upload
from kiai.formats.uploads import Upload, walk
from kiai.store import Store
from kiai.store.records import Submission
from kiai.workflows.files import HANDOUT, Written, digest_of
from kiai_engine.errors import KiaiError

_OUR_OWN = Refusal(Reason.NOT_A_FORM, "this is a file that kiai wrote, such as the questions, and not a form")


def receive(store: Store, paths: Sequence[Path]) -> list[str]:
    """Returns the source of each file, new or not. With no paths: the handout's edited forms."""
    stored = store.submissions()
    number, run = max((x.number for x in stored), default=0), max((x.run for x in stored), default=0) + 1
    newest = {x.source: x.digest for x in stored}
    ever = {(x.source, x.digest) for x in stored}
    ours = {written.digest: name for name, written in store.all("written", Written).items()}
    sources = []
    for upload, in_passing in _uploads(store.folder, paths):
        digest, source = digest_of(upload.data), _source(upload)
        is_blank_form = ours.get(digest, "").endswith("-answers.txt")
        if in_passing and digest in ours and source not in newest:
            continue
        sources.append(source)
        # An older download that is graded again must not undo a newer one.
        if newest.get(source) == digest or (upload.origin and (source, digest) in ever):
            continue
        content = _OUR_OWN if digest in ours and not is_blank_form else read_upload(upload)
        forms, refusal = ((), content) if isinstance(content, Refusal) else (tuple(content), None)
        number += 1
        newest[source] = digest
        store.add_submission(
            Submission(number, run, source, upload.path, digest, upload.origin, forms, refusal), upload.data
        )
    if paths and not sources:
        raise KiaiError(f"nothing was found to grade in {', '.join(map(str, paths))}")
    return sources


def _uploads(folder: Path, paths: Sequence[Path]) -> Iterator[tuple[Upload, bool]]:
    """Each with whether it was met in the assignment's own folder without being named."""
    if not paths:
        yield from ((upload, True) for upload in walk(sorted((folder / HANDOUT).glob("*-answers.txt"))))
    home = folder.resolve()
    for path, uploads in [(path, walk([path])) for path in paths]:
        if home.is_relative_to(path.resolve()):
            raise KiaiError(
                f"{path} holds the assignment itself; name the files, folder or zip with the answers"
            )
        in_passing = path.is_dir() and path.resolve().is_relative_to(home)
        yield from ((upload, in_passing) for upload in uploads)


def _source(upload: Upload) -> str:
    """A platform's file is the same one in every download, whatever the zip is called."""
    if upload.origin:
        inside = upload.path.partition(upload.origin.folder)[2]
        return f"{upload.origin.platform}:{upload.origin.folder}{inside}"
    return abspath(upload.path)  # noqa: PTH100 (the path may run on inside a zip)
