"""Reading and marking a decision tree."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exercises.scenarios import tables as scenarios
from grader.marks import Verdict
from kiai.compose.voice import Voice
from kiai.files.codec import pack, unpack
from kiai_engine.exact import ONE, Rational
from kiai_engine.keys.tree import TreeKey
from kiai_engine.learning.formula import truth_table
from kiai_engine.learning.id3 import id3, id3_trees
from kiai_engine.learning.smallest import smallest_tree
from kiai_engine.learning.tree import Leaf, Split, classify, grafted, leaf_count, one_line
from kiai_engine.variant import Part, Variant
from tests.kiai_engine.learning.examples import (
    DOMAINS,
    RESTAURANT,
    RESTAURANT_TREE,
    TENNIS,
    TENNIS_TREE,
    every_tree,
    table,
    tables,
    weka_table,
)
from tests.languages import mark_in, synonyms

WAITING, PLAYING = TreeKey(RESTAURANT, RESTAURANT_TREE), TreeKey(TENNIS, TENNIS_TREE)
HUNGRY = (("Pat", "Full"), ("Hun", "T"))
GATE = truth_table(
    dict.fromkeys("ABC", ("T", "F")), lambda x: x["A"] == "T" and "T" in (x["B"], x["C"]), "Out"
)
FEWEST = TreeKey(GATE, smallest_tree(GATE), "fewest-leaves")


def marked(key, answer, language="en"):
    """The mark of one answer. Whatever its note, both languages have words for it."""
    variant = Variant(
        "x", (), (), (Part("only", key, ONE),), synonyms=synonyms(scenarios.TENNIS[0].words.translated("nl"))
    )
    [result] = mark_in(language, variant, [answer if isinstance(answer, str) else one_line(answer)])
    assert result.review != "grader-failed", result.note
    if result.note:
        family = "unreadable" if result.verdict is Verdict.UNREADABLE else "note"
        assert all(Voice(x).say(f"{family} {result.note.code}", **result.note.facts) for x in ("en", "nl"))
    return result


def test_all_28_restaurant_trees_are_right_with_either_label_on_a_tie():
    trees, with_ties = id3_trees(RESTAURANT), id3_trees(RESTAURANT, class_ties=True)
    assert len(set(trees)) == 28
    assert set(with_ties) > {*trees, grafted(RESTAURANT_TREE, (*HUNGRY, ("Type", "French")), Leaf("F"))}
    assert {marked(WAITING, tree).verdict for tree in with_ties} == {Verdict.CORRECT}


@pytest.mark.parametrize(
    ("path", "node", "reason"),
    [
        (HUNGRY, "Fri", "not-best"),
        ((*HUNGRY, ("Type", "Italian")), Leaf("T"), "wrong-leaf"),
        (HUNGRY, Leaf("T"), "stopped-early"),
        ((("Pat", "Some"),), Split.of("Bar", {"T": "T", "F": "T"}), "needless-split"),
        (HUNGRY, Split.of("Hun", {"T": "T", "F": "F"}), "repeated-attribute"),
        ((*HUNGRY, ("Type", "Thai")), Split.of("Fri", {"T": "T"}), "missing-branch"),
    ],
)
def test_one_flaw_costs_part_of_the_marks_and_is_pointed_at(path, node, reason):
    if node == "Fri":
        friday = RESTAURANT.where("Pat", "Full").where("Hun", "T").where("Fri", "T")
        node = Split.of("Fri", {"T": id3(friday), "F": "F"})
    result = marked(WAITING, grafted(RESTAURANT_TREE, path, node))
    assert result.verdict is Verdict.PARTIAL
    assert Rational(1, 3) < result.credit() < 1
    facts = result.note.facts
    assert (facts["reason"], facts["others"]) == (reason, "0")
    assert facts["place"] == ", ".join(map(" = ".join, path))


@given(tables(), st.sampled_from(every_tree({name: DOMAINS[name] for name in "AC"})))
def test_only_id3_trees_earn_full_marks(examples, tree):
    full = marked(TreeKey(examples, id3(examples)), tree).credit() == 1
    assert full == (tree in id3_trees(examples, class_ties=True))


def test_published_trees_are_right():
    exercise = table("A1 A2 A3 y", "1 0 0 0", "1 0 1 0", "0 1 0 0", "1 1 1 1", "1 1 0 1")
    assert marked(TreeKey(exercise, id3(exercise)), "A2(0: 0, 1: A1(0: 0, 1: 1))").verdict is Verdict.CORRECT
    lenses = weka_table("contact-lenses")
    weka = (
        "tear-prod-rate(reduced: none, normal: astigmatism(no: age(young: soft, pre-presbyopic: soft, "
        "presbyopic: spectacle-prescrip(myope: none, hypermetrope: soft)), yes: spectacle-prescrip("
        "myope: hard, hypermetrope: age(young: hard, pre-presbyopic: none, presbyopic: none))))"
    )
    assert marked(TreeKey(lenses, id3(lenses)), weka).verdict is Verdict.CORRECT


@pytest.mark.parametrize("language", ["en", "nl"])
@pytest.mark.parametrize(
    "typed",
    [
        "weer(zon: vochtigheid(hoog: N, normaal: J), bewolkt: J, regen: wind(zwak: J, sterk: N))",
        "OUTLOOK[rain->Wind[strong->no; weak->yes]; overcast->yes; sunny->Humidity[high->no; normal->yes]].",
        "Outlook? {sunny → Humidity? {high → − | normal → +} | overcast → + | rain → Wind? {weak → + | strong → −}}",  # noqa: E501
        "Outlook(sunny Humidity(high no normal yes) overcast yes rain Wind(weak yes strong no))",
        "Outlook(sunny(Humidity(high(0), normal(1))), overcast(1), rain(Wind(weak(1), strong(0))))",
        "Weer=zon: Vochtigheid(hoog=nee, normaal=ja), Weer=bewolkt: Tennis=ja, Weer=regen: Wind(zwak=>ja, sterk=>nee)",  # noqa: E501
        "{'Outlook': {'sunny': {'Humidity': {'high': 'no', 'normal': 'yes'}}, 'overcast': 'yes', "
        '"rain": {"Wind": {"weak": "yes", "strong": "no",}}}}',
    ],
)
def test_a_tree_may_be_typed_in_many_ways(typed, language):
    assert marked(PLAYING, typed, language).verdict is Verdict.CORRECT


def test_odd_values_and_shared_leaves_are_read():
    typed = "est(0-10/10–30 -> true, 30-60: Price($, $$: onwaar, $$$: 1), Est=>60: no)"
    assert (
        marked(WAITING, typed).read_as == "Est(0-10: T, 10-30: T, 30-60: Price($: F, $$: F, $$$: T), >60: F)"
    )
    assert marked(PLAYING, "Wind(weak: yes, strong: no)", "nl").read_as == "Wind(zwak: ja, sterk: nee)"


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("Wind(weak: yes, strong: no", "tree-unfinished"),
        ("Wind", "tree-unfinished"),
        ("Wind(weak: yes, strong: no))", "tree-unexpected"),
        ("Wind(weak: yes, weak: no)", "tree-branch-twice"),
        ("Wind(weak: Temp hot: yes, strong: no)", "tree-no-brackets"),
        ("Wind(weak/strong: Temp(hot: yes))", "tree-shared-subtree"),
        ("Wind(yes, no)", "unknown-name"),
        ("Wind(weak: yes or no, strong: no)", "unknown-name"),
        ("Day(1: yes)", "unknown-name"),
    ],
)
def test_what_is_unclear_is_unreadable(typed, code):
    result = marked(PLAYING, typed)
    assert (result.verdict, result.note.code) == (Verdict.UNREADABLE, code)


@pytest.mark.parametrize(
    "typed", ["yes", "no", "Outlook(sunny: yes, overcast: yes, rain: yes)", "Wind(weak: no)"]
)
def test_a_tree_that_always_says_the_same_earns_nothing(typed):
    assert marked(PLAYING, typed).verdict is Verdict.WRONG


def test_exactly_the_fitting_trees_with_the_fewest_leaves_are_right():
    trees = every_tree(GATE.inputs, ("T", "F"))
    fitting = [tree for tree in trees if all(classify(tree, row) == row["Out"] for row in GATE.rows)]
    assert min(map(leaf_count, fitting)) == 4
    for tree in fitting + trees[::97]:
        credit = marked(FEWEST, tree).credit()
        assert credit == 1 if tree in fitting and leaf_count(tree) == 4 else credit < Rational(1, 2)


@pytest.mark.parametrize(
    ("typed", "code", "credit"),
    [
        ("A(T: B(T: T, F: C(T: T, F: F)), F: B(T: F, F: F))", "tree-too-large", "2/5"),
        ("B(T: A(T: T, F: F), F: A(T: C(T: T, F: F), F: F))", "tree-too-large", "2/5"),
        ("A(T: B(T: T, F: C(T: T, F: T)), F: F)", "tree-misclassifies", "1/4"),
        ("A(T: B(T: T, F: C(T: T, F: F)))", "tree-incomplete", "1/4"),
        ("A(T: T, F: F)", "tree-misclassifies", "0"),
    ],
)
def test_a_tree_that_is_not_the_smallest(typed, code, credit):
    result = marked(FEWEST, typed)
    assert (result.note.code, result.credit()) == (code, Rational(credit))


def test_a_barred_root_earns_nothing():
    key = TreeKey(GATE, FEWEST.tree, "fewest-leaves", barred_root="A")
    assert marked(key, FEWEST.tree).verdict is Verdict.WRONG


PIECES = ["A(T:", "B(F:", "C(", "A", "T", "F", ",", ")", ":", "/", "→", " ", "Out=", "'", "-", "("]


@given(st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_no_text_makes_the_grader_fail(typed):
    assert all(0 <= marked(key, typed).credit() <= 1 for key in (FEWEST, TreeKey(GATE, id3(GATE))))


def test_the_deepest_tree_that_may_be_typed_is_marked():
    assert marked(FEWEST, "A(F:F,T:" * 50 + "T" + ")" * 50).credit() < Rational(1, 10)


def test_a_key_can_be_stored():
    part = Part("tree", WAITING, ONE)
    assert unpack(pack(part), Part) == part
