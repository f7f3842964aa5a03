"""Choosing the order of the nodes: the best one, the best after a poor start, and one that saves nothing."""

from collections.abc import Mapping
from dataclasses import dataclass

from msgspec.structs import replace

from exercises.scenarios.loops import LARGE
from exercises.scenarios.networks import BURGLARY, SCENARIOS, NetworkScenario
from exercises.scenarios.settings import data_options, take_network
from exercises.scenarios.shapes import draw_shape
from exercises.working.construction import open_ways
from exercises.working.parameters import network_step
from kiai_engine.bayes.construction import completions, forced_parents
from kiai_engine.bayes.counting import joint_numbers, network_numbers
from kiai_engine.errors import ModelError
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import require
from kiai_engine.keys.order import OrderKey
from kiai_engine.variant import Basis
from kiai_engine.work import Work

# In the other stories, every poor start is easily finished.
_STORIES = [
    *(x for x in SCENARIOS if x.id in ("traffic", "quiz", "deadline", "houseplant", "football")),
    *LARGE,
]
_SIZES = range(4, 8)
_ORDERS_PER_RIGHT_ONE = 4


@dataclass(frozen=True)
class Params:
    scenario: NetworkScenario
    start: tuple[str, ...]
    shape: dict[str, tuple[str, ...]] | None
    """The network for which an order that saves nothing is asked. Without one, that is the story's."""


def draw(rng: Draw) -> Params:
    scenario = take_network(rng, rng.option("scenario"), true_or_false=True).scenario
    if len(graph := scenario.graph) not in _SIZES:
        raise ModelError(
            f"it has {len(graph)} variables, and this exercise takes {_SIZES[0]} to {_SIZES[-1]}"
        )
    start = tuple(rng.sample(list(graph), max(1, len(graph) - rng.randint(3, 4))))
    costs = completions(graph, start)
    least = min(costs.values())
    rng.prefer(least > network_numbers(graph), "the start costs nothing")
    rng.prefer(least < next(iter(costs.values())), "the order of the figure is the answer")
    rng.prefer(_is_rare(least, costs), "the order can be guessed")
    shape = draw_shape(rng, rng.choice([(1, 1, 2), (1, 2, 2)]), graph)
    require(_is_rare(joint_numbers(shape), completions(shape)), "no worst order, or too many")
    return Params(scenario, start, shape)


def _is_rare(numbers: int, costs: Mapping[tuple[str, ...], int]) -> bool:
    return 0 < list(costs.values()).count(numbers) <= len(costs) / _ORDERS_PER_RIGHT_ONE


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    graph, names, fewest = p.scenario.graph, p.scenario.names, network_numbers(p.scenario.graph)
    causal = OrderKey(graph, names, tuple(graph), (fewest,))
    work.ask("best", causal, order=causal.order, numbers=fewest)
    _finish(work, replace(causal, start=p.start))
    if p.shape:
        _worst(work, p.shape, {node: node for node in sorted(p.shape)})
    else:
        _worst(work, graph, names)


def _finish(work: Work, key: OrderKey) -> None:
    """The key has the network and the start, and gets its order here."""
    costs = completions(key.graph, key.start)
    ranked = sorted(costs, key=costs.__getitem__)
    best, by_next = ranked[0], dict[str, tuple[str, str, int]]()
    for order in ranked:
        node = order[len(key.start)]
        by_next.setdefault(node, (node, ", ".join(order), costs[order]))
    higher = tuple(sorted(set(costs.values()) - {costs[best]}))
    slips = {"order-not-cheapest": replace(key, order=ranked[-1], numbers=higher)} if higher else {}
    forced = forced_parents(key.graph, best)
    work.ask(
        "finished",
        replace(key, order=best, numbers=(costs[best],)),
        ask="final",
        slips=slips,
        points=3,
        order=best,
        ways=open_ways(key.graph, best),
        forced=forced,
        by_next=list(by_next.values()),
    )
    network_step(work, forced, {}, {}, ask="final", points=2, basis=Basis("finished"))


def _worst(work: Work, graph: dict[str, tuple[str, ...]], names: dict[str, str]) -> None:
    full = joint_numbers(graph)
    orders = [order for order, numbers in completions(graph).items() if numbers == full]
    key = OrderKey(graph, names, orders[0], (full,))
    ways = open_ways(graph, key.order)
    work.ask("worst", key, ask="final", points=2, order=key.order, ways=ways, numbers=full)


def lecture() -> dict[str, Params]:
    return {"burglary": Params(BURGLARY[0], ("M", "J"), None)}


EXERCISE = Exercise(
    "order-choice",
    minutes=15,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={"scenario": Option("The story", _STORIES, steady=False), **data_options("network")},
)
