"""The worked solution for independence by the arrows: which paths are open, and what follows."""

from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from exercises.working.notation import symbol
from kiai_engine.bayes.graph import Graph
from kiai_engine.bayes.independence import Claim, Junction, Path, paths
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


def listed_paths(graph: Graph, claim: Claim) -> list[tuple[str, Tex, Path]]:
    """Each with its number, and as it is printed."""
    found = paths(graph, claim.node, claim.other, claim.given)
    return [(str(number), _drawn(graph, path), path) for number, path in enumerate(found, 1)]


def judge_claim(work: Work, graph: Graph, claim: Claim, name: str | None = None) -> None:
    """The verdict. With a `name`, a part of that name first asks which paths are open."""
    listed = listed_paths(graph, claim)
    found = {number: path for number, _, path in listed}

    def still_open(blocks: _Blocks) -> list[str]:
        return [number for number, path in found.items() if _is_open(path, blocks)]

    right = [number for number, path in found.items() if not path.blockers]
    wrong = {slip: still_open(blocks) for slip, blocks in _WRONG_RULES.items()}
    if name:
        key = SetKey.of(found, right)
        work.ask(name, key, slips=key.mistakes(wrong), claim=claim, paths=listed)
    work.pick(
        "claim",
        ("yes", "no"),
        _verdict(right),
        slips={slip: _verdict(numbers) for slip, numbers in wrong.items()},
        ask="final",
        points=HALF if name else 1,
        basis=Basis(name, outcomes(list(found), _verdict)) if name else None,
        stands_alone=not name,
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
    steps = ((r" \to " if a in graph[b] else r" \gets ") + symbol(b) for a, b in pairwise(path.nodes))
    return Tex(symbol(path.nodes[0]) + "".join(steps))
