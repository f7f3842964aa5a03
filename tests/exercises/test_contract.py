"""What holds for every exercise in the catalogue. An exercise joins by being listed in `exercises.TOPICS`."""

import math
from functools import cache

import pytest

import exercises
from grader.causes import NO_CAUSE, Supposing
from grader.marks import Verdict
from kiai.audit import audit
from kiai.audit.measures import TARGETS
from kiai.classroom.typed_form import read_form
from kiai.compose import sections
from kiai.compose.naming import named
from kiai.compose.notes import reasons
from kiai.compose.voice import Voice
from kiai.compose.wording import word
from kiai.compose.words import Wording
from kiai.documents import sheets
from kiai.files.codec import pack, unpack
from kiai.render import FORMATS, render
from kiai.spec import Paper
from kiai.store.sheet import Sheet
from kiai_engine.derivation import EXACT
from kiai_engine.exercise import draw, lecture_examples
from kiai_engine.solution import Solution
from kiai_engine.variant import Variant
from templates import LANGUAGES
from tests.exercises.calculator import calculate
from tests.languages import mark_in

pytestmark = pytest.mark.parametrize("exercise_id", exercises.TOPIC_OF)

AUDITED = 25


@cache
def samples(exercise_id):
    """A variant for each value of each option, some with only final answers, and the lectures' examples."""
    exercise = exercises.load(exercise_id)
    pins = [{name: value} for name, option in exercise.options.items() for value in option.spellings.values()]
    drawn = [
        draw(exercise, f"contract/{n}", pin, final_only=n % 4 == 3) for n, pin in enumerate([{}] * 8 + pins)
    ]
    return [*drawn, *lecture_examples(exercise), *lecture_examples(exercise, final_only=True)]


@cache
def worded(exercise_id, language):
    return [(drawn, word(drawn, language)) for drawn in samples(exercise_id)]


@pytest.mark.parametrize("final_only", [False, True])
def test_a_small_audit_gives_no_sign_of_a_missed_target(exercise_id, final_only):
    """A share may stray by three standard errors in so small a run. What must hold always gets no room."""
    report = audit(exercises.load(exercise_id), AUDITED, final_only)
    for name in report.missed:
        target, measure = TARGETS[name], report.measures[name]
        bound = target.bound(final_only)
        variance = 0.25 if name in ("same_choice", "stale_choice") else bound * (1 - bound)
        room = 3 * math.sqrt(variance / measure.out_of) + (1 / measure.out_of if variance else 0)
        assert abs(measure.share - bound) <= room, f"{target.about}: {measure}"


def test_the_routes_that_only_marking_takes_give_the_same_value(exercise_id):
    for drawn in samples(exercise_id):
        steps = drawn.variant.steps
        from_givens = Supposing(steps, EXACT, NO_CAUSE, {})
        for index, step in enumerate(steps):
            assert {from_givens[index], *map(from_givens.of, step.via)} == {drawn.work.values[index]}, (
                step.label
            )


def test_it_has_a_sensible_number_of_parts(exercise_id):
    for drawn in samples(exercise_id):
        parts = drawn.variant.parts
        assert (1 if drawn.final_only else 2) <= len(parts) <= 8
        if not drawn.lecture and not drawn.final_only:
            assert 5 * sum(part.points for part in parts if part.plain) <= sum(part.points for part in parts)


@pytest.mark.parametrize("language", LANGUAGES)
def test_keys_and_slips_are_marked_and_explained_after_storing(exercise_id, language):
    for drawn, words in worded(exercise_id, language):
        variant = unpack(pack(drawn.variant), Variant)
        assert variant == drawn.variant
        wording = unpack(pack(words), Wording)
        name = named(drawn, language).name
        key = [part.key.answer(name) for part in variant.parts]
        assert {result.verdict for result in mark_in(language, variant, key)} == {Verdict.CORRECT}, key
        for place, part in enumerate(variant.parts):
            assert wording.parts[place].prompt
            assert wording.parts[place].solution
            for mistake in part.mistakes:
                answers = [*key[:place], mistake.key.answer(name), *key[place + 1 :]]
                result = mark_in(language, variant, answers)[place]
                # A slip's answer that is also the key to two decimals is taken for that.
                assert result.slip == mistake.slip or result.verdict is Verdict.COARSE
                assert result.credit() < 1
                assert reasons(result, wording, Voice(language))


@pytest.mark.parametrize("language", LANGUAGES)
def test_it_renders_in_every_format(exercise_id, language):
    chosen = worded(exercise_id, language)
    for start, formats in ((0, FORMATS), *((n, ("tex", "txt")) for n in range(4, len(chosen), 4))):
        drawn, wordings = zip(*chosen[start : start + 4], strict=True)
        sheet = Sheet("K7Q2-9XMD", tuple(each.variant for each in drawn))
        contents = Paper((), language), sheet, wordings
        for document in sheets.questions(*contents), sheets.solutions(*contents):
            for format in formats:
                assert render(document, format)
        form = read_form(sheets.form(*contents))
        assert (form.answers, form.problems) == ({}, ())
        assert form.lines.keys() >= {part_id for part_id, _, _ in sheet.parts()}


def test_both_languages_have_the_same_sections(exercise_id):
    assert sections.of_exercise("en", exercise_id).keys() == sections.of_exercise("nl", exercise_id).keys()


def test_each_printed_line_adds_up_on_a_calculator(exercise_id):
    for drawn in samples(exercise_id):
        steps = drawn.variant.steps
        solution = Solution(steps, drawn.work.values)
        for index in range(len(steps)):
            working = solution.working(index)
            numbers, result = working.numbers, working.result
            if numbers:
                calculation, outcome = numbers.partition(" ")[2], result.partition(" ")[2]
                last_place = 10 ** -len(outcome.partition(".")[2])
                allowed = 0 if numbers[0] == result[0] == "=" else last_place
                expected = pytest.approx(float(outcome), abs=allowed + 1e-9, rel=1e-12)
                assert calculate(calculation) == expected, f"{numbers} {result}"
