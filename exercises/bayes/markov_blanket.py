"""The Markov blanket of a node, and the node's probability when all else is known."""

from dataclasses import dataclass
from math import prod

from exercises.scenarios.loops import LARGE
from exercises.scenarios.networks import BURGLARY, NetworkScenario
from exercises.scenarios.settings import data_options, take_network
from exercises.working.notation import chance_label, entry, literal, literals
from kiai_engine.bayes.graph import ancestry, children
from kiai_engine.bayes.independence import markov_blanket
from kiai_engine.bayes.network import BOOLEAN, FALSE, TRUE, Event, Network
from kiai_engine.bayes.sampling import prior_sample
from kiai_engine.exact import Rational
from kiai_engine.exercise import Draw, Exercise, Option, hundredths
from kiai_engine.expressions import Const, Ref, product, total
from kiai_engine.freezing import require
from kiai_engine.keys.sets import SetKey
from kiai_engine.latex import Tex
from kiai_engine.work import Ask, Work

_ROUNDABLE = Rational(6, 100)
_MOST_STATES = 5


@dataclass(frozen=True)
class Params:
    scenario: NetworkScenario
    network: Network
    warm_up: str
    """The node of which only the blanket is asked."""
    node: str
    given: Event

    @property
    def evidence(self) -> Tex:
        return literals(self.given)


def draw(rng: Draw) -> Params:
    setting = take_network(rng, rng.option("scenario"))
    scenario, network, graph = setting.scenario, setting.network, setting.scenario.graph
    parents = [x for x in graph if children(graph, x)]
    # With neither a co-parent nor a second child there is only Bayes' rule to practise.
    busy = [x for x in parents if sum(len(graph[child]) for child in children(graph, x)) > 1]
    node = rng.once.choice(busy or parents)
    require(network.sizes[node] <= _MOST_STATES, "the node has too many states")
    require(len(parents) > 1, "only one variable has children")
    warm_up = rng.choice([x for x in parents if x != node])
    # Sampled evidence is likely evidence, which keeps the products large enough to round safely.
    world = prior_sample(network, hundredths(rng, 1, 99, len(graph))).event
    # After a missed complement, too, the products must be large enough to carry on with.
    slipped = (_uncomplemented(network, {**world, node: state}, node) for state in network[node].states)
    rng.prefer(sum(prod(x.value for x in row) for row in slipped) >= _ROUNDABLE, "a slip leaves too little")
    return Params(scenario, network, warm_up, node, {x: world[x] for x in graph if x != node})


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    _blanket(p, work, p.warm_up, True)
    _blanket(p, work, p.node, "final")
    states = p.network[p.node].states
    weights = [_weight(p, work, state) for state in states]
    label, slips = chance_label({p.node: states[0]}, p.given), {"not-normalised": weights[0]}
    work.chance("posterior", label, weights[0] / total(weights), ask="final", slips=slips)


def _blanket(p: Params, work: Work, node: str, ask: Ask) -> None:
    graph = p.scenario.graph
    parents, below, blanket = graph[node], children(graph, node), markov_blanket(graph, node)
    others = [x for x in graph if x != node]
    negated = tuple(x for x in others if p.given.get(x) == FALSE)
    key = SetKey.of(others, blanket, names=p.scenario.names, negated=negated)
    slips = {
        "co-parents-forgotten": {*parents, *below},
        "parents-as-blanket": parents,
        "siblings-included": {*blanket, *(x for x in others if not set(parents).isdisjoint(graph[x]))},
        "whole-line": {x for x in others if x in ancestry(graph, [node]) or node in ancestry(graph, [x])},
        "node-included": {*blanket, node},
    }
    mistakes = key.mistakes({slip: chosen for slip, chosen in slips.items() if chosen})
    mates = [x for x in blanket if x not in (*parents, *below)]
    work.ask("blanket", key, ask=ask, slips=mistakes, node=node, children=below, mates=mates, blanket=blanket)


def _weight(p: Params, work: Work, state: str) -> Ref:
    world, below = {**p.given, p.node: state}, children(p.scenario.graph, p.node)
    own, *others = (entry(p.network, x, world) for x in (p.node, *below))
    slips = {
        "parents-only": own,
        "own-table-left-out": product(others),
        "child-left-out": product([own, *others[:-1]]) if others[1:] else None,
        "no-complement": product(_uncomplemented(p.network, world, p.node)),
    }
    value, first = literal(p.node, state), state == p.network[p.node].states[0]
    expr = product([own, *others])
    return work.chance("weight", f"f({value})", expr, ask=True, slips=slips, first=first, value=value)


def _uncomplemented(network: Network, world: Event, node: str) -> list[Const]:
    """The factors, with each child's taken straight from its table."""
    below = {x: TRUE if network[x].states == BOOLEAN else world[x] for x in children(network.graph, node)}
    return [entry(network, node, world), *(entry(network, x, {**world, x: below[x]}) for x in below)]


def lecture() -> dict[str, Params]:
    return {"burglary": Params(*BURGLARY, "B", "A", {"B": FALSE, "E": FALSE, "J": TRUE, "M": TRUE})}


EXERCISE = Exercise(
    "markov-blanket",
    minutes=8,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={"scenario": Option("The story", LARGE), **data_options("network")},
)
