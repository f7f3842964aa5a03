"""How a student's uploads add up."""

import os
import warnings
import zipfile

import pytest

from tests.kiai.course import (
    ANNA,
    EARLY,
    EXERCISES,
    FULL,
    FUTURE,
    KIM,
    LATE,
    LATER,
    OPEN,
    PAST,
    PHOTO,
    TOM,
    Course,
    brightspace,
    moodle,
)


def row(course, student, changes=None, **fields):
    return (
        {"student": student, "sheet": course.code(student)}
        | fields
        | course.answers(student)
        | (changes or {})
    )


def test_the_latest_counts_by_its_time_and_not_by_its_name(course):
    nine, ten = brightspace(ANNA, "Nov 12, 2025 926 AM"), brightspace(ANNA, "Nov 12, 2025 1005 AM")
    graded = course.grade({nine: course.good, ten: course.poor})
    assert (graded.scores, graded.reasons) == ({ANNA: course.less}, [])
    assert {x["file"].partition(".zip/")[2]: x["status"] for x in graded.json["attempts"]} == {
        nine: "unused",
        ten: "counts",
    }


def test_a_later_attempt_that_cannot_be_read_leaves_the_earlier_one(course):
    graded = course.grade({brightspace(ANNA): course.poor, brightspace(ANNA, LATER, "a.jpg"): PHOTO})
    assert (graded.scores, graded.reasons) == ({ANNA: course.less}, ["photo"])


def test_a_later_blank_takes_no_answer_away(course):
    graded = course.grade(
        {brightspace(ANNA): course.good, brightspace(ANNA, LATER): course.form(ANNA, {"1g": "", "1a": "?"})}
    )
    assert (graded.scores, graded.reasons) == ({ANNA: FULL}, [])


def test_an_empty_form_is_not_published_as_a_zero(course):
    blank = (course.folder / "handout" / f"{course.code(ANNA)}-answers.txt").read_bytes()
    assert course.grade({brightspace(ANNA): blank}).reasons == ["no-answers"]
    assert course.gradebook() == {}


def test_of_two_files_at_one_time_the_fuller_counts_for_now(course):
    graded = course.grade(
        {
            brightspace(ANNA, file="a.txt"): course.form(ANNA, {"1a": "", "1g": "77"}),
            brightspace(ANNA): course.good,
        }
    )
    assert (graded.scores, graded.reasons) == ({ANNA: FULL}, ["order-unclear"])


def test_the_same_answers_twice_raise_no_question(course):
    assert course.grade({"a.txt": course.good, "b.txt": f"# again\n{course.good}"}).reasons == []


@pytest.mark.parametrize(
    ("late", "time", "score", "reasons"),
    [
        ("", "Nov 14, 2025 1159 PM", FULL, []),
        ("", "Nov 15, 2025 1200 AM", None, ["late"]),
        ("[late]\ngrace_minutes = 15\n", "Nov 15, 2025 1214 AM", FULL, []),
        ("[late]\ngrace_minutes = 15\n", "Nov 15, 2025 1215 AM", None, ["late"]),
        ('[late]\nrule = "accept"\n', LATE, FULL, []),
        ("[late]\npenalty = 10\n", "Nov 15, 2025 1159 PM", 18, ["late"]),
        ("[late]\npenalty = 10\n", LATE, 16, ["late"]),
        ("[late]\npenalty = 60\n", LATE, 0, ["late"]),
        ("", "2025, sometime", FULL, ["time-unclear"]),
    ],
)
def test_the_late_rule(course, late, time, score, reasons):
    course.set_rules(PAST + late)
    graded = course.grade({brightspace(ANNA, time): course.good})
    assert (graded.results[ANNA]["score"], graded.reasons) == (score, reasons)


def test_a_late_attempt_never_displaces_one_that_was_on_time(course):
    course.set_rules(PAST + '[late]\nrule = "accept"\n')
    graded = course.grade({brightspace(ANNA): course.poor, brightspace(ANNA, LATE): course.good})
    assert (graded.scores, graded.reasons) == ({ANNA: course.less}, ["late"])


def test_an_attempt_from_after_the_feedback_goes_to_review(course):
    course.set_rules(FUTURE)
    course.grade({brightspace(ANNA): course.poor}, "--feedback")
    missed = course.grade({brightspace(ANNA, LATER): course.poor + "# only downloaded later"})
    assert missed.reasons == []
    after = "Dec 1, 2098 900 AM"
    graded = course.grade({brightspace(x, after): course.form(x) for x in (ANNA, TOM)})
    assert [(x["reason"], x["student"]) for x in graded.review] == [("after-feedback", ANNA)]


@pytest.mark.parametrize("time", ["Dec 1, 2098 900 AM", "2025, sometime"])
def test_the_sure_score_is_what_is_left_without_the_upload_in_doubt(course, time):
    course.set_rules(FUTURE)
    course.grade({brightspace(ANNA): course.form(ANNA, {"1g": ""})}, "--feedback")
    retyped = course.form(ANNA, {"1a": f"{course.answers(ANNA)['1a']} + 0"})
    (item,) = course.grade({brightspace(ANNA, time): retyped}).review
    assert "drop F2" in item["command"]
    course.override("drop", "F2")
    assert item["sure"] == course.grade().scores[ANNA] == course.less


def test_an_open_answer_from_after_the_feedback_goes_to_review_once_it_earns_points(tmp_path):
    course = Course(tmp_path, FUTURE, exercises=EXERCISES + OPEN)
    course.grade({brightspace(ANNA): course.form(ANNA, {"3a": ""})}, "--feedback")
    course.grade({brightspace(ANNA, "Dec 1, 2098 900 AM"): course.form(ANNA, {"3a": "The model answer."})})
    course.override("mark", ANNA, "3a", "4", "--reason", "good")
    (item,) = course.grade().review
    assert (item["reason"], item["sure"], item["best"]) == ("after-feedback", FULL, FULL + 4)


def test_so_does_a_first_attempt_at_a_shared_sheet_whose_solutions_are_out(tmp_path):
    course = Course(tmp_path, class_list="")
    course.grade({moodle(ANNA): course.form(0, student=ANNA)})
    assert course.grade({moodle(TOM): course.form(0, student=TOM)}).reasons == ["after-feedback"]


def test_a_newer_moodle_download_counts_and_an_older_one_does_not_undo_it(course):
    assert "1 attempt without a time" in course.grade({moodle(ANNA): course.poor}, "--no-feedback").said
    newer = course.grade({moodle(ANNA): course.good}, "--no-feedback")
    assert (newer.scores, newer.reasons) == ({ANNA: FULL}, [])
    again = course.grade({moodle(ANNA): course.poor})
    assert again.scores == {ANNA: FULL}
    assert "skipped 1 file of which a later version is stored" in again.said


def test_canvas_says_late_but_not_how_late(course):
    graded = course.grade({"vriesannade_LATE_2041_88310_answers.txt": course.good})
    assert (graded.scores, graded.reasons) == ({}, ["late"])
    course.override("extend", ANNA, "2025-11-20 12:00")
    graded = course.grade()
    assert (graded.scores, graded.reasons) == ({ANNA: FULL}, ["time-unclear"])


@pytest.mark.parametrize("name", ["work.txt", f"unzipped/{brightspace(ANNA, EARLY)}"])
def test_an_edited_file_replaces_its_marks(course, name):
    course.grade(course.write(name, course.form(ANNA, {"1g": "0..3"})), "--no-feedback")
    graded = course.grade(course.write(name, course.good))
    assert (graded.scores, graded.reasons, len(graded.json["attempts"])) == ({ANNA: FULL}, [], 1)


def test_a_mended_code_takes_the_file_off_the_review_list(course):
    course.grade(course.write("work.txt", course.form(ANNA, sheet="oops")))
    graded = course.grade(course.write("work.txt", course.good))
    assert (graded.scores, graded.reasons) == ({ANNA: FULL}, [])


def test_a_file_that_got_damaged_loses_no_marks_and_holds_the_grade(course):
    course.grade(course.write("work.txt", course.form(ANNA, {"1g": ""})))
    graded = course.grade(course.write("work.txt", ""))
    assert (graded.scores, graded.reasons) == ({ANNA: course.less}, ["empty"])
    assert course.gradebook() == {}


def test_one_file_name_can_serve_for_several_students(course):
    for student in (ANNA, TOM):
        graded = course.grade(course.write("answers.txt", course.form(student)))
    assert (graded.scores, graded.reasons) == ({ANNA: FULL, TOM: FULL}, [])


def test_two_files_of_one_name_in_a_zip_are_both_kept(course):
    path = course.root / "twice.zip"
    with warnings.catch_warnings(action="ignore"), zipfile.ZipFile(path, "w") as archive:
        archive.writestr("a.txt", course.good)
        archive.writestr("a.txt", course.poor)
    assert course.grade(path).reasons == ["order-unclear"]


def test_editing_one_row_leaves_the_others_and_their_corrections(course):
    stray, unreadable = row(course, TOM, sheet="oops"), row(course, KIM, {"1g": "0..3"})
    first = course.grade(
        course.write("t.csv", course.table(row(course, ANNA, {"1g": "77"}), stray, unreadable))
    )
    course.override("assign", "F1.2", TOM)
    course.override("settle", *(x["id"] for x in first.review if x["reason"] == "unreadable"))
    course.grade()
    graded = course.grade(course.write("t.csv", course.table(unreadable, stray, row(course, ANNA))))
    assert graded.scores == {ANNA: FULL, TOM: FULL, KIM: FULL - course.points(KIM, "1g")}
    assert [(x["reason"], x["student"]) for x in graded.review] == [("after-feedback", ANNA)]


def test_a_longer_export_under_another_name_repeats_nothing(course):
    rows = [row(course, ANNA, timestamp="2025-11-20 10:00"), row(course, TOM, timestamp="2025-11-13 10:00")]
    course.grade(course.write("responses.csv", course.table(rows[0])))
    course.override("settle", "--all")
    graded = course.grade(course.write("responses (1).csv", course.table(*rows)))
    assert (graded.scores, graded.reasons, len(graded.json["attempts"])) == ({TOM: FULL}, [], 2)


def test_a_deleted_row_is_neither_lost_nor_kept_in_silence(course):
    course.grade(course.write("t.csv", course.table(row(course, ANNA), row(course, TOM))))
    graded = course.grade(course.write("t.csv", course.table(row(course, ANNA))))
    assert (graded.scores, graded.reasons) == ({ANNA: FULL, TOM: FULL}, ["gone-from-file"])
    course.override("drop", graded.review[0]["attempt"])
    graded = course.grade()
    assert (graded.scores, graded.reasons) == ({ANNA: FULL}, [])
    assert course.feedback() == [f"{ANNA}.html"]


def test_a_corrected_student_number_on_a_shared_sheet_is_noticed(tmp_path):
    course = Course(tmp_path, class_list="")
    course.grade(course.write("work.txt", course.form(0, student="s111")))
    graded = course.grade(course.write("work.txt", course.form(0, student="s112")))
    assert [(x["reason"], x["student"]) for x in graded.review] == [("gone-from-file", "s111")]


@pytest.mark.parametrize("names", [[moodle(ANNA)] * 2, [f"vriesannade_2041_8831{n}_a.txt" for n in (0, 1)]])
@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
@pytest.mark.parametrize(
    ("newer", "loss", "reasons"), [("poor", True, ["order-unclear"]), ("photo", False, [])]
)
def test_the_newer_download_counts_whichever_is_graded_last(course, names, order, newer, loss, reasons):
    contents = course.good, course.poor if newer == "poor" else PHOTO
    zips = [course.zip({x: y}, f"{n}.zip") for n, (x, y) in enumerate(zip(names, contents, strict=True))]
    *_, graded = (course.grade(zips[place], "--no-feedback") for place in order)
    assert (graded.scores, graded.reasons) == ({ANNA: course.less if loss else FULL}, reasons)
    assert len(graded.json["attempts"]) == 2


def test_an_unpacked_download_goes_by_the_times_of_its_files(course):
    course.write(f"new/{moodle(ANNA)}", course.good)
    course.write(f"old/{moodle(ANNA)}", course.poor)
    for path in (course.root / "old", *(course.root / "old").rglob("*")):
        os.utime(path, (1e9, 1e9))
    *_, graded = (course.grade(course.root / name, "--no-feedback") for name in ("new", "old"))
    assert (graded.scores, graded.reasons) == ({ANNA: FULL}, [])
