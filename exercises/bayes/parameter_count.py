"""How many numbers a network needs, against the full joint and the bound n·2^k."""

from dataclasses import dataclass, field

from exercises.scenarios.networks import BURGLARY, SCENARIOS, SPRINKLER, NetworkScenario
from exercises.scenarios.settings import data_options, take_network
from exercises.working.parameters import count_step, joint_step, network_step, table_step
from kiai_engine.bayes.counting import Sizes
from kiai_engine.errors import ModelError
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.expressions import Ref, op
from kiai_engine.latex import word
from kiai_engine.work import Work
from templates.words import labels


@dataclass(frozen=True)
class Params:
    scenario: NetworkScenario
    node: str
    """The one whose table is counted first."""
    sizes: Sizes = field(default_factory=dict)
    added: tuple[list[str], str] | None = None
    """The parents and the child of a new variable."""
    large: tuple[int, int] | None = None
    """The n and k of another network."""


def draw(rng: Draw) -> Params:
    setting, form = take_network(rng, rng.option("scenario")), rng.option("form", shared="boolean")
    if rng.shared and form != "boolean":
        raise ModelError("the form many-valued changes the network; leave out the option form")
    scenario = setting.scenario
    graph, order = scenario.graph, list(scenario.graph)
    node = rng.choice([x for x in graph if graph[x]])
    large = rng.randint(12, 32), rng.randint(3, 7)
    if sizes := setting.many_valued:
        return Params(scenario, node, sizes, large=large)
    if form == "many-valued" and not rng.is_given("network"):
        finer = [rng.choice(graph[node]), rng.choice([x for x in graph if x not in graph[node]])]
        return Params(scenario, node, {x: rng.randint(3, 5) for x in order if x in finer}, large=large)
    # With its parents before its child in the network's own order, the new variable makes no cycle.
    *parents, child = sorted(rng.sample(order, rng.randint(2, min(4, len(order)))), key=order.index)
    return Params(scenario, node, added=(parents, child), large=large)


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words, labels("parameter-count"))
    graph = p.scenario.graph
    table = table_step(work, graph, p.node, p.sizes, ask=True)
    network = network_step(work, graph, p.sizes, {p.node: table}, ask="final")
    joint_step(work, "joint-numbers", [p.sizes.get(x, 2) for x in graph], ask="final")
    if p.added:
        _add_variable(work, network, len(p.added[0]), len(graph[p.added[1]]))
    if p.large:
        n, k = work.given("n", p.large[0]), work.given("k", p.large[1])
        slips = {"every-column": n * 2 ** (k + 1), "rows-added": n * 2 * k, "one-table": 2**k}
        count_step(work, "bound", word("bound"), n * 2**k, slips, ask="final")
        joint_step(work, "large-joint", [2] * p.large[0], ask=True)


def _add_variable(work: Work, network: Ref, parents: int, parents_of_child: int) -> None:
    own, old, new = (op("^", 2, k) for k in (parents, parents_of_child, parents_of_child + 1))
    slips = {"child-unchanged": network + own, "old-table-kept": network + own + new}
    count_step(work, "added", word("new"), network + own + (new - old), slips, ask="final", rule="")


def lecture() -> dict[str, Params]:
    return {"burglary": Params(BURGLARY[0], "A", large=(20, 5)), "sprinkler": Params(SPRINKLER[0], "W")}


EXERCISE = Exercise(
    "parameter-count",
    minutes=7,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        "scenario": Option("The story", SCENARIOS),
        "form": Option("True/false variables, or some with more values", ("boolean", "many-valued")),
        **data_options("network", "form"),
    },
)
