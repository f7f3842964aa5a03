"""The exercises on tables and networks that other courses set, each against brute force."""

from fractions import Fraction
from itertools import pairwise, product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

import exercises
from grader.ladder import mark
from grader.marks import Verdict
from kiai.spec import catalogue
from kiai_engine.bayes.elimination import hidden, plan
from kiai_engine.bayes.graph import ancestry, separated
from kiai_engine.errors import ModelError
from kiai_engine.exercise import draw
from kiai_engine.learning.mixed import root_tests
from kiai_engine.learning.table import Table
from kiai_engine.learning.thresholds import best_thresholds, candidate_thresholds
from tests.kiai_engine.bayes.oracle import BURGLARY, Joint, graphs

SEEDS = range(12)


def drawn(exercise_id, seed, **pinned):
    result = draw(exercises.load(exercise_id), seed, pinned)
    return result.params, result.variant


def values(variant, name):
    return [Fraction(str(part.key.value)) for part in variant.parts if part.name == name]


def mixing(groups):
    """The chance that an example, and a second one from its own group, differ in class."""
    size = sum(map(len, groups))
    return sum(Fraction(a != b, size * len(group)) for group in groups for a, b in product(group, repeat=2))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_gini_index_is_the_chance_that_two_examples_differ(seed):
    p, variant = drawn("gini", seed)
    rows, target = p.table.rows, p.table.target
    left = {
        name: mixing([[row[target] for row in rows if row[name] == x] for x in p.table.values(name)])
        for name in p.compared
    }
    assert values(variant, "gini-before") == [mixing([[row[target] for row in rows]])]
    assert values(variant, "gini-after") == list(left.values())
    assert set(variant.parts[-1].key.right) == {name for name in left if left[name] == min(left.values())}


@given(st.lists(st.tuples(st.integers(0, 9), st.sampled_from("abc")), min_size=3, max_size=12))
def test_thresholds_against_trying_every_one(rows):
    table = Table.of(("x", "class"), [(str(x), label) for x, label in rows])
    points = [Fraction(a + b, 2) for a, b in pairwise(sorted({x for x, _ in rows}))]
    left = {t: mixing([[c for x, c in rows if x < t], [c for x, c in rows if x > t]]) for t in points}
    if points and len(table.classes) > 1:
        assert root_tests(table, ["x"], "gini")["x"].threshold == min(left, key=left.get)
        assert set(best_thresholds(table, "x")) <= set(candidate_thresholds(table, "x"))


@pytest.mark.parametrize("seed", SEEDS)
def test_a_marginal_is_the_sum_of_the_worlds(seed):
    p, variant = drawn("marginal", seed)
    assert values(variant, "weighed")[-1] == Joint(p.network).p({p.node: p.states[0]})


@pytest.mark.parametrize("seed", SEEDS)
def test_queries_from_a_joint_table(seed):
    p, variant = drawn("joint-table", seed)
    worlds = [(dict(zip(p.joint.names, row, strict=True)), x) for row, x in p.joint.table.items()]

    def chance(*events):
        return sum(x for world, x in worlds if all(event.items() <= world.items() for event in events))

    x, y, both = chance(p.event), chance(p.given), chance(p.event, p.given)
    assert chance() == 1
    expected = [y, both, x + y - both, both / y, chance(p.third, p.event, p.given) / both]
    assert [part.key.value for part in variant.parts] == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_elimination_ends_in_the_posterior(seed):
    p, variant = drawn("variable-elimination", seed, form="entries")
    joint = Joint(p.network)
    assert values(variant, "eliminated") == [joint.p(p.event, p.given) / joint.p(p.given)]


@given(graphs(), st.randoms(use_true_random=True))
def test_the_products_are_the_cliques_of_the_moral_graph(graph, rng):
    """Eliminating a node from the moral graph joins its neighbours. No factors are kept for that."""
    node, seen = rng.sample(list(graph), 2)
    order = hidden(graph, [node, seen])
    rng.shuffle(order)
    links = {pair for x in ancestry(graph, [node, seen]) for pair in product((x, *graph[x]), repeat=2)}
    left = set(graph) - {seen}
    for step in plan(graph, [node], [seen], order).rounds:
        clique = {other for other in left if (step.variable, other) in links}
        assert set(step.scope) == clique
        links |= set(product(clique, repeat=2))
        left.remove(step.variable)


@pytest.mark.parametrize(
    ("order", "reason"), [("A", "also needs E"), ("AEB", "B stands in"), ("AEA", "twice")]
)
def test_an_order_has_each_hidden_variable_once(order, reason):
    with pytest.raises(ModelError, match=reason):
        plan(BURGLARY.graph, ["B"], ["J"], list(order))


def test_the_rows_follow_from_the_students_own_variables():
    p, variant = drawn("variable-elimination", 0, form="sizes")
    named = variant.parts[0].key.right[0][:-1]
    answers = [", ".join(named), str(prod(map(p.sizes.get, named))), *[""] * (len(variant.parts) - 2)]
    assert mark(variant, answers)[1].verdict is Verdict.FOLLOW_THROUGH


def test_the_second_product_follows_from_the_students_first():
    """In the ferry's chain W, H, B, M the first product holds no M. This student carries one along."""
    pinned = {"scenario": "ferry", "query": "P(m)", "order": "W, H, B", "form": "sizes"}
    variant = catalogue.drawer(catalogue.with_options(catalogue.item("variable-elimination"), pinned))(
        0
    ).variant
    results = mark(variant, ["W, H, M", "", "H, B, M", *[""] * (len(variant.parts) - 3)])
    assert (results[0].credit() < 1, results[2].verdict) == (True, Verdict.FOLLOW_THROUGH)


def test_a_name_may_stand_for_a_set_of_one():
    graph = {"Rain": (), "Wet": ("Rain",), "Slip": ("Wet",)}
    assert separated(graph, "Rain", "Slip", "Wet")
    assert not separated(graph, "Rain", "Slip")


def test_a_mix_has_them_only_if_they_are_named():
    everything = {item.id for item in catalogue.items(list(exercises.TOPICS), "", minutes=10_000)}
    beyond = {name for name in exercises.TOPIC_OF if exercises.load(name).beyond_lectures}
    assert everything == exercises.TOPIC_OF.keys() - beyond
    assert "gini" in beyond & {item.id for item in catalogue.items(["gini", "bayes"], "")}
