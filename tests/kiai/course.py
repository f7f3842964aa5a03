"""A small simulated course, driven through the commands."""

import csv
import json
import shutil
import zipfile
from datetime import datetime, timedelta
from functools import cache
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from click.testing import CliRunner

from kiai.cli import kiai

ANNA, TOM, KIM, ZOE, JAN, OTHER_JAN = (f"s100000{n}" for n in range(1, 7))
NAMES = {
    ANNA: "Anna de Vries",
    TOM: "Tom Bakker",
    KIM: "Kim Jansen",
    ZOE: "Zoë van 't Hof",
    JAN: "Jan Smit",
    OTHER_JAN: "Jan Smit",
}
CLASS_LIST = "id,name,email\n" + "".join(f"{id},{name},{id}@example.org\n" for id, name in NAMES.items())
EXERCISES = '[[exercise]]\nid = "bellman"\n[[exercise]]\nid = "q-update"\n'
OPEN = '[[exercise]]\ntitle = "Why"\ntext = "Explain."\npoints = 4\n'
PAST, FUTURE = "deadline = 2025-11-14 23:59:00\n", "deadline = 2099-01-01 12:00:00\n"
EARLY, LATER, LATE = "Nov 12, 2025 926 PM", "Nov 13, 2025 1005 AM", "Nov 16, 2025 900 AM"
FULL = 20
PHOTO = b"\xff\xd8\xff\xe0 a photo"

_ISSUED = TemporaryDirectory()
_ZIPS = count()


def run(*words, code=0):
    result = CliRunner().invoke(kiai, list(map(str, words)), env={"KIAI_DEBUG": None})
    assert result.exit_code == code, result.output
    assert "has a fault here" not in result.output, result.output
    return result


@cache
def _issued(spec, class_list, options):
    """Issuing is slow, so each kind of assignment is issued once."""
    root = Path(_ISSUED.name) / str(_issued.cache_info().misses)
    root.mkdir()
    (root / "spec.toml").write_text(spec, encoding="utf-8")
    (root / "class.csv").write_text(class_list, encoding="utf-8")
    roster = ["--roster", root / "class.csv"] * bool(class_list)
    run(
        "sheet",
        root / "spec.toml",
        "--out",
        root / "week",
        "--seed",
        1,
        "--format",
        "html",
        *roster,
        *options,
    )
    return root, json.loads(run("key", root / "week", "--json").stdout)


class Course:
    def __init__(self, root, rules="", class_list=CLASS_LIST, exercises=EXERCISES, options=()):
        self.root, self.folder, self.exercises = root, root / "week", exercises
        issued, self.keys = _issued(exercises, class_list, options)
        shutil.copytree(issued, root, dirs_exist_ok=True)
        self.sheets = {key["student"] or number: key for number, key in enumerate(self.keys)}
        if rules:
            self.set_rules(rules, *options)

    def set_rules(self, rules, *options):
        run("sheet", self.write("spec.toml", rules + self.exercises), "--out", self.folder, *options)

    def code(self, owner):
        return self.sheets[owner]["sheet"]

    def answers(self, owner):
        return {part["id"]: part["answer"] for part in self.sheets[owner]["parts"]}

    def points(self, owner, part):
        return next(x["points"] for x in self.sheets[owner]["parts"] if x["id"] == part)

    def form(self, owner, changes=None, **fields):
        """All right, but for the changes. None leaves a line out."""
        student = owner if isinstance(owner, str) else None
        lines = (
            {"sheet": self.code(owner), "student": student} | fields | self.answers(owner) | (changes or {})
        )
        return "".join(f"{label}: {text}\n" for label, text in lines.items() if text is not None)

    def table(self, *rows):
        """From a dictionary per row."""
        header = list(dict.fromkeys(name for row in rows for name in row))
        return "".join(
            ",".join(row) + "\n" for row in [header, *([x.get(y, "") for y in header] for x in rows)]
        )

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def zip(self, files, name="download.zip"):
        """Each zip is a minute newer than the one before."""
        made = (datetime(2025, 11, 15) + timedelta(minutes=next(_ZIPS))).timetuple()[:6]
        with zipfile.ZipFile(self.root / name, "w") as archive:
            for path, content in files.items():
                archive.writestr(zipfile.ZipInfo(path, made), content)
        return self.root / name

    def run(self, command, *words, code=0):
        return run(command, self.folder, *words, code=code)

    def grade(self, *words):
        """A dictionary stands for a zip of those files."""
        words = [self.zip(word) if isinstance(word, dict) else word for word in words]
        return Graded(self.run("grade", *words, "--json"))

    def override(self, *words, code=0):
        return self.run("override", *words, code=code).stderr

    def gradebook(self, *words):
        """The filled cells by student."""
        header = "OrgDefinedId,Username,Week Points Grade <Numeric MaxPoints:20>,End-of-Line Indicator\n"
        export = self.write("export.csv", header + "".join(f"#{id[1:]},#{id},,#\n" for id in NAMES))
        self.said = self.run("gradebook", export, "--column", "Week", *words).stderr
        return {row[1][1:]: float(row[2]) for row in self.rows("gradebook.csv")[1:] if row[2]}

    def rows(self, name):
        return list(csv.reader((self.folder / name).read_text(encoding="utf-8-sig").splitlines()))

    def files(self):
        return {
            path.relative_to(self.folder).as_posix(): path.read_bytes()
            for path in self.folder.rglob("*")
            if path.is_file()
        }

    def feedback(self):
        return sorted(path.name for path in (self.folder / "feedback").glob("*"))

    def zipped_feedback(self):
        if not (self.folder / "feedback.zip").exists():
            return {}
        with zipfile.ZipFile(self.folder / "feedback.zip") as archive:
            return {name: archive.read(name).decode() for name in archive.namelist()}


class Graded:
    def __init__(self, result):
        self.json, self.said = json.loads(result.stdout), result.stderr
        self.results = {x["student"]: x for x in self.json["results"]}
        self.scores = {student: x["score"] for student, x in self.results.items() if x["score"] is not None}
        self.review = self.json["review"]
        self.reasons = sorted(doubt["reason"] for item in self.review for doubt in item["doubts"])

    def part(self, student, id):
        return next(part for part in self.results[student]["parts"] if part["id"] == id)


def brightspace(student, time=EARLY, file="answers.txt", name=None, account=None):
    return f"{account or '4' + student[-3:]}-90417 - {name or NAMES[student]} - {time}/{file}"


def moodle(student, file="answers.txt"):
    return f"{NAMES[student]}_5{student[-3:]}_assignsubmission_file/{file}"
