"""Variable elimination in a given order: the variables and sizes of its factors, or their entries."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product

from exercises.bayes.variable_elimination_sizes import ask_sizes
from exercises.scenarios.loops import LARGE
from exercises.scenarios.networks import SCENARIOS, NetworkScenario
from exercises.scenarios.queries import QUERY, own_letters, pinned_query
from exercises.scenarios.settings import NetworkSetting, data_options, take_network
from exercises.working.elimination import eliminate
from exercises.working.notation import chance_label, literals, symbol
from exercises.working.stepwise import relevant
from kiai_engine.bayes.elimination import Plan, hidden, plan, rows
from kiai_engine.bayes.graph import Graph, ancestry
from kiai_engine.bayes.inference import query
from kiai_engine.bayes.network import BOOLEAN, FALSE, TRUE, Event, Network
from kiai_engine.errors import ModelError
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import require
from kiai_engine.latex import Tex
from kiai_engine.work import Work

_MOST_HIDDEN, _MOST_ENTRIES = 6, 7


@dataclass(frozen=True)
class Params:
    scenario: NetworkScenario
    event: Event
    given: Event
    plans: tuple[Plan, ...]
    """A second order is compared with the first."""
    sizes: Mapping[str, int]
    network: Network | None = None
    """With a network the entries are asked, and otherwise the sizes."""

    @property
    def query(self) -> Tex:
        if self.network:
            return chance_label(self.event, self.given)
        asked = ", ".join(map(symbol, self.event))
        return Tex(rf"P({asked} \mid {literals(self.given)})" if self.given else f"P({asked})")

    @property
    def left_out(self) -> list[str]:
        taking_part = ancestry(self.scenario.graph, [*self.event, *self.given, *self.plans[0].order])
        return [name for name in self.scenario.graph if name not in taking_part]


def draw(rng: Draw) -> Params:
    has_entries = rng.option("form") == "entries"
    setting = take_network(rng, rng.choice(SCENARIOS if has_entries else LARGE))
    if has_entries and rng.is_given("network") and "form" not in rng.pinned:
        require(setting.unprinted.has_numbers, "it has no probabilities")
    graph, sizes = setting.scenario.graph, {name: len(states) for name, states in setting.states.items()}
    event, given = pinned_query(rng, setting) or _drawn_query(rng, setting, has_entries)
    order = _order(rng, setting, hidden(graph, [*event, *given]))
    first = plan(graph, event, given, order)
    if has_entries:
        entries = sum(rows(step.result.scope, sizes) for step in first.rounds)
        require(entries <= _MOST_ENTRIES, f"its factors have over {_MOST_ENTRIES} entries; use form=sizes")
        require(query(setting.network, given) > 0, "the evidence is impossible")
        return Params(setting.scenario, event, given, (first,), sizes, setting.network)
    if not rng.is_given("network"):
        sizes |= dict(zip(rng.sample(order, min(3, len(order))), rng.sample((3, 4, 5), 3), strict=False))
    second = plan(graph, event, given, rng.sample(order, len(order)))
    differs = second.largest(sizes) != first.largest(sizes)
    if "query" not in rng.pinned:
        rng.prefer(differs, "the order makes no difference")
    return Params(setting.scenario, event, given, (first, second) if differs else (first,), sizes)


def _drawn_query(rng: Draw, setting: NetworkSetting, has_entries: bool) -> tuple[Event, Event]:
    states, queries = setting.states, _queries(tuple(setting.scenario.graph.items()))
    if has_entries:  # with evidence on roots alone, there would be nothing to normalise
        queries = [x for x in queries if any(setting.scenario.graph[seen] for seen in x[1])] or queries
    wanted = (2,) if has_entries else range(3, _MOST_HIDDEN + 1)
    fitting = [x for x in queries if x[2] in wanted]
    rng.prefer(bool(fitting) or rng.is_given("network") or "scenario" in rng.pinned, "too little is hidden")
    require(bool(queries), "no query has a variable to eliminate")
    most = max(count for _, _, count in queries)
    node, seen, _ = rng.choice(fitting or [x for x in queries if x[2] == most])
    given = {x: rng.choice((TRUE, TRUE, FALSE) if states[x] == BOOLEAN else states[x]) for x in seen}
    return {node: TRUE if states[node] == BOOLEAN else rng.choice(states[node])}, given


@cache
def _queries(shape: tuple[tuple[str, tuple[str, ...]], ...]) -> list[tuple[str, tuple[str, ...], int]]:
    """As (node, evidence, the number of hidden variables). Every observation and every factor matters."""
    graph: Graph = dict(shape)
    found = []
    for node, size in product(graph, (1, 2)):
        for seen in combinations([other for other in graph if other != node], size):
            order = hidden(graph, [node, *seen])
            matters = len(relevant(graph, node, seen)) == size
            rounds = plan(graph, [node], seen, order).rounds
            if matters and 0 < len(order) <= _MOST_HIDDEN and all(x.result.scope for x in rounds):
                found.append((node, seen, len(order)))
    return found


def _order(rng: Draw, setting: NetworkSetting, needed: Sequence[str]) -> list[str]:
    letters = own_letters(rng, setting)
    order = [letters[name] for name in rng.option("order") or ()] or rng.sample(needed, len(needed))
    if not 0 < len(order) <= _MOST_HIDDEN:
        raise ModelError(f"this query hides {len(order)} variables; ask one with 1 to {_MOST_HIDDEN}")
    return order


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    if p.network:
        eliminate(work, p.network, p.plans[0], p.event, p.given, ask=True)
    else:
        ask_sizes(work, p.scenario, p.sizes, p.plans, p.given)


EXERCISE = Exercise(
    "variable-elimination",
    minutes=12,
    draw=draw,
    solve=solve,
    beyond_lectures=True,
    options={
        "scenario": Option("The story", (), on_request=(*SCENARIOS, *LARGE)),
        "form": Option("What is asked of the factors", ("sizes", "entries")),
        **data_options("network"),
        "query": QUERY,
        "order": Option.text("The variables in the order of elimination, as in C, S", "query"),
    },
)
