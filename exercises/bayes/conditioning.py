"""Conditioning: answer a query in each copy of a network and combine; and find a smallest cutset."""

from dataclasses import dataclass
from functools import cache
from random import Random

from exercises.bayes.conditioning_working import condition_on, find_cutset
from exercises.scenarios.loops import LOOPED
from exercises.scenarios.networks import SPRINKLER, NetworkScenario, draw_network
from exercises.working.notation import chance_label
from kiai_engine.bayes.graph import Graph, children, looped
from kiai_engine.bayes.inference import query
from kiai_engine.bayes.network import BOOLEAN, TRUE, Event, Network
from kiai_engine.exact import Rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.expressions import Ref
from kiai_engine.freezing import require
from kiai_engine.latex import Tex
from kiai_engine.work import Work

_Query = tuple[NetworkScenario, str, str, tuple[str, ...]]
"""A story, the top and the bottom of its loop, and the evidence."""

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
def _queries(with_evidence: bool) -> list[_Query]:
    """Those for which each copy takes work, but not too much."""
    found: list[_Query] = []
    for scenario in LOOPED:
        loop, shape = looped(scenario.graph), draw_network(Random(0), scenario)
        top, *_, bottom = sorted(loop, key=lambda node: len(loop[node]))
        for seen in [(x,) for x in children(loop, top) if x != bottom] if with_evidence else [()]:
            work, given = Work(), dict.fromkeys(seen, TRUE)
            answers = condition_on(work, shape, top, bottom, given)
            if isinstance(answers[0], Ref) and len(work.steps) <= _MOST_STEPS:
                found.append((scenario, top, bottom, seen))
    return found


def draw(rng: Draw) -> Params:
    scenario, top, bottom, seen = rng.choice(_queries(rng.option("form") == "evidence"))
    network, given = draw_network(rng, scenario), {node: rng.choice(BOOLEAN) for node in seen}
    true, false = (query(network, {bottom: TRUE}, {top: state, **given}) for state in BOOLEAN)
    require(abs(true - false) >= _LEAST_GAP, "the copies nearly agree")
    return Params(scenario, network, top, bottom, given, _tangle(rng))


def _tangle(rng: Draw) -> Graph:
    """Eight nodes with three loops. Parents are near in the order, which keeps the picture clear."""
    nodes, counts = rng.sample("12345678", 8), [0, 1, *rng.sample([1, 1, 1, 2, 2, 2], 6)]
    near = [nodes[max(0, place - 3) : place] for place in range(8)]
    return {node: rng.sample(x, count) for node, x, count in zip(nodes, near, counts, strict=True)}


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
    options={"form": Option("Whether the query has evidence", ("plain", "evidence"))},
)
