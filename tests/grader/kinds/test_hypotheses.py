"""Sets of hypotheses as answers, and going on from one's own S and G."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai.compose.notes import reasons
from kiai.compose.voice import Voice
from kiai.compose.wording import word
from templates import LANGUAGES
from tests.exercises.answering import marks, verdicts
from tests.exercises.enjoy_sport import G3, G4, S2, S4, sport
from tests.kiai_engine.learning.test_version_space import SPORT

DRAWN = sport("boundaries")
SUNNY, TOP = "(sunny,?,?,?,?,?)", "(?,?,?,?,?,?)"


def last_g(text, language="en"):
    return marks(DRAWN, ["", "", "", text, "", ""], language)[3]


@pytest.mark.parametrize(
    "text",
    [
        "G4 = {<?, Warm, ?, ?, ?, ?>, <ZONNIG, ?, ?, ?, ?, ?>}.",
        "G: ⟨sunny; ?; ?; ?; ?; ?⟩ en ⟨?; warm; ?; ?; ?; ?⟩",
        "sunny,?,?,?,?,?; ?,warm,?,?,?,?",
        "sunny ? ? ? ? ?, ? warm ? ? ? ?",
        "[sunny?????] and [*,warm,*,_,any,*] [sunny?????]",
        "('sunny', '?', '?', '?', '?', '?'), ('?', 'warm', '?', '?', '?', '?')",
        r"$G_{4} = \{\langle sunny,?,?,?,?,? \rangle, \langle ?,warm,?,?,?,? \rangle\}$",
    ],
)
def test_order_and_spelling_do_not_matter(text):
    assert last_g(text).verdict == "correct"


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("text", "note", "credit"),
    [
        ("(sunny,?,?), (?,warm,?)", "places", 0),
        ("sunny,?,?,?,?; ?,?,warm,?,?,?,?", "places", 0),
        ("sky = sunny", "missing", 0.5),
        ("sky = sunny, sky = rainy", "places", 0),
        ("(?,sunny,?,?,?,?)", "value", 0),
        ("{}", "missing", 0),
        (SUNNY, "missing", 0.5),
        (f"{G4}, (?,?,?,strong,?,?)", "too-general", 0.5),
        (f"{SUNNY}, (?,cold,?,?,?,?)", "too-specific", 0),
        ("(∅,∅,∅,∅,∅,∅)", "too-specific", 0),
        (f"{G4}, (sunny,warm,?,?,?,?)", "not-general", 0.5),
    ],
)
def test_a_note_says_what_is_wrong(text, note, credit, language):
    result = last_g(text, language)
    assert (result.note.code, result.credit()) == (f"hypotheses-{note}", credit)
    assert reasons(result, word(DRAWN, language), Voice(language))


def test_the_note_names_the_example_that_goes_wrong():
    assert last_g("(?,?,?,strong,?,?)").note.facts == {
        "hypotheses": "(?, ?, ?, strong, ?, ?)",
        "example": "3",
    }


def test_everything_or_the_same_again_earns_nothing():
    singles = [
        ",".join(value if other == name else "?" for other in SPORT)
        for name in SPORT
        for value in SPORT[name]
    ]
    assert [last_g(text).credit() for text in ("; ".join(singles), G3, TOP)] == [0, 0, 0]


def test_a_wrong_s_costs_once():
    own = [
        "(?, warm, ?, strong, warm, same)",
        "(?,warm,?,?,?,?), (?,?,?,?,?,same)",
        "(?, warm, ?, strong, ?, ?)",
        "(?,warm,?,?,?,?)",
    ]
    assert verdicts(DRAWN, [*own, "", ""])[:4] == ["wrong", *["follow-through"] * 3]


def test_the_size_and_the_verdict_follow_from_ones_own_boundaries():
    own = [S2, "(?,warm,?,?,?,?), (?,?,?,?,?,same)", S4, "(?,warm,?,?,?,?)", 4, "no"]
    assert verdicts(DRAWN, own) == ["correct", "partial", "correct", *["follow-through"] * 3]
    assert verdicts(DRAWN, [*own[:2], "", "", *own[4:]])[4:] == ["follow-through"] * 2


@pytest.mark.parametrize("idle", [TOP, "{}", "(rainy,cold,?,?,?,?)", "(∅,∅,∅,∅,∅,∅)"])
def test_idle_boundaries_earn_nothing_later(idle):
    for size in (0, 1, 2, 8):
        assert not any(result.credit() for result in marks(DRAWN, [idle] * 4 + [size, "no"]))


HYPOTHESES = st.tuples(*(st.sampled_from([*values, "?", "?", "?", "∅"]) for values in SPORT.values()))
SETS = st.lists(HYPOTHESES.map(",".join), max_size=4).map("; ".join)


@given(st.lists(SETS | st.sampled_from([S2, G3, S4, G4]) | st.text(), min_size=4, max_size=4))
def test_no_answers_make_the_grader_fail(answers):
    assert "grader-failed" not in [result.review for result in marks(DRAWN, [*answers, 5, "yes"])]
