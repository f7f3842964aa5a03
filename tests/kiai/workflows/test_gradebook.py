"""Whose grade `kiai gradebook` fills in, and out of what."""

import pytest

from tests.kiai.course import ANNA, FULL, KIM, PAST, TOM, Course

MOODLE = "First name,ID number,Assignment: Week (Real)\n" + f"Anna,{ANNA},-\nTom,{TOM},6.00\nKim,{KIM},7.50\n"
CANVAS = (
    f"Student,ID,SIS User ID,SIS Login ID,Section,Week (47)\nPoints Possible,,,,,20\nAnna,1,{ANNA},a,AI,\n"
)


@pytest.fixture
def course(tmp_path):
    course = Course(tmp_path, PAST)
    course.grade({f"{student}.txt": course.form(student) for student in (ANNA, TOM)})
    return course


def fill(course, export, *words, column="Week", code=0):
    path = course.write("export.csv", export)
    return course.run("gradebook", path, "--column", column, *words, code=code).stderr


def cells(course):
    return [row[-1] for row in course.rows("gradebook.csv")[1:]]


def test_a_maximum_is_never_guessed(course):
    for export, column in ((MOODLE, "Week"), (MOODLE, "New"), (CANVAS.replace(",20", ","), "Week")):
        assert "--max" in fill(course, export, column=column, code=1)
    assert "out of 20, and not 10" in fill(course, CANVAS, "--max", "10", code=1)
    for nonsense in ("0", "-1", "ten", "1,000", "1e9", ""):
        assert "a number above 0" in fill(course, MOODLE, "--max", nonsense, code=1)
    assert not (course.folder / "gradebook.csv").exists()
    fill(course, MOODLE, "--max", "12,5")
    assert cells(course) == ["12.5", "12.5"]
    fill(course, CANVAS, column="New")
    assert cells(course) == [str(FULL), str(FULL)]


def test_a_grade_waits_for_an_extension_and_a_teachers_own_grade_stays(course):
    course.override("extend", TOM, "2999-01-01 12:00")
    said = fill(course, MOODLE, "--max", "100", "--accept-pending")
    assert course.rows("gradebook.csv")[1:] == [["Anna", ANNA, "100"]]
    assert f"until their extension ends (1): {TOM}" in said
    assert f"{TOM} (6)" in said
    assert f"{KIM} (7.5)" in said
    course.override("extend", TOM, "2025-12-01 12:00")
    assert f"Had another grade in the export (1): {TOM} (6)" in fill(course, MOODLE, "--max", "100")
    assert cells(course) == ["100", "100"]


def test_a_name_that_canvas_may_skip_is_said(course):
    for name, is_said in (("Final exam", True), ("My Current Score", True), ("Semifinal", False)):
        assert ("Canvas may take" in fill(course, CANVAS.replace("Week", name), column=name)) == is_said
