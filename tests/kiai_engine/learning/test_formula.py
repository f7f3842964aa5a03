import msgspec
import pytest
from hypothesis import given

from kiai_engine.errors import ModelError
from kiai_engine.learning.formula import (
    FALSE,
    TRUE,
    And,
    Formula,
    Is,
    Not,
    Or,
    all_of,
    any_of,
    conjunction,
    counterexample,
    equivalent,
    holds,
    implies,
    latex,
    text,
    tree_formula,
    truth_table,
    witness,
)
from kiai_engine.learning.id3 import id3
from kiai_engine.learning.tree import Leaf, classify
from tests.kiai_engine.learning.examples import (
    DOMAINS,
    RESTAURANT,
    RESTAURANT_TREE,
    TENNIS,
    TENNIS_TREE,
    every_example,
    formulas,
    tables,
    truth,
)

EXAMPLES = every_example(DOMAINS)
WIDE = {f"A{index}": ("0", "1") for index in range(21)}


def test_the_lectures_tennis_formula():
    assert text(tree_formula(TENNIS_TREE, "yes")) == (
        "(Outlook = sunny ∧ Humidity = normal) ∨ Outlook = overcast ∨ (Outlook = rain ∧ Wind = weak)"
    )


def test_the_lectures_restaurant_formula_however_it_is_written():
    hungry = all_of(Is("Pat", "Full"), Is("Hun", "T"))
    kinds = [Is("Type", "French"), all_of(Is("Type", "Thai"), Is("Fri", "T")), Is("Type", "Burger")]
    formula = tree_formula(RESTAURANT_TREE, "T")
    assert formula == any_of(Is("Pat", "Some"), *(all_of(hungry, kind) for kind in kinds))
    assert equivalent(formula, any_of(all_of(hungry, any_of(*kinds)), Is("Pat", "Some")), RESTAURANT.inputs)
    without_french = any_of(Is("Pat", "Some"), all_of(hungry, any_of(*kinds[1:])))
    example = counterexample(formula, without_french, RESTAURANT.inputs)
    assert (example["Pat"], example["Hun"], example["Type"]) == ("Full", "T", "French")


@given(formulas(), formulas())
def test_comparisons_agree_with_going_through_every_example(first, second):
    ones, twos = ([example for example in EXAMPLES if truth(f, example)] for f in (first, second))
    differing = [example for example in EXAMPLES if (example in ones) != (example in twos)]
    assert [example for example in EXAMPLES if holds(first, example)] == ones
    assert witness(first, DOMAINS) in (ones or [None])
    assert counterexample(first, second, DOMAINS) in (differing or [None])
    assert implies(first, second, DOMAINS) == all(example in twos for example in ones)
    assert equivalent(all_of(first, second), Not(any_of(Not(first), Not(second))), DOMAINS)


@given(tables())
def test_a_trees_formula_holds_where_it_says_yes(examples):
    tree = id3(examples)
    formula = tree_formula(tree, "yes")
    assert [truth(formula, row) for row in EXAMPLES] == [classify(tree, row) == "yes" for row in EXAMPLES]


def test_equivalence_depends_on_the_domains():
    assert equivalent(Not(Is("Wind", "weak")), Is("Wind", "strong"), TENNIS.inputs)
    assert not equivalent(Not(Is("Temp", "hot")), Is("Temp", "cool"), TENNIS.inputs)


def test_a_leaf_is_a_constant():
    assert (tree_formula(Leaf("yes"), "yes"), tree_formula(Leaf("no"), "yes")) == (TRUE, FALSE)
    assert (text(TRUE), text(FALSE)) == ("true", "false")


def test_latex_keeps_names_as_text():
    formula = And((Not(Is("Price", "$")), Or((Is("A", "a"), Is("A", "b")))))
    assert latex(formula) == (
        r"\neg (\text{Price} = \text{\$}) \wedge (\text{A} = \text{a} \vee \text{A} = \text{b})"
    )


@given(formulas())
def test_a_formula_can_be_stored(formula):
    assert msgspec.json.decode(msgspec.json.encode(formula), type=Formula) == formula


def test_only_the_attributes_in_a_formula_count_towards_the_limit():
    example = witness(conjunction([("A20", "1"), ("A3", "1")]), WIDE)
    assert example == dict.fromkeys(WIDE, "0") | {"A3": "1", "A20": "1"}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: witness(Is("Wind", "calm"), TENNIS.inputs), "Wind has no value 'calm'"),
        (lambda: witness(Is("Tennis", "yes"), TENNIS.inputs), "no column 'Tennis'"),
        (lambda: witness(conjunction((name, "1") for name in WIDE), WIDE), "combinations"),
        (lambda: holds(Is("Wind", "weak"), {}), "no value for Wind"),
        (lambda: truth_table(WIDE, bool), "combinations"),
        (lambda: truth_table(DOMAINS, bool, target="A"), "another name"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ModelError, match=message):
        call()
