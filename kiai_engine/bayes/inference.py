"""Exact answers to queries, by variable elimination."""

from collections.abc import Collection, Iterable, Sequence
from math import prod
from typing import Literal, TypeAlias

from kiai_engine.bayes import factors
from kiai_engine.bayes.graph import Graph, ancestry, check_distinct, check_nodes
from kiai_engine.bayes.network import Event, Network, describe
from kiai_engine.errors import ModelError
from kiai_engine.exact import ZERO, Rational

MAX_FACTOR = 1_000_000
"""The most entries that one step of an elimination may multiply out."""

JointTable: TypeAlias = dict[tuple[str, ...], Rational]
QueryKind: TypeAlias = Literal["diagnostic", "causal", "intercausal", "mixed"]


def joint(network: Network, event: Event) -> Rational:
    """P(event), for states of some or all of the variables."""
    network.check(event)
    relevant = _relevant(network, event)
    (weight,) = _eliminate(network, relevant, (), event)
    return Rational(weight, prod(network.whole(name).scale for name in relevant))


def joint_table(network: Network, names: Sequence[str]) -> JointTable:
    """The probability of every combination of states of these variables."""
    check_distinct(network.graph, names)
    check_size(network, names)
    weights = _eliminate(network, _relevant(network, names), tuple(names), {})
    total = sum(weights)
    return {row: Rational(weight, total) for row, weight in zip(network.rows(names), weights, strict=True)}


def query(network: Network, event: Event, given: Event | None = None) -> Rational:
    """P(event | given)."""
    given = given or {}
    network.check(event)
    if len(event) == 1:
        ((variable, state),) = event.items()
        return distribution(network, variable, given)[state]
    evidence = joint(network, given)
    if not evidence:
        raise impossible(given)
    if any(given.get(name, state) != state for name, state in event.items()):
        return ZERO
    return joint(network, {**given, **event}) / evidence


def distribution(network: Network, variable: str, given: Event | None = None) -> dict[str, Rational]:
    """P(variable | given), per state."""
    given = given or {}
    check_nodes(network.graph, [variable])
    network.check(given)
    states = network[variable].states
    others = {name: state for name, state in given.items() if name != variable}
    weights = _eliminate(network, _relevant(network, [variable, *given]), (variable,), others)
    if variable in given:
        weights = [x if state == given[variable] else 0 for state, x in zip(states, weights, strict=True)]
    total = sum(weights)
    if not total:
        raise impossible(given)
    return {state: Rational(weight, total) for state, weight in zip(states, weights, strict=True)}


def elimination_order(
    network: Network, variables: Collection[str], given: Collection[str] = ()
) -> tuple[str, ...]:
    """The order in which the hidden variables of a query are summed out. Only ancestors take part."""
    check_nodes(network.graph, [*variables, *given])
    return tuple(_order(network, _relevant(network, [*variables, *given]), variables, given))


def query_kind(graph: Graph, variable: str, evidence: Collection[str]) -> QueryKind:
    """Which of the lecture's four kinds a query is.

    Causal if all evidence lies above the variable (or there is none), diagnostic if all lies below it,
    intercausal if it consists of effects and other causes of those effects, and otherwise mixed.
    """
    check_nodes(graph, [variable, *evidence])
    if variable in evidence:
        raise ModelError(f"{variable} is both asked and given; leave it out of the evidence")
    observed, causes = set(evidence), ancestry(graph, [variable])
    effects = {node for node in observed if variable in ancestry(graph, [node])}
    if observed <= causes:
        return "causal"
    if observed == effects:
        return "diagnostic"
    return "intercausal" if observed <= ancestry(graph, effects) - causes else "mixed"


def check_size(network: Network, names: Collection[str]) -> None:
    """Refuse a table over these variables that would be too large to write out."""
    if prod(network.sizes[name] for name in names) > MAX_FACTOR:
        raise ModelError(f"a table over {', '.join(names)} would have more than {MAX_FACTOR:,} entries")


def impossible(evidence: Event) -> ModelError:
    return ModelError(f"the evidence {describe(evidence)} is impossible: its probability is 0")


def _relevant(network: Network, names: Iterable[str]) -> dict[str, int]:
    """The variables that do not sum to 1 by themselves, with their numbers of states."""
    found = ancestry(network.graph, names)
    return {name: size for name, size in network.sizes.items() if name in found}


def _eliminate(network: Network, sizes: dict[str, int], kept: tuple[str, ...], given: Event) -> list[int]:
    """Whole numbers in proportion to P(kept, given)."""
    order = _order(network, sizes, kept, given)
    last = len(order)
    turn = dict.fromkeys(kept, last) | {name: index for index, name in enumerate(order)}
    buckets: list[list[factors.Factor]] = [[] for _ in range(last + 1)]

    def put(factor: factors.Factor) -> None:
        buckets[min(map(turn.__getitem__, factor.strides), default=last)].append(factor)

    for name in sizes:
        put(factors.of_table(network, name, given))
    for name, bucket in zip(order, buckets, strict=False):
        put(factors.sum_out(bucket, name, sizes))
        bucket.clear()
    return list(factors.multiply(buckets[last], kept, sizes))


def _order(
    network: Network, sizes: dict[str, int], kept: Collection[str], given: Collection[str]
) -> list[str]:
    """Each time the variable that makes the smallest factor. Too large a factor is refused here."""
    scopes: dict[str, set[str]] = {name: set() for name in sizes if name not in given}
    for name in sizes:
        family = {name, *network.graph[name]}.difference(given)
        for member in family:
            scopes[member] |= family
    size_of = sizes.__getitem__
    costs = {name: prod(map(size_of, scope)) for name, scope in scopes.items() if name not in kept}
    order = []
    while costs:
        name = min(costs, key=costs.__getitem__)
        if costs.pop(name) > MAX_FACTOR:
            raise ModelError(
                f"the network is too dense for this query: summing out {name} takes a table over "
                f"{len(scopes[name])} variables, with more than {MAX_FACTOR:,} entries"
            )
        order.append(name)
        for other in scopes[name] & costs.keys():
            scopes[other] |= scopes[name]
            scopes[other].remove(name)
            costs[other] = prod(map(size_of, scopes[other]))
    return order
