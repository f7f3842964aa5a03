import random
import re

import pytest

from exercises.scenarios import causes, loops, networks
from kiai_engine.bayes.graph import is_polytree, neighbours, reachable
from kiai_engine.bayes.inference import query

OWN = [*networks.SCENARIOS, *causes.SCENARIOS]
LECTURES = [networks.BURGLARY[0], networks.SPRINKLER[0], causes.FEVER, causes.WET_GRASS]


def by_id(scenarios):
    return pytest.mark.parametrize("scenario", scenarios, ids=lambda scenario: scenario.id)


@by_id(OWN + LECTURES)
def test_everything_has_a_letter_and_a_translation(scenario):
    assert set(scenario.words.translated("nl")) == {scenario.story, *scenario.names.values()}
    assert len(set(scenario.names.values())) == len(scenario.names)
    assert set(scenario.names) <= set("ABCDEGHJKMNQRSUVWXYZ")
    assert not re.search(r"\d", scenario.story + scenario.words.translated("nl")[scenario.story])


@by_id(OWN)
def test_the_letter_is_the_initial_in_both_languages(scenario):
    assert all(
        letter == name[0] == scenario.words.translated("nl")[name][0]
        for letter, name in scenario.names.items()
    )


@by_id(causes.SCENARIOS)
def test_a_story_of_causes_does_not_name_them(scenario):
    assert len(scenario.causes) in (3, 4)
    assert not any(scenario.names[cause].lower() in scenario.story.lower() for cause in scenario.causes)


def test_the_networks_are_small_connected_and_varied():
    graphs = [scenario.graph for scenario in networks.SCENARIOS]
    for graph in graphs:
        assert 4 <= len(graph) <= 6
        assert max(map(len, graph.values())) <= 2
        assert reachable(neighbours(graph), list(graph)[:1]) == set(graph)
    shapes = {
        tuple(sorted((len(g[node]), len(links)) for node, links in neighbours(g).items())) for g in graphs
    }
    assert len(shapes) >= 10
    assert sum(not is_polytree(graph) for graph in graphs) >= 3


@by_id(networks.SCENARIOS)
def test_drawn_tables_make_sense_in_the_story(scenario):
    for seed in range(30):
        network = networks.draw_network(random.Random(seed), scenario)
        assert network.graph == scenario.graph
        for name, variable in network.items():
            chances = {row: 20 * both[0] for row, both in variable.table.items()}
            allowed = set(range(2, 19)) - {10} if variable.parents else set(range(4, 10))
            if name in scenario.rare:
                assert min(chances.values()) <= (3 if variable.parents else 4)
                allowed |= {1, 2, 3}
            assert set(chances.values()) <= allowed
            assert len(set(chances.values())) == len(chances)
            for place, parent in enumerate(variable.parents):
                sign = -1 if (parent, name) in scenario.hindrances else 1
                for row in (row for row in chances if row[place] == "true"):
                    gap = chances[row] - chances[*row[:place], "false", *row[place + 1 :]]
                    assert sign * gap >= (5 if len(row) == 1 else 2)


def test_one_cause_explains_the_other_away():
    for seed in range(30):
        network = networks.draw_network(random.Random(seed), networks.SCENARIOS[0])
        rain, dense = {"R": "true"}, {"D": "true"}
        assert query(network, rain, dense | {"C": "true"}) < query(network, rain, dense)


def test_a_seed_always_draws_the_same():
    network = networks.draw_network(random.Random(1), networks.SCENARIOS[0])
    drawn = [20 * row[0] for variable in network.values() for row in variable.table.values()]
    assert drawn == [5, 4, 18, 7, 12, 4, 11, 6, 13, 3]


def test_old_shoes_alone_seldom_give_knee_pain():
    (marathon,) = (x for x in loops.LARGE if x.id == "marathon")
    for seed in range(30):
        network = networks.draw_network(random.Random(seed), marathon)
        assert 20 * network["K"].table["false", "false"][0] <= 6
