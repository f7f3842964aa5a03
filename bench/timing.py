"""Measuring, and printing a figure beside its target."""

import os
import secrets
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

KIAI = str(Path(sys.executable).with_name("kiai"))

# The yardstick on the machine where R/exams 2.4-2 was timed.
_BASELINE_YARDSTICK = 0.43
_YARDSTICK = (sys.executable, "-c", "import sympy")


class Cost(NamedTuple):
    cpu: float
    """Seconds, with those of worker processes."""
    wall: float
    megabytes: float
    """The peak of the largest process."""
    yardsticks: float = 0
    """The CPU time in yardsticks, if it was `gauged`."""


def fresh_seed() -> str:
    return secrets.token_hex(4)


def run(*command: object, cores: int | None = None) -> Cost:
    """A whole process. Limiting its cores needs Linux."""

    def confine() -> None:
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:cores])

    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    words = [str(word) for word in command]
    process = subprocess.Popen(
        words, stdin=quiet, stdout=quiet, stderr=quiet, preexec_fn=confine if cores else None
    )
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    if status:
        raise SystemExit(f"failed: {' '.join(words)}")
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, usage.ru_maxrss / 1024)


def gauged(*command: object) -> Cost:
    """A long run, with a yardstick from just before and after it: a shared machine soon changes speed."""
    before = [run(*_YARDSTICK).cpu for _ in range(3)]
    cost = run(*command)
    after = [run(*_YARDSTICK).cpu for _ in range(3)]
    return cost._replace(yardsticks=cost.cpu / statistics.median([*before, *after]))


def median_cpu(command: Callable[[int], Sequence[object]], times: int = 7) -> float:
    return statistics.median(run(*command(number)).cpu for number in range(times))


def cpu_of(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


@cache
def yardstick() -> float:
    """The CPU time of `python -c "import sympy"`, which carries figures from one machine to another."""
    return median_cpu(lambda _: _YARDSTICK, 9)


def in_yardsticks(baseline_seconds: float) -> float:
    """A time on the baseline machine."""
    return baseline_seconds / _BASELINE_YARDSTICK


def report(
    work: str,
    figure: str,
    value: float | None = None,
    unit: str = "",
    at_least: float | None = None,
    at_most: float | None = None,
) -> None:
    line = f"{work:<58}{figure:>14}"
    if value is not None:
        line += f"{value:9.2f} {unit}"
    if value is not None and (limit := at_least or at_most):
        met = value >= limit if at_least else value <= limit
        line = f"{line:<108}{'≥' if at_least else '≤'} {limit:g}  {'met' if met else 'MISSED'}"
    print(line, flush=True)
