"""The parents of each node: `A: -; B: A; C: A, B`, or as arrows or factors. A node left out has none."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise
from math import comb

from msgspec.structs import replace

from grader.marks import Fit, Reading, Verdict, partly
from grader.names import Names
from grader.notes import Note, Unreadable
from grader.reading.node_words import NodeWords, names_a_node, without_latex
from kiai_engine.bayes.counting import network_numbers
from kiai_engine.bayes.entries import Entry, needed_entries, table_entries
from kiai_engine.bayes.graph import Graph
from kiai_engine.exact import ZERO, Rational
from kiai_engine.keys import Key
from kiai_engine.keys.entries import QUERY, TABLE, EntriesKey
from kiai_engine.keys.numbers import CountKey
from kiai_engine.keys.parents import ParentsKey, follows_a_pattern, written
from templates.vocabulary import pattern

_FACTOR = re.compile(r"\bp\s*\(([^()|∣]*)[|∣]?([^()]*)\)(?!\s*[=:])", re.IGNORECASE)
_FUNCTION = re.compile(rf"(?:{pattern('parents')}|\bpa?r?)\s*(?=\()", re.IGNORECASE)
_LEFT_ARROW = re.compile(r"<[-–—=]+(?!>)|[←⟵⇐]")
_NONE = re.compile(rf"{pattern('empty')}|\b0\b|[∅øØ]|(?<=:)\s*/", re.IGNORECASE)
_BETWEEN_CLAUSES = re.compile(r"[;\n]|\.\s")
_CAPITAL = re.compile(r"\b[A-Z]\s*[:=(]")
_HAS = (":", "=", "∨", "∣")

Arrow = tuple[str, str]
"""An arrow goes from the parent to the child."""


def read(text: str, key: ParentsKey, names: Names) -> Reading:
    plain = _FUNCTION.sub(" ", _FACTOR.sub(r"\1:\2;", without_latex(text)))
    plain = _NONE.sub(" - ", _LEFT_ARROW.sub(":", plain))
    clauses = [clause for clause in _BETWEEN_CLAUSES.split(plain) if clause.strip()] or [""]
    arrows: set[Arrow] = set()
    listed: dict[str, set[str]] = {}
    for place, clause in enumerate(clauses):
        signs, groups = _groups(NodeWords(clause, key.names, names, "parents"))
        if signs == {"→"}:
            arrows.update(_chains(groups, clause))
        elif signs == {":"}:
            for node, parents in _lists(groups, clause):
                # With ← a node may get its parents one by one, but two lists are two answers.
                if listed.setdefault(node, parents) != parents and not _LEFT_ARROW.search(text):
                    raise Unreadable("parents-twice", node=node)
                arrows.update((parent, node) for parent in parents)
        # Further on, a node by itself may have no parents, or be one more parent of the node before it.
        elif signs or place or len(groups[0]) > 1:
            raise _unclear(clause)
    graph = {node: tuple(x for x in key.parents if (x, node) in arrows) for node in key.parents}
    return Reading(graph, written(graph))


def rivals(text: str, reading: Reading, key: ParentsKey, names: Names) -> bool:
    """A capital by itself may be a node that was mistyped."""
    return bool(_CAPITAL.search(text)) or names_a_node(text, key.names, names)


def _groups(words: NodeWords) -> tuple[set[str], list[list[str]]]:
    """The kinds of sign in a clause, and the nodes between them. A dash stands for no node."""
    signs: set[str] = set()
    groups: list[list[str]] = [[]]
    if words.at_end:
        raise words.stuck()
    while not words.at_end:
        if (arrow := words.take("→", ">")) or words.take(*_HAS):
            signs.add("→" if arrow else ":")
            groups.append([])
        elif not (words.take_and() or words.take("(", ")", "-", "+")):
            groups[-1] += words.next_nodes()
    return signs, groups


def _lists(groups: list[list[str]], clause: str) -> Iterator[tuple[str, set[str]]]:
    """In `B: A, C: A, B`, the last node before a colon starts the next list."""
    first, *middle, last = groups
    own = [*(group[:-1] for group in middle), last]
    if not first or not all(middle) or (len(set(first)) > 1 and own[0]):
        raise _unclear(clause)
    for nodes, parents in zip([first, *(group[-1:] for group in middle)], own, strict=True):
        yield from ((node, set(parents)) for node in nodes)


def _chains(groups: list[list[str]], clause: str) -> Iterator[Arrow]:
    """Between two arrows stands one node, as in `A → B → C`, or two, as in `A → B, A → C`."""
    first, *middle, last = groups
    if not last or any(len(group) not in (1, 2) for group in middle):
        raise _unclear(clause)
    ends = [(first, first), *((group[:1], group[-1:]) for group in middle), (last, last)]
    for (_, parents), (children, _) in pairwise(ends):
        yield from ((parent, child) for parent in parents for child in children)


def _unclear(clause: str) -> Unreadable:
    return Unreadable("parents-unclear", text=clause.strip())


def check(reading: Reading, key: ParentsKey, names: Names) -> Fit:
    typed, right = _arrows(reading.value), _arrows(key.parents)
    if set(typed) == set(right):
        return Fit(Verdict.CORRECT)
    order = list(key.parents)
    missing, extra = [x for x in right if x not in typed], [x for x in typed if x not in right]
    if key.is_causal:
        late = [arrow for arrow in extra if arrow[::-1] in right]
    else:
        late = [(parent, child) for parent, child in extra if order.index(parent) >= order.index(child)]
    facts = {"missing": missing, "extra": [x for x in extra if x not in late], "late": late}
    code = "arrows-differ" if key.is_causal else "parents-differ"
    note = Note(code, {what: ", ".join(map(" → ".join, found)) for what, found in facts.items()})
    # The share of the arrows that was found, less the share of the other pairs that got one. It is squared,
    # because half of the arrows can be had without thinking.
    gaps = comb(len(order), 2) - len(right)
    lead = 1 - Rational(len(missing), max(1, len(right))) - Rational(len(extra), max(1, gaps))
    share = ZERO if lead <= 0 or follows_a_pattern(reading.value) else lead**2
    return partly(share, note)


def _arrows(graph: Graph) -> list[Arrow]:
    return [(parent, child) for child, parents in graph.items() for parent in parents]


def imply(reading: Reading, key: ParentsKey, later: Key, facts: Mapping[str, str]) -> Key | None:
    """The entries or the numbers that the student's own network needs. A count is for the fact `order`."""
    if isinstance(later, EntriesKey):
        return EntriesKey.of(_entries(reading.value, facts), later.names)
    if not isinstance(later, CountKey) or facts["order"].split() != list(key.parents):
        return None
    return replace(later, value=Rational(network_numbers(reading.value)))


def _entries(graph: Graph, facts: Mapping[str, str]) -> Iterable[Entry]:
    if TABLE in facts:
        return table_entries(graph, facts[TABLE])
    return needed_entries(graph, facts[QUERY], {node: facts[node] for node in graph if node in facts})
