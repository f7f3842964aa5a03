"""Which entries the tables of a network have, and which of them a query needs."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from kiai_engine.bayes.graph import Graph, check_distinct, check_nodes, separated
from kiai_engine.bayes.network import BOOLEAN, Event

_TABLE = "\0table"
"""The name of an extra parent that stands for the numbers in a node's table."""


class Entry(NamedTuple):
    """The one number in a row of the table of a true/false node."""

    node: str
    row: Event
    """The states of its parents."""


def table_entries(graph: Graph, node: str, given: Event | None = None) -> Iterator[Entry]:
    """The rows of a table that agree with the evidence, in the lectures' order: TT, TF, FT, FF."""
    check_nodes(graph, [node])
    states = ([given[parent]] if given and parent in given else BOOLEAN for parent in graph[node])
    return (Entry(node, dict(zip(graph[node], row, strict=True))) for row in product(*states))


def needed_tables(graph: Graph, node: str, given: Event) -> list[str]:
    """The nodes whose table can change P(node | given). The others sum to 1, or cancel in normalising."""
    check_distinct(graph, [node, *given])
    return [
        other
        for other, parents in graph.items()
        if not separated({**graph, other: (*parents, _TABLE), _TABLE: ()}, [_TABLE], [node], given)
    ]


def needed_entries(graph: Graph, node: str, given: Event) -> list[Entry]:
    """The entries that can change P(node | given)."""
    return [x for other in needed_tables(graph, node, given) for x in table_entries(graph, other, given)]
