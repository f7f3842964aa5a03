"""Building a network node by node, in a given order. Starting with the causes keeps it small."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import permutations, product

from kiai_engine.bayes.counting import network_numbers
from kiai_engine.bayes.graph import Graph, check_distinct, separated
from kiai_engine.bayes.inference import JointTable, joint_table
from kiai_engine.bayes.network import Network, Variable
from kiai_engine.errors import ModelError
from kiai_engine.exact import ZERO, Exact, Rational, probability

MOST_FREE_NODES = 8


def forced_parents(graph: Graph, order: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """For each node, the fewest earlier nodes that make it independent of the other earlier ones.

    `graph` is the true, causal network, whose arrows decide what is independent.
    """
    check_distinct(graph, order)
    if len(order) < len(graph):
        raise ModelError(f"the order leaves out {', '.join(node for node in graph if node not in order)}")
    return {node: _parents_among(graph, node, order[:place]) for place, node in enumerate(order)}


def _parents_among(graph: Graph, node: str, earlier: Collection[str]) -> tuple[str, ...]:
    return tuple(other for other in earlier if not separated(graph, [node], [other], set(earlier) - {other}))


def order_numbers(graph: Graph, order: Sequence[str]) -> int:
    """How many numbers the network needs that this order forces, for true/false variables."""
    return network_numbers(forced_parents(graph, order))


def completions(graph: Graph, start: Sequence[str] = ()) -> dict[tuple[str, ...], int]:
    """Every order with this start, and its `order_numbers`. The first goes on in the graph's own order."""
    check_distinct(graph, start)
    rest = [node for node in graph if node not in start]
    if len(rest) > MOST_FREE_NODES:
        raise ModelError(f"{len(rest)} nodes have too many orders to try; fix all but {MOST_FREE_NODES}")

    @cache
    def numbers(node: str, earlier: frozenset[str]) -> int:
        return 1 << len(_parents_among(graph, node, earlier))

    orders = ((*start, *end) for end in permutations(rest))
    return {x: sum(numbers(node, frozenset(x[:place])) for place, node in enumerate(x)) for x in orders}


def reorder(network: Network, order: Sequence[str]) -> Network:
    """The same joint, as the network that this order forces."""
    return Network(
        _conditional(name, network[name].states, parents, joint_table(network, [*parents, name]))
        for name, parents in forced_parents(network.graph, order).items()
    )


def from_joint(states: Mapping[str, Sequence[str]], chances: Sequence[Exact]) -> Network:
    """A full joint as a network, by the chain rule. Its rows are in the lectures' order: TT, TF, FT, FF."""
    rows = list(product(*states.values()))
    if len(chances) != len(rows) or sum(map(probability, chances)) != 1:
        raise ModelError(f"the joint of {', '.join(states)} needs {len(rows)} probabilities that sum to 1")
    names, variables = tuple(states), []
    for place, name in enumerate(names):
        marginal: JointTable = {}
        for row, chance in zip(rows, map(probability, chances), strict=True):
            marginal[row[: place + 1]] = marginal.get(row[: place + 1], ZERO) + chance
        variables.append(_conditional(name, tuple(states[name]), names[:place], marginal))
    return Network(variables)


def _conditional(
    name: str, states: tuple[str, ...], parents: tuple[str, ...], family: JointTable
) -> Variable:
    """A variable's table, from P(parents, variable). A row that can never occur is made uniform."""
    table = {}
    for row in dict.fromkeys(key[:-1] for key in family):
        chances = [family[*row, state] for state in states]
        total = sum(chances)
        table[row] = tuple(chance / total if total else Rational(1, len(states)) for chance in chances)
    return Variable(name, states, parents, table)
