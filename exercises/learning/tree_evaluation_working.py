"""The accuracy of trees as derivations, with their slips. Their words are in `tree-evaluation.md`."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from exercises.working.slips import telling
from kiai_engine.exact import Rational
from kiai_engine.expressions import Expr, Ref, largest, mean, ratio, total
from kiai_engine.latex import word
from kiai_engine.learning.evaluation import accuracy, errors, folds, majority_at, stump
from kiai_engine.learning.id3 import choice_at, descend
from kiai_engine.learning.table import Table
from kiai_engine.learning.tree import Leaf, Path, Split, Tree, grafted, leaves
from kiai_engine.work import Work
from templates.words import labels

_TIE_BREAK = Rational(1, 100)
"""Lets the pruned tree win a tie. It is more than rounding, and less than one example."""


class Tally(NamedTuple):
    """The examples that end in one leaf."""

    path: Path
    label: str
    size: int
    right: int


def tallies(tree: Tree, examples: Table) -> list[Tally]:
    reached = [(path, leaf.label, descend(examples, path)[0].rows) for path, leaf in leaves(tree)]
    return [
        Tally(path, label, len(rows), sum(row[examples.target] == label for row in rows))
        for path, label, rows in reached
    ]


def relabelled(tree: Tree, examples: Table) -> Tree:
    """The same tests, with in each leaf the first most frequent class of these examples."""
    for path, _ in leaves(tree):
        tree = grafted(tree, path, Leaf(majority_at(examples, path)[0]))
    return tree


def two_levels(training: Table) -> Split:
    """ID3's root, and below it ID3's next split wherever that leaves fewer errors."""
    root = stump(training, choice_at(training).options[0])
    branches = dict(root.branches)
    for value, leaf in root.branches:
        node = training.where(root.attribute, value)
        if min(node.counts()):
            deeper = stump(node, choice_at(node).options[0])
            branches[value] = deeper if accuracy(deeper, node) > accuracy(leaf, node) else leaf
    return Split.of(root.attribute, branches)


def accuracy_of(tree: Tree, examples: Table) -> Expr:
    return ratio(len(examples.rows) - len(errors(tree, examples)), len(examples.rows))


def accuracy_step(
    work: Work,
    name: str,
    subscript: str,
    subject: str,
    tree: Tree,
    examples: Table,
    slips: Mapping[str, Expr] | None = None,
    **options: Any,
) -> Ref:
    """`subscript` names the examples, and `subject` the tree."""
    counted = tallies(tree, examples)
    reached = [leaf for leaf in counted if leaf.size]
    right, size = total(leaf.right for leaf in reached), len(examples.rows)
    wrong = {
        **(slips or {}),
        "error-rate": 1 - right / size,
        "not-divided": right,
        "leaves-averaged": mean(ratio(leaf.right, leaf.size) for leaf in reached),
    }
    return work.chance(
        name,
        rf"A_{{{word(subscript)}}}({word(subject)})",
        right / size,
        slips=telling(work, right / size, wrong),
        tallies=counted,
        subject=subject,
        **options,
    )


def _trained(work: Work, subject: str, tree: Tree, training: Table) -> Ref:
    """A tree may well fit its training set perfectly, so an accuracy of 1 is let through here."""
    work.use(labels("accuracy"))
    return accuracy_step(
        work, "training", "training", subject, tree, training, ask=True, plain=not errors(tree, training)
    )


def _tested(work: Work, on: str, subject: str, tree: Tree, training: Table, held_out: Table) -> Ref:
    slips = {
        "training-for-test": accuracy_of(tree, training),
        "leaves-from-test": accuracy_of(relabelled(tree, held_out), held_out),
    }
    return accuracy_step(work, "held-out", on, subject, tree, held_out, slips, ask="final")


def compare_stumps(work: Work, training: Table, test: Table, tested: str) -> None:
    scores = {name: _trained(work, name, stump(training, name), training) for name in training.attributes}
    worst = min(scores, key=lambda name: work.value(scores[name]))
    work.choose("best-stump", scores, ask="final", slips={"lowest-accuracy": worst})
    _tested(work, "test", tested, stump(training, tested), training, test)


def compare_trees(
    work: Work, training: Table, held_out: Table, tree: Tree, smaller: Tree, pruning: bool
) -> None:
    work.use(labels("tree-evaluation"))
    on, rival = ("validation", "pruned") if pruning else ("test", "stump")
    scores = {}
    for subject, candidate in ("tree", tree), (rival, smaller):
        _trained(work, subject, candidate, training)
        scores[subject] = _tested(work, on, subject, candidate, training, held_out)
    if pruning:
        verdicts = {"yes": scores[rival] + _TIE_BREAK, "no": scores["tree"]}
        work.choose("prune", verdicts, ask="final", slips={"judged-on-training": "no"})
    else:
        work.choose("better", scores, ask="final", slips={"judged-on-training": "tree"})


def cross_validate(work: Work, table: Table, attribute: str, count: int) -> None:
    """Cross-validates the stump on one attribute, whose leaves are learned anew in each fold."""
    whole, scores, first = stump(table, attribute), [], 1
    _trained(work, attribute, whole, table)
    for number, (training, test) in enumerate(folds(table, count), 1):
        slips = {
            "trained-on-all": accuracy_of(whole, test),
            "leaves-from-test": accuracy_of(stump(test, attribute), test),
            "training-for-test": accuracy_of(stump(training, attribute), training),
        }
        rows, first = (first, first + len(test.rows) - 1), first + len(test.rows)
        facts = {"ask": True, "rows": rows, "split": training.split(attribute)}
        scores.append(
            accuracy_step(
                work, "fold", str(number), attribute, stump(training, attribute), test, slips, **facts
            )
        )
    wrong = {"folds-added": total(scores), "best-fold": largest(scores)}
    label = rf"A_{{\mathrm{{cv}}}}({word(attribute)})"
    work.chance(
        "cross-validation",
        label,
        mean(scores),
        ask="final",
        slips=telling(work, mean(scores), wrong),
        rule="",
    )
