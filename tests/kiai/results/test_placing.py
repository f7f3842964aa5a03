"""Whose a file is: never a silent guess, and never at the cost of another student."""

import pytest

from kiai.classroom.codes import make_code
from tests.kiai.course import (
    ANNA,
    EARLY,
    FULL,
    JAN,
    KIM,
    LATER,
    NAMES,
    OTHER_JAN,
    PHOTO,
    TOM,
    Course,
    brightspace,
)

IDS_ONLY = "\n".join(NAMES)
SPOILED = {"1a": None, "1b": None}


@pytest.fixture
def course(tmp_path):
    return Course(tmp_path)


@pytest.mark.parametrize(
    "typed", [None, "1000001", "S1000001@leidenuniv.nl", "Vries, Anna de", "Anna de Vries (s1000001)"]
)
def test_a_student_is_found_however_they_name_themselves(course, typed):
    graded = course.grade(course.write("work.txt", course.form(ANNA, student=typed)))
    assert (graded.scores, graded.reasons) == ({ANNA: FULL}, [])


@pytest.mark.parametrize(
    ("fields", "reason", "line"),
    [
        ({"sheet": "K7Q2-9XM"}, "mistyped-code", 1),
        ({"sheet": make_code(b"another")}, "foreign-sheet", 1),
        ({"student": "s9999999"}, "unknown-student", 2),
    ],
)
def test_a_doubtful_form_is_not_marked_and_says_why(course, fields, reason, line):
    path = course.write("work.txt", course.form(ANNA, **fields))
    graded = course.grade(path)
    assert graded.scores == {}
    assert [(x["reason"], x["file"], x["line"]) for x in graded.review] == [(reason, path.as_posix(), line)]
    course.gradebook()
    assert f"settled (1): {ANNA}" in course.said


def test_one_wrong_character_in_a_code_is_noticed(course):
    code = course.code(ANNA)
    wrong = code[:-2] + ("X" if code[-2] != "X" else "Z") + code[-1]
    assert course.grade({brightspace(ANNA): course.form(ANNA, sheet=wrong)}).reasons == ["mistyped-code"]


def test_bad_files_stop_nobody_else(course):
    files = {
        "a.jpg": PHOTO,
        "b.txt": "",
        "c.txt": "The answer is 5",
        "d.docx": b"PK\x03\x04",
    }
    graded = course.grade(files | {"f.csv": f"student,1a,1b\n{TOM},,\n", "g.txt": course.form(ANNA)})
    assert graded.scores == {ANNA: FULL}
    reasons = [item["reason"] for item in graded.review]
    assert reasons == ["photo", "empty", "not-a-form", "damaged", "empty"]
    assert course.gradebook() == {ANNA: FULL}
    assert "5 files that may be anyone's" in course.said


@pytest.mark.parametrize("typed", [TOM, ANNA, None])
@pytest.mark.parametrize("owner_hands_in", [True, False])
def test_a_copier_with_the_owners_code_leaves_the_owner_alone(course, typed, owner_hands_in):
    files = {brightspace(TOM, LATER): course.form(ANNA, SPOILED, student=typed)}
    graded = course.grade(files | ({brightspace(ANNA): course.form(ANNA)} if owner_hands_in else {}))
    assert graded.scores == course.gradebook() == ({ANNA: FULL} if owner_hands_in else {})
    assert [(x["reason"], x["student"]) for x in graded.review] == [("wrong-sheet", TOM)]


@pytest.mark.parametrize(
    ("name", "typed", "reason"),
    [
        ("a.txt", TOM, "wrong-sheet"),
        (f"{TOM}.txt", ANNA, "wrong-sheet"),
        (f"{TOM}/answers.txt", None, "wrong-sheet"),
    ],
)
def test_nor_does_a_loose_file_that_was_read_first(course, name, typed, reason):
    graded = course.grade({name: course.form(ANNA, SPOILED, student=typed), "z.txt": course.form(ANNA)})
    assert (graded.scores, graded.reasons) == ({ANNA: FULL}, [reason])


def test_nor_does_a_later_row_that_anyone_could_have_sent(course):
    row = {"student": ANNA, "sheet": course.code(ANNA), "timestamp": "2025-11-14 10:00"}
    table = course.table(row | dict.fromkeys(course.answers(ANNA), "") | {"1a": "7"})
    graded = course.grade({brightspace(ANNA): course.form(ANNA)}, course.write("rows.csv", table))
    assert (graded.scores, graded.reasons) == ({ANNA: FULL}, ["two-senders"])


def test_nor_does_a_namesake(course):
    course.grade({brightspace(JAN, LATER): course.form(JAN)})
    graded = course.grade({brightspace(OTHER_JAN, EARLY): course.form(JAN, SPOILED)})
    assert (graded.scores, graded.reasons) == ({JAN: FULL}, ["two-senders"])


def test_namesakes_each_get_their_own_marks(course):
    graded = course.grade({brightspace(x): course.form(x, student=None) for x in (JAN, OTHER_JAN)})
    assert (graded.scores, graded.reasons) == ({JAN: FULL, OTHER_JAN: FULL}, [])


def test_without_names_on_the_list_the_account_that_names_the_owner_counts(tmp_path):
    course = Course(tmp_path, class_list=IDS_ONLY)
    copy = course.form(ANNA, SPOILED, student=None)
    graded = course.grade({brightspace(TOM): copy, brightspace(ANNA, LATER): course.form(ANNA)})
    assert (graded.scores, graded.reasons) == ({ANNA: FULL}, ["two-senders"])


def test_an_unknown_account_cannot_hand_in_for_two_students(tmp_path):
    course = Course(tmp_path, class_list=IDS_ONLY)
    graded = course.grade({brightspace(TOM): course.form(ANNA), brightspace(TOM, LATER): course.form(TOM)})
    assert (graded.scores, graded.reasons) == ({}, ["other-student"] * 2)


def test_a_form_with_ones_own_code_that_names_someone_else(course):
    assert course.grade({brightspace(ANNA): course.form(ANNA, student=TOM)}).reasons == ["other-student"]


@pytest.mark.parametrize("class_list", [None, IDS_ONLY])
def test_a_photo_from_the_same_account_holds_the_grade_back(tmp_path, class_list):
    course = Course(tmp_path, class_list=class_list) if class_list else Course(tmp_path)
    files = {brightspace(ANNA): course.form(ANNA, {"1g": ""}), brightspace(TOM): course.form(TOM)}
    assert course.grade(files | {brightspace(ANNA, LATER, "new.jpg"): PHOTO}).scores == {
        ANNA: FULL - course.points(ANNA, "1g"),
        TOM: FULL,
    }
    assert course.gradebook() == {TOM: FULL}


def test_a_loose_stray_holds_back_the_student_whose_it_probably_is(course):
    course.grade({brightspace(x): course.form(x, {} if x == KIM else SPOILED) for x in (ANNA, TOM, KIM)})
    mistyped = course.write("mail.txt", course.form(ANNA, student="s100001"))
    course.grade(mistyped, course.write(f"scan of {course.code(TOM)}.jpg", PHOTO))
    assert course.gradebook() == {KIM: FULL}


def test_a_stranger_on_the_platform_does_not_hold_the_owner_back(course):
    stranger = brightspace(ANNA, name="Piet Onbekend", account="999")
    graded = course.grade({brightspace(ANNA): course.form(ANNA), stranger: course.form(ANNA, SPOILED)})
    assert graded.reasons == ["unknown-student"]
    assert course.gradebook() == {ANNA: FULL}


def test_an_account_that_staff_have_named_is_known_from_then_on(course):
    first = course.grade({brightspace(ANNA, name="Annie Vries"): course.form(ANNA, SPOILED)})
    assert (first.scores, first.reasons) == ({}, ["unknown-student"])
    course.override("assign", "F1", ANNA)
    second = course.grade({brightspace(ANNA, LATER, name="Annie Vries"): course.form(ANNA)})
    assert (second.scores, second.reasons) == ({ANNA: FULL}, [])


@pytest.mark.parametrize("resaved", [b"", b"\n"])
def test_the_questions_handed_in_are_never_marked(course, resaved):
    questions = (course.folder / "handout" / f"{course.code(ANNA)}.html").read_bytes() + resaved
    graded = course.grade(
        {brightspace(ANNA): course.form(ANNA), brightspace(ANNA, LATER, "q.html"): questions}
    )
    assert (graded.scores, graded.reasons) == ({ANNA: FULL}, [])


def test_staffs_table_needs_no_codes_and_an_empty_row_is_an_absence(course):
    rows = [{"name": NAMES[x]} | course.answers(x) for x in (ANNA, TOM)]
    graded = course.grade(course.write("paper.csv", course.table(*rows, {"name": NAMES[KIM]})))
    assert (graded.scores, graded.reasons) == ({ANNA: FULL, TOM: FULL}, [])


def test_a_known_student_needs_no_code_if_the_answers_fit(course):
    files = {brightspace(ANNA): course.form(ANNA, sheet=None), brightspace(TOM): course.form(TOM, sheet=None)}
    files[brightspace(TOM)] = "".join(f"{part}: 0.01234\n" for part in ("1a", "1b", "1c", "1d"))
    graded = course.grade(files)
    assert [(x["student"], x["reason"]) for x in graded.review] == [(TOM, "fits-no-sheet")]
    assert course.gradebook() == {ANNA: FULL}


def test_without_a_list_files_that_name_nobody_are_marked_separately(tmp_path):
    course = Course(tmp_path, class_list="")
    graded = course.grade({"a.txt": course.form(0), "b.txt": course.form(0, SPOILED)})
    one, other = graded.json["results"]
    assert (one["student"], other["student"], graded.reasons) == (None, None, [])
    assert one["score"] == one["max"] == other["score"] + 2


def test_without_a_list_one_account_is_one_student(tmp_path):
    course = Course(tmp_path, class_list="")
    files = {
        brightspace(ANNA): course.form(0, SPOILED, student=ANNA),
        brightspace(ANNA, LATER): course.form(0),
    }
    (result,) = course.grade(files).json["results"]
    assert (result["student"], result["score"]) == (ANNA, result["max"])
