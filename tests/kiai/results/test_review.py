"""A person is asked once per student, and only where a decision can change the grade."""

import re
import shlex

import pytest

from tests.kiai.course import (
    ANNA,
    EXERCISES,
    FULL,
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
    run,
)

WHY = ("--reason", "on appeal")


def only(course, number):
    return course.form(ANNA, {x: None for x in course.answers(ANNA) if x[0] != number})


def test_two_uploads_add_up(course):
    graded = course.grade({brightspace(ANNA): only(course, "2"), brightspace(ANNA, LATER): only(course, "1")})
    assert (graded.scores, graded.review) == ({ANNA: FULL}, [])
    assert [x["status"] for x in graded.json["attempts"]] == ["counts", "counts"]


def test_nothing_is_asked_beside_full_marks_or_about_a_cover_note(course):
    files = {brightspace(TOM): course.form(TOM), brightspace(TOM, file="a.jpg"): PHOTO}
    files |= {brightspace(ANNA): course.poor, brightspace(ANNA, file="b.txt"): "Zie bijlage"}
    assert course.grade(files).review == []


def test_one_item_has_all_doubts_what_is_at_stake_and_commands_that_work(course):
    said = course.run("grade", course.zip({brightspace(ANNA): course.form(ANNA, {"1g": "0..3"}) + "9z: 1\n"}))
    assert f"sure of {course.less:g}, at best 20 of 20 points" in said.stdout
    (item,) = course.grade().review
    assert [x["reason"] for x in item["doubts"]] == ["unknown-part", "unreadable"]
    run(*shlex.split(item["doubts"][1]["command"])[1:-1], course.answers(ANNA)["1g"])
    assert course.gradebook() == {ANNA: FULL}


def test_no_bulk_command_publishes_unread_work(course):
    files = {brightspace(x): course.form(x, {"1g": "77"}) for x in (ANNA, TOM)}
    course.grade(files | {brightspace(ANNA, file="a.jpg"): PHOTO, brightspace(TOM, LATE): course.form(TOM)})
    assert list(course.gradebook("--accept-pending")) == [TOM]
    course.override("settle", "--all")
    assert (list(course.gradebook()), course.grade().reasons) == ([TOM], ["photo"])


def test_a_file_of_any_size_is_one_item(course):
    rows = course.table(*({"student": f"x{n}", "1a": "1", "1b": "2"} for n in range(200)))
    files = {"rows.csv": rows, brightspace(ANNA): course.poor + "what is 1 + 1\n" * 2000}
    assert len(course.grade(files).review) == 2


@pytest.mark.parametrize("copy_first", [True, False])
def test_a_typed_copy_keeps_the_time_of_its_original(course, copy_first):
    photos = course.zip({brightspace(ANNA, LATE, "a.jpg"): PHOTO, brightspace(TOM, file="a.jpg"): PHOTO})
    typed = [course.write(f"typed{n}.txt", course.form(x)) for n, x in enumerate((ANNA, TOM))]
    graded = course.grade(*typed, photos) if copy_first else course.grade(photos) and course.grade(*typed)
    assert (graded.scores, graded.reasons) == ({TOM: FULL}, ["late"])


def test_a_copy_replaces_what_could_not_be_read(course):
    course.grade({brightspace(ANNA): course.form(ANNA, {"1g": "0..3"}) + "1a: 9\n"})
    graded = course.grade(course.write("typed.txt", course.poor))
    assert (graded.scores, graded.reasons) == ({ANNA: course.less}, [])


def test_a_loose_file_is_as_late_as_late_work_that_was_read_and_does_not_replace_it(course):
    course.set_rules(PAST + "[late]\npenalty = 10\n")
    course.grade({brightspace(ANNA, LATE): course.good}, "--no-feedback")
    graded = course.grade(course.write("draft.txt", course.poor), "--no-feedback")
    assert (graded.scores, graded.reasons) == ({ANNA: 16}, ["late", "late", "order-unclear"])
    course.override("use", "draft.txt")
    assert course.grade().scores == {ANNA: course.less - 4}


def test_a_loose_file_takes_no_day_off_a_penalty(course):
    course.set_rules(PAST + "[late]\npenalty = 10\n")
    course.grade(
        {brightspace(ANNA, "Nov 15, 2025 900 AM"): course.poor, brightspace(ANNA, LATE): course.good}
    )
    assert course.grade(course.write("again.txt", course.good)).scores == {ANNA: 16}


def test_staff_say_which_of_two_photos_a_copy_is_of(course):
    course.grade({brightspace(ANNA, file="a.jpg"): PHOTO, brightspace(ANNA, LATE, "b.jpg"): PHOTO})
    assert course.grade(course.write("typed.txt", course.form(ANNA))).reasons == ["copy-unclear"]
    course.override("copy", "typed.txt", "b.jpg")
    graded = course.grade()
    assert (graded.scores, graded.reasons) == ({}, ["late", "photo"])


def test_an_old_moodle_download_that_is_graded_last_costs_nothing_in_silence(course):
    course.grade({moodle(ANNA): course.form(ANNA)})
    assert course.grade({moodle(ANNA): course.poor}).reasons == ["order-unclear"]


@pytest.mark.parametrize("typed", [f"{ANNA}, {TOM}", "Tom Bakker en Anna de Vries"])
def test_a_pair_goes_to_review_and_can_be_credited(course, typed):
    graded = course.grade({brightspace(ANNA): course.form(ANNA, student=typed)})
    assert (graded.scores, [(x["student"], x["reason"]) for x in graded.review]) == (
        {ANNA: FULL},
        [(TOM, "pair")],
    )
    course.override("pair", "F1")
    assert course.gradebook() == {ANNA: FULL, TOM: FULL}


def test_answers_that_fit_another_version(tmp_path):
    course = Course(tmp_path, class_list="", exercises="[exam]\nversions = 2\n" + EXERCISES + OPEN)
    graded = course.grade(
        course.write("t.csv", course.table({"student": ANNA, "sheet": "A"} | course.answers(1)))
    )
    assert "fit version B" in graded.review[0]["message"]
    assert graded.review[0]["command"].endswith(f"assign F1.1 {ANNA} --sheet VERSION-THEY-ANSWERED")
    course.override("assign", "F1.1", ANNA, "--sheet", "B")
    assert course.grade().reasons == ["open-question"]


def test_answers_that_cannot_be_read_do_not_make_it_another_sheet(course):
    form = course.form(ANNA, {x: "0..3" for x in course.answers(ANNA) if x != "1a"}, sheet=None)
    assert set(course.grade({brightspace(ANNA): form}).reasons) == {"form-problem", "unreadable"}


def test_another_weeks_download_is_named_and_assigning_it_publishes_nothing(course, tmp_path):
    other = Course(tmp_path / "other", exercises='title = "Resit"\n' + EXERCISES)
    assert "withdraw" not in course.grade({brightspace(KIM): other.form(KIM)}).said
    wrong = course.zip({brightspace(x): other.form(x) for x in (ANNA, TOM)}, "week 8.zip")
    assert f"withdraw '{wrong}'" in course.grade(wrong).said
    course.override("assign", "F2", ANNA)
    assert "fits-no-sheet" in course.grade().reasons
    course.override("withdraw", wrong)
    assert "withdraw" not in course.grade().said


def test_a_column_whose_heading_is_no_label_does_not_leave_its_part_blank(course):
    row = {"student": ANNA, "Group": "3"} | course.answers(ANNA)
    assert course.grade(course.write("t.csv", course.table(row | {"1g": ""}))).review == []
    (item,) = course.grade(course.write("t.csv", course.table(row).replace("1g", "lg"))).review
    assert "no column for 1g, and these headings start with no label: 'Group', 'lg'" in item["message"]


def test_a_blank_open_answer_needs_no_decision(tmp_path):
    course = Course(tmp_path, exercises=EXERCISES + OPEN)
    graded = course.grade({brightspace(ANNA): course.form(ANNA, {"3a": ""})})
    assert (graded.scores, graded.review) == ({ANNA: FULL}, [])


def test_a_download_is_taken_back_without_what_another_holds(course):
    shared = {brightspace(TOM): course.form(TOM)}
    wrong = course.zip(shared | {brightspace(ANNA, LATER): course.poor, brightspace(KIM): PHOTO}, "wrong.zip")
    course.grade(wrong)
    course.grade(shared | {brightspace(ANNA): course.form(ANNA)})
    assert "with 2 files" in course.override("withdraw", "wrong.zip")
    graded = course.grade()
    assert (graded.scores, graded.review) == ({ANNA: FULL, TOM: FULL}, [])
    assert course.grade(wrong).scores[ANNA] == course.less


def test_a_whole_grade_is_set_excused_or_removed(course):
    course.set_rules('scale = "dutch"\n' + PAST)
    course.grade({brightspace(x): course.form(x, {"1g": "0..3"}) for x in (ANNA, TOM, KIM)})
    assert "Anna de Vries (s1000001) gets the grade 7.3 (was" in course.override("grade", ANNA, "7,3", *WHY)
    course.override("excuse", TOM)
    course.override("remove", KIM)
    graded = course.grade()
    assert (graded.results[ANNA]["grade"], graded.results[TOM]["status"], graded.review) == (
        7.3,
        "excused",
        [],
    )
    assert KIM not in graded.results
    assert "on appeal" in course.files()[f"feedback/{ANNA}.html"].decode()
    assert course.grade({brightspace(KIM, LATER): course.form(KIM)}).reasons == ["after-override"]


@pytest.mark.parametrize(
    ("scale", "shown"),
    [("dutch", "is **7.5**"), ("percent", "is **7.5%**"), ("points", "**7.5 of 20 points**")],
)
def test_feedback_has_no_points_that_were_worked_back_from_a_grade(course, scale, shown):
    course.set_rules(f'scale = "{scale}"\n' + PAST)
    course.grade({brightspace(ANNA): course.poor})
    course.override("grade", ANNA, "7,5", *WHY)
    course.grade("--format", "md")
    top, said, _ = course.files()[f"feedback/{ANNA}.md"].decode().partition("A teacher has set this grade")
    assert said
    assert shown in top
    assert ("points" in top) == (scale == "points")


def test_the_points_in_a_model_answer_follow_its_weight(tmp_path):
    course = Course(tmp_path, PAST, exercises='[[exercise]]\nexplain = "pruning"\n')
    course.grade({brightspace(ANNA): course.form(ANNA, {"1a": "It overfits."})})
    course.override("weigh", "1", "8")
    course.override("mark", ANNA, "1a", "3", *WHY)
    course.grade("--format", "md")
    listed = re.findall(r"\((\d) points?\)", course.files()[f"feedback/{ANNA}.md"].decode())
    assert sum(map(int, listed)) == 8


def test_reweighing_scales_the_marks_given_before_and_not_those_after(course):
    course.grade({brightspace(ANNA): course.poor})
    course.override("mark", ANNA, "1g", "0.5", *WHY)
    course.override("weigh", "1", "30")
    graded = course.grade()
    assert (graded.results[ANNA]["max"], graded.part(ANNA, "1g")["points"]) == (40, 1.5)
    assert "gets 2 for 1g (was 1.5)" in course.override("mark", ANNA, "1g", "2", *WHY)
    assert course.grade().part(ANNA, "1g")["points"] == 2
