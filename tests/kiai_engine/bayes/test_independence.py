from fractions import Fraction
from itertools import pairwise, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai_engine.bayes.construction import from_joint
from kiai_engine.bayes.graph import separated
from kiai_engine.bayes.independence import (
    Junction,
    blanket_weights,
    dependence,
    given_blanket,
    independent,
    markov_blanket,
    paths,
)
from kiai_engine.bayes.network import BOOLEAN
from kiai_engine.errors import ModelError
from tests.kiai_engine.bayes.oracle import BURGLARY, SPRINKLER, Joint, event, graphs, networks


def question(data, nodes):
    one, other, *rest = data.draw(st.permutations(list(nodes)))
    return one, other, rest[: data.draw(st.integers(0, len(rest)))]


def test_mary_is_independent_of_the_earthquake_given_the_alarm():
    (path,) = paths(BURGLARY.graph, "M", "E", ["A"])
    assert (path.nodes, path.blockers) == (("M", "A", "E"), (Junction("A", "chain", ("A",)),))
    assert independent(BURGLARY, ["M"], ["E"], ["A"])
    assert dependence(BURGLARY, ["M"], ["E"]) == event("m e")


def test_a_descendant_opens_a_collider():
    (closed,), (opened,) = paths(BURGLARY.graph, "B", "E"), paths(BURGLARY.graph, "B", "E", ["J"])
    assert closed.blockers == (Junction("A", "collider", ()),)
    assert (opened.junctions, opened.blockers) == ((Junction("A", "collider", ("J",)),), ())


def test_a_common_cause_is_a_fork():
    found = paths(SPRINKLER.graph, "S", "R", ["C"])
    assert [path.blockers for path in found] == [
        (Junction("C", "fork", ("C",)),),
        (Junction("W", "collider", ()),),
    ]


@given(graphs(), st.data())
def test_the_paths_are_all_there_and_agree_with_the_moral_graph(graph, data):
    start, end, evidence = question(data, graph)
    inner = [node for node in graph if node not in (start, end)]
    tries = [(start, *middle, end) for size in range(len(graph)) for middle in permutations(inner, size)]
    expected = [walk for walk in tries if all(a in graph[b] or b in graph[a] for a, b in pairwise(walk))]
    found = paths(graph, start, end, evidence)
    assert sorted(path.nodes for path in found) == sorted(expected)
    assert all(path.blockers for path in found) == separated(graph, [start], [end], evidence)


@given(networks(generic=True), st.data())
def test_separation_is_independence_for_generic_numbers(network, data):
    one, other, evidence = question(data, network)
    assert separated(network.graph, [one], [other], evidence) == Joint(network).screens_off(
        one, evidence, [other]
    )


@given(networks(), st.data())
def test_independence_agrees_with_the_full_joint(network, data):
    one, other, evidence = question(data, network)
    assert independent(network, [one], [other], evidence) == Joint(network).screens_off(
        one, evidence, [other]
    )


def test_independence_from_a_table_of_numbers():
    xor = from_joint(dict.fromkeys("ABC", BOOLEAN), [0, "1/4", "1/4", 0, "1/4", 0, 0, "1/4"])
    assert independent(xor, ["A"], ["C"])
    assert not independent(xor, ["A", "B"], ["C"])
    assert not independent(xor, ["A"], ["B"], ["C"])


def test_the_lectures_blankets():
    assert markov_blanket(BURGLARY.graph, "B") == ("E", "A")
    assert given_blanket(BURGLARY, "A", event("~b ~e j m"))["true"] == Fraction(140, 251)
    assert blanket_weights(SPRINKLER, "R", event("c s w"))["true"] == Fraction("0.792")
    assert given_blanket(SPRINKLER, "R", event("c s w"))["true"] == Fraction(22, 27)
    assert given_blanket(SPRINKLER, "R", event("~c s w"))["true"] == Fraction(11, 51)


@given(networks(generic=True), st.data())
def test_the_blanket_is_what_matters_when_all_else_is_known(network, data):
    truth, (node, *rest) = Joint(network), data.draw(st.permutations(list(network)))
    matters = {one for one in rest if not truth.screens_off(node, [n for n in rest if n != one], [one])}
    assert set(markov_blanket(network.graph, node)) == matters
    known = {name: data.draw(st.sampled_from(network[name].states)) for name in rest}
    for state, chance in given_blanket(network, node, {name: known[name] for name in matters}).items():
        assert chance == truth.p({node: state}, known) / truth.p(known)


def test_questions_without_an_answer_are_refused():
    with pytest.raises(ModelError, match="also needs a state for E"):
        given_blanket(BURGLARY, "B", event("a"))
    with pytest.raises(ModelError, match="B is named twice"):
        paths(BURGLARY.graph, "B", "E", ["B"])
    with pytest.raises(ModelError, match="no variable 'X'"):
        separated(BURGLARY.graph, ["B"], ["X"])
    names = "ABCDEFGHJKMN"
    with pytest.raises(ModelError, match="over 10,000 paths"):
        paths({name: names[:place] for place, name in enumerate(names)}, "A", "N")
