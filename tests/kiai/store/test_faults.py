"""Killed runs, a full disk, two runs at once, and stores that cannot be read."""

import errno
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from kiai import store
from tests.kiai.course import ANNA, FULL, KIM, LATER, PAST, TOM, Course, brightspace, run

# Runs a command, and ends the process as kill -9 does just before the nth commit or renaming.
KILLED = """
import os, pathlib, signal, sys
from kiai.cli import kiai
from kiai.store import Store

left = int(sys.argv.pop(1))

def counted(step):
    def doing(*arguments):
        global left
        left -= 1
        if not left:
            os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
        return step(*arguments)
    return doing

Store.commit, pathlib.Path.replace = counted(Store.commit), counted(pathlib.Path.replace)
kiai()
"""


def start(moment, *words):
    return subprocess.Popen(
        [sys.executable, "-c", KILLED, *map(str, (moment, *words))],
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def outputs(course):
    return {name: data for name, data in course.files().items() if name != store.FILE}


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path, PAST)
    course.first = course.zip(
        {brightspace(x): course.form(x, {"1g": "77"}) for x in (ANNA, TOM, KIM)}, "1.zip"
    )
    course.second = course.zip({brightspace(x, LATER): course.form(x) for x in (ANNA, TOM)}, "2.zip")
    return course


def undisturbed(course):
    """The files after both zips, in a copy of the assignment."""
    folder, course.folder = course.folder, shutil.copytree(course.folder, course.root / "copy")
    course.grade(course.first, course.second)
    files, course.folder = outputs(course), folder
    return files


@pytest.mark.parametrize("moment", [1, 2, 8, 20])
def test_killing_sheet(course, moment):
    words = ["sheet", course.root / "spec.toml", "--roster", course.root / "class.csv", "--seed", 1]
    words += ["--format", "html", "--out", course.folder]
    shutil.rmtree(course.folder)
    run(*words)
    whole = outputs(course)
    shutil.rmtree(course.folder)
    assert start(moment, *words).wait() not in (0, 1)
    run(*words)
    assert outputs(course) == whole
    assert course.grade().json["attempts"] == []


@pytest.mark.parametrize("moment", [1, 3, 4, 11, 13, 16])
def test_killing_grade_also_when_the_next_run_brings_other_marks(course, moment):
    whole = undisturbed(course)
    assert start(moment, "grade", course.folder, course.first).wait() not in (0, 1)
    changes = course.grade(course.first, course.second).json["changes"]
    assert outputs(course) == whole
    assert [change["before"] for change in changes] == [None] * 3


@pytest.mark.parametrize("name", ["grades.xlsx", f"{TOM}.html", "feedback.zip"])
def test_a_disk_that_is_full_at_a_file(course, monkeypatch, name):
    whole = undisturbed(course)
    course.grade(course.first)
    real_open = Path.open

    def open_until_full(path, mode="r", *arguments, **options):
        file = real_open(path, mode, *arguments, **options)
        if "w" in mode and name in path.name:
            with file:
                file.write(b"half")
            raise OSError(errno.ENOSPC, "No space left on device")
        return file

    with monkeypatch.context() as patch:
        patch.setattr(Path, "open", open_until_full)
        assert f"{name}: No space left" in course.run("grade", course.second, code=1).stderr
    assert b"half" not in outputs(course).values()
    course.grade(course.second)
    assert outputs(course) == whole


def test_a_disk_that_is_full_at_the_store(course, monkeypatch):
    course.grade(course.first)
    before, connect = course.files(), sqlite3.connect

    def without_room(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA max_page_count = 1")
        return connection

    large = course.write("large.txt", course.form(ANNA) + "# a remark #\n" * 9000)
    with monkeypatch.context() as patch:
        patch.setattr(sqlite3, "connect", without_room)
        assert "disk is full" in course.run("grade", course.second, large, code=1).stderr
    assert course.files() == before
    assert course.grade(course.second).scores[ANNA] == FULL


def test_two_runs_at_once_take_turns(course):
    runs = [start(0, "grade", course.folder, download) for download in (course.first, course.second)]
    assert [each.wait() for each in runs] == [0, 0]
    before, graded = outputs(course), course.grade()
    assert (len(graded.json["attempts"]), graded.scores[ANNA], graded.json["changes"]) == (5, FULL, [])
    assert outputs(course) == before


def test_a_run_that_waits_too_long_says_so(course, monkeypatch):
    monkeypatch.setattr(store, "_WAIT_SECONDS", 0.05)
    with store.change_store(course.folder):
        assert "another kiai command" in course.run("grade", course.first, code=1).stderr


def test_every_file_is_stored_as_it_came(course):
    course.grade(course.write("a.txt", data := course.form(ANNA).encode("utf-16")))
    with store.open_store(course.folder) as opened:
        assert [opened.file(x.digest) for x in opened.submissions()] == [data]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (f"PRAGMA user_version = {store.FORMAT_VERSION + 1}", f"format version {store.FORMAT_VERSION + 1}"),
        ("PRAGMA application_id = 7", "not a kiai assignment"),
        ("UPDATE records SET record = x'00'", "is damaged"),
    ],
)
def test_a_store_that_cannot_be_read_is_refused_by_name_and_left_alone(course, change, message):
    with closing(sqlite3.connect(course.folder / store.FILE)) as connection, connection:
        connection.execute(change)
    before = course.files()
    sheet = ("sheet", course.root / "spec.toml", "--out")
    for words in (("grade",), ("key",), ("report",), sheet):
        said = run(*words, course.folder, code=1).stderr
        assert message in said
        assert store.FILE in said
    assert course.files() == before
