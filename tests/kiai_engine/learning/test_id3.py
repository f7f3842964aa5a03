from itertools import product

import msgspec
import pytest
from hypothesis import given

from kiai_engine.errors import ModelError
from kiai_engine.learning.formula import truth_table
from kiai_engine.learning.id3 import Case, Flaw, Reason, choice_at, flaws, id3, id3_trees
from kiai_engine.learning.information import gain
from kiai_engine.learning.tree import Leaf, Split, depth, grafted, leaves, outline
from tests.kiai_engine.learning.examples import (
    DOMAINS,
    RESTAURANT,
    RESTAURANT_TREE,
    TENNIS,
    TENNIS_TREE,
    every_tree,
    numeric_gain,
    table,
    tables,
    weka_table,
)

FULL = (("Pat", "Full"),)
HUNGRY = (*FULL, ("Hun", "T"))
FRENCH, THAI = (*HUNGRY, ("Type", "French")), (*HUNGRY, ("Type", "Thai"))
SMALL = {"A": DOMAINS["A"], "C": DOMAINS["C"]}
SMALL_TREES = every_tree(SMALL)


def oracle(rows, domains, above=()):
    """All ID3 trees, from plain lists and numeric gains."""
    labels = [row["Y"] for row in rows]
    if len(set(labels)) <= 1 or not domains:
        votes = labels or above
        return [Leaf(label) for label in set(votes) if votes.count(label) == max(map(votes.count, votes))]
    gains = {name: numeric_gain([row[name] for row in rows], labels) for name in domains}
    trees = []
    for name in (name for name in domains if gains[name] == max(gains.values())):
        rest = {other: values for other, values in domains.items() if other != name}
        below = [oracle([row for row in rows if row[name] == value], rest, labels) for value in domains[name]]
        trees += [Split(name, tuple(zip(domains[name], row, strict=True))) for row in product(*below)]
    return trees


def test_the_lectures_trees():
    assert id3(RESTAURANT) == RESTAURANT_TREE
    assert id3_trees(TENNIS, class_ties=True) == [TENNIS_TREE]


def test_the_restaurant_has_28_trees_and_either_class_on_a_tie():
    plain, tied = id3_trees(RESTAURANT), id3_trees(RESTAURANT, class_ties=True)
    assert len(plain) == len(set(plain)) == 28
    assert {*plain, grafted(RESTAURANT_TREE, FRENCH, Leaf("F"))} < set(tied)
    assert [tree for tree in tied if flaws(tree, RESTAURANT)] == []


def test_a_leaf_may_be_changed_only_on_a_tie():
    trees = set(id3_trees(RESTAURANT, class_ties=True))
    for tree in id3_trees(RESTAURANT):
        for path, leaf in leaves(tree):
            changed = grafted(tree, path, Leaf("T" if leaf.label == "F" else "F"))
            assert [flaw.path for flaw in flaws(changed, RESTAURANT)] == ([] if changed in trees else [path])


def test_exercise_18_8_of_russell_and_norvig():
    examples = table("A1 A2 A3 y", "1 0 0 0", "1 0 1 0", "0 1 0 0", "1 1 1 1", "1 1 0 1")
    gains = [float(gain(examples, name)) for name in examples.attributes]
    assert gains == pytest.approx([0.170951, 0.419973, 0.0199731], abs=1e-6)
    assert id3_trees(examples) == [Split.of("A2", {"0": "0", "1": Split.of("A1", {"1": "1", "0": "0"})})]


def test_wekas_tree_for_the_contact_lenses():
    (tree,) = id3_trees(weka_table("contact-lenses"), class_ties=True)
    lens = "spectacle-prescrip"
    old = Split.of(lens, {"myope": "none", "hypermetrope": "soft"})
    far = Split.of("age", {"young": "hard", "pre-presbyopic": "none", "presbyopic": "none"})
    no = Split.of("age", {"young": "soft", "pre-presbyopic": "soft", "presbyopic": old})
    normal = Split.of(
        "astigmatism", {"no": no, "yes": Split.of(lens, {"myope": "hard", "hypermetrope": far})}
    )
    assert tree == Split.of("tear-prod-rate", {"reduced": "none", "normal": normal})


def test_xor_is_learned_although_every_gain_is_zero():
    xor = table("A B Y", "F F F", "F T T", "T F T", "T T F")
    assert [depth(tree) for tree in id3_trees(xor)] == [2, 2]
    assert [flaw.reason for flaw in flaws(Leaf("T"), xor)] == [Reason.STOPPED_EARLY]


def test_the_four_cases():
    noisy = table("A Y", "a yes", "a no", "a no", "b yes")
    assert choice_at(RESTAURANT, FRENCH) == (Case.NO_EXAMPLES, ("T", "F"))
    assert choice_at(RESTAURANT, (("Pat", "None"),)) == (Case.ONE_CLASS, ("F",))
    assert choice_at(noisy, (("A", "a"),)) == (Case.NO_ATTRIBUTES, ("no",))
    assert choice_at(RESTAURANT, FULL) == (Case.SPLIT, ("Hun", "Price", "Res", "Type", "Est"))


def test_below_an_empty_node_the_nearest_examples_decide():
    assert choice_at(RESTAURANT, (*FULL, ("Price", "$$"), ("Bar", "T"))) == (Case.NO_EXAMPLES, ("F",))


@given(tables())
def test_all_trees_are_those_of_an_independent_id3(examples):
    trees = id3_trees(examples, class_ties=True)
    assert sorted(map(outline, trees)) == sorted(map(outline, oracle(examples.rows, DOMAINS)))
    assert id3(examples) == trees[0]


@given(tables(SMALL, rows=7))
def test_of_all_trees_exactly_the_id3_trees_have_no_flaw(examples):
    assert {tree for tree in SMALL_TREES if not flaws(tree, examples)} == set(oracle(examples.rows, SMALL))


@pytest.mark.parametrize(
    ("path", "subtree", "reason", "found"),
    [
        (THAI, Leaf("T"), Reason.STOPPED_EARLY, "T"),
        ((("Pat", "Some"),), Leaf("F"), Reason.WRONG_LEAF, "F"),
        (FRENCH, Leaf("maybe"), Reason.WRONG_LEAF, "maybe"),
        ((("Pat", "Some"),), Split.of("Bar", {"T": "T", "F": "T"}), Reason.NEEDLESS_SPLIT, "Bar"),
        (FRENCH, Split.of("Bar", {"T": "T", "F": "F"}), Reason.NEEDLESS_SPLIT, "Bar"),
        (THAI, Split.of("Fri", {"T": "T"}), Reason.MISSING_BRANCH, "F"),
        (THAI, Split.of("Fri", {"T": "T", "F": "F", "X": "F"}), Reason.UNKNOWN_BRANCH, "X"),
        (THAI, Split.of("Hun", {"T": "T", "F": "F"}), Reason.REPEATED_ATTRIBUTE, "Hun"),
        (THAI, Split.of("WillWait", {"T": "T", "F": "F"}), Reason.UNKNOWN_ATTRIBUTE, "WillWait"),
        (
            THAI,
            Split.of("Bar", {"T": "T", "F": Split.of("Fri", {"T": "T", "F": "F"})}),
            Reason.NOT_BEST,
            "Bar",
        ),
    ],
)
def test_one_mistake_is_one_flaw_at_its_place(path, subtree, reason, found):
    (flaw,) = flaws(grafted(RESTAURANT_TREE, path, subtree), RESTAURANT)
    assert flaw == Flaw(path, reason, found, choice_at(RESTAURANT, path))
    assert msgspec.json.decode(msgspec.json.encode(flaw), type=Flaw) == flaw


def test_mistakes_below_a_wrong_split_are_found_too():
    found = flaws(Split.of("Wind", {"weak": "yes", "strong": "no"}), TENNIS)
    assert [flaw.reason for flaw in found] == [Reason.NOT_BEST, Reason.STOPPED_EARLY, Reason.STOPPED_EARLY]


def test_the_order_of_branches_does_not_matter():
    assert flaws(Split("Outlook", TENNIS_TREE.branches[::-1]), TENNIS) == []


def test_too_many_trees_are_refused_but_one_can_still_be_checked():
    parity = truth_table(dict.fromkeys("ABCDEF", ("0", "1")), lambda row: [*row.values()].count("1") % 2 == 0)
    with pytest.raises(ModelError, match="over 20000 ID3 trees"):
        id3_trees(parity)
    assert flaws(id3(parity), parity) == []


@pytest.mark.parametrize("learn", [id3, id3_trees])
def test_a_tree_that_gets_too_deep_is_refused(learn):
    header = " ".join(f"A{index}" for index in range(102))
    with pytest.raises(ModelError, match="over 100 tests deep"):
        learn(table(header, "a " * 101 + "yes", "a " * 101 + "no"))
