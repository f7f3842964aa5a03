"""Choosing what to cluster: the fewest nodes whose merge leaves a polytree, and what that costs."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import combinations

from exercises.scenarios.loops import LARGE
from exercises.scenarios.networks import SCENARIOS, SPRINKLER, NetworkScenario
from exercises.scenarios.settings import data_options, take_network
from exercises.scenarios.shapes import draw_shape
from exercises.working.parameters import network_step
from kiai_engine.bayes.clustering import (
    can_merge,
    leaves_polytree,
    merged_graph,
    merged_name,
    merged_numbers,
    smallest_merges,
)
from kiai_engine.bayes.graph import Graph, looped
from kiai_engine.errors import ModelError
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import require
from kiai_engine.keys.sets import SetKey, outcomes
from kiai_engine.variant import Basis
from kiai_engine.work import Work

_STORIES = [scenario for scenario in (*SCENARIOS, *LARGE) if looped(scenario.graph)]
_MOST_LOOPED = 7


@dataclass(frozen=True)
class Params:
    scenario: NetworkScenario
    shape: Graph | None
    """A second network, with two loops. There is none beside a network that is given."""


def draw(rng: Draw) -> Params:
    scenario = take_network(rng, rng.option("scenario"), true_or_false=True).scenario
    if not 0 < len(looped(scenario.graph)) <= _MOST_LOOPED:
        raise ModelError(f"this exercise needs a loop, and at most {_MOST_LOOPED} nodes on loops")
    if rng.is_given("network"):
        return Params(scenario, None)
    shape = draw_shape(rng, (1, 1, 1, 2, 2), scenario.graph)
    merges = smallest_merges(shape)
    require(len(looped(shape)) >= 5, "the loops are too small")
    require(len(merges[0]) <= 3, "too many nodes have to be merged")
    return Params(scenario, shape)


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    _choose(work, p.scenario.graph, p.scenario.names, is_second=False)
    if p.shape:
        _choose(work, p.shape, {}, is_second=True)


def _choose(work: Work, graph: Graph, names: Mapping[str, str], is_second: bool) -> None:
    nodes, loop = sorted(graph), sorted(looped(graph))
    costs = {tuple(sorted(x)): merged_numbers(graph, x) for x in smallest_merges(graph)}
    right = [merge for merge, numbers in costs.items() if numbers == min(costs.values())]
    size = len(right[0])
    tried = [merge for count in range(2, size + 2) for merge in combinations(loop, count)]
    slips = {
        "cycle-made": [x for x in tried if not can_merge(graph, x)],
        "loop-remains": [x for x in tried if can_merge(graph, x) and not leaves_polytree(graph, x)],
        "too-many-merged": [x for x in tried if len(x) > size and leaves_polytree(graph, x)],
        "costlier-merge": [x for x in costs if x not in right],
    }
    after, merged = merged_graph(graph, right[0]), merged_name(right[0])
    work.ask(
        "merge",
        SetKey.of(nodes, *right, names=names),
        ask="final",
        slips={slip: SetKey.of(nodes, *sets) for slip, sets in slips.items() if sets},
        points=2,
        is_second=is_second,
        on_loops=loop,
        costs=costs,
        right=right,
        after=after,
    )
    own = Basis("merge", outcomes(loop, lambda x: merged_numbers(graph, x) if can_merge(graph, x) else None))
    network_step(
        work, after, {merged: 2**size}, {}, ask="final", basis=own, merged=merged, is_second=is_second
    )


def lecture() -> dict[str, Params]:
    return {"sprinkler": Params(SPRINKLER[0], None)}


EXERCISE = Exercise(
    "cluster-choice",
    minutes=12,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={"scenario": Option("The story", _STORIES), **data_options("network")},
)
