"""Storing the files that were handed in, each as it came."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from itertools import groupby, takewhile
from os.path import abspath
from pathlib import Path, PurePath
from typing import NamedTuple

from kiai.classroom.form import Form
from kiai.classroom.uploads import Upload, walk
from kiai.files.findings import finding
from kiai.files.refusal import Reason, Refusal
from kiai.results.corrections import Corrections
from kiai.store import Store
from kiai.store.records import Download, Submission
from kiai.workflows.folder import HANDOUT, Written, digest_of
from kiai.workflows.open_parts import FormReader
from kiai_engine.errors import KiaiError

_FORMS = (f"{HANDOUT}/*-answers.txt", f"{HANDOUT}/*.pdf")
_OUR_OWN = Refusal(Reason.NOT_A_FORM, finding("our-own"))


class Received(NamedTuple):
    sources: set[str]
    """The source of each file that was named, new or not."""
    outdated: list[str]
    """The paths of files that are an earlier version of what is stored."""


def receive(store: Store, paths: Sequence[Path]) -> Received:
    """Stores what is new. No paths means the typed forms in the handout, unless they are for a class."""
    intake = _Intake(store)
    home, has_list = store.folder.resolve(), bool(len(store.roster()))
    if holder := next((path for path in paths if home.is_relative_to(path.resolve())), None):
        raise KiaiError(
            f"{holder} holds the assignment itself; name the files, folder or zip with the answers"
        )
    if has_list and (tried := next((x for x in paths if x.resolve().is_relative_to(home / HANDOUT)), None)):
        raise KiaiError(
            f"{tried} is what students get, so it is nobody's work. To try a form out, type into a copy and "
            "add --dry-run"
        )
    typed_into = () if has_list else sorted(x for pattern in _FORMS for x in store.folder.glob(pattern))
    for path in paths or typed_into:
        intake.take(path, not paths or path.resolve() == home / HANDOUT, is_alone=len(paths) == 1)
    if paths and not any(intake.received):
        raise KiaiError(f"nothing was found to grade in {', '.join(map(str, paths))}")
    return intake.received


def downloads(store: Store) -> dict[str, Download]:
    """All that was graded. Format 1 kept no downloads, so each of its runs stands for one."""
    kept = store.all("download", Download)
    first = min((x.run for x in kept.values()), default=store.last_run() + 1)
    earlier = {}
    for run, group in groupby((x for x in store.submissions() if x.run < first), key=lambda x: x.run):
        files = list(group)
        levels = zip(*(x.path.split("/") for x in files), strict=False)
        shared = "/".join(names[0] for names in takewhile(lambda names: len(set(names)) == 1, levels))
        path = shared[: shared.find(".zip/") + len(".zip")] if ".zip/" in shared else shared
        earlier[f"run {run}"] = Download(path or f"run {run}", run, tuple(x.number for x in files))
    return earlier | kept


class _Intake:
    """Stores the files that are new. What was taken back is new again."""

    def __init__(self, store: Store) -> None:
        stored, withdrawn = store.submissions(), Corrections(store.overrides()).withdrawn
        self._store, self._count, self._run = store, len(stored), store.last_run() + 1
        self._ever = {(x.source, x.digest): x.number for x in stored if x.number not in withdrawn}
        self._downloaded = store.all("first-download", float)
        by_age = sorted(stored, key=lambda x: self._downloaded.get(str(x.number), 0))
        self._newest = {x.source: x.digest for x in by_age if x.number not in withdrawn}
        self._ours = {written.digest: name for name, written in store.all("written", Written).items()}
        self._reader = FormReader(store.spec.paper, store.issued(), store.sheet_to_mark)
        self.received = Received(set(), [])

    def take(self, path: Path, in_passing: bool, is_alone: bool) -> None:
        """`in_passing` says that it was met in the handout without being named."""
        numbers = []
        namesakes: Counter[str] = Counter()  # a zip can hold two files of one name
        last_change = cache(partial(_last_change, path))
        for upload in walk([path]):
            if (
                is_alone
                and path.suffix.lower() == ".zip"
                and upload.refusal
                and upload.path == path.as_posix()
            ):
                raise KiaiError(f"{path}: {upload.refusal.message}")
            source = _source(upload, self._store.folder)
            numbered = f"{source}*{namesakes[source]}" if source in namesakes else source
            namesakes[source] += 1
            stored_before = self._count
            if number := self._number_for(upload, numbered, in_passing):
                numbers.append(number)
                if upload.origin and upload.origin.goes_by_download:
                    self._date(str(number), upload.downloaded or last_change(), is_new=number > stored_before)
        name = digest_of(repr(sorted(numbers)).encode()).hex()
        if numbers and self._store.get("download", name, Download) is None:
            self._store.put("download", name, Download(path.as_posix(), self._run, tuple(numbers)))

    def _date(self, number: str, downloaded: float, is_new: bool) -> None:
        """Keeps the time of the oldest download that holds a file. Those of format 1 stay without one."""
        if is_new or downloaded < self._downloaded.get(number, 0):
            self._downloaded[number] = downloaded
            self._store.put("first-download", number, downloaded)

    def _number_for(self, upload: Upload, source: str, in_passing: bool) -> int | None:
        digest = digest_of(upload.data)
        if self._newest.get(source) == digest:
            self.received.sources.add(source)
        elif upload.origin and (source, digest) in self._ever:  # an older download must not undo a newer one
            self.received.outdated.append(upload.path)
        else:
            is_readable = digest not in self._ours or any(map(PurePath(self._ours[digest]).match, _FORMS))
            content = self._reader.read(upload) if is_readable else _OUR_OWN
            if in_passing and source not in self._newest and (digest in self._ours or _is_untouched(content)):
                return None
            forms, refusal = ((), content) if isinstance(content, Refusal) else (tuple(content), None)
            self._count += 1
            self._newest[source], self._ever[source, digest] = digest, self._count
            self.received.sources.add(source)
            file = Submission(
                self._count, self._run, source, upload.path, digest, upload.origin, forms, refusal
            )
            self._store.add_submission(file, upload.data)
        return self._ever[source, digest]


def _last_change(path: Path) -> float:
    """The age of a download that has been unpacked."""
    return max(x.lstat().st_mtime for x in (path, *path.rglob("*")))


def _is_untouched(content: list[Form] | Refusal) -> bool:
    """A form that was only opened and saved is not handed in, and must not turn an absence into a zero."""
    if isinstance(content, Refusal):
        return content.reason is Reason.UNTOUCHED
    return not any(form.answers or form.problems for form in content)


def _source(upload: Upload, folder: Path) -> str:
    """A platform's file is the same in every download, and a file in the assignment wherever that moves."""
    if upload.origin:
        inside = upload.path.partition(upload.origin.folder)[2]
        return f"{upload.origin.platform}:{upload.origin.folder}{inside}"
    path, home = Path(abspath(upload.path)), abspath(folder)  # noqa: PTH100 (it may run on inside a zip)
    return (path.relative_to(home) if path.is_relative_to(home) else path).as_posix()
