"""The factorisation of a network's joint, and entries of that joint."""

from dataclasses import dataclass

from msgspec.structs import replace

from exercises.scenarios.networks import BURGLARY, SCENARIOS, NetworkScenario
from exercises.scenarios.settings import data_options, take_network
from exercises.working.notation import chance_label, entry
from exercises.working.orders import roughest_orders
from kiai_engine.bayes.graph import ancestry, children
from kiai_engine.bayes.inference import joint_table
from kiai_engine.bayes.network import FALSE, TRUE, Event, Network
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.expressions import Ref, product
from kiai_engine.freezing import require
from kiai_engine.keys.factorisation import FactorisationKey
from kiai_engine.latex import Tex
from kiai_engine.variant import Basis
from kiai_engine.work import Ask, Work

# Three decimals say too little about a smaller product to tell a mistake from rounding.
_LEAST = Rational(1, 20)
_MOST_VARIABLES, _MOST_UNLIKELY = 8, 12


@dataclass(frozen=True)
class Params:
    scenario: NetworkScenario
    network: Network
    event: Event
    summed: str | None = None
    """A variable to sum over. Then the factorisation is asked for the variables, and not for the event."""
    partial: Event | None = None
    """An event that leaves out a variable without children."""

    @property
    def joint(self) -> Tex:
        return Tex(f"P({', '.join(self.network)})") if self.summed else chance_label(self.event)


def _likely_events(rng: Draw, network: Network, nodes: list[str]) -> list[Event]:
    """Those with both true and false in them. Fixed tables may have none, and then the likeliest will do."""
    table = joint_table(network, nodes)
    rows = [x for x in table if table[x] >= (_LEAST if rng.filtered else 0) and table[x] and len(set(x)) == 2]
    rows = rows if rng.filtered else sorted(rows, key=table.__getitem__)[-_MOST_UNLIKELY:]
    return [dict(zip(nodes, row, strict=True)) for row in rows]


def _flipped(event: Event, node: str) -> Event:
    return {**event, node: FALSE if event[node] == TRUE else TRUE}


def draw(rng: Draw) -> Params:
    setting = take_network(rng, rng.option("scenario"), true_or_false=True)
    scenario, network, form = setting.scenario, setting.network, rng.option("form")
    if len(network) > _MOST_VARIABLES:
        raise ModelError(
            f"it has {len(network)} variables, and a line has room for {_MOST_VARIABLES} factors"
        )
    events = _likely_events(rng, network, list(network))
    if form == "variables":
        pairs = [(event, node) for event in events for node in network if _flipped(event, node) in events]
        require(bool(pairs), "no two likely events are neighbours")
        return Params(scenario, network, *rng.choice(pairs))
    leaf = rng.choice([node for node in network if not children(network.graph, node)])
    partials = _likely_events(rng, network, [node for node in network if node != leaf])
    apart = [(event, x) for event in events for x in partials if not x.items() <= event.items()]
    require(bool(apart), "too few events are likely")
    event, partial = rng.choice(apart)
    return Params(scenario, network, event, partial=partial)


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    false = None if p.summed else tuple(node for node in p.event if p.event[node] == FALSE)
    key = FactorisationKey(p.network.graph, p.scenario.names, false)
    work.ask("factorisation", key, ask="final", slips=_wrong_products(key), points=2)
    first = _entry(p, work, key, p.event, ask=True if p.summed else "final")
    if p.summed:
        second = _entry(p, work, key, _flipped(p.event, p.summed), ask=True)
        _sum(p, work, p.summed, first, second)
    if p.partial:
        _entry(p, work, key, p.partial, ask=True)


def _wrong_products(key: FactorisationKey) -> dict[str, FactorisationKey]:
    graph = key.parents
    conditions = {
        "priors-left-out": {x: graph[x] for x in graph if graph[x]},
        "children-as-conditions": {x: children(graph, x) for x in graph},
        "ancestors-as-conditions": {x: tuple(sorted(ancestry(graph, graph[x]))) for x in graph},
        "no-conditions": dict.fromkeys(graph, ()),
    }
    wrong = {slip: replace(key, parents=parents) for slip, parents in conditions.items()}
    return {slip: other for slip, other in wrong.items() if other.factors != key.factors}


def _entry(p: Params, work: Work, key: FactorisationKey, event: Event, ask: Ask) -> Ref:
    network, all_true = p.network, dict.fromkeys(event, TRUE)
    slips = {
        "priors-left-out": product(entry(network, x, event) for x in event if network.graph[x]),
        "no-complement": product(entry(network, x, {**event, x: TRUE}) for x in event),
        "top-row": product(entry(network, x, {**all_true, x: event[x]}) for x in event),
    }
    own = Basis("factorisation", key.entries(network, event)) if event is not p.partial else None
    factors = [entry(network, x, event) for x in event]
    return work.chance(
        "entry",
        chance_label(event),
        product(factors),
        ask=ask,
        also=roughest_orders(work, factors),
        slips=slips,
        basis=own,
        event=event,
    )


def _sum(p: Params, work: Work, node: str, first: Ref, second: Ref) -> None:
    rest = {other: state for other, state in p.event.items() if other != node}
    # A node without children can also just be left out of the product.
    is_leaf = not children(p.network.graph, node)
    direct = roughest_orders(work, (entry(p.network, x, rest) for x in rest)) if is_leaf else []
    slips = {"term-left-out": first, "cases-averaged": (first + second) / 2}
    work.chance("summed", chance_label(rest), first + second, ask="final", slips=slips, also=direct)


def lecture() -> dict[str, Params]:
    return {"burglary": Params(*BURGLARY, {"J": TRUE, "M": TRUE, "A": TRUE, "B": FALSE, "E": FALSE})}


EXERCISE = Exercise(
    "joint",
    minutes=8,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        "scenario": Option("The story", SCENARIOS),
        "form": Option("Whether the factorisation is in variables or in values", ("variables", "values")),
        **data_options("network"),
    },
)
