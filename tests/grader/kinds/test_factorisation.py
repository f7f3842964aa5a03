from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from exercises.scenarios.networks import BURGLARY, SCENARIOS
from grader.kinds.factorisation import check, read
from grader.marks import Verdict
from grader.notes import Unreadable
from kiai.compose.notes import unreadable_line
from kiai.compose.voice import Voice
from kiai.files.codec import pack, unpack
from kiai_engine.exact import Rational
from kiai_engine.keys import Key
from kiai_engine.keys.factorisation import FactorisationKey
from tests.languages import names_in

STORY = BURGLARY[0]
NAMES = names_in("nl", STORY.words.translated("nl"))
VARIABLES = FactorisationKey(dict(STORY.graph), dict(STORY.names))
VALUES = replace(VARIABLES, false=("B", "E"))


def fit(text, key=VARIABLES):
    return check(read(text, key, NAMES), key, NAMES)


@pytest.mark.parametrize(
    "text",
    [
        "P(B) P(E) P(A | B, E) P(J | A) P(M | A)",
        "p(m|a)*p(j|a)*p(a|e,b)*p(e)*p(b).",
        "P(B)·P(E) × P(A|B∧E) x P(J|A)xP(M∣A)",
        "P(B,E,A,J,M) = P(B)P(E)P(A|BE)P(J|A)P(M|A)",
        "P(B)P(E)P(A|B E)P(J|A)P(M|A) = P(B,E,A,J,M)",
        "P(B)P(E|B)P(A|B,E)P(J|A,B,E)P(M|J,A,B,E) = P(B)P(E)P(A|B,E)P(J|A)P(M|A)",
        "Pr[Inbraak], Pr[Earthquake], Pr[alarm gegeven inbraak en aardbeving], P(John belt|A), P(M given A)",
        r"$P(B) \cdot P(E)\,P\left(A \mid B \wedge E\right) \times P(J \mid A) P(M \mid A)$",
    ],
)
def test_spellings_of_the_product(text):
    assert fit(text).verdict is Verdict.CORRECT
    assert read(VARIABLES.answer(), VARIABLES, NAMES).shown == "P(B) P(E) P(A | B, E) P(J | A) P(M | A)"


@pytest.mark.parametrize(
    "text",
    [
        "P(j|a)P(m|a)P(a|¬b∧¬e)P(¬b)P(¬e) = 0.9*0.7*0.001*0.999*0.998 ≈ 0.00063",
        "P(J|A) P(M|A) P(A|~B,!E) P(-B) P(not E)",
        "P(j|a) P(m|a) P(a|niet b en niet e) P(B=onwaar) P(E=0)",
        "P(J=T|A=true) P(m|a) P(a|B=F, E=false) P(\\neg b) P(\\lnot e)",
    ],
)
def test_spellings_with_values(text):
    assert fit(text, VALUES).verdict is Verdict.CORRECT


@pytest.mark.parametrize(
    "text",
    [
        "0.00063",
        "P(B)P(E",
        "P(B)+P(E)",
        "P(B)/P(E)",
        "P(A|B|E)",
        "P()",
        "P(Q)",
        "P(a|¬be)",
        "P(ā)",
        "P(B≠T)",
        "P(B) or P(E)",
    ],
)
def test_what_cannot_be_read(text):
    with pytest.raises(Unreadable) as refusal:
        read(text, VALUES, NAMES)
    assert all(unreadable_line(refusal.value.note, language) for language in ("en", "nl"))


@pytest.mark.parametrize(
    ("text", "key", "share", "place"),
    [
        ("P(B)P(E)P(A|B)P(J|A)P(M|A)", VARIABLES, "3/5", "P(A | B)"),
        ("P(B)P(E)P(A|B,E)P(J|A)", VARIABLES, "3/5", "M"),
        ("P(B)P(B)P(E)P(A|B,E)P(J|A)P(M|A)", VARIABLES, "3/5", "P(B)"),
        ("P(¬b)P(¬e)P(a|b,¬e)P(j|a)P(m|a)", VALUES, "5/6", "P(a | b, ¬e)"),
    ],
)
def test_partial_credit_points_at_the_factor(text, key, share, place):
    result = fit(text, key)
    assert (result.verdict, result.share) == (Verdict.PARTIAL, Rational(share))
    assert [fact for fact in result.note.facts.values() if fact] == [place]
    assert all(Voice(x).passage(f"note {result.note.code}", **result.note.facts) for x in ("en", "nl"))


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.id)
def test_lazy_products_earn_nothing(scenario):
    key, nodes = FactorisationKey(dict(scenario.graph), dict(scenario.names)), tuple(scenario.graph)
    lazy = [dict.fromkeys(nodes, ()), {node: nodes[:place] for place, node in enumerate(nodes)}]
    texts = [replace(key, parents=parents).answer() for parents in lazy]
    assert {fit(text, key).verdict for text in [*texts, " ".join(texts), f"P({','.join(nodes)})"]} == {
        Verdict.WRONG
    }


@pytest.mark.parametrize("false", ["J", "B", "BE", "BEAJM"])
def test_a_product_with_every_negation_dropped_earns_half(false):
    assert fit(VARIABLES.answer(), replace(VARIABLES, false=tuple(false))).share == Rational(1, 2)


def test_the_key_can_be_stored():
    assert [unpack(pack(key), Key) for key in (VARIABLES, VALUES)] == [VARIABLES, VALUES]


@given(
    st.lists(st.sampled_from([*"P(|),¬=*aBej \\$", "P(", "P(a)", "not ", "Alarm"]) | st.text(max_size=2)).map(
        "".join
    )
)
def test_any_text_is_marked_or_unreadable(text):
    with suppress(Unreadable):
        reading = read(text, VALUES, NAMES)
        assert read(reading.shown, VALUES, NAMES) == reading
        assert 0 < check(reading, VALUES, NAMES).share <= 1


def test_a_complement_is_the_factor_negated():
    assert fit("(1-P(b)) (1 − P(e)) P(a|-b,-e) P(j|a) P(m|a)", VALUES).verdict is Verdict.CORRECT
    assert read("(1 - P(a | b, ¬e))", VALUES, NAMES).shown == "P(¬a | b, ¬e)"


@pytest.mark.parametrize(
    "name", ["Word ‘free’", "word 'free'", 'Word "free"', "Woord ‘gratis’", "woord gratis"]
)
def test_a_name_with_quotes_in_it(name):
    spam = next(scenario for scenario in SCENARIOS if scenario.id == "spam")
    key = FactorisationKey(dict(spam.graph), dict(spam.names))
    assert read(f"P({name} | Spam)", key, names_in("nl", spam.words.translated("nl"))).shown == "P(W | S)"
