from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai_engine.bayes.clustering import merge, merged_graph, merged_name, merged_states
from kiai_engine.bayes.counting import network_numbers
from kiai_engine.bayes.graph import is_polytree
from kiai_engine.errors import ModelError
from tests.kiai_engine.bayes.oracle import BURGLARY, SPRINKLER, Joint, graphs, has_loop, networks


def test_sprinkler_and_rain_as_one_node():
    merged = merge(SPRINKLER, ["S", "R"])
    assert merged.graph == {"C": (), "S+R": ("C",), "W": ("S+R",)}
    assert merged["S+R"].states == ("TT", "TF", "FT", "FF")
    assert merged["S+R"].table == {
        ("true",): tuple(map(Fraction, ["0.08", "0.02", "0.72", "0.18"])),
        ("false",): tuple(map(Fraction, ["0.1", "0.4", "0.1", "0.4"])),
    }
    assert network_numbers(merged.graph, merged.sizes) == 11
    assert [is_polytree(network.graph) for network in (BURGLARY, SPRINKLER, merged)] == [True, False, True]


@given(graphs(8))
def test_a_polytree_has_no_loop(graph):
    assert is_polytree(graph) != has_loop(graph)


@given(networks(), st.data())
def test_merging_keeps_the_joint(network, data):
    start = data.draw(st.integers(0, len(network) - 2))
    nodes = data.draw(st.permutations(list(network)[start : start + data.draw(st.integers(2, 3))]))
    truth, meanings = Joint(network).table(list(network)), merged_states(network, nodes)
    worlds = Joint(merge(network, nodes)).worlds
    assert len(worlds) == len(truth)
    for world, chance in worlds:
        states = world | meanings[world[merged_name(nodes)]]
        assert chance == truth[tuple(states[name] for name in network)]


@pytest.mark.parametrize(
    ("nodes", "message"), [("CW", "S lies between C and W"), ("S", "at least two"), ("SS", "named twice")]
)
def test_what_cannot_be_merged_is_refused(nodes, message):
    with pytest.raises(ModelError, match=message):
        merged_graph(SPRINKLER.graph, list(nodes))
