"""What the arrows of a network say, without its numbers."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import combinations

from kiai_engine.errors import ModelError

Graph = Mapping[str, Sequence[str]]
"""The parents of each node."""


def check_nodes(graph: Graph, nodes: Iterable[str]) -> None:
    for node in nodes:
        if node not in graph:
            raise ModelError(f"there is no variable {node!r}; the variables are {', '.join(graph)}")


def children(graph: Graph, node: str) -> tuple[str, ...]:
    return tuple(child for child, parents in graph.items() if node in parents)


def ancestry(graph: Graph, nodes: Iterable[str]) -> set[str]:
    """The nodes and all their ancestors: the only ones that matter to a query about them."""
    found = set(nodes)
    waiting = list(found)
    while waiting:
        new = set(graph[waiting.pop()]) - found
        found |= new
        waiting += new
    return found


def separated(
    graph: Graph, these: Collection[str], those: Collection[str], given: Collection[str] = ()
) -> bool:
    """D-separation: `given` cuts every connection in the moral graph of the nodes' ancestry."""
    neighbours: dict[str, set[str]] = {node: set() for node in ancestry(graph, [*these, *those, *given])}
    for node in neighbours:
        for one, other in combinations([node, *graph[node]], 2):
            neighbours[one].add(other)
            neighbours[other].add(one)
    reached = set(these)
    waiting = list(reached)
    while waiting:
        new = neighbours[waiting.pop()].difference(reached, given)
        reached |= new
        waiting += new
    return reached.isdisjoint(those)
