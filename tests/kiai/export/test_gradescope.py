"""The autograder's zip, laid out in a temporary folder as Gradescope lays it out in its container."""

import json
import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from kiai.export import autograder
from tests.kiai.course import ANNA, CLASS_LIST, EXERCISES, FULL, OPEN, PAST, PHOTO, TOM, Course, run

needs_bash = pytest.mark.skipif(os.name == "nt" or not shutil.which("bash"), reason="runs Bash scripts")

# Stand-ins for the image's python3 and for uv, so that the test installs nothing.
PYTHON3 = """#!/bin/sh
echo "python3 $*" >> "$CALLS"
case "$*" in *"--target tools uv") mkdir -p tools/bin; cp "$(dirname "$0")/uv" tools/bin;; esac
"""
UV = f"""#!/bin/sh
echo "uv $*" >> "$CALLS"
mkdir -p venv/bin
printf '#!/bin/sh\\nexec "{sys.executable}" "$@"\\n' > venv/bin/python
chmod +x venv/bin/python
"""
DUE = "2027-04-17T14:59:00.000000-07:00"
LATE_RULE = "[late]\npenalty = 10\n"


class Container:
    def __init__(self, course, whole=False):
        self.root, out = course.root / "autograder", course.root / "autograder.zip"
        self.said = course.run("export", "--to", "gradescope", "--out", out).stderr
        with zipfile.ZipFile(out) as archive:
            self.modes = {entry.filename: entry.external_attr >> 16 & 0o777 for entry in archive.infolist()}
            archive.extractall(self.root / "source", [x for x in self.modes if whole or "packages/" not in x])

    def hand_in(self, files, *students, **metadata):
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        (self.root / "submission").mkdir()
        for name, content in files.items():
            (self.root / "submission" / name).write_bytes(
                content.encode() if isinstance(content, str) else content
            )
        users = [{"id": 7, "name": "Tom Bakker", "email": f"{x}@example.org"} for x in students]
        metadata = {"created_at": DUE, "assignment": {"due_date": DUE}, "users": users} | metadata
        (self.root / "submission_metadata.json").write_text(json.dumps(metadata), encoding="utf-8")

    def mark(self, files, *students, **metadata):
        self.hand_in(files, *students, **metadata)
        return valid(json.dumps(autograder.results(self.root)))

    def run_script(self):
        shutil.copy(self.root / "source" / "run_autograder", self.root)
        (self.root / "run_autograder").chmod(self.modes["run_autograder"])
        subprocess.run(["./run_autograder"], cwd=self.root, check=True, capture_output=True)
        return valid((self.root / "results" / "results.json").read_text(encoding="utf-8"))


def valid(written):
    result = json.loads(written)
    tests = result.get("tests", [])
    assert result["score"] == pytest.approx(sum(test.get("score", 0) for test in tests))
    assert result["output_format"] == result["test_output_format"] == result["test_name_format"] == "text"
    assert all(test["visibility"] == ("after_published" if "score" in test else "visible") for test in tests)
    return result


def before_publishing(result):
    return [result["output"], *(x for x in result.get("tests", ()) if x["visibility"] == "visible")]


@needs_bash
def test_the_scripts_install_mark_and_always_write_a_result(tmp_path):
    course = Course(tmp_path)
    container = Container(course, whole=True)
    source = container.root / "source"
    for name, script in {"python3": PYTHON3, "uv": UV}.items():
        course.write(f"bin/{name}", script).chmod(0o755)
    path = f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "CALLS": str(tmp_path / "calls")}
    subprocess.run(["bash", source / "setup.sh"], cwd=tmp_path, env=environment, check=True)
    calls = (tmp_path / "calls").read_text(encoding="utf-8")
    assert f"--python 3.{sys.version_info.minor} venv" in calls
    assert "--requirements requirements.txt" in calls
    required = (source / "requirements.txt").read_text(encoding="utf-8").split()
    assert {"gmpy2", "pypdf"} <= {line.partition("==")[0] for line in required}
    assert not any("kiai" in line or "pytest" in line for line in required)

    container.hand_in({"answers.txt": course.form(ANNA)}, ANNA)
    assert container.run_script()["score"] == FULL
    container.hand_in({"photo.jpg": PHOTO, "noise.bin": bytes(range(256))}, ANNA)
    result = container.run_script()
    assert result["score"] == 0
    assert "no answer form was found" in result["output"]
    assert "photo.jpg: " in result["output"]
    # It is the kiai in the zip that runs, and when that fails there is a result all the same.
    (source / "packages" / "grader" / "ladder.py").write_text("raise SystemError", encoding="utf-8")
    assert "went wrong on our side" in container.run_script()["output"]


def test_it_marks_as_kiai_grade_does(tmp_path):
    course = Course(tmp_path, rules="[credit]\nslip = 0.25\n")
    course.override("void", "2a", "--reason", "unclear")
    slip = course.sheets[ANNA]["parts"][0]["slips"][0]["answer"]
    form = course.form(ANNA, {"1a": slip, "1b": "0..3", "1c": None})
    result = Container(course).mark({"answers.txt": form.encode("utf-16")}, ANNA)
    assert 0 < result["score"] < FULL
    assert result["score"] == pytest.approx(course.grade(course.write("anna.txt", form)).scores[ANNA])
    assert any(test["name"] == "1a. A known mistake" for test in result["tests"])


def test_until_grades_are_published_it_shows_only_how_answers_were_read(tmp_path):
    course = Course(tmp_path)
    container, key = Container(course), course.answers(ANNA)["1a"]
    right, wrong = (
        container.mark({"a.txt": course.form(ANNA, {"1a": x, "1b": "0..3", "1c": None, "9z": "1"})}, ANNA)
        for x in (key, "0.987654")
    )
    assert right["score"] > wrong["score"]
    shown = before_publishing(right)
    assert shown[2:] == before_publishing(wrong)[2:]
    assert before_publishing(wrong)[1] == {
        "name": "1a. Read",
        "status": "passed",
        "output": "You typed “0.987654”, read as 0.987654.",
        "visibility": "visible",
    }
    assert [(x["name"], x["status"]) for x in shown[1:4]] == [
        ("1a. Read", "passed"),
        ("1b. Could not be read", "failed"),
        ("1c. Not answered", "failed"),
    ]
    assert "no part 9z" in shown[0]


def test_a_file_never_picks_the_sheet(tmp_path):
    course = Course(tmp_path)
    container, toms = Container(course), course.form(TOM)
    copied = container.mark({f"{TOM}.txt": toms}, ANNA)
    assert (copied["score"], "tests" in copied) == (0, False)
    assert f"not yours. Your sheet is {course.code(ANNA)}" in copied["output"]
    without_code = container.mark({"a.txt": course.form(TOM, sheet=None)}, ANNA)
    assert course.code(ANNA) in without_code["output"]
    assert without_code["score"] < FULL / 2
    # The stranger goes by Tom's name.
    assert "not on the class list" in container.mark({"a.txt": toms}, "stranger")["output"]
    assert container.mark({"a.txt": toms}, ANNA, TOM)["score"] == FULL
    by_number = [{"email": "t.bakker@example.org", "sid": TOM[1:]}]
    assert container.mark({"a.txt": toms}, users=by_number)["score"] == FULL


def test_a_teacher_can_try_it_with_any_sheet(tmp_path, capsys):
    course = Course(tmp_path)
    container, files = Container(course), {"a.txt": course.form(TOM)}
    assert container.mark(files)["score"] == FULL
    with_an_account = container.mark(files, "teacher")
    assert (with_an_account["score"], "tests" in with_an_account) == (0, False)
    assert f"would earn {FULL}." in capsys.readouterr().out


def test_of_several_files_only_one_filled_form_counts(tmp_path):
    course = Course(tmp_path)
    container, form = Container(course), course.form(ANNA)
    blank = (course.folder / "handout" / f"{course.code(ANNA)}-answers.txt").read_bytes()
    assert (
        container.mark({"a.txt": blank, "b.txt": form, "c.txt": form, "d.jpg": PHOTO}, ANNA)["score"] == FULL
    )
    hedged = container.mark({"a.txt": form, "b.txt": course.form(ANNA, {"1a": "7"})}, ANNA)
    assert (hedged["score"], "several forms" in hedged["output"]) == (0, True)
    assert container.mark({}, ANNA)["score"] == 0


def test_the_late_penalty_counts_from_gradescopes_due_date(tmp_path):
    course = Course(tmp_path, rules="deadline = 2020-01-01\n[late]\npenalty = 10\n")
    container, files = Container(course), {"a.txt": course.form(ANNA)}
    late = "2027-04-19T08:00:00+02:00"
    assert "due date takes the place of the spec's deadline" in container.said
    assert container.mark(files, ANNA)["score"] == FULL
    assert container.mark(files, ANNA, created_at=late)["score"] == 0.8 * FULL
    extended = [{"email": f"{ANNA}@example.org", "assignment": {"due_date": late}}]
    assert container.mark(files, users=extended, created_at=late)["score"] == FULL


def test_numbered_sheets_go_by_their_code_and_open_questions_are_left_to_a_person(tmp_path):
    course = Course(tmp_path, class_list="", exercises=EXERCISES + OPEN, options=("--count", 2))
    container = Container(course)
    assert "a student may hand in any of these sheets" in container.said
    assert "3. Why is an open question" in container.said
    result = container.mark({"a.txt": course.form(1)})
    assert result["score"] == sum(x["points"] for x in course.sheets[1]["parts"]) - 4
    assert result["score"] == sum(test.get("max_score", 0) for test in result["tests"])
    assert "has no sheet AAAA" in container.mark({"a.txt": course.form(1, sheet="AAAA")})["output"]
    assert "no line “sheet:”" in container.mark({"a.txt": course.form(1, sheet=None)})["output"]


def test_it_takes_one_assignment(tmp_path):
    out = ("--to", "gradescope", "--out", tmp_path / "autograder.zip")
    assert "is not an assignment" in run("export", tmp_path, *out, code=1).stderr
    assert "one assignment folder" in run("export", tmp_path, "--count", 5, *out, code=2).stderr


@pytest.mark.parametrize(
    ("rules", "class_list", "is_shown"),
    [(PAST, "", True), (PAST + LATE_RULE, "", False), (PAST + LATE_RULE, CLASS_LIST, True)],
)
def test_under_a_late_rule_it_leaves_out_the_solutions_that_others_share(
    tmp_path, rules, class_list, is_shown
):
    course, owner = Course(tmp_path, rules, class_list), ANNA if class_list else 0
    result = Container(course).mark({"a.txt": course.form(owner, {"1a": "77"})}, ANNA)
    (said,) = (x["output"] for x in result["tests"] if "score" in x and x["name"].startswith("1a"))
    assert "77" in said
    assert (course.answers(owner)["1a"] in said.replace("−", "-")) == is_shown


def test_it_leaves_out_a_variant_that_two_personal_sheets_share(tmp_path):
    pinned = '[[exercise]]\nid = "noisy-or"\nscenario = "bus"\nform = "table"\nstrengths = "0.4,0.8,0.9"\n'
    many = "id,email\n" + "".join(f"s{n},s{n}@example.org\n" for n in range(2000000, 2000026))
    course = Course(tmp_path, PAST + LATE_RULE, many, pinned)
    container, keys = Container(course), [sheet["parts"] for sheet in course.keys]
    for is_shared in (True, False):
        owner = next(x["student"] for x in course.keys if (keys.count(x["parts"]) > 1) == is_shared)
        result = container.mark({"a.txt": course.form(owner, {"1a": "77"})}, owner)
        (said,) = (x["output"] for x in result["tests"] if "score" in x and x["name"].startswith("1a"))
        assert (course.answers(owner)["1a"] in said) != is_shared


def test_an_open_part_is_read_whole_whichever_letter_it_has_on_the_sheet(tmp_path):
    long = '[[exercise]]\n[[exercise.part]]\nid = "noisy-or"\n[[exercise.part]]\ntext = "Why?"\npoints = 2\n'
    course, essay = Course(tmp_path, exercises=long), "Cause #1 is off.\n\nSo it plays no part."
    last = {student: sheet["parts"][-1]["id"] for student, sheet in course.sheets.items()}
    assert len(set(last.values())) > 1
    forms = {
        x: course.form(
            x, {part: f"{text} # checked" for part, text in course.answers(x).items()} | {y: essay}
        )
        for x, y in last.items()
    }
    graded, container = course.grade({f"{x}.txt": form for x, form in forms.items()}), Container(course)
    for student, form in forms.items():
        typed = [part["typed"] for part in graded.results[student]["parts"]]
        assert typed == [*list(course.answers(student).values())[:-1], essay]
        assert "plays no part" in str(container.mark({"a.txt": form}, student)["tests"])
