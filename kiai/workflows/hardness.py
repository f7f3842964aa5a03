"""How large and how hard a question is, so that the versions of an exam can be matched."""

from collections.abc import Iterator
from typing import NamedTuple

from kiai.compose.words import Wording
from kiai.render.document import Beside, Figure, Table
from kiai.render.shapes import Oval
from kiai_engine.exact import ONE, ZERO
from kiai_engine.expressions import operations
from kiai_engine.keys import Key
from kiai_engine.keys.entries import EntriesKey
from kiai_engine.keys.hypotheses import HypothesesKey
from kiai_engine.keys.numbers import CountKey, NumberKey
from kiai_engine.keys.parents import ParentsKey
from kiai_engine.keys.policy import PolicyKey
from kiai_engine.keys.sets import SetKey
from kiai_engine.keys.symbolic import SymbolicKey
from kiai_engine.keys.tree import TreeKey
from kiai_engine.learning.tree import split_count
from kiai_engine.variant import Variant

_ARITHMETIC_LEEWAY, _FORMULA_LEEWAY, _ROWS_LEEWAY = 0.2, 0.15, 0.15


class Amount(NamedTuple):
    """A count of something, and by how much it may differ between versions that are alike."""

    number: int
    leeway: float = 0


def gap(one: list[Amount], other: list[Amount]) -> float:
    """How far two lists of amounts lie outside each other's leeway, in shares. It is 0 if they are alike."""
    pairs = zip(one, other, strict=True)
    return sum(
        max(0, abs(x.number - y.number) - max(x.leeway, y.leeway)) / max(x.number, y.number, 1)
        for x, y in pairs
    )


def work(variant: Variant) -> list[Amount]:
    """The arithmetic, the answers that come for free, as after a perfect split, and each answer's size."""
    arithmetic = sum(len(x.operands) for step in variant.steps for x in operations(step.expr))
    values = [part.key.value for part in variant.parts if isinstance(part.key, NumberKey)]
    return [
        Amount(arithmetic, _ARITHMETIC_LEEWAY * arithmetic),
        Amount(len(set(values) - {ZERO, ONE})),
        Amount(len({part.key.value for part in variant.parts if isinstance(part.key, CountKey)})),
        *(_answer_size(part.key) for part in variant.parts),
    ]


def _answer_size(key: Key) -> Amount:
    match key:
        case TreeKey():
            return Amount(split_count(key.tree))
        case ParentsKey():
            return Amount(sum(map(len, key.parents.values())), 1)
        case SetKey():
            return Amount(len(key.right[0]), 1)
        case PolicyKey():
            return Amount(len(key.decisions), 1)
        case HypothesesKey():
            return Amount(len(key.members), 1)
        case EntriesKey():
            return Amount(len(key.entries), 1)
        case SymbolicKey():
            return Amount(length := len(key.answer()), _FORMULA_LEEWAY * length)
    return Amount(0)


def size(wording: Wording) -> list[Amount]:
    """The data that is printed: the nodes of its networks, its tables, and their rows."""
    items = list(_items(wording))
    nodes = sum(isinstance(x, Oval) for item in items if isinstance(item, Figure) for x in item.shapes)
    tables = [item for item in items if isinstance(item, Table)]
    rows = sum(len(table.rows) for table in tables)
    return [Amount(nodes), Amount(len(tables)), Amount(rows, _ROWS_LEEWAY * rows)]


def _items(wording: Wording) -> Iterator[Table | Figure]:
    for block in (*wording.question, *(x for _, intro in wording.intros() for x in intro.passage)):
        if isinstance(block, Beside):
            yield from block.items
        elif isinstance(block, Table | Figure):
            yield block
