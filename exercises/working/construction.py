"""Why an order of the nodes forces the parents that it does. Its words are in `common/construction.md`."""

from collections.abc import Sequence

from kiai_engine.bayes.construction import forced_parents
from kiai_engine.bayes.graph import Graph
from kiai_engine.bayes.independence import Path, paths


def open_ways(graph: Graph, order: Sequence[str]) -> dict[str, dict[str, list[Path]]]:
    """The open paths between each node and each parent that it gets, given the other earlier nodes."""
    return {
        node: {parent: _open_paths(graph, order, node, parent) for parent in parents}
        for node, parents in forced_parents(graph, order).items()
    }


def _open_paths(graph: Graph, order: Sequence[str], node: str, parent: str) -> list[Path]:
    given = [x for x in order[: order.index(node)] if x != parent]
    return [path for path in paths(graph, parent, node, given) if not path.blockers]
