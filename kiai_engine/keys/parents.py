"""The key of the parents of each node, in a network that is built in a given order or from a story."""

from kiai_engine.bayes.graph import Graph
from kiai_engine.keys.base import BaseKey, Namer


class ParentsKey(BaseKey, frozen=True, tag="parents"):
    wide = True

    parents: dict[str, tuple[str, ...]]
    """The nodes with their parents, in the order in which they are added."""
    names: dict[str, str]
    """The English name of each letter."""
    is_causal: bool = False
    """Whether the arrows come from a story, so that the student was given no order."""

    def answer(self, name: Namer = str) -> str:
        return written(self.parents)


def written(graph: Graph) -> str:
    return "; ".join(f"{node}: {', '.join(parents) or '-'}" for node, parents in graph.items())


def follows_a_pattern(graph: Graph) -> bool:
    """Whether the order alone gives these parents: none, all earlier nodes, the one before, or the first."""
    order = list(graph)
    patterns = (slice(0), slice(None), slice(-1, None), slice(1))
    return any(
        all(set(graph[node]) == set(order[:place][pattern]) for place, node in enumerate(order))
        for pattern in patterns
    )
