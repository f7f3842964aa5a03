"""Conditioning: answer a query in each copy of a network and combine; and find a smallest cutset."""

from dataclasses import dataclass
from functools import cache

from exercises.bayes.conditioning_working import condition_on, find_cutset
from exercises.scenarios.loops import LOOPED
from exercises.scenarios.networks import SPRINKLER, NetworkScenario
from exercises.scenarios.settings import data_options, take_network
from exercises.scenarios.shapes import draw_shape
from exercises.working.notation import chance_label
from kiai_engine.bayes.conditioning import is_cutset
from kiai_engine.bayes.graph import Graph, children, looped
from kiai_engine.bayes.inference import query
from kiai_engine.bayes.network import BOOLEAN, TRUE, Event, Network, boolean
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.expressions import Ref
from kiai_engine.freezing import require
from kiai_engine.latex import Tex
from kiai_engine.work import Work

_Query = tuple[str, str, tuple[str, ...]]
"""The top and the bottom of a loop, and the evidence."""

_MOST_STEPS = 7
# Between copies that nearly agree, wrong weights would not show.
_LEAST_GAP = Rational(15, 100)


@dataclass(frozen=True)
class Params:
    scenario: NetworkScenario
    network: Network
    fixed: str
    node: str
    given: Event
    tangle: Graph | None
    """The network whose cutset is asked. Without one, another cutset of the story's network is."""

    @property
    def query(self) -> Tex:
        return chance_label({self.node: TRUE}, self.given)


@cache
def _queries(arrows: tuple[tuple[str, tuple[str, ...]], ...], with_evidence: bool) -> list[_Query]:
    """Those for which each copy takes work, but not too much. The top of the loop must be a root."""
    graph = dict(arrows)
    if len(loop := looped(graph)) < 3:
        return []
    top, *_, bottom = sorted(loop, key=lambda node: len(loop[node]))
    if graph[top] or not is_cutset(graph, [top]):
        return []
    shape = Network(boolean(x, parents, [Rational(1, 3)] * 2 ** len(parents)) for x, parents in arrows)
    found: list[_Query] = []
    for seen in [(x,) for x in children(loop, top) if x != bottom] if with_evidence else [()]:
        work = Work()
        answers = condition_on(work, shape, top, bottom, dict.fromkeys(seen, TRUE))
        if isinstance(answers[0], Ref) and len(work.steps) <= _MOST_STEPS:
            found.append((top, bottom, seen))
    return found


def _queries_of(scenario: NetworkScenario, with_evidence: bool) -> list[_Query]:
    return _queries(tuple(scenario.graph.items()), with_evidence)


def draw(rng: Draw) -> Params:
    with_evidence = rng.option("form") == "evidence"
    story = rng.choice([x for x in LOOPED for _ in _queries_of(x, with_evidence)])
    setting = take_network(rng, story, true_or_false=True)
    scenario = setting.scenario
    if not any(_queries_of(scenario, x) for x in (True, False)):
        raise ModelError("this exercise needs a network with a short loop that starts at a root")
    require(bool(queries := _queries_of(scenario, with_evidence)), "the network has no such query")
    top, bottom, seen = rng.choice(queries)
    network, given = setting.network, {node: rng.choice(BOOLEAN) for node in seen}
    require(all(query(network, {top: x, **given}) > 0 for x in BOOLEAN), "a copy is impossible")
    true, false = (query(network, {bottom: TRUE}, {top: state, **given}) for state in BOOLEAN)
    rng.prefer(abs(true - false) >= _LEAST_GAP, "the copies nearly agree")
    return Params(scenario, network, top, bottom, given, draw_shape(rng, (1, 1, 1, 2, 2, 2), scenario.graph))


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    condition_on(work, p.network, p.fixed, p.node, p.given)
    if p.tangle:
        find_cutset(work, p.tangle, sorted(p.tangle), {})
    else:
        find_cutset(work, p.scenario.graph, sorted(set(p.network) - {p.fixed}), p.scenario.names)


def lecture() -> dict[str, Params]:
    return {"cloudy": Params(*SPRINKLER, "C", "W", {}, None)}


EXERCISE = Exercise(
    "conditioning",
    minutes=15,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        "form": Option("Whether the query has evidence", ("plain", "evidence")),
        **data_options("network"),
    },
)
