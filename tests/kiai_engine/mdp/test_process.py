from fractions import Fraction

import pytest

from kiai_engine.errors import ModelError
from kiai_engine.mdp.grid import Grid
from kiai_engine.mdp.process import Process
from tests.kiai_engine.mdp.oracles import WORLD

AHEAD, ASIDE = Fraction(8, 10), Fraction(1, 10)


def test_a_grid_becomes_a_process():
    process = WORLD.process("-0.04", "0.9")
    assert process.terminals == {(4, 3): 1, (4, 2): -1}
    assert process.free == WORLD.free
    assert (process.reward((1, 1)), process.discount) == (Fraction(-1, 25), Fraction(9, 10))
    assert process.outcomes((3, 3), "right") == [(AHEAD, (4, 3), 0), (ASIDE, (3, 3), 0), (ASIDE, (3, 2), 0)]
    assert process.outcomes((1, 2), "up") == [(AHEAD, (1, 3), 0), (ASIDE, (1, 2), 0), (ASIDE, (1, 2), 0)]


def test_distances_go_round_walls_and_stop_at_terminals():
    assert WORLD.distances((4, 3))[4, 1] == 4
    assert Grid.of(". -1 +1").distances((1, 1)) == {(1, 1): 0, (2, 1): 1}


def test_a_terminal_given_as_row_and_column_is_named():
    with pytest.raises(ModelError, match=r"\(3, 4\) lies outside the 4x3 grid"):
        Grid(4, 3, frozenset(), {(3, 4): Fraction(1)}, Fraction(1, 5))


def test_a_huge_grid_is_refused():
    with pytest.raises(ModelError, match="limit is 10000 cells"):
        Grid(1000, 1000, frozenset(), {}, Fraction(1, 5))


@pytest.mark.parametrize(
    ("rewards", "transitions", "discount", "message"),
    [
        ({}, {}, 1, "at least one state"),
        ({"p": 1}, {}, "1.1", "discount is 1.1"),
        ({"p": 1}, {}, 0.9, "is a float"),
        ({"p": 1}, {"p": {}}, 1, "p has no actions"),
        ({"p": 1}, {"q": {"a": {"p": 1}}}, 1, "q is not a state"),
        ({"p": 1}, {"p": {"a": {"q": 1}}}, 1, "q is not a state"),
        ({"p": 1}, {"p": {"a": {"p": "0.9"}}}, 1, "probabilities of a in p"),
        ({"p": 1, "q": 0}, {"p": {"a": {"p": 2, "q": -1}}}, 1, "probabilities of a in p"),
    ],
)
def test_a_process_without_meaning_is_refused(rewards, transitions, discount, message):
    with pytest.raises(ModelError, match=message):
        Process.of(rewards, transitions, discount)


def test_an_unknown_action_lists_the_known_ones():
    with pytest.raises(ModelError, match="its actions are up, right, down, left"):
        WORLD.process(0).outcomes((1, 1), "north")
    with pytest.raises(ModelError, match="it is a terminal"):
        WORLD.process(0).outcomes((4, 3), "up")
