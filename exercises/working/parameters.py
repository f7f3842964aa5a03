"""Counting the numbers of a model as a derivation. Its words are in `common/parameters.md`."""

from collections.abc import Callable, Mapping
from typing import Any

from exercises.working.slips import distinct
from kiai_engine.bayes.counting import Sizes
from kiai_engine.bayes.graph import Graph
from kiai_engine.expressions import Expr, Operand, Ref, expression, op, product, total
from kiai_engine.latex import word
from kiai_engine.work import Work
from templates.words import labels


def count_step(
    work: Work, name: str, label: str, expr: Operand, slips: Mapping[str, Operand], **options: Any
) -> Ref:
    """Small counts often coincide, so a slip is kept only where it gives a number of its own."""
    work.use(labels("parameters"))
    shown = distinct(expr, slips, lambda x, y: work.value(x) == work.value(y))
    return work.count(name, label, expr, slips=shown, **options)


def _table_size(size: int, parents: list[int]) -> Expr:
    """The free numbers per row, times the rows. Both arguments are numbers of states."""
    if size == 2 and set(parents) <= {2}:
        return op("^", 2, len(parents))
    return product([size - 1, *parents])


_TABLE_SLIPS: Mapping[str, Callable[[int, list[int]], Expr]] = {
    "every-column": lambda size, parents: product([size, *parents]),
    "sizes-ignored": lambda _, parents: _table_size(2, [2] * len(parents)),
    "one-per-row": lambda _, parents: product(parents),
    "roots-skipped": lambda size, parents: _table_size(size, parents) if parents else expression(0),
    "rows-added": lambda size, parents: product([size - 1, total(parents or [1])]),
}


def _sizes(graph: Graph, node: str, sizes: Sizes) -> tuple[int, list[int]]:
    return sizes.get(node, 2), [sizes.get(parent, 2) for parent in graph[node]]


def table_step(work: Work, graph: Graph, node: str, sizes: Sizes, **options: Any) -> Ref:
    shape = _sizes(graph, node, sizes)
    slips = {slip: wrong(*shape) for slip, wrong in _TABLE_SLIPS.items()}
    return count_step(work, "table-numbers", word("table"), _table_size(*shape), slips, node=node, **options)


def network_step(
    work: Work,
    graph: Graph,
    sizes: Sizes,
    known: Mapping[str, Ref],
    name: str = "network-numbers",
    own_slips: Mapping[str, Operand] | None = None,
    **options: Any,
) -> Ref:
    """`known` has the tables that were counted in earlier steps. `own_slips` go before the usual ones."""
    shapes = {node: _sizes(graph, node, sizes) for node in graph}
    expr = total(known[node] if node in known else _table_size(*shapes[node]) for node in graph)
    slips = dict(own_slips or {})
    slips |= {slip: total(wrong(*x) for x in shapes.values()) for slip, wrong in _TABLE_SLIPS.items()}
    slips["arrows-counted"] = expression(sum(map(len, graph.values())))
    return count_step(work, name, word("network"), expr, slips, rule="", graph=graph, sizes=sizes, **options)


def joint_step(work: Work, name: str, sizes: list[int], **options: Any) -> Ref:
    """Counts the numbers in the full joint of variables with these numbers of states."""
    boolean = op("^", 2, len(sizes))
    rows = boolean if set(sizes) == {2} else product(sizes)
    slips = {"sum-to-one": rows, "sizes-ignored": boolean - 1}
    return count_step(work, name, word("joint"), rows - 1, slips, **options)
