from fractions import Fraction
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai_engine.bayes.conditioning import cases, condition, is_cutset, smallest_cutsets
from kiai_engine.bayes.network import boolean
from kiai_engine.errors import ModelError
from tests.kiai_engine.bayes.oracle import (
    BURGLARY,
    SPRINKLER,
    Joint,
    event,
    events,
    graphs,
    has_loop,
    networks,
)


def test_the_lectures_cutset():
    assert smallest_cutsets(SPRINKLER.graph) == (("C",), ("S",), ("R",))
    assert smallest_cutsets(BURGLARY.graph) == ((),)
    assert not is_cutset(SPRINKLER.graph, ["W"])
    assert condition(SPRINKLER, event("c"))["R"] == boolean("R", [], ["0.8"])
    found = [(case.fixed, case.weight, case.answer) for case in cases(SPRINKLER, ["C"], event("w"))]
    half = Fraction(1, 2)
    assert found == [(event("c"), half, Fraction("0.7452")), (event("~c"), half, Fraction("0.549"))]


@given(graphs(7))
def test_the_smallest_cutsets_are_those_of_a_search_through_all_sets(graph):
    sets = [nodes for size in range(len(graph)) for nodes in combinations(graph, size)]
    good = [s for s in sets if not has_loop({node: set(parents) - set(s) for node, parents in graph.items()})]
    assert smallest_cutsets(graph) == tuple(nodes for nodes in good if len(nodes) == len(good[0]))


@given(networks(), st.data())
def test_the_cases_agree_with_the_full_joint(network, data):
    p, (asked, evidence, cutset) = Joint(network).p, (data.draw(events(network)) for _ in range(3))
    if not p(evidence):
        with pytest.raises(ModelError, match="impossible"):
            cases(network, list(cutset), asked, evidence)
        return
    found = cases(network, list(cutset), asked, evidence)
    assert sum(case.weight * case.answer for case in found) == p(asked, evidence) / p(evidence)
    assert all(case.weight == p(case.fixed, evidence) / p(evidence) for case in found)


def test_too_many_loops_are_refused():
    names = [f"X{number}" for number in range(70)]
    with pytest.raises(ModelError, match="too many loops"):
        smallest_cutsets({name: names[max(0, place - 2) : place] for place, name in enumerate(names)})
