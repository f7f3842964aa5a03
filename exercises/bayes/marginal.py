"""A query without evidence: the probability of a variable, worked out from the roots down."""

from collections.abc import Sequence
from dataclasses import dataclass

from exercises.bayes.marginal_working import Marginals
from exercises.scenarios.networks import SCENARIOS, NetworkScenario
from exercises.scenarios.queries import QUERY, pinned_query
from exercises.scenarios.settings import data_options, take_network
from kiai_engine.bayes.elimination import hidden, rows
from kiai_engine.bayes.inference import joint_table
from kiai_engine.bayes.network import Network
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import require
from kiai_engine.work import Work

_MOST_PARTS, _MOST_TERMS, _MOST_CASES = 8, 9, 64
_LEAST_WEIGHT = Rational(1, 10)
_DEEP = [x for x in SCENARIOS if any(x.graph[parent] for parents in x.graph.values() for parent in parents)]


@dataclass(frozen=True)
class Params:
    scenario: NetworkScenario
    network: Network
    node: str
    states: Sequence[str]
    """Those of which the probability is asked."""


def draw(rng: Draw) -> Params:
    setting = take_network(rng, rng.option("scenario"))
    network, graph = setting.network, setting.scenario.graph
    if pinned := pinned_query(rng, setting):
        [(node, state)] = pinned[0].items()
        if pinned[1] or not graph[node]:
            raise ModelError("ask about one variable that has parents, and without evidence, as in P(j)")
    else:
        deep = [name for name in graph if any(graph[parent] for parent in graph[name])]
        node = rng.choice(deep or [name for name in graph if graph[name]])
        state = rng.choice(network[node].states)
    above = hidden(graph, [node])
    terms = max(rows(graph[name], network.sizes) for name in (*above, node))
    is_short = terms <= _MOST_TERMS and rows(above, network.sizes) <= _MOST_CASES
    require(is_short, "the sums are too long for a sheet; ask about a variable with fewer ancestors")
    # A story with rare causes may have no tables in which every row tells.
    is_forced = rng.fixed or ("scenario" in rng.pinned and bool(setting.scenario.rare))
    tells = is_forced or all(_every_row_tells(network, name) for name in (*above, node))
    require(tells, "a mistake would hardly show")
    states = network[node].states
    return Params(setting.scenario, network, node, [state] if len(states) == 2 else states)


def _every_row_tells(network: Network, name: str) -> bool:
    """No row of its table weighs next to nothing, and no weight is close to its own complement."""
    weights = joint_table(network, network.graph[name]).values()
    return all(weight >= _LEAST_WEIGHT and abs(2 * weight - 1) >= _LEAST_WEIGHT for weight in weights)


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    marginals = Marginals(work, p.network)
    for state in p.states:
        marginals.step(p.node, state, ask="final")
    require(len(work.lines) <= _MOST_PARTS, f"the working takes more than {_MOST_PARTS} steps")


EXERCISE = Exercise(
    "marginal",
    minutes=7,
    draw=draw,
    solve=solve,
    beyond_lectures=True,
    options={"scenario": Option("The story", _DEEP, steady=False), **data_options("network"), "query": QUERY},
)
