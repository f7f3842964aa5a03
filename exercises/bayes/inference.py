"""A query on a network, of any of the four kinds: step by step, or by enumeration."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations
from random import Random

from exercises.scenarios.networks import BURGLARY, SCENARIOS, NetworkScenario, draw_network
from kiai_engine.bayes.enumeration import hidden_variables
from kiai_engine.bayes.graph import ancestry
from kiai_engine.bayes.inference import query_kind
from kiai_engine.bayes.network import FALSE, TRUE, Event, Network
from kiai_engine.bayes.notation import chance_label
from kiai_engine.bayes.stepwise import middle_node, relevant
from kiai_engine.bayes.working import work_out_query
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import require
from kiai_engine.latex import Tex
from kiai_engine.work import Work

KINDS = {"diagnostic": "diagnostisch", "causal": "causaal", "intercausal": "intercausaal", "mixed": "gemengd"}
# In a plain fork there is nothing to sum over.
_DEEP = [x for x in SCENARIOS if any(len(ancestry(x.graph, [node])) > 2 for node in x.graph)]
_REVERSED = {"diagnostic": "causal", "causal": "diagnostic"}


@dataclass(frozen=True)
class Params:
    scenario: NetworkScenario
    network: Network
    node: str
    given: Event
    stepwise: bool
    name_the_kind: bool = True

    @property
    def query(self) -> Tex:
        return chance_label({self.node: TRUE}, self.given)


@cache
def _queries(place: int, kind: str) -> list[tuple[str, tuple[str, ...], bool]]:
    """As (node, evidence, has a middle node): all evidence matters, and at most two variables are hidden."""
    scenario = SCENARIOS[place]
    graph, shape = scenario.graph, draw_network(Random(0), scenario)
    return [
        (node, seen, middle_node(graph, node, seen) is not None)
        for node in graph
        for size in (1, 2)
        for seen in combinations([other for other in graph if other != node], size)
        if query_kind(graph, node, seen) == kind
        and len(relevant(graph, node, dict.fromkeys(seen, TRUE))) == size
        and (kind == "diagnostic") <= len(hidden_variables(shape, [node, *seen])) <= 2
        and not (kind == "causal" and set(seen) <= set(graph[node]))
        # Evidence on a side branch alone has no agreed kind.
        and not (kind == "mixed" and not any(query_kind(graph, node, [x]) == "diagnostic" for x in seen))
    ]


def draw(rng: Draw) -> Params:
    kind, route = rng.option("kind"), rng.option("route")
    scenario = rng.option("scenario")
    stepwise = kind == "causal" or (kind == "diagnostic" and route == "stepwise")
    queries = [
        (node, seen)
        for node, seen, split in _queries(SCENARIOS.index(scenario), kind)
        if split or not stepwise
    ]
    require(bool(queries), "the network has no such query")
    node, seen = rng.choice(queries)
    given = {name: rng.choice((TRUE, TRUE, FALSE)) for name in seen}
    return Params(
        scenario,
        draw_network(rng, scenario),
        node,
        given,
        stepwise or route == "stepwise",
        "kind" not in rng.pinned,
    )


def solve(p: Params, work: Work) -> None:
    work.names({**p.scenario.dutch, **KINDS})
    kind = query_kind(p.scenario.graph, p.node, p.given)
    if p.name_the_kind:
        work.pick("kind", KINDS, kind, slips={"direction-reversed": _REVERSED.get(kind)})
    work_out_query(work, p.network, p.node, TRUE, p.given, ask=True, stepwise=p.stepwise)
    require(2 <= len(work.steps) <= 8 - p.name_the_kind, "too short or too long")


def lecture() -> dict[str, Params]:
    return {
        "diagnostic": Params(*BURGLARY, "B", {"J": TRUE}, stepwise=True),
        "enumerated": Params(*BURGLARY, "B", {"J": TRUE}, stepwise=False, name_the_kind=False),
        "causal": Params(*BURGLARY, "J", {"B": TRUE}, stepwise=True),
        "intercausal": Params(*BURGLARY, "B", {"A": TRUE, "E": TRUE}, stepwise=True),
        "mixed": Params(*BURGLARY, "A", {"J": TRUE, "E": FALSE}, stepwise=True),
    }


EXERCISE = Exercise(
    "inference",
    minutes=15,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        "scenario": Option("The story", _DEEP, steady=False),
        "kind": Option(
            "The kind of query. When it is pinned, the student is not asked to name it", tuple(KINDS)
        ),
        "route": Option(
            "The route that the parts follow, where there is a middle node", ("stepwise", "enumeration")
        ),
    },
)
