"""Running one function over many jobs, on all cores where that pays."""

import atexit
import gc
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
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
        self,
        work: Callable[[Sequence[Job]], list[Result]],
        jobs: Sequence[Job],
        doing: str,
        heavy: bool = False,
    ) -> Iterable[Result]:
        """`work` takes a batch of jobs. It must be a function of a module, or a partial of one.

        A `heavy` job takes a second or more, and so is worth a worker by itself.
        """
        size = 1 if heavy else _BATCH
        batches = (jobs[start : start + size] for start in range(0, len(jobs), size))
        cores = min(self._cores, len(jobs) // (1 if heavy else _WORTH_A_WORKER))
        done = self._spread(work, batches, cores) if cores > 1 else map(work, batches)
        results = (result for batch in done for result in batch)
        if self._progress and len(jobs) > _BATCH:
            return self._progress(results, doing, len(jobs))  # type: ignore[return-value]
        return results

    def _spread(
        self, work: Callable[[Sequence[Job]], list[Result]], batches: Iterable[Sequence[Job]], cores: int
    ) -> Iterator[list[Result]]:
        pool = self._pool or self._start(cores)
        running: deque[Future[list[Result]]] = deque()
        for batch in batches:
            running.append(pool.submit(work, batch))
            if len(running) > 3 * cores:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()

    def _start(self, cores: int) -> "ProcessPoolExecutor":
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor

        # Forking is unsafe beside the threads of Typst and the progress bar, and Windows cannot fork at all.
        self._pool = ProcessPoolExecutor(cores, multiprocessing.get_context("spawn"), _start_worker)
        self.callback(self._pool.shutdown, cancel_futures=True)
        return self._pool


def _start_worker() -> None:
    collect_seldom()
    _follow_parent()


def _follow_parent() -> None:
    """Ctrl-C is for the parent to handle, and a worker ends when its parent is killed."""
    import multiprocessing

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
