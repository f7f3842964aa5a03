"""Parts that ask for a tree, or for what a tree says, with their slips."""

from collections.abc import Mapping
from math import prod
from typing import Any

from exercises.working.id3 import explain_id3
from exercises.working.slips import distinct
from kiai_engine.expressions import product, total
from kiai_engine.keys.formula import FormulaKey
from kiai_engine.keys.tree import ASKS, TreeKey
from kiai_engine.latex import word
from kiai_engine.learning.formula import Is, all_of, any_of, equivalent, latex, tree_formula
from kiai_engine.learning.id3_slips import slipped_trees
from kiai_engine.learning.table import Example, Table
from kiai_engine.learning.tree import Split, Tree, leaf_count, leaves, route
from kiai_engine.variant import Basis
from kiai_engine.work import Work


def ask_id3(work: Work, name: str, table: Table, by_hand: bool = False, **options: Any) -> Tree:
    tree = explain_id3(work, table, by_hand)
    slips = {slip: TreeKey(table, other, slip=slip) for slip, other in slipped_trees(tree, table).items()}
    work.ask(name, TreeKey(table, tree), slips=slips, tree=tree, **options)
    return tree


def ask_class(
    work: Work, name: str, tree: Tree, table: Table, example: Example, own: str | None = None
) -> None:
    """`own` is the part in which the student gave the tree."""
    path, leaf = route(tree, example)
    assert leaf is not None
    basis = Basis(own, {ASKS: "class", **example}) if own else None
    work.pick(name, table.classes, leaf.label, basis=basis, example=example, path=path)


def ask_formula(work: Work, name: str, tree: Tree, table: Table, **options: Any) -> None:
    """When the tree gives the first class."""
    positive, negative = table.classes
    paths = [[Is(*test) for test in path] for path, leaf in leaves(tree) if leaf.label == positive]
    wrong = {
        "formula-other-class": tree_formula(tree, negative),
        "formula-signs-swapped": all_of(*(any_of(*tests) for tests in paths)),
        "formula-last-test-only": any_of(*(tests[-1] for tests in paths)),
        "formula-only-or": any_of(*dict.fromkeys(test for tests in paths for test in tests)),
    }
    formula = tree_formula(tree, positive)
    shown = distinct(formula, wrong, lambda x, y: equivalent(x, y, table.inputs))
    slips = {slip: FormulaKey(table.with_rows(()), other) for slip, other in shown.items()}
    terms = [latex(all_of(*tests), table.domains) for tests in paths]
    work.ask(name, FormulaKey(table.with_rows(()), formula), slips=slips, terms=terms, **options)


def count_positives(work: Work, name: str, tree: Tree, table: Table, **options: Any) -> None:
    """Counts the combinations of values for which the tree gives the first class."""
    sizes = {attribute: len(values) for attribute, values in table.inputs.items()}
    paths = [dict(path) for path, leaf in leaves(tree) if leaf.label == table.classes[0]]
    covered = total(product(size for x, size in sizes.items() if x not in path) for path in paths)
    label, slips = f"N({word(table.classes[0])})", {"leaves-counted": len(paths)}
    work.count(name, label, covered, slips=slips, sizes=sizes, combinations=prod(sizes.values()), **options)


def fewest(table: Table, by_root: Mapping[str, Split], barred_root: str | None = None) -> TreeKey:
    """`by_root` has a least tree for each root that is allowed."""
    return TreeKey(table, min(by_root.values(), key=leaf_count), "fewest-leaves", barred_root)


def ask_fewest(
    work: Work,
    name: str,
    table: Table,
    by_root: Mapping[str, Split],
    barred_root: str | None = None,
    **options: Any,
) -> Tree:
    key = fewest(table, by_root, barred_root)
    counts = {root: leaf_count(tree) for root, tree in by_root.items()}
    work.ask(name, key, ask="final", points=3, tree=key.tree, counts=counts, **options)
    return key.tree
