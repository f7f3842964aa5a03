"""The ID3 tree of a table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

from msgspec.structs import replace

from exercises.working.id3 import explain_nodes
from kiai.compose.figures import tree as tree_figure
from kiai.compose.voice import Voice
from kiai.compose.wording import worked_out
from kiai.data.examples import Examples
from kiai.render.document import Block
from kiai.solve.solved import Solved, heading
from kiai.solve.tables import introduction, notes_on
from kiai_engine.exact import Rational
from kiai_engine.learning.mixed import Node, Route, Test, grow
from kiai_engine.rounding import amount
from kiai_engine.work import Work

_MOST_SPLITS = 12
"""The most splits for which the gains are shown."""
_MOST_DRAWN, _MOST_LINES = 25, 150
"""The leaves of a picture, and the lines of a listing."""
_MOST_COUNTS = 24
"""The most class counts that a test at the root may have, if the working is to be given in full."""

_Walk = Sequence[tuple[Route, Node]]


def solve_id3(examples: Examples) -> Solved:
    root = grow(examples.table, examples.numeric)
    nodes = list(root.walk())
    facts = {
        "tree": _as_data(root),
        "leaves": sum(not node.children for _, node in nodes),
        "depth": max(len(path) for path, _ in nodes),
    }
    notes = notes_on(examples, "spread-in-tree", "thresholds-in-tree")
    return Solved("id3", facts, notes, partial(_explain, examples, nodes, facts))


def _as_data(node: Node) -> Any:
    if not node.children:
        return node.options[0]
    return {node.options[0]: {value: _as_data(child) for value, child in node.children.items()}}


def _explain(examples: Examples, nodes: _Walk, facts: dict[str, Any], language: str) -> Iterator[Block]:
    voice, table, root = Voice(language), examples.table, nodes[0][1]
    yield from introduction(voice, table)
    yield heading(voice, "working")
    splits = [(path, node) for path, node in nodes if node.children]
    is_short = len(splits) <= _MOST_SPLITS and len(nodes) <= _MOST_LINES
    is_plain = not examples.numeric and not examples.incomplete
    brief = not (is_short and is_plain and all(map(_is_narrow, root.tests.values())))
    if splits and brief:
        yield from voice.passage("solve-id3-plan", splits=len(splits), is_short=is_short)
    explain_nodes(work := Work(), splits if splits and is_short else nodes[:1], brief)
    yield from worked_out(work, voice)
    yield heading(voice, "tree")
    depth = _depth_that_fits(nodes)
    yield from voice.passage("solve-tree", is_cut=len(nodes) > _MOST_LINES + 1, **facts)
    top = [(path, node) for path, node in nodes if len(path) <= depth]
    listing = (*voice.passage("solve-tree-counts"), _listing(top, depth))
    if facts["leaves"] <= _MOST_DRAWN:
        yield replace(tree_figure.depict(voice, root.tree()), as_text=listing)
    else:
        yield from listing


def _is_narrow(test: Test) -> bool:
    return len(test.known) * len(test.unknown) <= _MOST_COUNTS


def _condition(test: Test, value: str) -> str:
    return f"{test.attribute} = {value}" if test.threshold is None else f"{test.attribute} {value}"


def _depth_that_fits(nodes: _Walk) -> int:
    sizes = accumulate(size for _, size in sorted(Counter(len(path) for path, _ in nodes).items()))
    return max(1, sum(size <= _MOST_LINES + 1 for size in sizes) - 1)


def _listing(nodes: _Walk, depth: int) -> str:
    """A block of code, in which the instructor's words are no markup."""
    lines = [_line(path, node, depth) for path, node in (nodes[1:] or nodes)[:_MOST_LINES]]
    if len(nodes) > _MOST_LINES + 1:
        lines.append("…")
    text = "\n".join(lines)
    fence = "`" * (3 + text.count("`"))
    return f"{fence}\n{text}\n{fence}"


def _line(path: Route, node: Node, depth: int) -> str:
    """One node of the listing. A leaf has its class, its size, and how many examples it gets wrong."""
    pieces = ["| " * (len(path) - 1) + _condition(*path[-1])] if path else []
    if not node.children:
        wrong = amount(Rational(sum(node.counts) - max(node.counts)))
        sizes = node.size if wrong == "0" else f"{node.size}/{wrong}"
        pieces.append(f"{node.options[0]} ({sizes})")
    elif len(path) == depth:
        pieces.append(f"… ({node.size})")
    return ": ".join(pieces)
