import pytest

from exercises.bayes.parameter_count import EXERCISE
from kiai_engine.bayes.counting import bound, joint_numbers, network_numbers, table_numbers
from kiai_engine.bayes.graph import ancestry
from kiai_engine.exercise import lecture_examples
from tests.exercises.answering import earns_all, variants, verdicts

BURGLARY, SPRINKLER = lecture_examples(EXERCISE)


@pytest.mark.parametrize("form", ["boolean", "many-valued"])
def test_the_answers_agree_with_the_library(form):
    for drawn in variants(EXERCISE, form, 30):
        p, graph = drawn.params, drawn.params.scenario.graph
        expected = [table_numbers(graph, p.node, p.sizes), network_numbers(graph, p.sizes)]
        expected.append(joint_numbers(graph, p.sizes))
        if p.added:
            parents, child = p.added
            assert child not in ancestry(graph, parents)
            expected.append(network_numbers({**graph, "Z": parents, child: (*graph[child], "Z")}))
        expected += [bound(*p.large), 2 ** p.large[0] - 1]
        assert [part.key.value for part in drawn.variant.parts] == expected


def test_the_lecture():
    assert earns_all(BURGLARY, [4, 10, 31, 640, "1.048.575"])
    assert earns_all(SPRINKLER, [4, 9, 15])


def test_the_usual_mistakes():
    results = verdicts(BURGLARY, [4, 20, 32, 200, "1000000"])
    assert results == ["correct", "every-column", "sum-to-one", "rows-added", "wrong"]
    assert verdicts(SPRINKLER, [8, 13, 15]) == ["every-column", "follow-through", "correct"]
