"""A course of 12 assignments and 1,000 simulated students: its totals, and its server over loopback."""

import asyncio
import csv
import os
import random
import shutil
import time
from datetime import datetime, timedelta
from pathlib import Path

from bench import web
from bench.timing import KIAI, fresh_seed, report, run, yardstick
from kiai.store import change_store
from kiai.store.records import Saved

ASSIGNMENTS, STUDENTS = 12, 1000

_EXERCISES = '[[exercise]]\nid = "q-update"\n[[exercise]]\nid = "td-update"\n'


def measure(scratch: Path) -> None:
    _build(scratch)
    with web.serving(scratch) as (server, _):
        _report("Serving, the first time", _cpu_so_far(server.pid), 10)
    _report("Totals, the first time", run(KIAI, "course", scratch).cpu)
    _report("Totals, when nothing has changed", run(KIAI, "course", scratch).cpu, 12)
    with web.serving(scratch) as (server, port):
        _report("Serving again", _cpu_so_far(server.pid), 10)
        _report_pages(_students(scratch)[:100], port, server.pid)
        students = _students(scratch / f"week{ASSIGNMENTS}")[: web.STUDENTS]
        web.open_sheets(students, port)
        before = _cpu_so_far(server.pid)
        web.put_load(students, port)
        report("  the server's share of a core", f"{(_cpu_so_far(server.pid) - before) / web.SECONDS:.0%}")


def _build(home: Path) -> None:
    """The assignments are copies of one that everyone has answered. All but the last are released."""
    (home / "class.csv").write_text("student\n" + "".join(f"s{3_000_000 + n}\n" for n in range(STUDENTS)))
    now, first = datetime.now().replace(microsecond=0), home / "first"
    (home / "week.toml").write_text(f"deadline = {now + timedelta(days=1)}\n{_EXERCISES}")
    files = home / "week.toml", "--roster", home / "class.csv", "--out", first
    run(KIAI, "sheet", *files, "--format", "txt", "--seed", fresh_seed())
    with change_store(first) as store:
        for issued in store.issued():
            right = {name: part.key.answer(x.name) for name, x, part in store.sheet(issued.code).parts()}
            typed = {name: text if random.random() < 0.8 else "0.123" for name, text in right.items()}
            store.put("web", issued.code, Saved(now, typed))
        store.commit()
    weeks = [f"week{n + 1}" for n in range(ASSIGNMENTS)]
    for week in weeks:
        shutil.copytree(first, home / week, ignore=shutil.ignore_patterns("handout", "solutions"))
    for week in weeks[:-1]:
        with change_store(home / week) as store:
            store.put("setting", "released", now)
            store.commit()
    entries = "".join(f'[[assignment]]\nfolder = "{week}"\n' for week in weeks)
    (home / "course.toml").write_text(f'roster = "class.csv"\n{entries}')


def _students(folder: Path) -> list[web.Student]:
    with (folder / "links.csv").open() as table:
        return [web.Student(row["link"]) for row in csv.DictReader(table)]


def _report_pages(students: list[web.Student], port: int, pid: int) -> None:
    asyncio.run(web.pages(students[:1], port))
    before, start = _cpu_so_far(pid), time.monotonic()
    asyncio.run(web.pages(students, port))
    cpu, wall = (1000 * x / len(students) for x in (_cpu_so_far(pid) - before, time.monotonic() - start))
    report("A student's page of the course: CPU, wall", f"{cpu:.0f}, {wall:.0f} ms")


def _report(work: str, seconds: float, at_most: int | None = None) -> None:
    report(work, f"{seconds:.2f} s", seconds / yardstick(), "yardsticks", at_most=at_most)


def _cpu_so_far(pid: int) -> float:
    """The CPU time of a process that is running. This needs Linux."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
