"""Formulas in probabilities: model-written forms, the shapes of an answer, and the limits."""

import tomllib
from dataclasses import replace
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

from exercises.bayes.express import EXERCISE
from exercises.scenarios.networks import BURGLARY
from grader.marks import Verdict
from grader.symbolic import alone
from kiai.compose.notes import reasons
from kiai.compose.voice import Voice
from kiai.data.queries import read_query
from kiai_engine.exercise import example
from templates import LANGUAGES
from tests.languages import mark_in

FORMS = tomllib.loads((Path(__file__).parent / "typed" / "express.toml").read_text(encoding="utf-8"))


@cache
def variant(query):
    _, event, given = read_query(query, BURGLARY[1])
    ((node, state),) = event.items()
    p = replace(EXERCISE.lecture()["diagnostic"], node=node, state=state, given=given)
    return example(EXERCISE, p, final_only=True).variant


def marked(text, query="P(b|a,e)"):
    return mark_in("en", variant(query), [text])[0]


def forms(sort):
    return [(query, text) for query, both in FORMS.items() for text in both[sort]]


@pytest.mark.parametrize(("query", "text"), forms("right"))
def test_an_equivalent_form_is_right(query, text):
    result = marked(text, query)
    assert result.verdict is Verdict.CORRECT, result
    assert marked(result.read_as, query).verdict is Verdict.CORRECT, result.read_as


@pytest.mark.parametrize(("query", "text"), forms("wrong"))
def test_a_near_miss_is_not_right(query, text):
    result = marked(text, query)
    assert result.credit() < 0.5, result
    assert result.review != "grader-failed"


KEY = "P(a|b,e)P(b)/(P(a|b,e)P(b) + P(a|~b,e)P(~b))"


@pytest.mark.parametrize(
    "text",
    [
        f"{KEY} = P(b|a,e)",
        f"P(b|a,e) = {KEY}\nP(b|a,e) = 0.003",
        f"The answer is {KEY}, because of Bayes' rule",
        "- P(b|a,e) = P(a|b,e)P(b)/P(a|e)\n- P(a|e) = Σ_b P(a|b,e)P(b)",
        "P(B|A,E) = P(A|B,E)P(B) / Σ_B P(A|B,E)P(B)",
        "Σ_B P(B) P(a|b,e) P(b) / Σ_B P(a|B,e) P(B)",
        "P(a|b,e)P(b) / (P(a|b,e)P(b) + P(a|b\u0304,e)P(b^c))",
    ],
)
def test_shapes_of_a_right_answer(text):
    assert marked(text).verdict is Verdict.CORRECT


@pytest.mark.parametrize(("letter", "verdict"), [("B", Verdict.CORRECT), ("b", Verdict.PARTIAL)])
def test_a_definition_with_a_capital_holds_for_each_value(letter, verdict):
    defined = "P(B,j) = P(B) Σ_e Σ_a P(e)P(a|B,e)P(j|a)".replace("B", letter)
    assert marked(f"P(b,j)/(P(b,j) + P(~b,j)), where {defined}", "P(b|j)").verdict is verdict


def test_beside_a_sum_over_a_capital_the_small_letter_is_a_value():
    assert marked("Σ_A P(j|A) Σ_E P(A|b,E) P(E)", "P(j|b)").verdict is Verdict.CORRECT
    assert marked("Σ_A P(j|a) Σ_E P(A|b,E) P(E)", "P(j|b)").verdict is Verdict.WRONG


@pytest.mark.parametrize(
    ("text", "code", "credit"),
    [
        ("P(b|a,e)", "symbolic-restates", 0),
        ("(1 - P(~b|e,a)) P(b) / P(b)", "symbolic-restates", 0),
        ("P(a,b,e)/P(a,e) * P(b)/P(b)", "symbolic-unfinished", 0),
        ("P(a|b,e)P(b)/P(a|e)", "symbolic-unfinished", Fraction(1, 3)),
        ("0.003", "symbolic-number", 0),
        ("P(b)/(P(b) - P(b))", "symbolic-no-value", 0),
        (f"P(a|b,e) = {KEY}", "symbolic-other-subject", 0),
        (f"{KEY}\nP(b)", "symbolic-several", 0),
        (f"{KEY} (times 2)", "beside-answer", 0),
        (f"not {KEY}", "symbolic-unexpected", 0),
        ("P(a∨b)", "symbolic-unexpected", 0),
        ("P(b')", "symbolic-no-state", 0),
        ("P(b)/P(a)P(e)", "symbolic-divisor-reach", 0),
        ("P(a|b,e)/Σ_B P(a|B,e)P(B) * P(b)", "symbolic-divisor-reach", 0),
        ("P(b) +", "symbolic-unfinished", 0),
        ("P(b)^0.5", "symbolic-exponent", 0),
        ("Σ_a " * 45 + "P(a)", "symbolic-too-large", 0),
        ("(" * 45 + "P(j) + P(m)" + ")^9" * 45, "symbolic-too-large", 0),
        ("P(b)/" * 790 + "1", "too-deep", 0),
    ],
    ids=lambda value: str(value)[:30],
)
def test_what_is_not_right_says_why_in_every_language(text, code, credit):
    result = marked(text)
    assert (result.note.code, result.credit()) == (code, credit)
    for language in LANGUAGES:
        assert reasons(result, None, Voice(language))


def test_a_counterexample_can_be_checked_by_hand():
    facts = marked("P(a|b,e)P(b)").note.facts
    values = {name: float(x) for name, x in (pair.split(" = ") for pair in facts["values"].split("; "))}
    joint = values["P(a|b,e)"] * values["P(b)"]
    assert float(facts["own"]) == pytest.approx(joint, abs=1e-4)
    right = joint / (joint + values["P(a|¬b,e)"] * (1 - values["P(b)"]))
    assert float(facts["right"]) == pytest.approx(right, abs=1e-4)


def test_a_slip_is_named_however_it_is_written():
    assert marked("P(j,b)", "P(b|j)").slip == "not-normalised"
    assert marked("Σ_{a,e} P(j|a)P(a|b,e)P(e)", "P(b|j)").slip == "reversed-condition"


def test_a_formula_is_shown_without_its_question():
    assert alone.shown("p(a) = sum_b p(a|b)*p(b)") == "P(a) = Σ_b P(a|b) P(b)"
    assert alone.shown("U(s) + alpha(r - U(1,2))") == "U(s) + α·(R(s) − U(1,2))"
