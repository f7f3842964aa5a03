"""What the arrows of a network say, without its numbers."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import combinations

from kiai_engine.errors import ModelError

Graph = Mapping[str, Sequence[str]]
"""The parents of each node."""


def as_names(names: Iterable[str]) -> tuple[str, ...]:
    """A string is one name, and not a row of letters."""
    return (names,) if isinstance(names, str) and names else tuple(names)


def check_nodes(graph: Graph, nodes: Iterable[str]) -> None:
    for node in nodes:
        if node not in graph:
            raise ModelError(f"there is no variable {node!r}; the variables are {', '.join(graph)}")


def check_distinct(graph: Graph, nodes: Sequence[str]) -> None:
    check_nodes(graph, nodes)
    if len(set(nodes)) < len(nodes):
        twice = next(node for node in nodes if nodes.count(node) > 1)
        raise ModelError(f"{twice} is named twice in {', '.join(nodes)}; name each variable once")


def children(graph: Graph, node: str) -> tuple[str, ...]:
    return tuple(child for child, parents in graph.items() if node in parents)


def neighbours(graph: Graph) -> dict[str, list[str]]:
    """The parents and then the children of each node."""
    links = {node: list(parents) for node, parents in graph.items()}
    for node, parents in graph.items():
        for parent in parents:
            links[parent].append(node)
    return links


def reachable(
    links: Mapping[str, Iterable[str]], nodes: Iterable[str], avoiding: Collection[str] = ()
) -> set[str]:
    """The nodes, and all that can be reached from them along the links."""
    found = set(nodes)
    waiting = list(found)
    while waiting:
        for node in links[waiting.pop()]:
            if node not in found and node not in avoiding:
                found.add(node)
                waiting.append(node)
    return found


def ancestry(graph: Graph, nodes: Iterable[str]) -> set[str]:
    """The nodes and all their ancestors: the only ones that matter to a query about them."""
    return reachable(graph, as_names(nodes))


def separated(
    graph: Graph, these: Collection[str], those: Collection[str], given: Collection[str] = ()
) -> bool:
    """D-separation: `given` cuts every connection in the moral graph of the nodes' ancestry."""
    these, those, given = map(as_names, (these, those, given))
    named = [*these, *those, *given]
    check_nodes(graph, named)
    moral: dict[str, set[str]] = {node: set() for node in ancestry(graph, named)}
    for node in moral:
        for one, other in combinations([node, *graph[node]], 2):
            moral[one].add(other)
            moral[other].add(one)
    return reachable(moral, these, avoiding=given).isdisjoint(those)


def looped(graph: Graph) -> dict[str, tuple[str, ...]]:
    """The loops and what joins them: all that is left when loose ends are taken away, again and again."""
    links = neighbours(graph)
    ends = [node for node in links if len(links[node]) < 2]
    for end in ends:
        for other in links.pop(end):
            links[other].remove(end)
            if len(links[other]) == 1:
                ends.append(other)
    return {node: tuple(parent for parent in graph[node] if parent in links) for node in links}


def is_polytree(graph: Graph) -> bool:
    """Whether there is at most one path between any two nodes, along or against the arrows."""
    return not looped(graph)
