"""A query on a network, of any of the four kinds: step by step, or by enumeration."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

from exercises.scenarios.networks import BURGLARY, SCENARIOS, NetworkScenario
from exercises.scenarios.queries import QUERY, pinned_query
from exercises.scenarios.settings import NetworkSetting, data_options, take_network
from exercises.working.notation import chance_label
from exercises.working.query import work_out_query
from exercises.working.stepwise import middle_node, relevant
from kiai_engine.bayes.elimination import hidden, rows
from kiai_engine.bayes.graph import Graph, ancestry
from kiai_engine.bayes.inference import joint_table, query, query_kind
from kiai_engine.bayes.network import BOOLEAN, FALSE, TRUE, Event, Network
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import require
from kiai_engine.latex import Tex
from kiai_engine.work import Work
from templates.words import labels

KINDS = ("diagnostic", "causal", "intercausal", "mixed")
# In a plain fork there is nothing to sum over.
_DEEP = [x for x in SCENARIOS if any(len(ancestry(x.graph, [node])) > 2 for node in x.graph)]
_REVERSED = {"diagnostic": "causal", "causal": "diagnostic"}
# The combinations of values of the hidden variables: in a drawn query, in one line of working, and at all.
_MOST_DRAWN, _MOST_IN_A_LINE, _MOST_TERMS = 6, 8, 64
# Three decimals say too little about a smaller joint probability to tell a mistake from rounding.
_LEAST = Rational(6, 100)

Query = tuple[str, tuple[str, ...]]


@dataclass(frozen=True)
class Params:
    scenario: NetworkScenario
    network: Network
    node: str
    given: Event
    stepwise: bool
    name_the_kind: bool = True
    state: str = TRUE

    @property
    def query(self) -> Tex:
        return chance_label({self.node: self.state}, self.given)


def _has_agreed_kind(graph: Graph, node: str, seen: Iterable[str]) -> bool:
    """Evidence on a side branch alone has none."""
    kinds = (query_kind(graph, node, [x]) for x in seen)
    return query_kind(graph, node, [*seen]) != "mixed" or "diagnostic" in kinds


def _can_be_named(graph: Graph, node: str, seen: Collection[str]) -> bool:
    """Explaining away through a hidden node is also called mixed, so its kind is not asked."""
    if query_kind(graph, node, seen) != "intercausal":
        return _has_agreed_kind(graph, node, seen)
    children = [x for x in seen if node in graph[x]]
    return set(seen) <= {x for child in children for x in (child, *graph[child])}


@cache
def _queries(
    shape: tuple[tuple[str, tuple[str, ...], int], ...], kind: str
) -> list[tuple[str, tuple[str, ...], bool]]:
    """As (node, evidence, has a middle node): all evidence matters, and little is hidden.

    `shape` has each variable with its parents and its number of states.
    """
    graph, sizes = {x: parents for x, parents, _ in shape}, {x: size for x, _, size in shape}
    return [
        (node, seen, middle_node(graph, node, seen) is not None)
        for node in graph
        for size in (1, 2)
        for seen in combinations([other for other in graph if other != node], size)
        if query_kind(graph, node, seen) == kind
        and len(relevant(graph, node, seen)) == size
        and 1 + (kind == "diagnostic") <= rows(hidden(graph, [node, *seen]), sizes) <= _MOST_DRAWN
        and not (kind == "causal" and set(seen) <= set(graph[node]))
        and not _takes_one_step(graph, node, seen)
        and _has_agreed_kind(graph, node, seen)
    ]


def _askable(graph: Graph, sizes: Mapping[str, int], kind: str, stepwise: bool) -> list[Query]:
    shape = tuple((name, parents, sizes.get(name, 2)) for name, parents in graph.items())
    return [(node, seen) for node, seen, split in _queries(shape, kind) if split or not stepwise]


def _draw_query(rng: Draw, network: Network, queries: list[Query], any_evidence: bool) -> tuple[str, Event]:
    """A node with evidence that is likely enough, if there is any. True is seen twice as often as false."""
    for node, seen in rng.sample(queries, len(queries)):
        cases = likely = list(network.rows(seen))
        if not any_evidence:
            table = joint_table(network, [node, *seen])
            likely = [x for x in cases if all(table[state, *x] >= _LEAST for state in network[node].states)]
        if likely:
            break
    cases = likely or cases
    [case] = rng.choices(cases, [2 ** x.count(TRUE) for x in cases])
    return node, dict(zip(seen, case, strict=True))


def _takes_one_step(graph: Graph, node: str, seen: tuple[str, ...]) -> bool:
    """Whether both halves of a split on the middle node stand in the tables."""
    middle = middle_node(graph, node, seen)
    return middle is not None and graph[node] == (middle,) and set(graph[middle]) == set(seen)


def draw(rng: Draw) -> Params:
    kind, route = rng.option("kind"), rng.option("route")
    stepwise = kind == "causal" or (kind == "diagnostic" and route == "stepwise")
    story = rng.option("scenario", suits=lambda x: bool(_askable(x.graph, {}, kind, stepwise)))
    setting = take_network(rng, story)
    if pinned := pinned_query(rng, setting):
        return _pinned(setting, *pinned, route == "stepwise")
    scenario = setting.scenario
    queries = _askable(scenario.graph, setting.many_valued, kind, stepwise)
    require(bool(queries), "the network has no such query")
    network, stepwise = setting.network, stepwise or route == "stepwise"
    node, given = _draw_query(rng, network, queries, any_evidence=kind == "causal")
    state = TRUE if network[node].states == BOOLEAN else rng.choice(network[node].states)
    if rng.fixed:  # only an instructor's tables hold a 0 or a 1
        is_open = query(network, given) > 0 and 0 < query(network, {node: state}, given) < 1
        require(is_open, "the answer is certain")
    name_the_kind = "kind" not in rng.pinned and _can_be_named(scenario.graph, node, given)
    return Params(scenario, network, node, given, stepwise, name_the_kind, state)


def _pinned(setting: NetworkSetting, event: Event, given: Event, stepwise: bool) -> Params:
    scenario, network, graph = setting.scenario, setting.network, setting.scenario.graph
    [(node, state)] = event.items()
    if set(relevant(graph, node, given)) == set(graph[node]):
        raise ModelError("the answer to this query stands in a table; ask one that takes working")
    terms, has_middle = rows(hidden(graph, [node, *given]), network.sizes), middle_node(graph, node, given)
    if terms > (_MOST_TERMS if has_middle else _MOST_IN_A_LINE):
        raise ModelError(f"this query sums over {terms} combinations of values: too many for a sheet")
    require(stepwise or terms <= _MOST_IN_A_LINE, "by enumeration the sums are too long")
    return Params(scenario, network, node, given, stepwise, _can_be_named(graph, node, given), state)


def solve(p: Params, work: Work) -> None:
    if not p.given:
        raise ModelError("ask with some evidence, as in P(b | j); without any, use the exercise marginal")
    work.use(p.scenario.words, labels("query-kinds"))
    kind = query_kind(p.scenario.graph, p.node, p.given)
    if p.name_the_kind:
        work.pick("kind", KINDS, kind, slips={"direction-reversed": _REVERSED.get(kind)})
    work_out_query(work, p.network, p.node, p.state, p.given, ask=True, stepwise=p.stepwise)
    require(
        2 <= len(work.steps) <= 8 - p.name_the_kind, "the working takes fewer than 2 or more than 8 steps"
    )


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
        "kind": Option("The kind of query. When it is pinned, the student is not asked to name it", KINDS),
        "route": Option(
            "The route that the parts follow, where there is a middle node", ("stepwise", "enumeration")
        ),
        **data_options("network"),
        "query": replace(QUERY, excludes=("kind",)),
    },
)
