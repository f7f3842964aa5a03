"""Unrounded, every route of every solver comes to the key."""

from random import Random

import pytest

from grader.ladder import mark
from grader.marks import RIGHT
from tests.students.calculator import Calculator, Habit, typed
from tests.students.question import SOLVERS, Question


@pytest.mark.parametrize(("final_only", "variants"), [(False, 16), (True, 4)])
@pytest.mark.parametrize("exercise_id", SOLVERS)
def test_all_routes_agree_with_the_key(exercise_id, final_only, variants):
    for seed in range(variants):
        question = Question(exercise_id, seed, final_only)
        marks = mark(question.variant, [typed(answer) for answer in question.exact])
        assert {x.verdict for x in marks} <= RIGHT, (seed, marks)
        numbers = [n for n, answer in enumerate(question.exact) if not isinstance(answer, str)]
        for student in range(8):
            calculator = Calculator(Habit(), Random(f"{seed}/{student}"))
            answers = question.solve(calculator)
            expected = pytest.approx([question.exact[n] for n in numbers], abs=1e-9)
            assert [answers[n] for n in numbers] == expected, (seed, calculator.routes)
