"""Clustering: merging nodes into one with a larger table, so that the network becomes a polytree."""

from collections.abc import Sequence
from itertools import combinations, product
from math import prod

from kiai_engine.bayes.counting import network_numbers
from kiai_engine.bayes.graph import Graph, ancestry, check_distinct, is_polytree, looped
from kiai_engine.bayes.inference import check_size
from kiai_engine.bayes.network import BOOLEAN, LETTERS, Network, Variable
from kiai_engine.errors import ModelError
from kiai_engine.exact import ONE

MOST_LOOPED = 12
"""The most nodes on loops among which a smallest merge is searched."""


def merged_name(nodes: Sequence[str]) -> str:
    return "+".join(nodes)


def merged_graph(graph: Graph, nodes: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """The graph with one node, such as S+R, that has the parents and the children of all these nodes."""
    _check_mergeable(graph, nodes)
    renamed = {node: merged_name(nodes) if node in nodes else node for node in graph}
    merged: dict[str, tuple[str, ...]] = {}
    for node, name in renamed.items():
        parents = (*merged.get(name, ()), *(renamed[parent] for parent in graph[node]))
        merged[name] = tuple(parent for parent in dict.fromkeys(parents) if parent != name)
    return merged


def can_merge(graph: Graph, nodes: Sequence[str]) -> bool:
    """Whether these are several nodes, and merging them makes no cycle."""
    return len(nodes) > 1 and not _between(graph, nodes)


def leaves_polytree(graph: Graph, nodes: Sequence[str]) -> bool:
    return can_merge(graph, nodes) and is_polytree(merged_graph(graph, nodes))


def merged_numbers(graph: Graph, nodes: Sequence[str]) -> int:
    """How many numbers the network needs after the merge, for true/false variables."""
    return network_numbers(merged_graph(graph, nodes), {merged_name(nodes): 1 << len(nodes)})


def smallest_merges(graph: Graph) -> tuple[tuple[str, ...], ...]:
    """Every set of the fewest nodes that leaves a polytree when it becomes one node. A polytree has none."""
    core = looped(graph)
    if len(core) > MOST_LOOPED:
        raise ModelError(f"its loops have {len(core)} nodes, and merges are searched among {MOST_LOOPED}")
    for size in range(2, len(core) + 1):
        if found := tuple(nodes for nodes in combinations(core, size) if leaves_polytree(core, nodes)):
            return found
    return ()


def merged_states(network: Network, nodes: Sequence[str]) -> dict[str, dict[str, str]]:
    """What each state of the merged node stands for: TT, TF, FT and FF, or states joined by +."""
    short = all(network[node].states == BOOLEAN for node in nodes)
    return {
        "".join(map(LETTERS.__getitem__, event.values())) if short else "+".join(event.values()): event
        for event in network.events(nodes)
    }


def merge(network: Network, nodes: Sequence[str]) -> Network:
    """The same joint, with these nodes as one."""
    graph, merged = merged_graph(network.graph, nodes), merged_name(nodes)
    members = {name: nodes if name == merged else [name] for name in graph}
    for name, parents in graph.items():
        check_size(network, [node for part in (*parents, name) for node in members[part]])
    meanings = {name: {state: {name: state} for state in network[name].states} for name in network}
    meanings[merged] = merged_states(network, nodes)

    def variable(name: str) -> Variable:
        table = {}
        for row in product(*(meanings[parent] for parent in graph[name])):
            known: dict[str, str] = {}
            for parent, state in zip(graph[name], row, strict=True):
                known |= meanings[parent][state]
            table[row] = tuple(
                prod((network[node].chance(known | own) for node in members[name]), start=ONE)
                for own in meanings[name].values()
            )
        return Variable(name, tuple(meanings[name]), graph[name], table)

    return Network(map(variable, graph))


def _check_mergeable(graph: Graph, nodes: Sequence[str]) -> None:
    check_distinct(graph, nodes)
    if len(nodes) < 2:
        raise ModelError("merging takes at least two nodes")
    if merged_name(nodes) in graph:
        raise ModelError(f"there is already a variable called {merged_name(nodes)}")
    if between := _between(graph, nodes):
        raise ModelError(
            f"{between[0]} lies between {' and '.join(nodes)}, which makes a cycle; merge it too"
        )


def _between(graph: Graph, nodes: Sequence[str]) -> list[str]:
    """The other nodes that are a child of one of these, and an ancestor of another."""
    above = ancestry(graph, nodes).difference(nodes)
    return [node for node in graph if node in above and not set(graph[node]).isdisjoint(nodes)]
