"""Independence: what the paths of a graph promise, what the numbers say, and the Markov blanket."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import prod
from typing import Literal

from kiai_engine.bayes.graph import (
    Graph,
    ancestry,
    as_names,
    check_distinct,
    check_nodes,
    children,
    neighbours,
    reachable,
)
from kiai_engine.bayes.inference import impossible, joint_table
from kiai_engine.bayes.network import Event, Network
from kiai_engine.bayes.rule import normalise
from kiai_engine.errors import ModelError
from kiai_engine.exact import ONE, ZERO, Rational

MAX_PATHS = 10_000


@dataclass(frozen=True)
class Claim:
    """That `node` is independent of `other`, given the evidence."""

    node: str
    other: str
    given: tuple[str, ...]


@dataclass(frozen=True)
class Junction:
    """A node inside a path: a chain (→ X →), a fork or common cause (← X →), or a collider (→ X ←)."""

    node: str
    kind: Literal["chain", "fork", "collider"]
    observed: tuple[str, ...]
    """The evidence that counts here: the node itself, and for a collider also its descendants."""

    @property
    def blocks(self) -> bool:
        """Evidence closes a chain or a fork, and opens a collider."""
        return not self.observed if self.kind == "collider" else bool(self.observed)


@dataclass(frozen=True)
class Path:
    nodes: tuple[str, ...]
    junctions: tuple[Junction, ...]

    @property
    def blockers(self) -> tuple[Junction, ...]:
        """Where the path is blocked. It is open if there is no such place."""
        return tuple(junction for junction in self.junctions if junction.blocks)


def paths(graph: Graph, start: str, end: str, given: Collection[str] = ()) -> tuple[Path, ...]:
    """Every path between two nodes, along or against the arrows, shortest first."""
    given = as_names(given)
    check_distinct(graph, [start, end, *given])
    walks = list(islice(_walks(neighbours(graph), start, end), MAX_PATHS + 1))
    if len(walks) > MAX_PATHS:
        raise ModelError(f"there are over {MAX_PATHS:,} paths from {start} to {end}; `separated` needs none")
    above = {node: ancestry(graph, [node]) for node in graph if node in given}

    def junction(before: str, node: str, after: str) -> Junction:
        arriving = (before in graph[node]) + (after in graph[node])
        if arriving == 2:
            return Junction(node, "collider", tuple(seen for seen in above if node in above[seen]))
        return Junction(node, "chain" if arriving else "fork", (node,) if node in above else ())

    return tuple(
        Path(walk, tuple(map(junction, walk, walk[1:], walk[2:]))) for walk in sorted(walks, key=len)
    )


def _walks(links: Graph, start: str, end: str) -> Iterator[tuple[str, ...]]:
    """The paths between two nodes. Only steps from which the end can still be reached are taken."""
    waiting: list[tuple[str, ...]] = [(start,)]
    while waiting:
        walk = waiting.pop()
        if walk[-1] == end:
            yield walk
        else:
            onward = reachable(links, [end], avoiding=walk)
            waiting += [(*walk, node) for node in reversed(links[walk[-1]]) if node in onward]


def dependence(
    network: Network, these: Sequence[str], those: Sequence[str], given: Sequence[str] = ()
) -> Event | None:
    """The first states for which P(these, those | given) is not P(these | given) P(those | given), if any."""
    these, those, given = map(as_names, (these, those, given))
    table = joint_table(network, [*given, *these, *those])
    rows, columns = list(network.rows(these)), list(network.rows(those))
    for case in network.rows(given):
        row_sums = {row: sum(table[case + row + column] for column in columns) for row in rows}
        column_sums = {column: sum(table[case + row + column] for row in rows) for column in columns}
        total = sum(row_sums.values(), ZERO)
        for row in rows:
            for column in columns:
                if table[case + row + column] * total != row_sums[row] * column_sums[column]:
                    return dict(zip([*these, *those, *given], row + column + case, strict=True))
    return None


def independent(
    network: Network, these: Sequence[str], those: Sequence[str], given: Sequence[str] = ()
) -> bool:
    """Independence by the numbers. It can hold by coincidence where the arrows do not promise it."""
    return dependence(network, these, those, given) is None


def markov_blanket(graph: Graph, node: str) -> tuple[str, ...]:
    """Parents, children and the children's other parents, in the graph's order."""
    check_nodes(graph, [node])
    members = {member for child in (node, *children(graph, node)) for member in (child, *graph[child])}
    return tuple(other for other in graph if other in members and other != node)


def blanket_weights(network: Network, variable: str, given: Event) -> dict[str, Rational]:
    """The weight of each state: P(state | parents) times each child's P(child | its parents)."""
    network.check(given)
    missing = [node for node in markov_blanket(network.graph, variable) if node not in given]
    if missing:
        raise ModelError(f"the Markov blanket of {variable} also needs a state for {', '.join(missing)}")
    tables = [network[name] for name in (variable, *children(network.graph, variable))]
    return {
        state: prod((table.chance({**given, variable: state}) for table in tables), start=ONE)
        for state in network[variable].states
    }


def given_blanket(network: Network, variable: str, given: Event) -> dict[str, Rational]:
    """P(variable | its Markov blanket), per state. States of other variables make no difference."""
    weights = blanket_weights(network, variable, given)
    if not any(weights.values()):
        raise impossible(given)
    return normalise(weights)
