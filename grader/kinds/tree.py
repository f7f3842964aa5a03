"""A decision tree. Any tree that ID3 can produce is right, or any fitting tree that is least."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from msgspec.structs import replace

from grader.marks import Fit, Reading, Verdict, partly
from grader.names import Names
from grader.notes import Note
from grader.reading.table_words import names_a_test
from grader.reading.trees import read_tree
from grader.trail import Candidate, Trail, highest
from kiai_engine.dependence import root_gains
from kiai_engine.exact import HALF, ZERO, Rational
from kiai_engine.keys import Key
from kiai_engine.keys.choice import ChoiceKey
from kiai_engine.keys.tree import ASKS, TreeKey
from kiai_engine.learning.evaluation import errors
from kiai_engine.learning.id3 import Flaw, Reason, choice_at, descend, flaws
from kiai_engine.learning.id3_slips import slip_of
from kiai_engine.learning.information import gain
from kiai_engine.learning.tree import (
    Leaf,
    Split,
    Tree,
    depth,
    leaf_count,
    leaves,
    missing_branches,
    nodes,
    one_line,
    route,
    size,
)


def read(text: str, key: TreeKey, names: Names) -> Reading:
    tree = read_tree(text, key.table, names)
    return Reading(tree, one_line(tree, names.shown))


def rivals(text: str, reading: Reading, key: TreeKey, names: Names) -> bool:
    return names_a_test(text, key.table, names)


def check(reading: Reading, key: TreeKey, names: Names) -> Fit:
    tree: Tree = reading.value
    if key.goal != "id3":
        return _check_least(tree, key, names)
    found = flaws(tree, key.table)
    found = [x for x in found if x.path or x.reason is not Reason.NOT_BEST or x.found not in key.own_roots]
    if key.slip:
        return Fit(
            Verdict.CORRECT if found and slip_of(found[0], tree, key.table) == key.slip else Verdict.WRONG
        )
    if not found:
        return Fit(Verdict.CORRECT)
    first = found[0]
    facts = {
        "place": names.described(first.path),
        "found": names.shown(first.found),
        "case": str(first.expected.case),
        "others": str(len(found) - 1),
        "reason": str(first.reason),
    }
    return partly(_id3_share(tree, found, key), Note("tree-flaw", facts))


def follow(reading: Reading, key: TreeKey, trail: Trail) -> Iterator[Candidate]:
    """The root may be the attribute that the student found best, or that is best by their own gains."""
    gains = root_gains(key, trail.steps)
    for earlier in trail.answered.values():
        if isinstance(earlier.key, ChoiceKey) and gains.keys() & set(earlier.key.scores):
            yield Candidate(replace(key, own_roots=earlier.reading.value[:1]), True)
    for bands in trail.own_workings(gains):
        with suppress(ArithmeticError):
            right = {name: gain(key.table, name).approximation for name in key.table.attributes}
            own = {name: (x, x) for name, x in right.items()} | {x: bands[step] for step, x in gains.items()}
            yield Candidate(replace(key, own_roots=highest(own)), True)


def imply(reading: Reading, key: TreeKey, later: Key, facts: Mapping[str, str]) -> Key | None:
    right = () if _is_constant(reading.value) else _own_answers(reading.value, key, facts)
    return replace(later, right=right) if right and isinstance(later, ChoiceKey) else None


def _is_constant(tree: Tree) -> bool:
    """Such a tree takes no work, so it earns nothing, also in later parts."""
    return len({leaf.label for _, leaf in leaves(tree)}) == 1


def _id3_share(tree: Tree, found: Sequence[Flaw], key: TreeKey) -> Rational:
    """The share of the nodes that is right. Leaves are easy to get right under any attribute, so a split
    that is not the best also costs up to half, by the share of the examples that reach it."""
    if _is_constant(tree):
        return ZERO
    at, right, total, kept = dict(nodes(tree)), size(tree), size(tree), Rational(1)
    for flaw in found:
        if flaw.reason is Reason.MISSING_BRANCH:
            total += 1
        elif flaw.reason is Reason.NOT_BEST:
            right -= 1
            kept *= 1 - HALF * len(descend(key.table, flaw.path)[0].rows) / len(key.table.rows)
        else:
            right -= size(at[flaw.path])
    return kept * right / max(total, size(key.tree))


def _check_least(tree: Tree, key: TreeKey, names: Names) -> Fit:
    """A tree that is too large earns under half, and one with a single wrong or missing leaf half of that."""
    if isinstance(tree, Split) and tree.attribute == key.barred_root:
        return partly(ZERO, Note("tree-barred-root", {"attribute": names.shown(tree.attribute)}))
    table, by_depth = key.table, key.goal == "least-depth"
    missing, wrong = missing_branches(tree, table.inputs), [table.rows[row] for row in errors(tree, table)]
    least = depth(key.tree) if by_depth else leaf_count(key.tree)
    count = depth(tree) if by_depth else leaf_count(tree) + len(missing)
    share = HALF * least / max(count, least)
    if not missing and not wrong:
        if count <= least:
            return Fit(Verdict.CORRECT)
        if by_depth:
            return partly(share, Note("tree-too-deep", {"depth": str(count)}))
        facts = {"leaves": str(count), "place": _needless_test(tree, names)}
        return partly(share, Note("tree-too-large", facts))
    # Below the least size, a wrong leaf stands for a whole subtree that was left out.
    nearly = len({*missing, *(route(tree, row)[0] for row in wrong)}) == 1 and count >= least
    if missing:
        note = Note("tree-incomplete", {"place": names.described(missing[0])})
    else:
        example = names.described((name, wrong[0][name]) for name in table.attributes)
        note = Note("tree-misclassifies", {"example": example, "label": names.shown(wrong[0][table.target])})
    return partly(share / 2 if nearly else ZERO, note)


def _needless_test(tree: Tree, names: Names) -> str:
    """The path to a split whose branches all lead to the same, if there is one."""
    for path, node in nodes(tree):
        if isinstance(node, Split) and len({child for _, child in node.branches}) == 1:
            return ", ".join(filter(None, (names.described(path), names.shown(node.attribute))))
    return ""


def _own_answers(tree: Tree, key: TreeKey, facts: Mapping[str, str]) -> tuple[str, ...]:
    if facts[ASKS] == "misclassified":
        return tuple(str(row + 1) for row in errors(tree, key.table))
    if facts[ASKS] == "at-least":
        return ("yes" if leaf_count(tree) >= int(facts["leaves"]) else "no",)
    path, leaf = route(tree, facts)
    if facts[ASKS] == "class":
        return (leaf.label,) if isinstance(leaf, Leaf) else ()
    return (str(choice_at(key.table, tuple(dict(path).items())).case),)
