"""The ID3 tree of a table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Any

from msgspec.structs import replace

from exercises.working.id3 import explain_id3
from kiai.compose.figures import tree as tree_figure
from kiai.compose.voice import Voice
from kiai.compose.wording import worked_out
from kiai.data.examples import Examples
from kiai.data.source import some
from kiai.render.document import Block
from kiai.solve.solved import Solved, heading, shown
from kiai.solve.tables import introduction, notes_on
from kiai_engine.exact import Rational
from kiai_engine.learning.information import Counts, entropy, gain_of
from kiai_engine.learning.mixed import Node, Test, grow
from kiai_engine.rounding import amount
from kiai_engine.work import Work

_MOST_SPLITS = 12
"""For which the gains are shown."""
_MOST_DRAWN, _MOST_LINES = 25, 150
"""The leaves of a picture, and the lines of a listing."""
_MOST_COMPARED, _MOST_COUNTS = 10, 12

_Path = tuple[tuple[Test, str], ...]
_Walk = Sequence[tuple[_Path, Node]]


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
    if not splits:
        yield from voice.passage("why id3-no-split", node=root)
    elif is_short and is_plain and all(map(_is_narrow, root.tests.values())):
        explain_id3(work := Work(), table)
        yield from worked_out(work, voice)
    else:
        yield from voice.passage("solve-id3-plan", splits=len(splits), is_short=is_short)
        for path, node in splits if is_short else splits[:1]:
            yield from _choice(voice, table.classes, path, node)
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
    return len(test.known) * len(test.unknown) <= 2 * _MOST_COUNTS


def _choice(voice: Voice, classes: Sequence[str], path: _Path, node: Node) -> Sequence[Block]:
    gains = {name: gain_of(test.branches).approximation for name, test in node.tests.items()}
    before = entropy(node.counts).approximation
    present = [place for place, count in enumerate(node.counts) if count]
    compared = sorted(gains, key=gains.__getitem__, reverse=True)[:_MOST_COMPARED]
    has_counts = all(len(node.tests[name].known) * len(present) <= _MOST_COUNTS for name in compared)
    rows = [
        (
            _name(node.tests[name]),
            *[_counts(node.tests[name].branches, present)] * has_counts,
            shown(before - gains[name]),
            shown(gains[name], bold=name in node.options),
        )
        for name in compared
    ]
    return voice.passage(
        "solve-id3-split",
        path=[_condition(*step) for step in path],
        counts=some([f"{_amount(node.counts[place])} × {classes[place]}" for place in present]),
        before=shown(before),
        rows=rows,
        has_counts=has_counts,
        left_out=len(gains) - len(rows),
        best=some([_name(node.tests[name]) for name in node.options]),
    )


def _name(test: Test) -> str:
    return test.attribute if test.threshold is None else _condition(test, next(iter(test.known)))


def _condition(test: Test, value: str) -> str:
    return f"{test.attribute} = {value}" if test.threshold is None else f"{test.attribute} {value}"


def _counts(branches: Sequence[Counts], present: Sequence[int]) -> str:
    return ", ".join(":".join(_amount(counts[place]) for place in present) for counts in branches)


def _amount(count: int | Rational) -> str:
    return amount(Rational(count))


def _depth_that_fits(nodes: _Walk) -> int:
    sizes = accumulate(size for _, size in sorted(Counter(len(path) for path, _ in nodes).items()))
    return max(1, sum(size <= _MOST_LINES + 1 for size in sizes) - 1)


def _listing(nodes: _Walk, depth: int) -> str:
    """A block of code, in which the instructor's words are no markup."""
    lines = []
    for path, node in nodes[bool(nodes[1:]) :][:_MOST_LINES]:
        size, others = sum(node.counts), sum(node.counts) - max(node.counts)
        if node.children:
            end = f"… ({_amount(size)})" * (len(path) == depth)
        else:
            end = f"{node.options[0]} ({_amount(size)}{f'/{_amount(others)}' * (_amount(others) != '0')})"
        start = "".join("| " * (len(path) - 1) + _condition(*step) for step in path[-1:])
        lines.append(": ".join(filter(None, (start, end))))
    text = "\n".join(lines + ["…"] * (len(nodes) > _MOST_LINES + 1))
    fence = "`" * (3 + text.count("`"))
    return f"{fence}\n{text}\n{fence}"
