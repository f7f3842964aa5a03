import pytest

from exercises.bayes.bayes_update import EXERCISE
from exercises.scenarios.updating import TWO_CAUSES, TWO_SIGNS
from kiai_engine.exercise import draw, lecture_examples
from tests.exercises.answering import earns_all, variants, verdicts
from tests.kiai_engine.bayes.oracle import Joint


@pytest.mark.parametrize("form", ["two-signs", "extended"])
def test_the_answers_agree_with_the_full_joint(form):
    for drawn in variants(EXERCISE, form):
        p, expected = drawn.params, []
        assert p.scenario in (TWO_SIGNS if form == "two-signs" else TWO_CAUSES)
        opposite = {name: "false" if state == "true" else "true" for name, state in p.first.items()}
        turns = (
            [(p.first, {}), (p.second, p.first)]
            if p.two_signs
            else [(p.second, p.first), (p.second, opposite)]
        )
        chance = Joint(p.network).p
        for seen, known in turns:
            given = {**seen, **known}
            expected += [chance(given) / chance(known), chance({**given, p.cause: "true"}) / chance(given)]
        assert [part.key.value for part in drawn.variant.parts] == expected


def test_a_pinned_story_decides_the_form():
    assert not any(draw(EXERCISE, n, {"scenario": TWO_CAUSES[0]}).params.two_signs for n in range(5))


def test_the_dentist_and_the_garden():
    dentist, garden = lecture_examples(EXERCISE)
    assert earns_all(dentist, ["0.2", "0.6", "0.62", "0.871"])
    assert earns_all(garden, ["0.67", "0.284", "0.24", "0.667"])
    assert verdicts(dentist, ["0.2", "0.6", "0.34", "0.529"])[2:] == ["condition-dropped", "old-prior"]
    assert verdicts(dentist, ["0.2", "0.12", "0.284", "0.380"])[1:] == [
        "not-normalised",
        *["follow-through"] * 2,
    ]
