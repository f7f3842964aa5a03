"""Every exercise can be drawn by hand, and what it prints is enough for full marks."""

import random
import re
from fractions import Fraction

import pytest

import exercises
from grader.ladder import mark
from kiai.audit.students import SimulatedStudent
from kiai.render import text
from kiai.spec import Item, Paper, catalogue
from kiai.workflows.contents import finished
from kiai_engine.derivation import EXACT, Arithmetic, Evaluation
from kiai_engine.exercise import draw
from kiai_engine.keys.numbers import NumberKey
from kiai_engine.rounding import LOOSE
from kiai_engine.solution import Solution
from tests.exercises.calculator import calculate


def full_marks(variant, answers):
    return all(result.credit() == 1 for result in mark(variant, answers))


def question(item, seed, language="en"):
    drawn = catalogue.drawer(item)(seed)
    return drawn, " ".join(
        text.text(finished(Paper((item,), language), item, drawn).wording.question).split()
    )


@pytest.mark.parametrize("exercise_id", exercises.TOPIC_OF)
def test_every_form_has_variants_that_an_honest_student_gets_right(exercise_id):
    exercise = exercises.load(exercise_id)
    forms = {x: y for x, y in exercise.options.items() if not y.within and x not in ("scenario", "rows")}
    pins = [{name: value} for name, option in forms.items() for value in option.spellings.values()]
    for seed, pin in enumerate(pins or [{}]):
        variant = draw(exercise, seed, pin, by_hand=True).variant
        assert full_marks(
            variant, SimulatedStudent(variant, random.Random(seed), printed_logs=True).answers()
        )


@pytest.mark.parametrize(
    "item",
    [
        *(Item(x, by_hand=True) for x in ("gain", "gain-ratio", "entropy", "prefix-code")),
        Item("tree-evaluation", {"form": "threshold"}, by_hand=True),
    ],
    ids=lambda item: item.id,
)
def test_the_logarithms_as_read_from_the_question_land_in_the_loose_band(item):
    for seed in range(6):
        drawn, words = question(item, seed)
        logs = {2: 1} | {int(x): Fraction(y) for x, y in re.findall(r"log₂\((\d+)\) ≈ (\d\.\d{3})", words)}

        def whole(number, logs=logs):
            prime = next((x for x in range(2, number + 1) if number % x == 0), None)
            return logs[prime] + whole(number // prime) if prime else 0

        def log(value):
            return EXACT.number(whole(int(value.numerator)) - whole(int(value.denominator)))

        values = Evaluation(drawn.variant.steps, Arithmetic(EXACT.number, {**EXACT.operators, "log2": log}))
        for key in (part.key for part in drawn.variant.parts if isinstance(part.key, NumberKey)):
            assert key.loose[0] <= LOOSE.nearest(values[key.step]) <= key.loose[1]


def test_id3_gets_logarithms_although_it_asks_no_number():
    assert "Zonder rekenmachine. Gebruik log₂(3) ≈ 1.585" in question(Item("id3", by_hand=True), 0, "nl")[1]


def test_the_question_allows_a_fraction_and_marking_agrees():
    drawn, words = question(Item("inference", {"kind": "intercausal"}, by_hand=True), 0)
    assert "may stay a fraction" in words
    assert full_marks(drawn.variant, [str(part.key.value) for part in drawn.variant.parts])
    assert "calculator" not in question(Item("inference"), 0)[1]


@pytest.mark.parametrize("exercise_id", ["inference", "bellman", "q-update"])
def test_the_givens_have_one_figure(exercise_id):
    for seed in range(5):
        numbers = re.findall(r"0\.0*(\d+)", question(Item(exercise_id, by_hand=True), seed)[1])
        assert numbers
        assert all(len(figures) == 1 for figures in numbers)


@pytest.mark.parametrize("exercise_id", ["gain", "entropy", "inference", "naive-bayes"])
def test_the_solution_is_the_hand_calculation_and_earns_full_marks(exercise_id):
    for seed in range(4):
        drawn = draw(exercises.load(exercise_id), seed, by_hand=True)
        solution = Solution(drawn.variant.steps, drawn.work.values, by_hand=True)
        for key in (part.key for part in drawn.variant.parts if isinstance(part.key, NumberKey)):
            *_, numbers, by_hand, result = solution.working(key.step)
            outcome = result.partition(" ")[2]
            assert key.loose[0] <= EXACT.number(Fraction(outcome)) <= key.loose[1]
            assert bool(by_hand) or r"\log" not in numbers
            assert r"\log" not in by_hand
            if line := by_hand or numbers:
                assert calculate(line.partition(" ")[2]) == pytest.approx(float(outcome), abs=0.00051)
