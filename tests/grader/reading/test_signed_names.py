"""An instructor's values such as `<=30` and classes such as `+`, in typed trees, formulas and hypotheses."""

import pytest

from grader.answers import is_blank, read
from grader.names import Names
from grader.notes import Unreadable
from grader.reading.conjunctions import read_hypotheses
from grader.reading.formulas import read_formula
from grader.reading.trees import read_tree
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.hypotheses import HypothesesKey
from kiai_engine.learning.formula import Is, Not, all_of, any_of
from kiai_engine.learning.table import Table
from kiai_engine.learning.tree import Split, one_line

NAMES = Names({}, {})
DOMAINS = {
    "age": ("<=30", "31...40", ">40"),
    "test": ("+", "-"),
    "size (cm)": ("(0,5]", ">5"),
    "trend": ("-1", "1"),
    "shirt": ("Large", "Extra Large"),
}
TABLE = Table({**DOMAINS, "class": ("+", "-")}, "class", ())
TREE = Split.of("age", {"<=30": Split.of("test", {"+": "-", "-": "+"}), "31...40": "+", ">40": "-"})


@pytest.mark.parametrize(
    "typed",
    [
        one_line(TREE),
        "age(≤ 30: test(+:-, -:+), 31…40: +, > 40: −)",
        "age(<=30->test(+ -> -, - -> +), 31..40->+, >40->-)",
        "age(<=30 test(+ -, - +), 31...40 +, >40 -)",
        "age(<=30 - test(+ - -, - - +), 31...40 - +, >40 - -)",
        "age(age<=30: test(test=+: -, test=-: +), age=31...40: +, age=>40: -)",
        "age <= 30\n  test = +: -\n  test = -: +\nage = 31...40: +\nage > 40: -",
        "age\n  <=30: test\n    +: -\n    -: +\n  31...40: +\n  >40: -",
    ],
)
def test_a_tree(typed):
    assert read_tree(typed, TABLE, NAMES) == TREE


@pytest.mark.parametrize("attribute", DOMAINS)
def test_every_stump_reads_back(attribute):
    stump = Split.of(attribute, dict(zip(DOMAINS[attribute], "-+-", strict=False)))
    assert read_tree(one_line(stump), TABLE, NAMES) == stump


@pytest.mark.parametrize("typed", ["age(<30: +, >40: -)", "age(<=300: +)", "age(>=40: +)", "age(>4: +)"])
def test_another_bound_is_not_taken_for_a_value(typed):
    with pytest.raises(Unreadable):
        read_tree(typed, TABLE, NAMES)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("age<=30 and test = -", all_of(Is("age", "<=30"), Is("test", "-"))),
        ("age = >40 + test=+", any_of(Is("age", ">40"), Is("test", "+"))),
        ("not age ≤ 30", Not(Is("age", "<=30"))),
        ("age != >40", Not(Is("age", ">40"))),
        ("trend = -1", Is("trend", "-1")),
        ("size (cm)=>5", Is("size (cm)", ">5")),
        ("size (cm) = (0, 5]", Is("size (cm)", "(0,5]")),
        ("age(x, <=30)", Is("age", "<=30")),
    ],
)
def test_a_formula(typed, meant):
    assert read_formula(typed, TABLE, NAMES) == meant


@pytest.mark.parametrize(
    "typed",
    [
        "(<=30, -, (0,5], -1, Extra Large)",
        "<≤ 30, -, (0, 5], -1, extra large>",
        "<=30 - (0,5] -1 Extra Large",
    ],
)
def test_a_hypothesis(typed):
    key = HypothesesKey("specific", tuple(DOMAINS.items()), (), 0, ())
    assert read_hypotheses(typed, key, NAMES) == (("<=30", "-", "(0,5]", "-1", "Extra Large"),)


@pytest.mark.parametrize(
    ("typed", "meant"), [("-", "-"), ("−", "-"), ("+", "+"), ("≤ 30", "<=30"), ("5,5", "5.5")]
)
def test_a_choice(typed, meant):
    key = ChoiceKey(("+", "-", "<=30", "5.5"), ("+",))
    assert not is_blank(typed, key, NAMES)
    assert read(typed, key, NAMES).value == (meant,)
