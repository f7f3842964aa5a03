"""ID3 on any table, node by node: the gains, and the case that ends each branch.

Its words are in `common/id3.md`.
"""

from collections.abc import Sequence
from functools import partial

from exercises.working.entropy import in_proportion, is_plain, of_counts
from kiai_engine.bits import Bits
from kiai_engine.by_hand import printed_log
from kiai_engine.exact import ZERO, Rational
from kiai_engine.latex import Tex
from kiai_engine.learning.information import entropy, gain_of, remainder_of
from kiai_engine.learning.mixed import Node, Route, Test, grow
from kiai_engine.learning.table import Table
from kiai_engine.learning.tree import Tree
from kiai_engine.rounding import LOOSE, TIGHT, amount, decimal, fixed
from kiai_engine.work import Work

_MOST_NUMBERED, _MOST_ATTRIBUTES, _MOST_TERMS, _MOST_CLASSES, _MOST_COUNTS = 16, 10, 4, 5, 12
"""What is still read at a node: rows by number, attributes, terms of a sum, classes, and counts in brief."""


def explain_id3(work: Work, table: Table, by_hand: bool = False) -> Tree:
    """Record the working, and return the tree that it leads to."""
    root = grow(table)
    nodes = [(route, node) for route, node in root.walk() if node.children or not route]
    if by_hand:
        _explain_entropies(work, [node for _, node in nodes if node.children])
    explain_nodes(work, nodes, by_hand=by_hand)
    return root.tree()


def _explain_entropies(work: Work, nodes: Sequence[Node]) -> None:
    """Work out each entropy that the nodes need from the printed logarithms, once."""
    every = (x for node in nodes for test in node.tests.values() for x in (node.counts, *test.branches))
    proportions = sorted({in_proportion(sorted(filter(None, counts))) for counts in every if any(counts)})
    for place, counts in enumerate(x for x in proportions if not is_plain(x)):
        label = f"H({' : '.join(map(str, counts))})"
        work.step("id3-entropy", label, of_counts(counts)[0], is_first=not place)


def explain_nodes(
    work: Work, nodes: Sequence[tuple[Route, Node]], brief: bool = False, by_hand: bool = False
) -> None:
    """Record the choice at each node. In brief, the sums and what becomes of each branch are left out."""
    for route, node in nodes:
        if not node.children:
            work.say("id3-no-split", node=node)
            continue
        compared = _compared(node)
        work.say(
            "id3-split",
            route=route,
            node=node,
            brief=brief,
            most_numbered=0 if brief else _MOST_NUMBERED,
            has_many_classes=len(node.present) > _MOST_CLASSES,
            before=Tex(_rounded(entropy(node.counts), by_hand)),
            gains=[_gain_row(node, test, brief, by_hand) for test in compared],
            tests=compared,
            left_out=len(node.tests) - len(compared),
            gains_nothing=not gain_of(node.test.branches),
            best=[node.tests[name].name for name in node.options],
        )


def _compared(node: Node) -> list[Test]:
    """The tests in the order of the columns, or if there are many, the best ones by falling gain."""
    tests = list(node.tests.values())
    if len(tests) <= _MOST_ATTRIBUTES:
        return tests
    return sorted(tests, key=lambda test: gain_of(test.branches), reverse=True)[:_MOST_ATTRIBUTES]


def _gain_row(node: Node, test: Test, brief: bool, by_hand: bool) -> tuple[str, str, Tex, Tex]:
    """The test, its class counts per branch, the entropy after it, and its gain."""
    present = [index for index, count in enumerate(node.counts) if count]
    branches = [[counts[index] for index in present] for counts in test.branches]
    rounded = partial(_rounded, by_hand=by_hand)
    after, won = rounded(remainder_of(test.branches)), rounded(gain_of(test.branches))
    if not brief and len(branches) <= _MOST_TERMS:
        terms = (rf"\frac{{{sum(x)}}}{{{sum(node.counts)}}} \cdot {rounded(entropy(x))}" for x in branches)
        after = f"{' + '.join(terms)} = {after}"
    listed = [[sum(counts)] for counts in branches] if len(present) > _MOST_CLASSES else branches
    if brief and sum(map(len, listed)) > _MOST_COUNTS:
        shown = "…"
    else:
        shown = ", ".join(":".join(amount(Rational(count)) for count in counts) for counts in listed)
    return test.name, shown, Tex(after), Tex(rf"\mathbf{{{won}}}" if test.attribute in node.options else won)


def _rounded(bits: Bits, by_hand: bool) -> str:
    value = bits.approximation
    if by_hand:
        value = sum((times * printed_log(Rational(prime)) for prime, times in bits.terms), ZERO)
    return decimal(value) if value.denominator == 1 else fixed(value, (LOOSE if by_hand else TIGHT).decimals)
