"""What a marking scheme says in words, held against the grader. If one fails, reword common/exam.md."""

from functools import cache

from msgspec.structs import replace

from grader.ladder import mark
from grader.marks import DEFAULT_CREDIT
from kiai.documents import schemes
from kiai.documents.wrong_answers import rounded_together, small_flaws
from kiai.render.document import Beside, Question
from kiai.spec import Exam, Item, Paper
from kiai.store.sheet import Sheet
from kiai.workflows.contents import draw_contents
from kiai_engine.exact import HALF, Rational
from kiai_engine.exercise.joining import join
from kiai_engine.learning.id3 import id3_trees
from kiai_engine.learning.tree import nodes
from tests.grader.test_ladder import variant_of


@variant_of
def total(work):
    """0.0936, 0.4824 and their sum."""
    one = work.step("one", "x", work.given("a", "0.18") * work.given("b", "0.52"), ask=True)
    other = work.step("other", "y", work.given("c", "0.72") * work.given("d", "0.67"), ask=True)
    work.step("sum", "z", one + other, ask=True)


@variant_of
def products(work):
    """0.1462 and 0.2184."""
    work.step("first", "u", work.given("e", "0.34") * work.given("f", "0.43"), ask=True)
    work.step("second", "v", work.given("g", "0.39") * work.given("h", "0.56"), ask=True)


def credits(variant, *answers):
    return [x.credit() for x in mark(variant, answers)]


@cache
def drawn(exercise_id, owner="#1"):
    paper = Paper((Item(exercise_id),), exam=Exam())
    contents = draw_contents(paper, "1", owner)
    return contents.variants[0], schemes.scheme(paper, Sheet("CODE", contents.variants), contents.wordings)


def flaws_of(exercise_id, kind):
    """A key, and the share that each small flaw in it earns."""
    variant, _ = drawn(exercise_id)
    place, part = next((place, x) for place, x in enumerate(variant.parts) if x.key.kind == kind)
    return part.key, {
        x: points / part.points for x, points in small_flaws(variant, place, DEFAULT_CREDIT).items()
    }


def test_an_impossible_value_follows_through_and_a_guess_does_not():
    assert credits(total, "0.0936", "0.967", "1.0606") == [1, 0, 1]
    assert credits(total, "0.0936", "1", "1.0936") == [1, 0, 0]


def test_too_few_digits_cost_once_in_the_part_with_the_fewest_points():
    first, second = products.parts
    assert credits(replace(products, parts=(replace(first, points=2), second)), "0.15", "0.22") == [1, HALF]


def test_one_figure_earns_only_among_answers_with_two_decimals():
    assert credits(products, "0.1", "0.2184") == [0, 1]
    assert credits(total, "0.09", "0.4824", "0.576")[0] == 0
    assert sum(credits(total, "0.09", "0.48", "0.57")) == 2 + HALF


def test_a_long_question_charges_too_few_digits_in_each_group_that_the_scheme_names():
    long, _ = join([replace(total, exercise="one"), replace(products, exercise="other")])
    assert rounded_together(long) == [[0, 1, 2], [3, 4]]
    found = credits(long, "0.0936", "0.48", "0.58", "0.15", "0.22")
    assert [sum(1 - found[x] for x in group) for group in rounded_together(long)] == [HALF, HALF]


def test_a_network_earns_the_square_of_its_lead():
    key, shares = flaws_of("node-order", "parents")
    arrows, size = sum(map(len, key.parents.values())), len(key.parents)
    others = size * (size - 1) // 2 - arrows
    rule = {"arrow-missing": arrows, "arrow-extra": others}
    assert shares
    assert shares == {flaw: (1 - Rational(1, rule[flaw])) ** 2 for flaw in shares}


def test_a_wrong_factor_costs_twice_its_share():
    key, shares = flaws_of("joint", "factorisation")
    assert shares == {"factor": 1 - Rational(2, len(key.parents))}


def test_a_tree_earns_its_share_of_right_nodes():
    key, shares = flaws_of("id3", "tree")
    assert shares == {"leaf": 1 - Rational(1, len(list(nodes(key.tree))))}


def test_the_scheme_shows_the_trees_of_tied_attributes_and_both_classes_of_a_tied_leaf():
    counts, ties = [], []
    for owner in range(12):
        variant, scheme = drawn("id3", f"#{owner}")
        body = next(x for x in scheme.blocks if isinstance(x, Question)).body
        right = [x for y in body if isinstance(y, Beside) for x in y.items if x.shapes[-1].text == "Right"]
        table = variant.parts[0].key.table
        counts.append(len(id3_trees(table)))
        assert len(right) == min(counts[-1], 4)
        ties.append(any(" / " in getattr(shape, "text", "") for x in right for shape in x.shapes))
        assert ties[-1] == (len(id3_trees(table, class_ties=True)) > counts[-1]) or counts[-1] > 4
    assert max(counts) > 1
