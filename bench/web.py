"""A simulated class that saves answers on `kiai serve`, over loopback; then the server is killed mid-load."""

import asyncio
import csv
import json
import os
import random
import re
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.client import HTTPException
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from bench.timing import KIAI, fresh_seed, report, run

STUDENTS, SECONDS, EVERY = 500, 60, 2
LOOPBACK = "127.0.0.1"

_UNTIL_KILL = 3
_PATIENCE = 30
_FAILURES = (OSError, EOFError, HTTPException)


class Student:
    """Keeps a connection open and posts what has changed, as the page does."""

    def __init__(self, link: str) -> None:
        self.path, self.secret = urlsplit(link).path, urlsplit(link).fragment
        self.acknowledged: dict[str, str] = {}
        self.in_flight: dict[str, str] = {}
        self.delays: list[float] = []
        self.token = ""
        self.streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    def hang_up(self) -> None:
        if self.streams:
            self.streams[1].close()
        self.streams = None

    async def request(self, port: int, form: dict[str, str] | None = None) -> str:
        body = urlencode({"token": self.token, **form}) if form else ""
        head = (
            f"{'POST' if form else 'GET'} {self.path} HTTP/1.1\r\nHost: {LOOPBACK}\r\n"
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

    async def saved(self, port: int) -> dict[str, str]:
        """What the sheet's page shows."""
        page = await self.request(port)
        self.hang_up()
        self.token = re.findall(r'name="token" value="(\w+)"', page)[0]
        return dict(re.findall(r'name="was-(\w+)" value="(.*?)"', page))

    async def save(self, port: int, part: str) -> None:
        typed = f"{random.random():.8f}"
        self.in_flight = {part: typed}
        answer = json.loads(await self.request(port, {part: typed, f"was-{part}": self.acknowledged[part]}))
        if answer["parts"][part]["saved"] != typed:
            raise HTTPException("the answer was refused")
        self.acknowledged[part], self.in_flight = typed, {}

    async def work(self, port: int, start: float, saves: int) -> None:
        """Stops at its first failure. A delay counts from when the save was due, however late it went out."""
        parts, first = list(self.acknowledged), start + random.uniform(0, EVERY)
        with suppress(*_FAILURES):
            for number in range(saves):
                due = first + number * EVERY
                await asyncio.sleep(due - time.monotonic())
                await self.save(port, parts[number % len(parts)])
                self.delays.append(time.monotonic() - due)
        self.hang_up()


def measure(scratch: Path) -> None:
    folder, roster = scratch / "week", scratch / "roster.csv"
    roster.write_text("student\n" + "".join(f"s{3_000_000 + n}\n" for n in range(STUDENTS)))
    run(KIAI, "sheet", "--roster", roster, "--out", folder, "--format", "md", "--seed", fresh_seed())
    with _server(folder) as (server, port), (folder / "links.csv").open() as table:
        students = [Student(row["link"]) for row in csv.DictReader(table)]
        for student, saved in zip(students, asyncio.run(_pages(students, port)), strict=True):
            student.acknowledged = saved
        report("Load average before", f"{os.getloadavg()[0]:.1f}")
        asyncio.run(_load(students, port, SECONDS))
        _report_load(students)
        asyncio.run(_killed_under_load(students, port, server))
    with _server(folder) as (_, port):
        _report_losses(students, asyncio.run(_pages(students, port)))


@contextmanager
def _server(folder: Path) -> Iterator[tuple["subprocess.Popen[str]", int]]:
    command = [KIAI, "serve", str(folder), "--host", LOOPBACK, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(
                filter(None, (re.search(r"is at \S+:(\d+)", line) for line in server.stderr or ()))
            )
            yield server, int(address[1])
        finally:
            server.kill()


async def _pages(students: list[Student], port: int) -> list[dict[str, str]]:
    return [await student.saved(port) for student in students]


async def _load(students: list[Student], port: int, seconds: int) -> None:
    start = time.monotonic() + 0.2
    await asyncio.gather(*(student.work(port, start, seconds // EVERY) for student in students))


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


def _report_losses(students: list[Student], pages: list[dict[str, str]]) -> None:
    """A save that was under way at the kill may have replaced the answer before it."""
    kept = [
        page[part] in (text, student.in_flight.get(part))
        for student, page in zip(students, pages, strict=True)
        for part, text in student.acknowledged.items()
        if text
    ]
    saves = sum(len(student.delays) for student in students)
    report(
        f"Killed after {saves:,} more saves: acknowledged answers lost",
        f"{kept.count(False)} of {len(kept):,}",
    )
