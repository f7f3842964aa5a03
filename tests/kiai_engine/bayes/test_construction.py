from collections import Counter
from itertools import combinations, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai_engine.bayes.construction import forced_parents, from_joint, reorder
from kiai_engine.bayes.counting import network_numbers
from kiai_engine.errors import ModelError
from tests.kiai_engine.bayes.oracle import BURGLARY, Joint, networks


@pytest.mark.parametrize(
    ("order", "parents", "numbers"),
    [
        ("BEAJM", ["", "", "BE", "A", "A"], 10),
        ("MJABE", ["", "M", "MJ", "A", "AB"], 13),
        ("MJEBA", ["", "M", "MJ", "MJE", "MJEB"], 31),
    ],
)
def test_the_lectures_orders(order, parents, numbers):
    graph = forced_parents(BURGLARY.graph, list(order))
    assert graph == dict(zip(order, map(tuple, parents), strict=True))
    assert network_numbers(graph) == numbers


def test_the_cost_of_every_order():
    costs = Counter(
        network_numbers(forced_parents(BURGLARY.graph, order)) for order in permutations(BURGLARY)
    )
    assert costs == {10: 4, 11: 48, 13: 20, 16: 4, 17: 8, 19: 12, 30: 4, 31: 20}


@given(networks(generic=True), st.data())
def test_the_parents_are_the_smallest_set_that_the_numbers_allow(network, data):
    truth, order = Joint(network), data.draw(st.permutations(list(network)))
    for place, (node, parents) in enumerate(forced_parents(network.graph, order).items()):
        earlier = order[:place]
        sets = (chosen for size in range(place + 1) for chosen in combinations(earlier, size))
        assert parents == next(
            s for s in sets if truth.screens_off(node, s, [n for n in earlier if n not in s])
        )


@given(networks(), st.data())
def test_rebuilding_keeps_the_joint(network, data):
    order = data.draw(st.permutations(list(network)))
    table = Joint(network).table(order)
    assert Joint(reorder(network, order)).table(order) == table
    states = {name: network[name].states for name in order}
    assert Joint(from_joint(states, [table[row] for row in network.rows(order)])).table(order) == table


def test_an_incomplete_order_or_joint_is_refused():
    with pytest.raises(ModelError, match="leaves out J, M"):
        forced_parents(BURGLARY.graph, ["B", "E", "A"])
    with pytest.raises(ModelError, match="needs 2 probabilities that sum to 1"):
        from_joint({"A": ("x", "y")}, ["0.5", "0.4"])
