"""The worked solution for independence by the arrows: which paths are open, and what follows."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from kiai_engine.bayes.graph import Graph
from kiai_engine.bayes.independence import Junction, Path, paths
from kiai_engine.exact import HALF
from kiai_engine.keys.sets import SetKey, outcomes
from kiai_engine.latex import Tex
from kiai_engine.variant import Basis
from kiai_engine.work import Work

_Blocks = Callable[[Junction], bool]

_WRONG_RULES: Mapping[str, _Blocks] = {
    "descendant-forgotten": lambda x: x.node not in x.observed if x.kind == "collider" else x.blocks,
    "effect-blocks": lambda x: x.kind == "collider" or x.blocks,
    "effect-as-chain": lambda x: x.node in x.observed,
    "evidence-passed": lambda x: x.kind == "collider" and x.blocks,
}


@dataclass(frozen=True)
class Claim:
    """That `node` is independent of `other`, given the evidence."""

    node: str
    other: str
    given: tuple[str, ...]


def judge_claim(work: Work, graph: Graph, claim: Claim, name: str) -> None:
    """Two parts. `name` tells them from those of another claim."""
    found = dict(zip("123456789", paths(graph, claim.node, claim.other, claim.given), strict=False))

    def still_open(blocks: _Blocks) -> list[str]:
        return [number for number, path in found.items() if _is_open(path, blocks)]

    right = [number for number, path in found.items() if not path.blockers]
    wrong = {slip: still_open(blocks) for slip, blocks in _WRONG_RULES.items()}
    key = SetKey.of(found, right)
    listed = [(number, _drawn(graph, path), path) for number, path in found.items()]
    work.ask(name, key, slips=key.mistakes(wrong), claim=claim, paths=listed)
    work.pick(
        "claim",
        ("yes", "no"),
        _verdict(right),
        slips={slip: _verdict(numbers) for slip, numbers in wrong.items()},
        ask="final",
        points=HALF,
        basis=Basis(name, outcomes(key.members, _verdict)),
        claim=claim,
        paths=listed,
    )


def find_separated(
    work: Work, graph: Graph, names: Mapping[str, str], node: str, given: Sequence[str]
) -> None:
    """One part: every variable that is independent of the node."""
    found = {other: paths(graph, node, other, given) for other in graph if other not in (node, *given)}
    routes = {
        other: next((_drawn(graph, path) for path in its if not path.blockers), None)
        for other, its in found.items()
    }
    right = [other for other, route in routes.items() if route is None]
    wrong = {
        slip: [other for other, its in found.items() if not any(_is_open(path, blocks) for path in its)]
        for slip, blocks in _WRONG_RULES.items()
    }
    key = SetKey.of(found, right, names=names)
    work.ask(
        "separated",
        key,
        ask="final",
        slips=key.mistakes(wrong),
        points=2,
        node=node,
        given=given,
        routes=routes,
    )


def _is_open(path: Path, blocks: _Blocks) -> bool:
    return not any(map(blocks, path.junctions))


def _verdict(open_paths: Sequence[str]) -> str:
    return "no" if open_paths else "yes"


def _drawn(graph: Graph, path: Path) -> Tex:
    steps = (rf" \to {b}" if a in graph[b] else rf" \gets {b}" for a, b in pairwise(path.nodes))
    return Tex(path.nodes[0] + "".join(steps))
