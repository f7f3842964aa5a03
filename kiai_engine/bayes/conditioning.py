"""Conditioning: fixing the nodes of a cutset, so that each copy of the network is a polytree."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, count
from math import comb

from kiai_engine.bayes.graph import Graph, check_distinct, check_nodes, is_polytree, looped
from kiai_engine.bayes.inference import check_size, impossible, joint, query
from kiai_engine.bayes.network import Event, Network, Variable
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational

MAX_CANDIDATES = 50_000
"""The most sets of one size that the search for cutsets tries."""


@dataclass(frozen=True)
class Case:
    """One copy of the network. The answer to the query is the sum of weight times answer."""

    fixed: Event
    weight: Rational
    """P(fixed | evidence), which is the prior only if the evidence says nothing about the cutset."""
    answer: Rational
    """P(query | fixed, evidence)."""


def cut(graph: Graph, nodes: Collection[str]) -> dict[str, tuple[str, ...]]:
    """The graph without the arrows that leave these nodes. Fixing a common effect breaks no loop."""
    check_nodes(graph, nodes)
    return {
        node: tuple(parent for parent in parents if parent not in nodes) for node, parents in graph.items()
    }


def is_cutset(graph: Graph, nodes: Collection[str]) -> bool:
    return is_polytree(cut(graph, nodes))


def smallest_cutsets(graph: Graph) -> tuple[tuple[str, ...], ...]:
    """Every cutset with the fewest nodes. For a polytree that is the empty one."""
    core = looped(graph)
    useful = [node for node in core if any(node in parents for parents in core.values())]
    for size in count():
        if comb(len(useful), size) > MAX_CANDIDATES:
            raise ModelError(
                f"the network has too many loops to list its cutsets: they take at least {size} of "
                f"{len(useful)} nodes, which is over {MAX_CANDIDATES:,} sets to try"
            )
        found = tuple(nodes for nodes in combinations(useful, size) if is_cutset(core, nodes))
        if found:
            break
    return found


def condition(network: Network, fixed: Event) -> Network:
    """The copy in which children keep only the rows for the fixed states.

    A fixed node keeps its own table, and so still tells about its parents: give `fixed` as evidence.
    """
    network.check(fixed)

    def restricted(variable: Variable, parents: tuple[str, ...]) -> Variable:
        table = {tuple(event.values()): variable.row({**event, **fixed}) for event in network.events(parents)}
        return replace(variable, parents=parents, table=table)

    return Network(restricted(network[name], parents) for name, parents in cut(network.graph, fixed).items())


def cases(
    network: Network, cutset: Sequence[str], event: Event, given: Event | None = None
) -> tuple[Case, ...]:
    """P(event | given) in each copy that the evidence leaves possible."""
    given = given or {}
    check_distinct(network.graph, cutset)
    check_size(network, cutset)
    network.check(given)
    possible = []
    for fixed in network.events(cutset):
        copy, known = condition(network, fixed), {**fixed, **given}
        if fixed.items() <= known.items() and (weight := joint(copy, known)):
            possible.append((fixed, weight, query(copy, event, known)))
    if not possible:
        raise impossible(given)
    total = sum(weight for _, weight, _ in possible)
    return tuple(Case(fixed, weight / total, answer) for fixed, weight, answer in possible)
