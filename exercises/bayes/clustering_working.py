"""The worked solution for a merged node: a column of its table, and what the merge costs in numbers."""

from collections.abc import Sequence
from math import prod
from typing import Any

from exercises.working.enumeration import nested_sum
from exercises.working.notation import chance_label, entry, literals, symbol
from exercises.working.parameters import network_step, table_step
from kiai_engine.bayes.clustering import merged_graph, merged_name
from kiai_engine.bayes.counting import joint_numbers, table_numbers
from kiai_engine.bayes.graph import Graph
from kiai_engine.bayes.network import LETTERS, TRUE, Event, Network
from kiai_engine.expressions import Ref, mean, product, total
from kiai_engine.work import Ask, Work


def merged_chance(work: Work, network: Network, value: Event) -> None:
    """P(value) from its column, of which the first and last row are asked. The parents must be roots."""
    parents = merged_graph(network.graph, list(value))[merged_name(list(value))]
    rows = list(network.events(parents))
    top, bottom = (_cell(work, network, value, row, True, row is rows[0]) for row in (rows[0], rows[-1]))
    column = [top, *(_cell(work, network, value, row, False, False) for row in rows[1:-1]), bottom]
    terms = [
        product([x, *(entry(network, y, row) for y in row)]) for x, row in zip(column, rows, strict=True)
    ]
    slips = {
        "rows-unweighted": mean(column),
        "term-left-out": total(terms[:-1]),
        "taken-as-independent": product(nested_sum(network, {node: value[node]}) for node in value),
    }
    work.say("merged-table", **_merged_table(network, list(value), parents))
    work.chance("marginal", chance_label(value), total(terms), ask="final", slips=slips)


def _merged_table(network: Network, pair: Sequence[str], parents: Sequence[str]) -> dict[str, Any]:
    """The header and rows of the merged node's whole table."""
    values, rows = list(network.events(pair)), []
    for row in network.events(parents):
        chances = (prod(network[node].chance({**row, **value}) for node in pair) for value in values)
        rows.append([*(LETTERS[state] for state in row.values()), *chances])
    return {"header": [*map(symbol, parents), *map(literals, values)], "rows": rows}


def _cell(work: Work, network: Network, value: Event, row: Event, ask: Ask, first: bool) -> Ref:
    world = {**row, **value}
    entries = [entry(network, node, world) for node in value]
    slips = {
        "entries-added": total(entries),
        "no-complement": product(entry(network, node, world | {node: TRUE}) for node in value),
    }
    label = chance_label(value, row)
    return work.chance("cell", label, product(entries), ask=ask, slips=slips, first=first)


def count_numbers(work: Work, graph: Graph, pair: Sequence[str]) -> None:
    """The numbers in the network before the merge, in the merged node's table, and after the merge."""
    merged, after = merged_name(pair), merged_graph(graph, pair)
    network_step(work, graph, {}, {}, "before", {"joint-counted": joint_numbers(graph)}, ask=True)
    own = table_step(work, after, merged, {merged: 4}, ask="final")
    others = [node for node in after if node != merged]
    slips = {
        "rows-not-grown": own + sum(table_numbers(graph, node) for node in others),
        "two-valued": own + sum(table_numbers(after, node) for node in others),
    }
    children = [node for node in after if merged in after[node]]
    network_step(work, after, {merged: 4}, {merged: own}, "after", slips, ask="final", children=children)
