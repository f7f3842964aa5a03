from itertools import combinations
from random import Random

from exercises.bayes.node_order import EXERCISE
from kiai_engine.bayes.independence import independent
from kiai_engine.bayes.network import Network, boolean
from kiai_engine.exact import Rational
from kiai_engine.exercise import draw, lecture_examples
from tests.exercises.answering import earns_all, marks, verdicts

(BURGLARY,) = lecture_examples(EXERCISE)
LEFT = "M: -; J: M; A: M, J; B: A; E: A, B"
RIGHT = "J: M; E: M, J; B: M, J, E; A: M, J, E, B"


def fewest_parents(network, order, place):
    """By the numbers, as the lecture defines it."""
    earlier = order[:place]
    subsets = (chosen for size in range(place + 1) for chosen in combinations(earlier, size))
    return next(
        x for x in subsets if independent(network, [order[place]], [y for y in earlier if y not in x], x)
    )


def test_the_parents_are_the_fewest_that_the_numbers_allow():
    rng = Random(0)
    for seed in range(8):
        drawn = draw(EXERCISE, seed)
        graph, (causal, *parts) = drawn.params.scenario.graph, drawn.variant.parts
        network = Network(
            boolean(x, graph[x], [Rational(rng.randrange(1, 9973), 9973) for _ in range(2 ** len(graph[x]))])
            for x in graph
        )
        assert causal.key.value == sum(len(variable.table) for variable in network.values())
        for order, parents, count in zip(drawn.params.orders, parts[::2], parts[1::2], strict=True):
            expected = {node: fewest_parents(network, order, place) for place, node in enumerate(order)}
            assert parents.key.parents == expected
            assert count.key.value == sum(2 ** len(x) for x in expected.values())


def test_the_order_m_j_a_b_e_costs_13_numbers_and_m_j_e_b_a_31():
    assert [part.key.value for part in BURGLARY.variant.parts[::2]] == [10, 13, 31]
    assert earns_all(BURGLARY, [10, LEFT, 13, RIGHT, 31])


def test_a_missed_arrow_is_named_and_costs_once():
    answers = [10, LEFT.replace("E: A, B", "E: A"), 11, RIGHT, 31]
    assert verdicts(BURGLARY, answers)[1:3] == ["explaining-away-missed", "follow-through"]
    assert 0 < marks(BURGLARY, answers)[1].credit() < 1


def test_a_count_does_not_follow_from_the_parents_for_the_other_order():
    assert verdicts(BURGLARY, [10, LEFT, 13, "", 13])[3:] == ["blank", "wrong"]


def test_guessed_parents_earn_no_count():
    results = marks(BURGLARY, ["", "J: M; A: J; B: A; E: B", 9, "", ""])
    assert [result.credit() for result in results[1:3]] == [0, 0]
