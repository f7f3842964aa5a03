"""A simulated class saves answers on `kiai serve` while staff mark; then the server is killed mid-load."""

import asyncio
import csv
import json
import os
import random
import re
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from http.client import HTTPException
from pathlib import Path
from statistics import median
from urllib.parse import urlencode, urlsplit

from bench.timing import KIAI, fresh_seed, report, run

STUDENTS, SECONDS, EVERY = 500, 20, 2
MARKERS = 2
LOOPBACK = "127.0.0.1"

_SPEC = """exercise = [
    {id = "gain"}, {id = "inference", kind = "diagnostic"}, {id = "noisy-or"}, {id = "bellman"},
    {id = "q-update"}, {explain = "bias"},
]"""
_ESSAY, _SCREEN = "6a", "marking/6:open"
_UNTIL_KILL = 3
_PATIENCE = 30
_FAILURES = (OSError, EOFError, HTTPException)


class Visitor:
    """Keeps a connection open, as a page does."""

    def __init__(self, link: str) -> None:
        self.path, self.secret = urlsplit(link).path, urlsplit(link).fragment
        self.delays: list[float] = []
        self.token = ""
        self.streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    def hang_up(self) -> None:
        if self.streams:
            self.streams[1].close()
        self.streams = None

    async def request(self, port: int, form: dict[str, str] | None = None, page: str = "") -> str:
        body = urlencode({"token": self.token, **form}) if form else ""
        head = (
            f"{'POST' if form else 'GET'} {self.path}{page} HTTP/1.1\r\nHost: {LOOPBACK}\r\n"
            f"Cookie: kiai={self.secret}\r\nAccept: application/json\r\nContent-Length: {len(body)}\r\n"
            "Content-Type: application/x-www-form-urlencoded\r\n\r\n"
        )
        async with asyncio.timeout(_PATIENCE):
            reader, writer = self.streams = self.streams or await asyncio.open_connection(LOOPBACK, port)
            writer.write((head + body).encode())
            headers = (await reader.readuntil(b"\r\n\r\n")).decode()
            length = re.search(r"Content-Length: (\d+)", headers)
            if not length or not headers.startswith("HTTP/1.1 200"):
                raise HTTPException(headers.splitlines()[0])
            return (await reader.readexactly(int(length[1]))).decode()


class Student(Visitor):
    """Posts what has changed."""

    def __init__(self, link: str) -> None:
        super().__init__(link)
        self.acknowledged: dict[str, str] = {}
        self.in_flight: dict[str, str] = {}

    async def saved(self, port: int) -> dict[str, str]:
        """What the sheet's page shows."""
        page = await self.request(port)
        self.hang_up()
        self.token = re.findall(r'name="token" value="(\w+)"', page)[0]
        return dict(re.findall(r'name="was-(\w+)" value="(.*?)"', page))

    async def save(self, port: int, part: str, words: str = "") -> None:
        typed = f"{words}{random.random():.8f}"
        self.in_flight = {part: typed}
        answer = json.loads(await self.request(port, {part: typed, f"was-{part}": self.acknowledged[part]}))
        if answer["parts"][part]["saved"] != typed:
            raise HTTPException("the answer was refused")
        self.acknowledged[part], self.in_flight = typed, {}

    async def work(self, port: int, start: float, saves: int) -> None:
        """Stops at its first failure. A delay counts from when the save was due, however late it went out."""
        parts, first = [x for x in self.acknowledged if x != _ESSAY], start + random.uniform(0, EVERY)
        with suppress(*_FAILURES):
            for number in range(saves):
                due = first + number * EVERY
                await asyncio.sleep(due - time.monotonic())
                await self.save(port, parts[number % len(parts)])
                self.delays.append(time.monotonic() - due)
        self.hang_up()


class Marker(Visitor):
    """Opens the marking screen, and then looks at an answer and marks it every few seconds."""

    async def work(self, port: int, start: float, marks: int, place: int) -> None:
        await asyncio.sleep(start + place * EVERY / MARKERS - time.monotonic())
        page = await self.request(port, page=_SCREEN)
        self.token = re.findall(r'name="token" value="(\w+)"', page)[0]
        screen = json.loads(re.findall("data-start='(.*?)'", page)[0])
        since = screen["news"]["since"]
        for number, answer in enumerate(screen["answers"][place::MARKERS][:marks], 1):
            looking = {"tab": str(place), "who": answer["who"], "sheet": answer["sheet"], "since": since}
            await self.request(port, looking, f"{_SCREEN}/look")
            await asyncio.sleep(start + (number - 1 + place / MARKERS) * EVERY - time.monotonic())
            mark = {"seen": answer["seen"], "version": "0", "remark": "1", "own": "", "comment": ""}
            began = time.monotonic()
            outcome = json.loads(await self.request(port, looking | mark, f"{_SCREEN}/mark"))
            if outcome["refused"]:
                raise HTTPException(outcome["refused"])
            self.delays.append(time.monotonic() - began)
            since = outcome["news"]["since"]
        self.hang_up()


def measure(scratch: Path) -> None:
    folder, roster = scratch / "week", scratch / "roster.csv"
    roster.write_text("student\n" + "".join(f"s{3_000_000 + n}\n" for n in range(STUDENTS)))
    (spec := scratch / "week.toml").write_text(_SPEC)
    run(KIAI, "sheet", spec, "--roster", roster, "--out", folder, "--format", "md", "--seed", fresh_seed())
    with serving(folder) as (server, port), (folder / "links.csv").open() as table:
        students = [Student(row["link"]) for row in csv.DictReader(table)]
        open_sheets(students, port)
        asyncio.run(_write_essays(students, port))
        markers = [Marker((folder / "staff-link.txt").read_text().strip()) for _ in range(MARKERS)]
        put_load(students, port, markers)
        delays = [delay for marker in markers for delay in marker.delays]
        report(
            f"{MARKERS} markers meanwhile: marks, and the median",
            str(len(delays)),
            1000 * median(delays),
            "ms",
        )
        asyncio.run(_killed_under_load(students, port, server))
    with serving(folder) as (_, port):
        _report_losses(students, asyncio.run(pages(students, port)))


def open_sheets(students: list[Student], port: int) -> None:
    for student, saved in zip(students, asyncio.run(pages(students, port)), strict=True):
        student.acknowledged = saved


def put_load(students: list[Student], port: int, markers: Sequence[Marker] = ()) -> None:
    report("Load average before", f"{os.getloadavg()[0]:.1f}")
    asyncio.run(_load(students, port, SECONDS, markers))
    _report_load(students)


@contextmanager
def serving(folder: Path) -> Iterator[tuple["subprocess.Popen[str]", int]]:
    command = [KIAI, "serve", str(folder), "--host", LOOPBACK, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(
                filter(None, (re.search(r"is at \S+:(\d+)", line) for line in server.stderr or ()))
            )
            yield server, int(address[1])
        finally:
            server.kill()


async def pages(students: list[Student], port: int) -> list[dict[str, str]]:
    return [await student.saved(port) for student in students]


async def _write_essays(students: list[Student], port: int) -> None:
    for student in students:
        await student.save(port, _ESSAY, " ".join(["A learner needs a bias to generalise."] * 15))
        student.hang_up()


async def _load(students: list[Student], port: int, seconds: int, markers: Sequence[Marker] = ()) -> None:
    start, turns = time.monotonic() + 0.2, seconds // EVERY
    await asyncio.gather(
        *(student.work(port, start, turns) for student in students),
        *(marker.work(port, start, turns, place) for place, marker in enumerate(markers)),
    )


async def _killed_under_load(students: list[Student], port: int, server: "subprocess.Popen[str]") -> None:
    asyncio.get_running_loop().call_later(_UNTIL_KILL, server.kill)
    await _load(students, port, 2 * _UNTIL_KILL)


def _report_load(students: list[Student]) -> None:
    delays = sorted(delay for student in students for delay in student.delays)
    wanted = STUDENTS * (SECONDS // EVERY)
    report("Load average after", f"{os.getloadavg()[0]:.1f}")
    report(f"{STUDENTS} students for {SECONDS} s: saves that failed", f"{wanted - len(delays)} of {wanted:,}")
    for name, share, target in (("median", 0.5, None), ("95%", 0.95, 100), ("slowest", 1, None)):
        report(f"  {name}", "", 1000 * delays[round(share * (len(delays) - 1))], "ms", at_most=target)
    for student in students:
        student.delays.clear()


def _report_losses(students: list[Student], shown: list[dict[str, str]]) -> None:
    """A save that was under way at the kill may have replaced the answer before it."""
    kept = [
        page[part] in (text, student.in_flight.get(part))
        for student, page in zip(students, shown, strict=True)
        for part, text in student.acknowledged.items()
        if text
    ]
    saves = sum(len(student.delays) for student in students)
    report(
        f"Killed after {saves:,} more saves: acknowledged answers lost",
        f"{kept.count(False)} of {len(kept):,}",
    )
