"""The calculator, the fair marks and the counting, on constructed cases."""

import math
from random import Random

import pytest
from click.testing import CliRunner

from grader.marks import Mark, Verdict
from grader.notes import Note
from tests.students import behaviours, errors, learning
from tests.students.__main__ import main
from tests.students.behaviours import ANSWERS_ONLY, EVERY_STEP, STUDENTS, WRITES_TWO, Attempt
from tests.students.calculator import Calculator, Change, Farmer, by_the_rule, cut_off, typed
from tests.students.measuring import Results, judge, measure
from tests.students.targets import Target

NAMED = {student.name: student for student in STUDENTS}
GOOD, BAD = Mark("", Verdict.CORRECT), Mark("", Verdict.WRONG)


class Chain:
    """Asks a, then a·b, then the sum of those two answers."""

    points = (1, 2, 4)
    handed_in = (0, 1, 2)
    exact = (0.63, 0.252, 0.882)

    def solve(self, c):
        first = c.write(c.given("a", 0.63))
        c.write(c.plus(first, c.write(c.times(first, c.given("b", 0.4)))))
        return c.answers


@pytest.mark.parametrize(
    ("value", "rounded", "cut"),
    [
        (0.4085, "0.409", "0.408"),
        (-0.00126, "-0.0013", "-0.0012"),
        (0.1 * 0.7, "0.07", "0.07"),
        (-0.0, "0", "0"),
    ],
)
def test_the_rule_of_the_sheet(value, rounded, cut):
    assert (typed(by_the_rule(value)), typed(cut_off(value))) == (rounded, cut)


def test_routes_through_other_logarithms_round_along_the_way():
    assert learning.log2(Calculator(EVERY_STEP, Random(0), {"base": math.e}), 3) == 1.586
    in_log10 = Calculator(EVERY_STEP, Random(0), {"base": 10, "entropy": "division last"})
    assert learning.entropy_of_chances(in_log10, [3 / 8, 5 / 8]) == 0.957


def test_who_writes_two_decimals_goes_on_with_all():
    c = Calculator(WRITES_TWO, Random(0))
    assert (c.write(0.756), c.answers) == (0.756, [0.76])


@pytest.mark.parametrize(
    ("change", "answers"),
    [
        (Change("answer", 1, 0.252, 0.225), [0.63, 0.225, 0.855]),
        (Change("given", "a", 0.63, 0.36), [0.36, 0.144, 0.504]),
        (Change("operation", 0, None, max), [0.63, 0.63, 1.26]),
    ],
)
def test_an_error_is_carried_on(change, answers):
    assert Chain().solve(Calculator(ANSWERS_ONLY, Random(0), change=change)) == answers


def test_an_error_costs_the_part_in_which_it_first_shows():
    attempts = [behaviours.erring("given", errors.miscopied, Chain(), None, Random(n)) for n in range(20)]
    assert {(x.change.place, x.first, x.fair) for x in attempts} == {("a", 0, 6), ("b", 1, 5)}


def test_an_error_that_never_shows_makes_no_attempt():
    assert behaviours.erring("given", lambda value, _: value + 1e-4, Chain(), None, Random(0)) is None
    assert behaviours.erring("tally", errors.miscounted, Chain(), None, Random(0)) is None


def test_a_farmer_works_out_only_what_needs_no_data():
    assert Chain().solve(Farmer(ANSWERS_ONLY, Random(0), lambda _: 1.0)) == [1, 1, 2]


def test_without_work_only_luck_is_fair():
    assert behaviours.without_work(Chain(), [0.5, 0.252, ""]).fair == 2


def test_loss_and_credit_do_not_cancel():
    attempt = Attempt([], 3, Change("answer", 0, 0.5, -0.5), 0)
    doubted = Mark("", Verdict.WRONG, review="follow-through-refused")
    sheets = {"a": [BAD, doubted, GOOD], "b": [GOOD, GOOD, GOOD]}
    results = Results(
        [judge(name, NAMED["sign"], attempt, [1, 2, 1], marks) for name, marks in sheets.items()]
    )
    assert results.figures("one error") == (2, 62.5, 25, 12.5, 50, 50, None, None)
    assert results.figures("misread").attempts == 0
    assert Target("sign", "loss", 30).reached(results) == (25, None)
    assert Target("sign", "loss", 30, in_any_exercise=True).reached(results) == (50, "a")


@pytest.mark.parametrize(
    ("given_mark", "misdiagnosed", "pointed_at"),
    [
        (BAD, False, False),
        (Mark("", Verdict.SLIP, slip="x"), True, False),
        (Mark("", Verdict.SLIP, slip="x", note=Note("probably")), False, False),
        (Mark("", Verdict.WRONG, note=Note("misread", {"used": "−0.36", "printed": "−0.63"})), False, True),
        (Mark("", Verdict.WRONG, note=Note("misread", {"used": "−0.36", "printed": "0.4"})), False, False),
        (Mark("", Verdict.WRONG, note=Note("digits-swapped")), False, False),
    ],
)
def test_feedback_on_a_misread_given(given_mark, misdiagnosed, pointed_at):
    attempt = Attempt([], 1, Change("given", "a", -0.63, -0.36), 0)
    outcome = judge("a", NAMED["given miscopied"], attempt, [1, 1], [given_mark, GOOD])
    assert (outcome.misdiagnosed, outcome.pointed_at) == (misdiagnosed, pointed_at)


def test_a_swap_is_found_only_in_its_own_part():
    attempt = Attempt([], 1, Change("answer", 1, 0.63, 0.36), 1)
    swap = Mark("", Verdict.WRONG, note=Note("digits-swapped"))
    assert judge("a", NAMED["swapped digits"], attempt, [1, 1], [GOOD, swap]).pointed_at
    assert not judge("a", NAMED["swapped digits"], attempt, [1, 1], [swap, BAD]).pointed_at


def test_every_student_plays_and_a_seed_repeats():
    results = measure(2, ["gain", "direct-utility"])
    assert {x.student.name for x in results.outcomes} == set(NAMED)
    assert results == measure(2, ["gain", "direct-utility"])


def test_the_command_prints_the_targets():
    result = CliRunner().invoke(main, ["--variants", "1", "--only", "td-update"], catch_exceptions=False)
    assert "worst: td-update" in result.output
