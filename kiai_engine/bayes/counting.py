"""How many numbers a model needs. The last entry of each row follows from the others, and is not counted."""

from collections.abc import Mapping
from math import prod

from kiai_engine.bayes.graph import Graph, check_nodes

Sizes = Mapping[str, int]
"""The number of states per node. A node that is left out is true or false."""


def table_numbers(graph: Graph, node: str, sizes: Sizes | None = None) -> int:
    check_nodes(graph, [node])
    sizes = sizes or {}
    return (sizes.get(node, 2) - 1) * prod(sizes.get(parent, 2) for parent in graph[node])


def network_numbers(graph: Graph, sizes: Sizes | None = None) -> int:
    return sum(table_numbers(graph, node, sizes) for node in graph)


def joint_numbers(graph: Graph, sizes: Sizes | None = None) -> int:
    sizes = sizes or {}
    return prod(sizes.get(node, 2) for node in graph) - 1


def bound(nodes: int, most_parents: int) -> int:
    """n·2^k numbers are enough for n true/false nodes with at most k parents each."""
    return nodes << most_parents
