"""Without any option: the spec's rules hold, no key gets out, and no edit is lost or undoes a mark."""

import os

import pytest

from kiai.files.spreadsheets import write_csv
from kiai.store import change_store
from kiai.web import links
from tests.kiai.course import (
    ANNA,
    EXERCISES,
    FULL,
    FUTURE,
    LATE,
    LATER,
    NAMES,
    OPEN,
    PAST,
    TOM,
    Course,
    brightspace,
    run,
)

WITH_MODEL = EXERCISES + OPEN + 'solution = "MODEL ANSWER"\n'


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path, PAST)


def test_the_rules_are_those_of_the_spec_as_it_stands(course):
    course.override("extend", ANNA, "2025-11-15 12:00")
    course.write("spec.toml", FUTURE + EXERCISES)
    graded = course.grade({brightspace(x, LATE): course.form(x) for x in (ANNA, TOM)})
    assert (graded.scores, course.feedback()) == ({ANNA: FULL, TOM: FULL}, [])
    assert "from spec.toml: scale points, deadline 2099-01-01 12:00, late work is refused" in graded.said


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (FUTURE + 'title = "Next week"\n' + EXERCISES, "may be for another assignment"),
        ("deadline = soon\n", "spec.toml"),
        ("deadline = 9999-12-31\n" + EXERCISES + "[late]\ngrace_minutes = 5\n", "between the years"),
    ],
)
def test_a_spec_that_cannot_be_followed_stops_the_run(course, spec, message):
    course.write("spec.toml", spec)
    assert message in course.run("grade", code=1).stderr


def test_a_command_without_the_spec_keeps_its_rules(course):
    run("sheet", "bellman", "q-update", "--roster", course.root / "class.csv", "--out", course.folder)
    assert "deadline 2025-11-14 23:59" in course.grade().said


def test_a_shared_solution_waits_for_late_work_and_the_marks_do_not(tmp_path):
    course = Course(tmp_path, PAST + "late.penalty = 10\n", exercises=WITH_MODEL)

    def page(*words):
        course.grade(*words)
        return course.zipped_feedback()[brightspace(ANNA, file="feedback.html")]

    first = page({brightspace(ANNA): course.form(ANNA, {"3a": ""})})
    assert ("20 of 24 points" in first, "MODEL ANSWER" in first, first.count("follows later")) == (
        True,
        False,
        1,
    )
    assert "MODEL ANSWER" in page("--feedback")
    assert "MODEL ANSWER" in page()
    course.override("extend", TOM, "2099-01-01 12:00")
    assert "MODEL ANSWER" not in page()


def test_question_marks_on_time_do_not_fetch_the_key_for_late_work(tmp_path):
    course = Course(tmp_path, PAST + "late.penalty = 10\n")
    course.grade({brightspace(ANNA): course.form(ANNA, dict.fromkeys(course.answers(ANNA), "?"))})
    assert course.files()[f"feedback/{ANNA}.html"].count(b"follows later") == 2


def test_the_solution_on_an_instructors_own_data_waits_for_late_work(tmp_path):
    grid = tmp_path / "grid.txt"
    grid.write_text(". . . +1\n. # . -1\n. . . .\n", encoding="utf-8")
    course = Course(tmp_path, PAST + "late.penalty = 10\n", exercises=f"{EXERCISES}grid = '{grid}'\n")
    course.grade({brightspace(ANNA): course.form(ANNA)})
    assert course.files()[f"feedback/{ANNA}.html"].count(b"follows later") == 1


def test_without_a_deadline_it_waits_for_those_who_have_not_handed_in(tmp_path):
    course = Course(tmp_path, exercises=WITH_MODEL)
    course.grade({brightspace(ANNA): course.form(ANNA, {"3a": ""})})
    assert b"MODEL ANSWER" not in course.files()[f"feedback/{ANNA}.html"]
    for student in NAMES.keys() - {ANNA}:
        course.override("remove", student)
    course.grade()
    assert b"MODEL ANSWER" in course.files()[f"feedback/{ANNA}.html"]


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such permissions")
def test_keys_and_marks_are_for_their_owner_only(tmp_path):
    run("sheet", "bellman", "--out", tmp_path / "w", "--format", "md")
    shared = {
        x.relative_to(tmp_path / "w").parts[0]
        for x in (tmp_path / "w").rglob("*")
        if x.stat().st_mode & 0o077
    }
    assert shared <= {"handout", ".lock"}
    (tmp_path / "w/assignment.sqlite").chmod(0o644)
    run("grade", tmp_path / "w")
    assert (tmp_path / "w/assignment.sqlite").stat().st_mode & 0o077 == 0


def test_one_seed_in_two_specs_gives_other_keys(course, tmp_path):
    resit = Course(tmp_path / "resit", exercises='title = "Resit"\n' + EXERCISES)
    assert resit.answers(ANNA)["1a"] != course.answers(ANNA)["1a"]


def test_a_lost_store_stops_issuing(course):
    (course.folder / "assignment.sqlite").unlink()
    assert "is gone" in run("sheet", course.root / "spec.toml", "--out", course.folder, code=1).stderr


def test_a_form_that_staff_tried_out_is_neither_marked_nor_handed_out(course):
    name = f"handout/{course.code(ANNA)}-answers.txt"
    blank = course.files()[name]
    course.write(f"week/{name}", course.form(ANNA))
    assert (course.grade().scores, course.files()[name]) == ({}, blank)
    assert [x.read_text() for x in (course.folder / "tried").iterdir()] == [course.form(ANNA)]


def test_stale_cells_of_a_copied_table_undo_nothing(tmp_path):
    course = Course(tmp_path, exercises=EXERCISES + OPEN)
    course.grade({brightspace(x): course.form(x, {"1f": "", "1g": "", "3a": "So."}) for x in (ANNA, TOM)})
    header, *rows = course.rows("grades.csv")
    rows[0][header.index("3a")] = rows[1][header.index("3a")] = "4"
    course.grade({brightspace(x, LATER): course.form(x, {"3a": y}) for x, y in ((ANNA, "So."), (TOM, "No."))})
    assert "Left 5 of its cells" in course.override(
        "marks", course.write("m.csv", write_csv([header, *rows]))
    )
    graded = course.grade()
    assert (graded.scores, graded.reasons) == ({ANNA: FULL + 4, TOM: FULL}, ["open-question"])


def test_a_grade_edited_in_the_table_stops_the_gradebook(course):
    course.grade({brightspace(ANNA): course.form(ANNA)})
    course.gradebook()
    header, *rows = course.rows("grades.csv")
    rows[0][header.index("grade")] = "17"
    course.write("week/grades.csv", write_csv([header, *rows]))
    said = course.run("gradebook", course.root / "export.csv", "--column", "Week", code=1).stderr
    assert f"grade {ANNA} GRADE" in said
    course.override("grade", ANNA, "17", "--reason", "agreed")
    assert course.gradebook() == {ANNA: 17}


def test_a_folder_that_follows_no_spec_keeps_no_old_deadline_in_silence(course):
    with change_store(course.folder) as store:  # as 0.1.0 left it
        store.remove("setting", "spec-file")
        store.commit()
    assert "these rules follow no spec" in course.grade().said
    spec = course.write("spec.toml", FUTURE + EXERCISES)
    assert f"kiai sheet {spec} --out" in course.run("grade", code=1).stderr
    course.set_rules(FUTURE)
    assert "Rules, from spec.toml" in course.grade().said


def test_a_student_who_dropped_out_is_sent_nothing(course):
    def recipients():
        course.grade()
        with change_store(course.folder) as store:
            links.publish(store, "http://localhost/")
            store.commit()
        return [{row[0] for row in course.rows(name)[1:]} for name in ("distribution.csv", "links.csv")]

    course.override("remove", TOM)
    assert recipients() == [NAMES.keys() - {TOM}] * 2
    course.override("undo", 1)
    assert recipients() == [NAMES.keys()] * 2


def test_an_extension_that_the_deadline_has_passed_holds_no_grade_back(course):
    assert "2098-01-01 23:59" in course.override("extend", ANNA, "2098-01-01")
    assert "is no date" in course.override("extend", ANNA, "Monday", code=2)
    course.grade({brightspace(x): course.form(x) for x in (ANNA, TOM)})
    assert course.gradebook() == {TOM: FULL}
    course.write("spec.toml", FUTURE + EXERCISES)
    assert course.gradebook() == {ANNA: FULL, TOM: FULL}
    assert "the deadline has not passed" in course.said
