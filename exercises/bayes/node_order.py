"""The network that an order of the nodes forces, and how many numbers it needs."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from exercises.scenarios.networks import BURGLARY, SCENARIOS, NetworkScenario
from exercises.scenarios.settings import data_options, take_network
from exercises.working.construction import open_ways
from exercises.working.parameters import network_step
from exercises.working.slips import distinct
from kiai_engine.bayes.construction import forced_parents
from kiai_engine.bayes.counting import network_numbers
from kiai_engine.bayes.graph import Graph
from kiai_engine.bayes.independence import Path
from kiai_engine.errors import ModelError
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import require
from kiai_engine.keys.parents import ParentsKey, follows_a_pattern
from kiai_engine.variant import Basis
from kiai_engine.work import Work

# Four nodes have too few orders that are worth asking.
_STORIES = [scenario for scenario in SCENARIOS if len(scenario.graph) > 4]
_MOST_NODES = 6

_SEEN_BY: Mapping[str, Callable[[Path], bool]] = {
    "explaining-away-missed": lambda path: all(x.kind != "collider" for x in path.junctions),
    "indirect-path-missed": lambda path: all(x.kind == "collider" for x in path.junctions),
    "arrows-only-turned": lambda path: not path.junctions,
}
"""The open paths that a student with each slip still sees."""


@dataclass(frozen=True)
class Params:
    scenario: NetworkScenario
    orders: Sequence[Sequence[str]]


def draw(rng: Draw) -> Params:
    scenario = take_network(rng, rng.option("scenario"), true_or_false=True).scenario
    if len(graph := scenario.graph) > _MOST_NODES:
        raise ModelError(f"it has {len(graph)} variables, and this exercise orders at most {_MOST_NODES}")
    orders = [rng.sample(list(graph), len(graph)) for _ in range(2)]
    one, other = (forced_parents(graph, order) for order in orders)
    rng.prefer(not follows_a_pattern(one) and not follows_a_pattern(other), "the parents can be guessed")
    require(orders[0] != orders[1], "the orders are the same")
    require(not _has_arrows_of(one, graph) and not _has_arrows_of(other, graph), "the figure is the answer")
    rng.prefer(network_numbers(one) != network_numbers(other), "the orders cost the same")
    return Params(scenario, orders)


def _has_arrows_of(one: Graph, other: Graph) -> bool:
    return all(set(one[node]) == set(other[node]) for node in one)


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    graph, names = p.scenario.graph, p.scenario.names
    network_step(work, graph, {}, {}, ask=True, order=None)
    for order in p.orders:
        forced = forced_parents(graph, order)
        ways = open_ways(graph, order)
        key, slips = ParentsKey(forced, names), {}
        for slip, sees in _SEEN_BY.items():
            found = {node: tuple(x for x in ways[node] if any(map(sees, ways[node][x]))) for node in order}
            slips[slip] = ParentsKey(found, names)
        shown = distinct(key, slips)
        work.ask("parents", key, ask="final", slips=shown, points=2, order=order, ways=ways, forced=forced)
        own = Basis("parents", {"order": " ".join(order)})
        network_step(work, forced, {}, {}, ask="final", basis=own, order=order)
    work.say("causes-first")


def lecture() -> dict[str, Params]:
    return {"burglary": Params(BURGLARY[0], [list("MJABE"), list("MJEBA")])}


EXERCISE = Exercise(
    "node-order",
    minutes=15,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={"scenario": Option("The story", _STORIES), **data_options("network")},
)
