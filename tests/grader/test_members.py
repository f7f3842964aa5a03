"""A mistake costs once in a long question, also where it shows again in a later exercise."""

import pytest

import exercises
from grader.ladder import mark
from kiai_engine.dependence import builds_on
from kiai_engine.derivation import PROBABILITY
from kiai_engine.exercise import lecture_examples
from kiai_engine.exercise.joining import join
from kiai_engine.expressions import ratio
from kiai_engine.freezing import freeze
from kiai_engine.work import Work


def lecture(exercise_id, name="tennis"):
    return next(x for x in lecture_examples(exercises.load(exercise_id)) if x.lecture == name).variant


def long(*solvers):
    works = [Work() for _ in solvers]
    for solve, work in zip(solvers, works, strict=True):
        solve(work)
    return join([freeze(f"x{n}", work, filtered=False) for n, work in enumerate(works)]).variant


def credits(variant, *answers):
    return [x.credit() for x in mark(variant, answers)]


GAIN, ID3 = lecture("gain"), lecture("id3")
TENNIS = join([GAIN, ID3]).variant
HUMID = (
    "Humidity(high: Outlook(sunny: no, overcast: yes, rain: Wind(weak: yes, strong: no)), "
    "normal: Wind(weak: yes, strong: Outlook(sunny: yes, overcast: yes, rain: no)))"
)


def tree_mark(tree, **changed):
    """The gain part with some answers changed, by their place, and then this tree."""
    answers = [changed.get(f"at{n}", part.key.answer()) for n, part in enumerate(GAIN.parts)]
    return mark(TENNIS, [*answers, tree, "", ""])[len(answers)]


@pytest.mark.parametrize(
    "changed", [{"at5": "0.351", "at7": "Humidity"}, {"at5": "0.351", "at7": ""}, {"at7": "Humidity"}]
)
def test_a_tree_may_start_from_the_students_own_best_attribute(changed):
    assert tree_mark(HUMID, **changed).verdict == "follow-through"


def test_a_marking_scheme_can_say_that_the_tree_builds_on_the_gains():
    assert builds_on(TENNIS, len(GAIN.parts)) == [n for n, x in enumerate(GAIN.parts) if x.name == "gain"]


def test_a_wrong_root_that_nothing_leads_to_still_costs():
    alone = mark(ID3, [HUMID, "", ""])[0].credit()
    assert tree_mark(HUMID).credit() == tree_mark(HUMID, at5="0.051").credit() == alone < 1
    assert tree_mark(HUMID, at7="Wind").credit() == alone


def test_a_tree_with_its_own_root_pays_only_for_its_other_flaws():
    flawed = HUMID.replace("rain: no", "rain: yes")
    assert tree_mark(flawed).credit() < tree_mark(flawed, at7="Humidity").credit() < 1


def test_a_wrong_tree_after_a_miscount_goes_to_a_person():
    miscounted = {f"at{n}": "" for n in range(1, 7)} | {"at0": "0.9852"}  # 8 and 6, for 9 and 5
    assert tree_mark(HUMID, **miscounted).review == "may-follow"
    assert tree_mark(HUMID, at0="0.123").review is None


def chance(work):
    """0.314"""
    a, b = work.given("P(a)", "0.37"), work.given("P(b)", "0.85")
    work.step("chance", "P(c)", a * b - "0.0005", ask=True, within=PROBABILITY)


def test_an_answer_or_its_complement_may_be_taken_for_any_calculation_with_its_value():
    def later(work):
        work.step("same", "x", (ratio(1, 10) + "0.214") * work.given("P(d)", "0.7"), ask=True)
        work.step("other", "y", (ratio(6, 10) + "0.086") * work.given("P(e)", "0.9"), ask=True)

    variant = long(chance, later)
    assert credits(variant, "0.777", "0.777 * 0.7", "0.223 * 0.9") == [0, 1, 1]
    assert credits(variant, "0.777", "0.314 * 0.7", "0.223 * 0.9") == [0, 1, 1]
    assert credits(variant, "0.314", "0.777 * 0.7", "0.123") == [1, 0, 0]


def test_a_given_that_is_misread_in_two_exercises_costs_once():
    def later(work):
        work.step("later", "x", work.given("P(a)", "0.37") * work.given("P(d)", "0.65"), ask=True)

    assert credits(long(chance, later), "0.73 * 0.85 - 0.0005", "0.73 * 0.65") == [0, 1]
    assert credits(long(chance, later), "0.73 * 0.85 - 0.0005", "0.57 * 0.65") == [0, 0]


def test_work_in_one_exercise_earns_no_follow_through_in_the_next():
    def earlier(work):
        for n in (1, 2, 3, 4):
            work.step("right", "r", ratio(n, 7), ask=True)

    def later(work):
        one, other = (work.step("term", "t", ratio(n, 11), ask=True) for n in (1, 2))
        work.step("sum", "s", one + other, ask=True)

    marks = mark(long(earlier, later), ["1/7", "2/7", "3/7", "0.9", "0.61", "0.23", "0.84"])
    assert (marks[-1].credit(), marks[-1].review) == (0, "follow-through-refused")


def test_a_wrong_number_after_a_wrong_formula_goes_to_a_person():
    joint = lecture_examples(exercises.load("joint"))[0].variant
    variant = join([joint, long(chance)]).variant
    right, *numbers = (part.key.answer() for part in joint.parts)

    def review(formula, last):
        return mark(variant, [formula, *numbers, last])[-1].review

    assert review("P(b) P(e)", "0.777") == "may-follow"
    assert review("P(b) P(e)", "0.314") is review(right, "0.777") is None
