import pytest

from exercises.scenarios.influences import INFLUENCES
from exercises.scenarios.loops import LARGE
from exercises.scenarios.networks import SCENARIOS
from grader.ladder import mark
from kiai_engine.keys.parents import follows_a_pattern
from templates import LANGUAGES
from tests.exercises.network_parts import lecture, marks

ARROWS = "B -> A; E -> A; A -> J; A -> M"
TABLE = "P(a|b,e), P(a|b,~e), P(a|~b,e), P(a|~b,~e)"
NEEDED = "P(e), P(a|b,e), P(a|b,~e), P(j|a), P(j|~a)"


def test_the_lectures_network():
    assert marks(lecture("network-building"), ARROWS, TABLE, "10", NEEDED) == ["correct"] * 4


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("P(j|¬a); P(j|a); P(a|¬e,b); P(a|e,b); P(¬e)", "correct"),
        (f"{NEEDED}, P(~e), P(not a|b,e)", "correct"),
        (f"{{{NEEDED}}}", "correct"),
        ("- P(e)\n- P(a|b,e)\n- P(a|b,~e)\n- P(j|a)\n- P(j|~a)", "correct"),
        ("P(e)\nP(a|b,e)\nP(a|b,~e)\nP(j|a)\nP(j|~a)", "correct"),
        ("P(e), P(a|b,e), P(a|b,~e), P(j|a), and P(j|~a).", "correct"),
        (f"We need {NEEDED} (the rest cancels)", "correct"),
        (f"Ik denk {NEEDED}, want de rest sommeert tot 1", "correct"),
        (f"{NEEDED}, P(b)", "cancelling-entries"),
        ("P(a|b,e), P(a|b,~e), P(j|a), P(j|~a)", "priors-left-out"),
        (f"P(e), {TABLE}, P(j|a), P(j|~a)", "rows-against-evidence"),
        ("P(e), P(a|b,e), P(j|a)", "partial"),
        ("P(j|b)", "wrong"),
        (f"P(b), P(e), {TABLE}, P(j|a), P(j|~a), P(m|a), P(m|~a)", "wrong"),
        (f"{NEEDED} or P(b)", "unreadable"),
        (f"{NEEDED} (and P(m|a) too)", "unreadable"),
        ("P(e), P(a|b", "unreadable"),
    ],
)
def test_lists_of_entries(typed, verdict):
    assert marks(lecture("network-building"), "", "", "", typed)[3] == verdict


def test_later_parts_follow_the_students_own_network():
    answers = "B -> A; A -> J; A -> M", "P(a|b), P(a|~b)", "8", "P(a|b), P(j|a), P(j|~a)"
    assert marks(lecture("network-building"), *answers) == ["partial", *["follow-through"] * 3]


def test_a_network_without_arrows_earns_nothing_later():
    results = mark(lecture("network-building").variant, ["A: -", "P(a)", "5", "P(j)"])
    assert [result.credit() for result in results] == [0] * 4


def test_an_arrow_that_points_the_wrong_way_is_named():
    result, *_ = mark(lecture("network-building").variant, ["B -> A; E -> A; A -> J; M -> A", "", "", ""])
    assert result.note.code == "arrows-differ"
    assert (result.note.facts["late"], result.note.facts["missing"]) == ("M → A", "A → M")


@pytest.mark.parametrize("scenario", INFLUENCES, ids=lambda scenario: scenario.id)
def test_a_story_is_its_own_and_has_its_letters_in_each_language(scenario):
    assert scenario.story not in {other.story for other in (*SCENARIOS, *LARGE)}
    assert not follows_a_pattern(scenario.graph)
    for names in map(scenario.words.translated, LANGUAGES):
        assert [names[name][0] for name in scenario.names.values()] == list(scenario.graph)
