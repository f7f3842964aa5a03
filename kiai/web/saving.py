"""Saving answers. One thread writes all that wait in one transaction, so they share the disk's delay."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import NamedTuple, TypeAlias

from kiai.store import Store, open_store
from kiai.store.records import Saved
from kiai.web.terms import Phase, Terms


class Change(NamedTuple):
    was: str
    """What the page took to be saved. If that is no longer so, the page is stale and changes nothing here."""
    typed: str


class Save(NamedTuple):
    code: str
    owner: str
    changes: Mapping[str, Change]
    time: datetime


class Receipt(NamedTuple):
    answers: Mapping[str, str]
    """All that is on disk now."""
    phase: Phase


_Job: TypeAlias = tuple[Save, Future[Receipt]]


@contextmanager
def writing(folder: Path) -> Iterator[Callable[[Save], Receipt]]:
    """Gives the function that saves, which returns when it is on disk."""
    jobs: SimpleQueue[_Job | None] = SimpleQueue()

    def save(change: Save) -> Receipt:
        receipt: Future[Receipt] = Future()
        jobs.put((change, receipt))
        return receipt.result()

    with open_store(folder) as store:
        store.share()
    thread = Thread(target=_work, args=(folder, jobs), daemon=True)
    thread.start()
    try:
        yield save
    finally:
        jobs.put(None)
        thread.join()


def _work(folder: Path, jobs: SimpleQueue[_Job | None]) -> None:
    with open_store(folder) as store:
        while True:
            batch = [jobs.get(), *(jobs.get() for _ in range(jobs.qsize()))]
            _write(store, [job for job in batch if job])
            if None in batch:
                return


def _write(store: Store, batch: Sequence[_Job]) -> None:
    if not batch:
        return
    try:
        store.begin()
        terms = Terms(store)
        receipts = [_apply(store, terms, save) for save, _ in batch]
        store.commit()
    except Exception as error:  # such as a full disk: these requests fail, and their pages try again
        for _, waiting in batch:
            waiting.set_exception(error)
        store.rollback()
        return
    for (_, waiting), receipt in zip(batch, receipts, strict=True):
        waiting.set_result(receipt)


def _apply(store: Store, terms: Terms, save: Save) -> Receipt:
    saved = store.get("web", save.code, Saved)
    before, phase = saved.answers if saved else {}, terms.phase(save.owner, saved, save.time)
    fresh = {part: typed for part, (was, typed) in save.changes.items() if was == before.get(part, "")}
    if phase == "closed" or not fresh:
        return Receipt(before, phase)
    after = {part: typed for part, typed in (before | fresh).items() if typed}
    store.put("web", save.code, Saved(save.time, after, terms.kept(save.owner, saved, save.time)))
    return Receipt(after, phase)
