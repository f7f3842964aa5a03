"""The solvers behind choosing an order, a merge and the entries of a query, each against brute force."""

import random
from itertools import combinations, permutations

import pytest

from exercises.scenarios.shapes import draw_shape
from kiai_engine.bayes.clustering import merge, merged_numbers, smallest_merges
from kiai_engine.bayes.construction import completions, order_numbers
from kiai_engine.bayes.counting import network_numbers
from kiai_engine.bayes.entries import needed_entries, table_entries
from kiai_engine.bayes.network import BOOLEAN, TRUE, Network, boolean
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational
from tests.kiai_engine.bayes.oracle import BURGLARY, SPRINKLER, Joint, event, has_loop


def generic(rng, graph):
    return {x: [Rational(rng.randint(1, 9972), 9973) for _ in range(2 ** len(graph[x]))] for x in graph}


def network_of(graph, chances):
    return Network(boolean(node, graph[node], chances[node]) for node in graph)


def test_the_lectures_orders():
    costs = completions(BURGLARY.graph, "MJ")
    assert (costs[tuple("MJABE")], costs[tuple("MJEBA")], min(costs.values())) == (13, 31, 13)
    assert min(completions(BURGLARY.graph).values()) == 10


@pytest.mark.parametrize("seed", range(4))
def test_an_order_costs_what_the_numbers_of_a_joint_say(seed):
    rng = random.Random(seed)
    graph = draw_shape(rng, (0, 2, rng.choice((1, 2))))
    joint, costs = Joint(network_of(graph, generic(rng, graph))), completions(graph)
    assert set(costs) == set(permutations(graph))
    assert min(costs.values()) == network_numbers(graph)

    def rows(node, earlier):
        subsets = (x for size in range(len(earlier) + 1) for x in combinations(earlier, size))
        return 2 ** len(next(x for x in subsets if joint.screens_off(node, x, sorted({*earlier} - {*x}))))

    for order in rng.sample(list(costs), 5):
        expected = sum(rows(node, order[:place]) for place, node in enumerate(order))
        assert costs[order] == order_numbers(graph, order) == expected


def test_the_lectures_merge():
    assert smallest_merges(SPRINKLER.graph) == (("S", "R"),)
    assert merged_numbers(SPRINKLER.graph, ["S", "R"]) == 11
    assert smallest_merges(BURGLARY.graph) == ()


@pytest.mark.parametrize("seed", range(12))
def test_smallest_merges_are_those_among_all_sets_of_nodes(seed):
    rng = random.Random(seed)
    graph = draw_shape(rng, (1, 1, 2, 2))
    working = []
    for nodes in (x for size in range(2, 7) for x in combinations(graph, size)):
        name = {node: "*" if node in nodes else node for node in graph}
        after = {x: {name[p] for y in graph if name[y] == x for p in graph[y]} - {x} for x in name.values()}
        if not has_loop(after):  # a cycle, even of two nodes, is a loop too
            working.append(nodes)
    smallest = [x for x in working if len(x) == len(working[0])]
    assert set(map(frozenset, smallest_merges(graph))) == set(map(frozenset, smallest))
    merged = merge(network_of(graph, generic(rng, graph)), smallest[0])
    rows = [row for variable in merged.values() for row in variable.table.values()]
    assert merged_numbers(graph, smallest[0]) == sum(len(row) - 1 for row in rows)


def test_the_entries_of_the_lectures_causal_query():
    rows = [("E", ""), ("A", "b e"), ("A", "b ~e"), ("J", "a"), ("J", "~a")]
    assert needed_entries(BURGLARY.graph, "J", event("b")) == [(node, event(row)) for node, row in rows]


@pytest.mark.parametrize("seed", range(30))
def test_an_entry_is_needed_exactly_if_changing_it_changes_the_query(seed):
    rng = random.Random(seed)
    graph = draw_shape(rng, (rng.choice((0, 1)), 1, 2))
    node, *seen = rng.sample(list(graph), rng.randint(2, 4))
    given, chances = {x: rng.choice(BOOLEAN) for x in seen}, generic(rng, graph)

    def answer(tables):
        joint = Joint(network_of(graph, tables))
        return joint.p({node: TRUE}, given) / joint.p(given)

    before, changing = answer(chances), []
    for other in graph:
        for place, entry in enumerate(table_entries(graph, other)):
            halved = [p / 2 if row == place else p for row, p in enumerate(chances[other])]
            if answer(chances | {other: halved}) != before:
                changing.append(entry)
    assert needed_entries(graph, node, given) == changing


def test_searches_that_are_too_large_are_refused():
    ring = {str(n): (str(n - 1),) if n else () for n in range(13)} | {"end": ("0", "12")}
    with pytest.raises(ModelError, match="too many orders"):
        completions(ring)
    with pytest.raises(ModelError, match="loops have 14 nodes"):
        smallest_merges(ring)
