"""Clustering: merge two nodes, fill in the merged node's table, and count the numbers."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import combinations

from exercises.bayes.clustering_working import count_numbers, merged_chance
from exercises.scenarios.loops import LOOPED
from exercises.scenarios.networks import SPRINKLER, NetworkScenario, draw_network
from kiai_engine.bayes.clustering import merged_graph, merged_name
from kiai_engine.bayes.graph import Graph, is_polytree, looped
from kiai_engine.bayes.network import BOOLEAN, FALSE, TRUE, Event, Network
from kiai_engine.errors import ModelError
from kiai_engine.exercise import Draw, Exercise
from kiai_engine.work import Work


@dataclass(frozen=True)
class Params:
    scenario: NetworkScenario
    network: Network
    value: Event
    """The two nodes to merge, with the value of the merged node whose column is asked."""

    @property
    def pair(self) -> tuple[str, ...]:
        return tuple(self.value)

    @property
    def merged(self) -> str:
        return merged_name(self.pair)

    @property
    def graph(self) -> Graph:
        return merged_graph(self.scenario.graph, self.pair)


@cache
def _merges() -> Mapping[bool, list[tuple[NetworkScenario, tuple[str, str]]]]:
    """By whether a polytree results: two nodes of the loop, whose parents are one or two roots."""
    found: dict[bool, list[tuple[NetworkScenario, tuple[str, str]]]] = {True: [], False: []}
    for scenario in LOOPED:
        for pair in combinations(looped(scenario.graph), 2):
            try:
                graph = merged_graph(scenario.graph, pair)
            except ModelError:  # a node between the two would make a cycle
                continue
            parents = graph[merged_name(pair)]
            if len(parents) in (1, 2) and not any(graph[parent] for parent in parents):
                found[is_polytree(graph)].append((scenario, pair))
    return found


def draw(rng: Draw) -> Params:
    scenario, pair = rng.once.choice(_merges()[rng.once.choice((True, False))])
    return Params(scenario, draw_network(rng, scenario), {node: rng.choice(BOOLEAN) for node in pair})


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    loop = list(looped(p.graph))
    work.pick("polytree", ("yes", "no"), "no" if loop else "yes", slips={"loop-as-cycle": "yes"}, loop=loop)
    merged_chance(work, p.network, p.value)
    count_numbers(work, p.scenario.graph, p.pair)


def lecture() -> dict[str, Params]:
    return {"sprinkler": Params(*SPRINKLER, {"S": TRUE, "R": FALSE})}


EXERCISE = Exercise("clustering", minutes=12, draw=draw, solve=solve, lecture=lecture)
