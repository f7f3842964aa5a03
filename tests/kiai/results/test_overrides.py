"""`kiai override`: each correction does what it says, and only for as long as it is about the same answer."""

import json

import pytest

from kiai.store import open_store
from tests.kiai.course import (
    ANNA,
    EXERCISES,
    FULL,
    KIM,
    LATE,
    LATER,
    OPEN,
    PHOTO,
    TOM,
    Course,
    brightspace,
)

WHY = ("--reason", "right method")


def hand_in(course, answer, *when, student=ANNA, extra=""):
    return course.grade({brightspace(student, *when): course.form(student, {"1g": answer}) + extra})


def test_a_mark_is_logged_shown_listed_as_a_change_and_survives_regrading(course):
    hand_in(course, "77")
    course.override("mark", "1000001", "1G", "0,5", *WHY)
    said = course.run("grade").stdout
    assert f"{ANNA}: {course.less:g} → {course.less + 0.5:g} (1g 0 → 0.5)" in said
    graded = hand_in(course, "77")
    assert (graded.scores, graded.json["changes"]) == ({ANNA: course.less + 0.5}, [])
    assert "right method" in course.files()[f"feedback/{ANNA}.html"].decode()
    (entry,) = json.loads(course.run("override", "log", "--json").stdout)
    assert (entry["number"], entry["reason"], entry["correction"]["points"]) == (1, "right method", 0.5)
    assert "right method" in course.run("override", "log").stdout


@pytest.mark.parametrize("action", [("mark", ANNA, "1g", "1", *WHY), ("read", ANNA, "1g", "5")])
def test_an_override_does_not_carry_over_to_another_answer(course, action):
    hand_in(course, "0..3")
    course.override(*action)
    graded = hand_in(course, "88", LATER)
    assert (graded.scores, graded.reasons) == ({ANNA: course.less}, ["override-outdated"])


def test_reading_an_unreadable_answer(course):
    assert hand_in(course, "0..3").reasons == ["unreadable"]
    course.override("read", ANNA, "1g", course.answers(ANNA)["1g"])
    graded = course.grade()
    assert (graded.scores, graded.reasons) == ({ANNA: FULL}, [])
    assert graded.part(ANNA, "1g")["typed"] == "0..3"


def test_a_reading_after_a_mark_takes_its_place(course):
    hand_in(course, "0..3")
    course.override("mark", ANNA, "1g", "0", *WHY)
    course.override("read", ANNA, "1g", course.answers(ANNA)["1g"])
    assert course.grade().scores == {ANNA: FULL}


def test_a_reading_of_a_disputed_answer_is_not_given_to_a_later_dispute(course):
    assert hand_in(course, "77", extra="1g: 88\n").reasons == ["form-problem"]
    course.override("read", ANNA, "1g", course.answers(ANNA)["1g"])
    graded = course.grade()
    assert (graded.scores, graded.reasons) == ({ANNA: FULL}, [])
    graded = hand_in(course, "5", LATER, extra="1g: 6\n")
    assert (graded.scores, set(graded.reasons)) == (
        {ANNA: course.less},
        {"form-problem", "override-outdated"},
    )


def test_an_answer_to_a_part_that_is_not_there(course):
    assert hand_in(course, "77", extra="9z: 1\n").reasons == ["unknown-part"]


def test_refused_follow_through_goes_to_review(course):
    zeros = dict.fromkeys(("1a", "1b", "1c", "1d"), "0") | {"1e": "", "1f": "", "1g": ""}
    wrong_action = next(x for x in ("up", "down") if x != course.answers(ANNA)["1e"])
    graded = course.grade({brightspace(ANNA): course.form(ANNA, zeros | {"1e": wrong_action})})
    assert graded.reasons == ["follow-through-refused"]


def test_a_fault_of_the_grader_goes_to_review_and_stops_nobody(course, monkeypatch):
    from grader import ladder

    monkeypatch.setattr(ladder, "second_look", lambda *_: 1 / 0)
    graded = course.grade({"a.txt": course.form(ANNA, {"1g": "77"}), "b.txt": course.form(TOM)})
    assert (graded.scores, graded.reasons) == ({ANNA: course.less, TOM: FULL}, ["grader-failed"])


def test_accepting_a_further_answer(course):
    hand_in(course, "77,50")
    hand_in(course, "77.5", student=TOM)
    hand_in(course, "78", student=KIM)
    assert "--sheet" in course.override("accept", "1g", "77.5", code=1)
    course.override("accept", "1g", "77.5", "--sheet", ANNA)
    assert [x for x, score in course.grade().scores.items() if score == FULL] == [ANNA]
    course.override("accept", "1g", "155/2", "--all-sheets")
    assert [x for x, score in course.grade().scores.items() if score == FULL] == [ANNA, TOM]


def test_voiding_a_part_lowers_the_maximum_for_everyone(course):
    course.set_rules('scale = "dutch"\n')
    hand_in(course, "0..3")
    course.override("void", "1g", "--reason", "misprint")
    graded = course.grade()
    assert (graded.results[ANNA]["grade"], graded.results[ANNA]["max"], graded.reasons) == (
        10,
        course.less,
        [],
    )
    assert graded.results[TOM]["max"] == FULL - course.points(TOM, "1g")
    assert [x["student"] for x in graded.json["changes"]] == [ANNA]
    course.override("void", "2")
    assert course.grade().results[ANNA]["max"] == course.less - 10


def test_a_letter_that_is_another_question_on_another_sheet_is_voided_by_name(course):
    with open_store(course.folder) as store:
        parts = [(id, part) for x in store.issued() for id, _, part in store.sheet(x.code).parts()]
        own = list(store.sheet(course.code(ANNA)).parts())
    letter, name = next(
        (id, x.name) for id, _, x in own if any(id == y and x.name != z.name for y, z in parts)
    )
    assert f"2:{name}" in course.override("void", letter, code=1)
    course.override("void", f"2:{name}")
    gone = sum(part.points for id, _, part in own if id[0] == "2" and part.name == name)
    assert course.grade().results[ANNA]["max"] == FULL - gone < FULL


def test_assigning_a_stray_file(course):
    course.grade(course.write("in/mail.txt", course.form(ANNA, sheet=None, student=None)))
    course.override("assign", "mail.txt", "Anna de Vries")
    graded = course.grade(course.root / "in")
    assert (graded.scores, graded.reasons) == ({ANNA: FULL}, [])


def test_part_of_a_name_is_refused_with_those_who_have_it(course):
    said = course.override("excuse", "smit", code=1)
    assert "could be s1000005 (Jan Smit) or s1000006 (Jan Smit)" in said
    assert f"could be {KIM} (Kim Jansen); give the id" in course.override("excuse", "Jansen", code=1)
    assert "not on the class list" in course.override("excuse", "?", code=1)


def numbers_of(course, owner, **fields):
    """A form with a few numbers, which can be read on any sheet."""
    others = [part for part in course.answers(owner) if part not in ("1a", "1b", "1c", "1d")]
    return course.form(owner, dict.fromkeys(others), **fields)


@pytest.mark.parametrize("code", [None, "oops"])
def test_answers_that_are_assigned_to_the_wrong_student_are_not_published(course, code):
    course.grade(course.write("mail.txt", numbers_of(course, ANNA, sheet=code, student="A. V.")))
    course.override("assign", "F1", TOM)
    assert (course.grade().reasons, course.gradebook()) == (["fits-no-sheet"], {})
    course.override("assign", "F1", KIM)
    assert course.grade().reasons == ["fits-no-sheet"]
    course.override("assign", "F1", ANNA)
    assert course.gradebook() == {ANNA: sum(course.points(ANNA, f"1{x}") for x in "abcd")}


@pytest.mark.parametrize("names_the_sheet", [True, False])
def test_staff_can_insist_on_a_sheet_that_does_not_fit(course, names_the_sheet):
    course.grade(course.write("mail.txt", numbers_of(course, ANNA, sheet=None, student=None)))
    course.override("assign", "F1", TOM)
    (item,) = course.grade().review
    course.override(*(("assign", "F1", TOM, "--sheet", TOM) if names_the_sheet else ("settle", item["id"])))
    assert list(course.gradebook()) == [TOM]


def test_assigning_an_exam_does_not_vouch_for_its_version(tmp_path):
    course = Course(tmp_path, class_list="", exercises="[exam]\nversions = 2\n" + EXERCISES)
    course.grade(course.write("exam.txt", numbers_of(course, 1, sheet="A", student=ANNA)))
    course.override("assign", "F1", TOM)
    assert course.grade().reasons == ["other-version"]


def test_a_pair_does_not_vouch_for_a_sheet_that_was_assumed(course):
    course.grade({brightspace(ANNA): numbers_of(course, KIM, sheet=None, student=f"{ANNA}, {TOM}")})
    course.override("pair", "F1")
    graded = course.grade()
    assert (graded.reasons, graded.results[TOM]["sheet"]) == (["fits-no-sheet"] * 2, course.code(ANNA))


def test_someone_who_worked_on_the_wrong_sheet_can_be_marked_against_it(course):
    course.grade({brightspace(TOM): course.form(ANNA, student=TOM)})
    assert "--sheet" in course.override("assign", "F1", TOM, code=1)
    course.override("assign", "F1", TOM, "--sheet", ANNA)
    graded = course.grade()
    assert (graded.scores, graded.reasons) == ({TOM: FULL}, [])


def test_feedback_does_not_go_to_someone_who_only_sent_the_file(course):
    course.grade({brightspace(TOM): course.form(ANNA)})
    course.override("assign", "F1", ANNA)
    assert course.grade().scores == {ANNA: FULL}
    assert course.zipped_feedback() == {}


def test_a_photo_can_be_assigned_and_marked_by_hand(course):
    course.grade(course.write("IMG.jpg", PHOTO))
    course.override("assign", "F1", ANNA)
    assert "type its answers" in course.override("use", "F1", code=1)
    course.override("mark", ANNA, "1a", "1", *WHY)
    graded = course.grade()
    assert (graded.scores, graded.reasons) == ({ANNA: 1}, ["marks-only", "photo"])
    course.override("settle", graded.review[0]["id"])
    assert course.gradebook() == {ANNA: 1}


def test_using_another_attempt_also_a_late_one(course):
    files = {brightspace(ANNA): course.form(ANNA, {"1g": "77"}), brightspace(ANNA, LATE): course.form(ANNA)}
    course.grade(files)
    course.override("use", "F2")
    graded = course.grade(files)
    assert (graded.scores, graded.reasons) == ({ANNA: FULL}, [])
    graded = hand_in(course, "88", LATER)
    assert (graded.scores, graded.reasons) == ({ANNA: FULL}, ["after-override"])
    course.override("use", "F1")
    graded = course.grade()
    assert (graded.scores, graded.reasons) == ({ANNA: course.less}, [])


def test_a_chosen_file_that_is_edited_has_to_be_chosen_again(course):
    course.grade(
        course.write("a.txt", course.form(ANNA)), course.write("b.txt", course.form(ANNA, {"1g": "77"}))
    )
    course.override("use", "b.txt")
    assert "override-outdated" in course.grade(course.write("b.txt", course.form(ANNA, {"1g": "88"}))).reasons
    course.override("use", "b.txt")
    graded = course.grade()
    assert (graded.scores, graded.reasons) == ({ANNA: course.less}, [])


def test_an_extension_is_for_one_student(course):
    course.grade({brightspace(x, LATE): course.form(x) for x in (ANNA, TOM)})
    course.override("extend", ANNA, "2025-11-17 09:00")
    graded = course.grade()
    assert (graded.scores, [x["student"] for x in graded.review]) == ({ANNA: FULL}, [TOM])


def test_a_settled_item_stays_away_until_there_is_a_new_attempt(course):
    (item,) = hand_in(course, "0..3").review
    assert course.gradebook() == {}
    assert course.gradebook("--accept-pending") == {}
    course.override("settle", item["id"].lower())
    assert hand_in(course, "0..3").review == []
    assert course.gradebook() == {ANNA: course.less}
    assert hand_in(course, "0..4", LATER).reasons == ["unreadable"]


def test_undo(course):
    hand_in(course, "77")
    course.override("mark", ANNA, "1g", "0.5", *WHY)
    course.override("mark", ANNA, "1g", "1", *WHY)
    course.override("undo", "2")
    assert course.grade().scores == {ANNA: course.less + 0.5}
    assert "no override 2 is in force" in course.override("undo", "2", code=1)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("mark", ANNA, "1g", "9", *WHY), "is worth 0 to"),
        (("mark", ANNA, "1g", "-1", *WHY), "not a number of points"),
        (("mark", ANNA, "1g", "1e999999999", *WHY), "not a number of points"),
        (("mark", ANNA, "7q", "1", *WHY), "no part '7q'"),
        (("mark", "s404", "1g", "1", *WHY), "not on the class list"),
        (("mark", "Jan Smit", "1g", "1", *WHY), "s1000005 or s1000006"),
        (("read", ANNA, "1g", "0..3"), "cannot be read either"),
        (("read", TOM, "1g", "3"), "no work of"),
        (("accept", "1", "3", "--all-sheets"), "whole exercise"),
        (("assign", "F9", ANNA), "fits no file"),
        (("void", "9a"), "no part '9a'"),
        (("settle", "R123"), "not on the review list"),
        (("extend", ANNA, "2025-11-01 12:00"), "ends after the deadline"),
        (("extend", ANNA, "2025-11-13"), "ends after the deadline"),
        (("extend", ANNA, "9999-12-31 23:59"), "before 3000"),
        (("grade", ANNA, "21", *WHY), "runs from 0 to 20"),
        (("weigh", "1g", "5"), "whole exercise"),
        (("pair", "F1"), "does not name two"),
        (("withdraw", "other.zip"), "nothing was graded under"),
    ],
)
def test_a_correction_that_cannot_be_is_refused_and_not_logged(course, words, message):
    hand_in(course, "77")
    assert message in course.override(*words, code=1)
    assert json.loads(course.run("override", "log", "--json").stdout) == []


class TestOpenQuestions:
    @pytest.fixture
    def course(self, tmp_path):
        course = Course(tmp_path, exercises=EXERCISES + OPEN)
        course.graded = course.grade(
            {brightspace(x): course.form(x, {"3a": "Because."}) for x in (ANNA, TOM)}
        )
        return course

    def marks(self, course, text, code=0):
        return course.override("marks", course.write("marks.csv", text), code=code)

    def test_they_wait_for_a_mark_on_one_line(self, course):
        assert course.graded.reasons == ["open-question"] * 2
        said = course.run("grade")
        assert "Open questions without a mark: 3a of 2 students." in said.stdout
        assert "open-question" not in said.stdout
        assert "marks marks.csv" in said.stderr
        assert "Nothing was logged" in course.override("settle", "--all")
        assert "use `marks`" in course.override("settle", course.graded.review[0]["id"], code=1)
        assert course.gradebook() == {}

    def test_a_table_gives_marks_that_can_be_undone_together(self, course):
        table = "Week 9\n\nNaam;Studentnummer;3a (max 4);1a;Cijfer\n"
        table += f"A;1000001;2,5;;7\nT;{TOM};0;0;6\nK;{KIM};-;;\n"
        assert "Overrides 1-3" in self.marks(course, table)
        graded = course.grade()
        assert (graded.scores, graded.reasons) == (
            {ANNA: FULL + 2.5, TOM: FULL - course.points(TOM, "1a")},
            [],
        )
        assert "Nothing was logged" in self.marks(course, table)
        course.override("undo", "1-3")
        assert course.grade().reasons == ["open-question"] * 2

    def test_grades_csv_can_be_filled_in(self, course):
        header, *rows = course.rows("grades.csv")
        assert {row[header.index("3a")] for row in rows} == {""}
        rows[0][header.index("3a")] = "4"
        assert "Override 1:" in self.marks(
            course, "\n".join(map(",".join, [header, *rows])).replace("Nov 12,", "")
        )
        assert course.grade().scores[ANNA] == FULL + 4

    def test_one_wrong_row_refuses_all_and_each_is_named(self, course):
        rows = [
            f"{ANNA},3,",
            f"{TOM},5,",
            "s404,1,",
            f"{TOM},1/2,",
            f"{ANNA},2,",
            f"{KIM},,1",
            ",1,",
            f"{KIM},1,5,",
        ]
        lines = self.marks(course, "\n".join(["student,3a,8a", *rows]), code=1).splitlines()[1:]
        causes = [
            "0 to 4",
            "class list",
            "not a number",
            "row 2 gives",
            "no part '8a'",
            "no student",
            "4 cells",
        ]
        for number, (line, cause) in enumerate(zip(lines, causes, strict=True), 3):
            assert line.startswith(f"  row {number}: ")
            assert cause in line
        assert course.grade().reasons == ["open-question"] * 2

    def test_a_table_without_parts_is_refused(self, course):
        assert "header such as" in self.marks(course, f"student,points\n{ANNA},3\n", code=1)

    def test_a_mark_for_someone_without_answers_is_held_back(self, course):
        self.marks(course, f"student,3a\n{KIM},0\n")
        assert [x["reason"] for x in course.grade().review if x["student"] == KIM] == ["marks-only"]
        graded = course.grade({brightspace(KIM): course.form(KIM)})
        assert graded.scores[KIM] == FULL
        assert [x for x in graded.review if x["student"] == KIM] == []


def test_an_exam_from_typed_answers_and_a_table_of_marks(tmp_path):
    course = Course(tmp_path, class_list="", exercises="[exam]\nversions = 2\n" + EXERCISES + OPEN)
    rows = [{"student": x, "sheet": "AB"[n]} | course.answers(n) for n, x in enumerate((ANNA, TOM))]
    course.grade(course.write("typed.csv", course.table(*rows)))
    course.override("marks", course.write("marks.csv", f"student,3a\n{ANNA},4\n1000002,3\n"))
    rows[0]["1g"] = ""
    graded = course.grade(course.write("typed.csv", course.table(*rows)))
    lost = {x: result["max"] - result["score"] for x, result in graded.results.items()}
    assert lost == {ANNA: course.points(0, "1g"), TOM: 1}
    assert "open-question" not in graded.reasons
