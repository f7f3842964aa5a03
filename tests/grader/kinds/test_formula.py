"""Reading and marking a logical formula."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.marks import Verdict
from kiai.files.codec import pack, unpack
from kiai_engine.exact import HALF, ONE, Rational
from kiai_engine.keys.formula import FormulaKey, Revision
from kiai_engine.learning.formula import Is, all_of, coverage, text, tree_formula
from kiai_engine.learning.table import Table
from kiai_engine.variant import Part
from tests.grader.kinds.test_tree import marked
from tests.kiai_engine.learning.examples import (
    DOMAINS,
    RESTAURANT,
    TENNIS,
    TENNIS_TREE,
    every_example,
    formulas,
    truth,
)

PLAYS = FormulaKey(TENNIS, tree_formula(TENNIS_TREE, "yes"))
HUNGRY = FormulaKey(RESTAURANT, all_of(Is("Pat", "Some"), Is("Hun", "T"), Is("Fri", "F")))
ALT = Is("Alt", "T")
NARROWER = FormulaKey(
    RESTAURANT.with_rows(RESTAURANT.rows[:2]),
    all_of(ALT, Is("Pat", "Some")),
    Revision((1,), ALT, "specialisation"),
)


@pytest.mark.parametrize("language", ["en", "nl"])
@pytest.mark.parametrize(
    "typed",
    [
        "Pat=Some ∧ Hun ∧ ¬Fri",
        "pat = some & hun & !fri",
        "PAT=SOME AND HUN=T AND FRI=F",
        "Pat is Some en Hun = waar en niet Fri.",
        "∀x WillWait(x) ⇔ Pat(x, Some) ∧ Hun(x) ∧ ¬Fri(x)",
        "H₂ = ∀x (WillWait(x) <=> Pat(x)=Some ^ Hun(x) ^ -Fri(x))",
        "H2: WillWait = T iff Pat(Some) /\\ Hun(x, T) /\\ Fri != T",
        r"Pat = Some \wedge Hun \land \neg Fri",
        "~(Pat=None v Pat=Full | Fri of not Hun)",
        "[Pat ≠ None && Pat <> Full] * Hun = 1 * Fri is not true",
        "WillWait = “Pat” = 'Some' and not not Hun and Fri = 0",
    ],
)
def test_a_formula_may_be_typed_in_many_ways(typed, language):
    assert marked(HUNGRY, typed, language).verdict is Verdict.CORRECT


def test_a_value_that_only_one_attribute_has_may_stand_alone():
    typed = "(zon ^ normaal) v bewolkt v (regen en niet sterk)"
    assert marked(PLAYS, typed, "nl").verdict is Verdict.CORRECT
    assert marked(PLAYS, "sunny or overcast").credit() < 1
    twins = Table({"A": ("low", "high"), "B": ("low", "high"), "Y": ("yes", "no")}, "Y", ())
    assert marked(FormulaKey(twins, Is("A", "low")), "low").verdict is Verdict.UNREADABLE


def test_it_is_shown_with_its_brackets_and_in_the_language_of_the_sheet():
    assert marked(HUNGRY, "Alt or Est=>60 and not Price=$$").read_as == "Alt ∨ (Est = >60 ∧ ¬(Price = $$))"
    assert marked(PLAYS, "outlook=sunny&wind=weak", "nl").read_as == "Weer = zon ∧ Wind = zwak"


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("Pat = Some, Hun", "formula-unexpected"),
        ("Pat = Some Hun", "formula-unexpected"),
        ("Hun -> Fri", "formula-unexpected"),
        ("Hun ∧ Fri'", "formula-unexpected"),
        ("Hun ∧ Ālt", "formula-unexpected"),
        ("(Hun and Fri", "formula-unfinished"),
        ("Hun and", "formula-unfinished"),
        ("Hun and Pat", "formula-no-value"),
        ("WillWait = F <=> Hun", "formula-other-class"),
        ("Pat = Some or Full and Hun", "unknown-name"),
        ("Pat = Thai", "unknown-name"),
        ("Hun and WillWait", "unknown-name"),
    ],
)
def test_what_is_unclear_is_unreadable(typed, code):
    result = marked(HUNGRY, typed)
    assert (result.verdict, result.note.code) == (Verdict.UNREADABLE, code)


@given(formulas(), formulas())
def test_right_means_the_same_truth_table_and_a_counterexample_is_one(one, other):
    key = FormulaKey(Table(DOMAINS | {"Y": ("yes", "no")}, "Y", ()), one)
    result, examples = marked(key, text(other)), every_example(DOMAINS)
    assert coverage(other, DOMAINS) == sum(truth(other, x) for x in examples)
    assert (result.credit() == 1) == all(truth(one, x) == truth(other, x) for x in examples)
    if result.note:
        example = dict(test.split(" = ") for test in result.note.facts["example"].split(", "))
        assert truth(other, example) == (result.note.code == "formula-too-wide") != truth(one, example)


@pytest.mark.parametrize(
    ("typed", "credit"),
    [
        ("Outlook=overcast | Outlook=rain & Wind=weak", "2/3"),
        ("true", "0"),
        ("false", "0"),
        ("Wind=weak or Wind=strong", "0"),
        ("Wind=weak", "0"),
        ("Outlook=overcast or Wind=weak or Humidity=normal", "0"),
    ],
)
def test_partial_credit_takes_whole_paths(typed, credit):
    assert marked(PLAYS, typed).credit() == Rational(credit)


@pytest.mark.parametrize(
    ("typed", "credit", "code"),
    [
        ("Alt and Res", ONE, None),
        ("Alt and not Type=Thai", ONE, None),
        ("Pat=Some", HALF, "formula-gains"),
        ("Alt", 0, "formula-misclassifies"),
        ("false", 0, "formula-misclassifies"),
        ("true", 0, "formula-misclassifies"),
    ],
)
def test_any_consistent_specialisation_is_right(typed, credit, code):
    result = marked(NARROWER, typed)
    assert (result.credit(), result.note and result.note.code) == (credit, code)


def test_a_generalisation_may_lose_nothing():
    old = NARROWER.formula
    key = FormulaKey(
        RESTAURANT.with_rows(RESTAURANT.rows[:3]), Is("Pat", "Some"), Revision((2,), old, "generalisation")
    )
    assert marked(key, "Alt & Pat=Some | Bar").verdict is Verdict.CORRECT
    assert marked(key, "Est=0-10").note.code == "formula-loses"


PIECES = ["Hun", "Pat", "=Some", "(x)", "(", ")", " en ", "∨", "¬", ",", "⇔", "WillWait", "∀x", " ", "T", "≠"]


@given(st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=20).map("".join))
def test_no_text_makes_the_grader_fail(typed):
    assert all(0 <= marked(key, typed).credit() <= 1 for key in (HUNGRY, NARROWER))


def test_the_deepest_formulas_that_may_be_typed_are_marked():
    assert marked(HUNGRY, "¬" * 497 + "Hun").read_as == "¬Hun"
    assert marked(HUNGRY, "¬(Alt∨" * 50 + "Hun" + ")" * 50).verdict is Verdict.WRONG


def test_a_key_can_be_stored():
    part = Part("formula", NARROWER, ONE)
    assert unpack(pack(part), Part) == part
