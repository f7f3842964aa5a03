"""Running one function over many jobs, on all cores where that pays."""

import atexit
import gc
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future, ProcessPoolExecutor

Job = TypeVar("Job")
Result = TypeVar("Result")

Progress: TypeAlias = Callable[[Iterable[Result], str, int], Iterable[Result]]
"""Passes results on while it shows how many of the total there have been."""

_BATCH = 8
# Starting a worker costs about as much as this many sheets.
_WORTH_A_WORKER = 16


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def collect_seldom() -> None:
    """For a process of our own. Sheets and results have few cycles, and searching for them is dear."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)  # Python would search all of sympy once more, just before it ends.


class Workers(ExitStack):
    """Results come in the order of the jobs, and only a few wait in memory at a time."""

    def __init__(self, cores: int = 1, progress: Progress[object] | None = None) -> None:
        super().__init__()
        self._cores, self._progress = cores, progress
        self._pool: ProcessPoolExecutor | None = None

    def map(
        self, work: Callable[[Job], Result], jobs: Iterable[Job], count: int, doing: str, heavy: bool = False
    ) -> Iterable[Result]:
        """The results of `count` jobs. A `heavy` job takes a second or more, and is worth a worker by itself.

        `work` must be a function of a module, or a partial of one. It must not open the store: a forked
        worker has a copy of what SQLite knows of its parent's locks.
        """
        cores = min(self._cores, count // (1 if heavy else _WORTH_A_WORKER))
        results = self._spread(work, iter(jobs), cores, heavy) if cores > 1 else map(work, jobs)
        if self._progress and count > _BATCH:
            return self._progress(results, doing, count)  # type: ignore[return-value]
        return results

    def _spread(
        self, work: Callable[[Job], Result], jobs: Iterator[Job], cores: int, heavy: bool
    ) -> Iterator[Result]:
        if not self._pool and not heavy:
            # Workers then start with the modules and templates that these jobs have loaded.
            yield from map(work, islice(jobs, _BATCH))
        pool = self._pool or self._start(cores)
        running: deque[Future[list[Result]]] = deque()
        while batch := list(islice(jobs, 1 if heavy else _BATCH)):
            running.append(pool.submit(_do_all, work, batch))
            if len(running) > 3 * cores:
                yield from running.popleft().result()
        while running:
            yield from running.popleft().result()

    def _start(self, cores: int) -> "ProcessPoolExecutor":
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        context = multiprocessing.get_context("fork" if _can_fork() else "spawn")
        self._pool = ProcessPoolExecutor(cores, context, _start_worker)
        self.callback(self._pool.shutdown, cancel_futures=True)
        return self._pool


def _can_fork() -> bool:
    """Forking is safe only on Linux, and without other threads. Python does not know of those of Typst."""
    return sys.platform == "linux" and len(list(Path("/proc/self/task").glob("*"))) == 1


def _do_all(work: Callable[[Job], Result], batch: list[Job]) -> list[Result]:
    return list(map(work, batch))


def _start_worker() -> None:
    """Ctrl-C is for the parent to handle, and a worker ends when its parent is killed."""
    import multiprocessing

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    collect_seldom()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
