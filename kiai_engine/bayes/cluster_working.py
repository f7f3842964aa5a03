"""The worked solution for a merged node: a column of its table, and what the merge costs in numbers."""

from collections.abc import Mapping, Sequence

from kiai_engine.bayes.clustering import merged_graph, merged_name
from kiai_engine.bayes.counting import joint_numbers, table_numbers
from kiai_engine.bayes.enumeration import nested_sum
from kiai_engine.bayes.graph import Graph
from kiai_engine.bayes.network import TRUE, Event, Network
from kiai_engine.bayes.notation import chance_label, entry
from kiai_engine.derivation import PROBABILITY
from kiai_engine.expressions import Const, Expr, Operand, Ref, mean, product, total
from kiai_engine.work import Ask, Work

_DUTCH = {"old": "oud", "new": "nieuw", "rows": "rijen", "values": "waarden"}


def merged_chance(work: Work, network: Network, value: Event) -> None:
    """P(value) from its column, of which the first and last row are asked. The parents must be roots."""
    parents = merged_graph(network.graph, list(value))[merged_name(list(value))]
    rows = list(network.events(parents))
    column = [_cell(work, network, value, row, row in (rows[0], rows[-1]), row is rows[0]) for row in rows]
    terms = [
        product([x, *(entry(network, y, row) for y in row)]) for x, row in zip(column, rows, strict=True)
    ]
    slips = {
        "rows-unweighted": mean(column),
        "term-left-out": total(terms[:-1]),
        "taken-as-independent": product(nested_sum(network, {node: value[node]}) for node in value),
    }
    work.step("marginal", chance_label(value), total(terms), ask="final", within=PROBABILITY, slips=slips)


def _cell(work: Work, network: Network, value: Event, row: Event, ask: Ask, first: bool) -> Ref:
    world = {**row, **value}
    entries = [entry(network, node, world) for node in value]
    slips = {
        "entries-added": total(entries),
        "no-complement": product(entry(network, node, world | {node: TRUE}) for node in value),
    }
    label = chance_label(value, row)
    return work.step("cell", label, product(entries), ask=ask, within=PROBABILITY, slips=slips, first=first)


def count_numbers(work: Work, graph: Graph, pair: Sequence[str]) -> None:
    """The numbers in the network before the merge, in the merged node's table, and after the merge."""
    work.names(_DUTCH)
    merged, after = merged_name(pair), merged_graph(graph, pair)
    before = total(_numbers(work, graph, node, {}) for node in graph)
    wrong: dict[str, Operand] = {"all-columns": 2 * before, "joint-counted": joint_numbers(graph)}
    work.count("before", r"n_{\text{old}}", before, ask=True, slips=_apart(work, before, wrong))

    rows = work.given(r"\text{rows}", table_numbers(after, merged))
    size = rows * (work.given(r"\text{values}", 4) - 1)
    slips = {"all-columns": rows * 4, "one-per-row": rows}
    own = work.count("own", f"n_{{{'{+}'.join(pair)}}}", size, ask="final", slips=slips)

    def summed(sizes: Mapping[str, int], times: int = 1) -> Expr:
        others = total(_numbers(work, after, node, sizes) for node in after if node != merged)
        return total([own, others if times == 1 else times * others])

    right = summed({merged: 4})
    unchanged = total([own, *(_numbers(work, graph, node, {}) for node in graph if node not in pair)])
    wrong = {"all-columns": summed({merged: 4}, 2), "rows-not-grown": unchanged, "two-valued": summed({})}
    children = [node for node in after if merged in after[node]]
    work.count(
        "after", r"n_{\text{new}}", right, ask="final", slips=_apart(work, right, wrong), children=children
    )


def _numbers(work: Work, graph: Graph, node: str, sizes: Mapping[str, int]) -> Const:
    return work.given(f"n_{node}", table_numbers(graph, node, sizes))


def _apart(work: Work, right: Expr, slips: Mapping[str, Operand]) -> dict[str, Operand]:
    """The shape of the network fixes a count, so drawing again cannot part slips that give the same one."""
    first: dict[object, str] = {work.value(right): ""}
    for slip, expr in slips.items():
        first.setdefault(work.value(expr), slip)
    return {slip: slips[slip] for slip in first.values() if slip}
