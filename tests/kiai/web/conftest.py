import csv
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from click.testing import CliRunner
from playwright.sync_api import sync_playwright

from kiai.cli import kiai
from kiai.store import open_store

SPEC = """title = "Week 9"
[[exercise]]
id = "gain"
[[exercise]]
id = "id3"
[[exercise]]
id = "policy-iteration"
task = "improve"
[[exercise]]
id = "markov-blanket"
"""
ROSTER = "student,name,email\ns1000001,Anna Berg,a@example.org\ns1000002,Bram <b>Dijk</b>,b@example.org\n"


def run(*words, code=0):
    result = CliRunner().invoke(kiai, list(map(str, words)))
    assert result.exit_code == code, result.output
    return result


class Course:
    """An assignment for two simulated students, Anna and Bram."""

    run = staticmethod(run)

    def __init__(self, home):
        self.home, self.folder = home, home / "week"

    def issue(self, settings=""):
        """Also changes the rules of sheets that have been issued."""
        spec, roster = self.home / "week.toml", self.home / "roster.csv"
        spec.write_text(SPEC.replace("\n", f"\n{settings}\n", 1), encoding="utf-8")
        roster.write_text(ROSTER, encoding="utf-8")
        run("sheet", spec, "--roster", roster, "--out", self.folder, "--seed", 1, "--format", "txt")

    def links(self):
        with (self.folder / "links.csv").open(encoding="utf-8-sig") as file:
            return [row["link"] for row in csv.DictReader(file)]

    def staff_link(self):
        return (self.folder / "staff-link.txt").read_text().strip()

    def parts(self, number=0):
        with open_store(self.folder) as store:
            return {name: part for name, _, part in store.sheet(store.issued()[number].code).parts()}


@pytest.fixture(scope="session")
def issued(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("course"))
    course.issue()
    return course.folder


@pytest.fixture
def course(tmp_path, issued):
    shutil.copytree(issued, tmp_path / "week")
    return Course(tmp_path)


@contextmanager
def serving(*words):
    """The real command, on a free port of the loopback address. `said` has its messages so far."""
    command = [str(Path(sys.executable).with_name("kiai")), "serve", "--port", "0", *map(str, words)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            process.said = ""
            while "Ctrl-C" not in process.said:
                line = process.stderr.readline()
                assert line, process.said
                process.said += line
            process.address = re.search(r"is at (\S+)", process.said)[1]
            yield process
        finally:
            process.kill()


@pytest.fixture
def serve():
    with ExitStack() as servers:
        yield lambda *words: servers.enter_context(serving(*words))


@pytest.fixture(scope="module")
def practice_address():
    with serving() as server:
        yield server.address


@pytest.fixture(scope="module")
def browser():
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"  # the lightest first
    path = next(filter(None, map(shutil.which, names)), None)
    if not path:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture
def errors():
    """What the console has shown. A test that expects some takes them out."""
    found = []
    yield found
    assert found == []


@pytest.fixture
def visit(browser, errors, serve):  # noqa: ARG001 (a server must outlive its pages)
    """Opens an address in a browser of its own, or in a new tab `beside` a page."""

    def visit(address, beside=None, **options):
        page = (
            beside.context if beside else contexts.enter_context(browser.new_context(**options))
        ).new_page()
        page.on(
            "console", lambda message: message.type in ("error", "warning") and errors.append(message.text)
        )
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.goto(address)
        return page

    with ExitStack() as contexts:
        yield visit


ESSAY_SPEC = """title = "Week 10"
appeal_days = 7
[[exercise]]
id = "gain"
[[exercise]]
explain = "bias"
points = 6
"""


@pytest.fixture(scope="session")
def issued_essays(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("essays"))
    more = "".join(f"s100000{n},Student {n},{n}@example.org\n" for n in range(3, 7))
    (course.home / "week.toml").write_text(ESSAY_SPEC, encoding="utf-8")
    (course.home / "roster.csv").write_text(ROSTER + more, encoding="utf-8")
    files = course.home / "week.toml", "--roster", course.home / "roster.csv", "--out", course.folder
    run("sheet", *files, "--seed", 1, "--format", "txt")
    return course.home


@pytest.fixture
def essays(tmp_path, issued_essays):
    """Six simulated students, whose part 2a is an open question with three elements."""
    shutil.copytree(issued_essays, tmp_path, dirs_exist_ok=True)
    return Course(tmp_path)
