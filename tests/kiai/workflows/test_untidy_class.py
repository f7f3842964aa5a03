"""docs/week.md, followed to the gradebook with one simulated student of each habit."""

import csv
import json
import random
import re
import shutil
import zipfile
from datetime import timedelta

import pytest

from tests.kiai.course import OPEN, run
from tests.kiai.untidy_class import DEADLINE, ESSAY, ESSAY_MARK, HABITS, WRONG, Student

SPEC = f"""title = "Week 9"
deadline = {DEADLINE}
[[exercise]]
id = "gain"
[[exercise]]
id = "bellman"
{OPEN}"""
FIRST_NAMES = ("Anna", "Zoë", "Şeyma", "Jan-Willem", "Li", "Mohammed", "Fleur")
LAST_NAMES = ("de Vries", "van 't Hof", "Yılmaz", "Bakker-Smit", "El Amrani", "O'Neill")
HOURS_OF_DOWNLOADS = (-30, 1, 80)


@pytest.fixture(scope="module")
def issued(tmp_path_factory):
    root, rng = tmp_path_factory.mktemp("untidy"), random.Random(9)
    students = [Student(n, f"{FIRST_NAMES[n % 7]} {LAST_NAMES[n % 6]}", x) for n, x in enumerate(HABITS)]
    rows = "".join(f"{x.name},{2000 + x.number},{x.id},AI,\n" for x in students)
    export = f"Student,ID,SIS User ID,Section,Week 9 (771)\nPoints Possible,,,,24\n{rows}"
    (root / "export.csv").write_text(export, encoding="utf-8")
    (root / "week.toml").write_text(SPEC, encoding="utf-8")
    run("sheet", root / "week.toml", "--roster", root / "export.csv", "--out", root / "week", "--seed", 9)
    keys = {key["student"]: key for key in json.loads(run("key", root / "week", "--json").stdout)}
    for neighbour, student in zip([None, *students], students, strict=False):
        student.sheet, student.parts = keys[student.id]["sheet"], keys[student.id]["parts"]
        student.neighbour, student.handout = neighbour, root / "week" / "handout" / f"{student.sheet}.pdf"
        student.answers = student.key | {"3a": ESSAY}
        student.answers |= rng.choice(({}, {student.last: WRONG}, {student.last: ""}))
        HABITS[student.habit][0](student)
    return root, students


def files_of(student, platform, until):
    """What the platform has of a student at this moment."""
    uploads = [upload for upload in student.uploads if upload[0] <= until]
    for time, name, data in uploads:
        if platform == "brightspace":
            yield f"{48000 + student.number}-90417 - {student.name} - {time:%b %d, %Y %I%M %p}/{name}", data
        elif platform == "canvas" and time == uploads[-1][0]:
            sender = re.sub(r"\W", "", student.name.lower()) + ("_LATE" if time > DEADLINE else "")
            yield f"{sender}_{2000 + student.number}_{time:%d%H%M}_{name}", data
        elif platform == "moodle" and (time <= DEADLINE or student.overrides):
            yield f"{student.name}_{500 + student.number}_assignsubmission_file/{name}", data


def download(students, platform, hours, root):
    until = DEADLINE + timedelta(hours=hours)
    files = {name: data for student in students for name, data in files_of(student, platform, until)}
    with zipfile.ZipFile(root / f"{hours}.zip", "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name, until.timetuple()[:6]), data)
    return root / f"{hours}.zip"


@pytest.mark.parametrize("platform", ["brightspace", "canvas", "moodle"])
def test_every_published_grade_is_the_fair_one(issued, platform, tmp_path):
    (root, students), week = issued, tmp_path / "week"
    week.mkdir()
    shutil.copy(root / "week" / "assignment.sqlite", week)

    def review(*paths):
        return json.loads(run("grade", week, *paths, "--json", "--no-feedback").stdout)["review"]

    newest_first = [download(students, platform, hours, tmp_path) for hours in reversed(HOURS_OF_DOWNLOADS)]
    review(newest_first[0])
    asked = {x["student"]: x["attempt"] for x in review(*newest_first[1:]) if x["reason"] != "open-question"}
    habits = [x.habit for x in students if x.id in asked and not re.match("late|photo", x.habit)]
    assert sum(HABITS[habit][1] for habit in habits) <= 0.15 * sum(count for _, count in HABITS.values())
    assert not {"word", "own_headings", "greeting", "gave_up", "split", "resubmitted"} & set(habits)

    for student in students:
        if student.typed_copy:
            (tmp_path / f"typed-{student.id}.txt").write_text(student.typed_copy, encoding="utf-8")
        for words in student.overrides:
            run("override", week, *(asked[student.id] if word == "FILE" else word for word in words))
    review(*tmp_path.glob("typed-*.txt"))
    marks = "".join(f"{x.id},{ESSAY_MARK}\n" for x in students if "3a" in (x.answers or ()))
    (tmp_path / "marks.csv").write_text(f"student,3a\n{marks}", encoding="utf-8")
    run("override", week, "marks", tmp_path / "marks.csv")
    run("override", week, "settle", *(item["id"] for item in review()))
    run("gradebook", week, root / "export.csv")

    rows = list(csv.reader((week / "gradebook.csv").read_text(encoding="utf-8-sig").splitlines()))
    published = {row[2]: float(row[-1]) for row in rows[2:]}
    assert {x.habit: published.get(x.id) for x in students} == {x.habit: x.fair_score for x in students}
