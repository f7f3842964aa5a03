"""Clustering: merge two nodes, fill in the merged node's table, and count the numbers."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

from exercises.bayes.clustering_working import count_numbers, merged_chance
from exercises.scenarios.loops import LOOPED
from exercises.scenarios.networks import SPRINKLER, NetworkScenario
from exercises.scenarios.settings import data_options, take_network
from kiai_engine.bayes.clustering import can_merge, merged_graph, merged_name
from kiai_engine.bayes.graph import Graph, is_polytree, looped
from kiai_engine.bayes.network import BOOLEAN, FALSE, TRUE, Event, Network
from kiai_engine.errors import ModelError
from kiai_engine.exercise import Draw, Exercise
from kiai_engine.freezing import require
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


def _merges(graph: Graph) -> dict[tuple[str, str], bool]:
    """Two nodes of a loop whose parents are one or two roots, and whether a polytree results."""
    found = {}
    for pair in combinations(looped(graph), 2):
        if not can_merge(graph, pair):
            continue
        merged = merged_graph(graph, pair)
        parents = merged[merged_name(pair)]
        if len(parents) in (1, 2) and not any(merged[parent] for parent in parents):
            found[pair] = is_polytree(merged)
    return found


@cache
def _stories(polytree: bool) -> list[NetworkScenario]:
    """Each story as often as it has such a merge."""
    return [x for x in LOOPED for outcome in _merges(x.graph).values() if outcome == polytree]


def draw(rng: Draw) -> Params:
    polytree = rng.once.choice((True, False))
    setting = take_network(rng, rng.once.choice(_stories(polytree)), true_or_false=True)
    if not (merges := _merges(setting.scenario.graph)):
        raise ModelError(
            "this exercise needs a loop, with two nodes in it whose parents are one or two roots"
        )
    pairs = [pair for pair, outcome in merges.items() if outcome == polytree]
    require(bool(pairs), "no merge has this outcome")
    value = {node: rng.choice(BOOLEAN) for node in rng.once.choice(pairs)}
    return Params(setting.scenario, setting.network, value)


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    loop = list(looped(p.graph))
    work.pick("polytree", ("yes", "no"), "no" if loop else "yes", slips={"loop-as-cycle": "yes"}, loop=loop)
    merged_chance(work, p.network, p.value)
    count_numbers(work, p.scenario.graph, p.pair)


def lecture() -> dict[str, Params]:
    return {"sprinkler": Params(*SPRINKLER, {"S": TRUE, "R": FALSE})}


EXERCISE = Exercise(
    "clustering",
    minutes=12,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options=data_options("network"),
    reveals=lambda _: {("cluster-choice", "merge")},
)
