"""Who can still hand in, and which solutions stay out of feedback for that."""

from datetime import datetime

import pytest

from kiai.store import change_store
from kiai.workflows.withholding import Embargo
from tests.kiai.course import ANNA, EXERCISES, FUTURE, LATE, PAST, TOM, Course, brightspace

PENALTY = PAST + "late.penalty = 10\n"
EXAM = "[exam]\nversions = 2\n" + EXERCISES
LONG = """[[exercise]]
[[exercise.part]]
id = "noisy-or"
[[exercise.part]]
text = "Why?"
points = 2
"""
SERVED, RELEASED = {"address": "http://localhost/"}, {"released": datetime(2025, 11, 15)}


def held(course, owner=ANNA, **settings):
    """Whether this student's feedback waits, and what is left out of it. Only Tom has no work."""
    with change_store(course.folder) as store:
        for name, value in settings.items():
            store.put("setting", name, value)
        embargo = Embargo(store, {TOM[1:]})
        return embargo.waits(str(owner)[1:]), embargo.withheld(course.code(owner))


@pytest.mark.parametrize(
    ("rules", "settings", "anna", "tom"),
    [
        (PAST, {}, (False, ()), (False, ())),
        (FUTURE, {}, (True, (1, 2)), (True, (1, 2))),
        (FUTURE, RELEASED, (False, ()), (False, ())),
        (PENALTY, {}, (False, ()), (False, (1, 2))),
        (PENALTY, RELEASED, (False, ()), (False, ())),
        ("", {}, (False, ()), (False, (1, 2))),
        ("", SERVED, (True, (1, 2)), (True, (1, 2))),
    ],
)
def test_on_personal_sheets(tmp_path, rules, settings, anna, tom):
    course = Course(tmp_path, rules)
    assert (held(course, ANNA, **settings), held(course, TOM, **settings)) == (anna, tom)


@pytest.mark.parametrize(
    ("rules", "expected"), [("", (False, ())), (PENALTY, (False, (1, 2))), (FUTURE, (True, (1, 2)))]
)
def test_on_a_sheet_that_anyone_may_use(tmp_path, rules, expected):
    assert held(Course(tmp_path, rules, class_list=""), 0) == expected


def test_a_release_does_not_end_an_extension(tmp_path):
    course = Course(tmp_path, PAST)
    course.override("extend", ANNA, "2099-01-01")
    assert held(course, **RELEASED) == (True, (1, 2))


def test_nobody_who_missed_an_exam_hands_it_in_later(tmp_path):
    assert held(Course(tmp_path, exercises=EXAM), 0) == (False, ())


def test_of_a_long_question_with_numbers_of_its_own_only_the_open_part_waits(tmp_path):
    course = Course(tmp_path, PENALTY, exercises=LONG)
    assert (held(course), held(course, TOM)) == ((False, (list(course.answers(ANNA))[-1],)), (False, (1,)))


def test_late_work_that_counts_can_still_be_improved_so_it_gets_no_key(tmp_path):
    course = Course(tmp_path, PENALTY)
    course.grade({brightspace(ANNA, LATE): course.form(ANNA, {"1g": "77"})})
    course.override("settle", "--all")
    course.grade()
    assert course.files()[f"feedback/{ANNA}.html"].count(b"follows later") == 2
