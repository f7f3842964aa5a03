"""The wrong methods behind a tree that is not ID3's. Their words are in `common/id3.md`."""

from collections.abc import Iterator

from kiai_engine.bits import Bits
from kiai_engine.learning.evaluation import stump
from kiai_engine.learning.id3 import Case, Flaw, Reason, choice, descend, id3
from kiai_engine.learning.information import entropy, gain, winners
from kiai_engine.learning.table import Table
from kiai_engine.learning.tree import Leaf, Split, Tree, grafted, nodes


def slip_of(flaw: Flaw, tree: Tree, table: Table) -> str | None:
    """The wrong method that explains a flaw of the tree, if there is one."""
    examples, _ = descend(table, flaw.path)
    match flaw.reason:
        case Reason.NOT_BEST:
            return _wrong_picks(examples, table).get(flaw.found)
        case Reason.STOPPED_EARLY if flaw.found in examples.majority():
            return _early_stop(examples, flaw.expected.options[0])
        case Reason.WRONG_LEAF if flaw.expected.case is Case.NO_EXAMPLES:
            return "id3-wrong-default"
        case Reason.MISSING_BRANCH:
            split = dict(nodes(tree))[flaw.path]
            assert isinstance(split, Split)
            return None if examples.where(split.attribute, flaw.found).rows else "id3-empty-branch"
    return None


def slipped_trees(tree: Tree, table: Table) -> dict[str, Tree]:
    """A tree for each slip that can be made in this ID3 tree, with that slip alone."""
    found: dict[str, Tree] = {}
    for path, node in nodes(tree):
        if isinstance(node, Split):
            examples, _ = descend(table, path)
            for slip, other in _wrong_nodes(node, examples):
                found.setdefault(slip, grafted(tree, path, other))
            for attribute, slip in _wrong_picks(examples, table).items():
                if slip not in found:
                    found[slip] = grafted(tree, path, _grown_from(attribute, examples))
    return found


def _early_stop(examples: Table, best: str) -> str:
    return "id3-stopped-early" if gain(examples, best) > 0 else "id3-stopped-at-zero"


def _wrong_nodes(node: Split, examples: Table) -> Iterator[tuple[str, Tree]]:
    yield _early_stop(examples, node.attribute), Leaf(examples.majority()[0])
    minority = [label for label in examples.classes if label not in examples.majority()]
    for value, counts in examples.split(node.attribute).items():
        if not any(counts):
            others = {to: child for to, child in node.branches if to != value}
            yield "id3-empty-branch", Split.of(node.attribute, others)
            if minority:
                yield "id3-wrong-default", grafted(node, ((node.attribute, value),), Leaf(minority[0]))


def _wrong_picks(examples: Table, whole: Table) -> dict[str, str]:
    """The slip that leads to each attribute that is not the best. Of two slips, the later one here counts."""
    names = examples.attributes
    scores = {
        # Of two attributes, whichever is not the best has the lowest gain, and that shows no method.
        "id3-lowest-gain": {name: -gain(examples, name) for name in names if len(names) > 2},
        "id3-unweighted": {name: -_plain_mean(examples, name) for name in names},
        "id3-root-gains": {name: gain(whole, name) for name in names},
    }
    best = choice(examples, examples).options
    picks = {slip: winners(score) for slip, score in scores.items()}
    return {tied[0]: slip for slip, tied in picks.items() if len(tied) == 1 and tied[0] not in best}


def _plain_mean(examples: Table, attribute: str) -> Bits:
    entropies = [entropy(counts) for counts in examples.branches(attribute).values()]
    return sum(entropies, Bits()) / len(entropies)


def _grown_from(attribute: str, examples: Table) -> Split:
    """A split on this attribute, with ID3 below it."""
    below = {value: examples.where(attribute, value) for value in examples.values(attribute)}
    grown = {value: id3(child) for value, child in below.items() if child.rows}
    return Split.of(attribute, dict(stump(examples, attribute).branches) | grown)
