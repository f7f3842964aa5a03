import pytest

from kiai_engine.bayes.network import BOOLEAN, Network, Variable, boolean
from kiai_engine.errors import ModelError
from kiai_engine.exact import HALF, ONE

A = boolean("A", [], ["0.5"])


def test_parents_come_first_whatever_the_order_given():
    assert list(Network([boolean("B", "A", ["0.1", "0.2"]), A])) == ["A", "B"]


@pytest.mark.parametrize(
    ("variables", "message"),
    [
        ([A, boolean("A", [], ["0.1"])], "two variables called A"),
        ([boolean("B", "X", [0, 1])], "parent X, which is not a variable"),
        ([boolean("A", "B", [0, 1]), boolean("B", "A", [0, 1])], "cycle"),
        ([A, boolean("B", "AA", [0, 0, 0, 0])], "B lists a parent twice"),
        ([Variable("A", ("x", "x"), (), {(): (HALF, HALF)})], "A lists a state twice"),
        ([Variable("A", BOOLEAN, (), {(): (HALF, ONE)})], "A needs 2 probabilities that sum to 1"),
        ([A, Variable("B", BOOLEAN, ("A",), {("true",): (HALF, HALF)})], r"B given \(false\)"),
    ],
)
def test_what_is_not_a_network_is_refused(variables, message):
    with pytest.raises(ModelError, match=message):
        Network(variables)
