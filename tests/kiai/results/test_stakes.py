"""What each doubt can change, and so whether a person is asked and what they are told is at stake."""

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
)

PENALTY = PAST + "late.penalty = 10\n"
WHY = ("--reason", "on appeal")


def stake(graded):
    (item,) = graded.review
    return item["sure"], item["best"]


def test_a_penalty_that_staff_let_stand_is_no_longer_at_stake(course):
    course.set_rules(PENALTY)
    graded = course.grade({brightspace(ANNA, LATE): course.form(ANNA, {"1g": "0..3"})})
    assert stake(graded) == (course.less - 4, FULL)
    course.override("settle", "--all")
    assert stake(course.grade()) == (course.less - 4, FULL - 4)


def test_a_cover_note_without_its_attachment_is_no_absence(course):
    assert course.grade({brightspace(ANNA): "Zie bijlage"}).reasons == ["cover-note"]


def test_late_work_asks_only_if_it_may_be_better(course):
    files = {brightspace(ANNA): course.poor, brightspace(ANNA, LATE): course.form(ANNA, {"1g": "88"})}
    assert course.grade(files).review == []
    assert course.grade({brightspace(ANNA, LATE): course.form(ANNA, {"1g": "0..3"})}).reasons == ["late"]


def test_an_empty_form_by_mail_is_not_a_zero(course):
    empty = course.write("mail.txt", course.form(ANNA, dict.fromkeys(course.answers(ANNA), "")))
    assert course.grade(empty).reasons == ["no-answers"]


def test_a_photo_that_is_only_probably_theirs_is_listed_beside_full_marks(course):
    graded = course.grade({brightspace(ANNA): course.good, f"{course.code(ANNA)}.jpg": PHOTO})
    assert (graded.reasons, graded.results[ANNA]["status"]) == (["photo"], "marked")


def test_an_unreadable_answer_puts_the_rest_of_its_exercise_at_stake_until_it_has_a_mark(course):
    graded = course.grade({brightspace(ANNA): course.form(ANNA, {"1a": "0..3", "1g": "77", "2a": "77"})})
    assert stake(graded)[1] == FULL - course.points(ANNA, "2a")
    course.override("mark", ANNA, "1a", "0", *WHY)
    assert course.grade().review == []


def test_an_outdated_override_names_the_file_with_the_new_answer(course):
    course.grade({brightspace(ANNA): course.poor})
    course.override("mark", ANNA, "1g", "0.5", *WHY)
    course.grade({brightspace(ANNA, LATER): course.form(ANNA, {"1g": "88"})})
    graded = course.grade({brightspace(ANNA, "Nov 14, 2025 900 AM"): course.form(ANNA, {"1g": None})})
    assert [(x["reason"], x["attempt"]) for x in graded.review] == [("override-outdated", "F2")]


def test_a_form_whose_only_answer_is_disputed_is_not_called_empty(course):
    form = course.form(ANNA, dict.fromkeys(course.answers(ANNA))) + "1a: 1\n1a: 2\n"
    assert "no-answers" not in course.grade({brightspace(ANNA): form}).reasons


def test_a_blank_essay_is_asked_about_only_in_a_table_that_staff_typed(tmp_path):
    course = Course(tmp_path, exercises=EXERCISES + OPEN)
    rows = [
        {"student": x, "Timestamp": time} | course.answers(x) | {"3a": ""}
        for x, time in ((ANNA, "2025-11-13 10:00"), (TOM, ""))
    ]
    graded = course.grade(course.write("t.csv", course.table(*rows)))
    assert [(x["student"], x["reason"]) for x in graded.review] == [(TOM, "open-question")]


def test_accepting_words_that_cannot_be_read_accepts_only_those(course):
    course.grade({brightspace(x): course.form(x, {"1g": y}) for x, y in ((ANNA, "A lot"), (TOM, "little"))})
    course.override("accept", "1g", "a lot", "--all-sheets")
    assert course.gradebook() == {ANNA: FULL}


def test_a_student_may_change_a_right_answer_into_a_wrong_one_unasked(course):
    graded = course.grade({brightspace(ANNA): course.good, brightspace(ANNA, LATER): course.poor})
    assert (graded.scores, graded.review) == ({ANNA: course.less}, [])


def test_staff_can_let_a_second_sender_count(course):
    row = {"student": ANNA, "Timestamp": "2025-11-14 10:00"} | course.answers(ANNA)
    table = course.write("t.csv", course.table(row))
    assert course.grade({brightspace(ANNA): course.poor}, table).reasons == ["two-senders"]
    course.override("use", "F2.1")
    assert course.gradebook() == {ANNA: FULL}


def test_a_second_choice_of_staff_covers_all_that_came_since_the_first(course):
    course.grade({brightspace(ANNA): course.poor})
    course.override("use", "F1")
    later = {brightspace(ANNA, LATER): course.good, brightspace(ANNA, LATE): course.form(ANNA, {"1g": "88"})}
    assert course.grade(later).reasons == ["after-override"]
    course.override("use", "F3")
    assert course.gradebook() == {ANNA: course.less}


def test_a_typed_copy_stands_in_for_a_photo_without_a_time(course):
    graded = course.grade({moodle(ANNA, "a.jpg"): PHOTO}, course.write("typed.txt", course.poor))
    assert (graded.scores, graded.review) == ({ANNA: course.less}, [])


def test_wrong_answers_are_doubted_only_without_a_code_and_below_one_in_five(course):
    def form(student, wrong, **fields):
        blank, right = dict.fromkeys(course.answers(student)), course.answers(student)["1a"]
        return course.form(student, blank | {"1a": right} | dict.fromkeys(wrong, "77"), **fields)

    four, five = ["1b", "1c", "1d", "1f"], ["1b", "1c", "1d", "1f", "1g"]
    forms = {ANNA: form(ANNA, five), TOM: form(TOM, four, sheet=None), KIM: form(KIM, five, sheet=None)}
    graded = course.grade({brightspace(x): text for x, text in forms.items()})
    assert [(x["student"], x["reason"]) for x in graded.review] == [(KIM, "fits-no-sheet")]


def test_a_namesake_with_another_student_number_is_a_stranger(course):
    graded = course.grade({brightspace(ANNA, name="7654321 Anna de Vries"): course.good})
    assert (graded.scores, graded.reasons) == ({}, ["unknown-student"])


def test_without_a_list_nameless_rows_stay_apart_and_a_platforms_number_goes_first(tmp_path):
    course = Course(tmp_path, class_list="")
    row = {"sheet": course.code(0), "student": "", "Timestamp": "2025-11-14 10:00"} | course.answers(0)
    table = course.write("t.csv", course.table(row, row | {"1g": "77"}, row | {"student": ANNA}))
    graded = course.grade({brightspace(ANNA, name=f"{ANNA} Anna"): course.form(0, {"1g": "77"})}, table)
    assert (len(graded.json["results"]), graded.reasons) == (3, ["two-senders"])


def test_of_a_blank_on_time_and_late_answers_only_those_are_called_late(course):
    course.set_rules(PENALTY)
    blank = course.form(ANNA, dict.fromkeys(course.answers(ANNA), "?"))
    graded = course.grade({brightspace(ANNA): blank, brightspace(ANNA, LATE): course.good})
    assert (graded.scores, graded.reasons) == ({ANNA: FULL - 4}, ["late"])
