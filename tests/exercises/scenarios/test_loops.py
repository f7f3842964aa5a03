import pytest

from exercises.scenarios.loops import LARGE, LOOPED
from exercises.scenarios.triples import COMMON_CAUSE, COMMON_EFFECT
from kiai.compose.figures.placement import HEIGHT, layout
from tests.kiai.compose.figures.test_placement import check, crossings
from tests.kiai_engine.bayes.oracle import has_loop


@pytest.mark.parametrize("scenario", [*LARGE, *COMMON_CAUSE, *COMMON_EFFECT], ids=lambda x: x.id)
def test_a_letter_is_the_initial_in_both_languages(scenario):
    assert set(scenario.names) <= set("ABCDEGHJKMNQRSUVWXYZ")
    assert all(
        letter == name[0] == scenario.words.translated("nl")[name][0]
        for letter, name in scenario.names.items()
    )


@pytest.mark.parametrize("scenario", LOOPED, ids=lambda x: x.id)
def test_there_is_one_loop_and_it_is_drawn_clearly(scenario):
    nodes = list(scenario.graph)
    parents = tuple(tuple(map(nodes.index, scenario.graph[node])) for node in nodes)
    assert has_loop(scenario.graph)
    assert sum(map(len, parents)) == len(nodes)
    for widths in (HEIGHT,) * len(nodes), (100,) * len(nodes):
        check(parents, widths)
        assert crossings(layout(parents, widths)) == 0
