"""Trees that are worth reading, and tables whose trees are worth building by hand."""

import random

from exercises.scenarios.tables import NO, YES, DrawableScenario, draw_table
from kiai_engine.exact import Rational
from kiai_engine.freezing import require
from kiai_engine.learning.id3 import choice_at, descend, id3, id3_trees
from kiai_engine.learning.information import gain
from kiai_engine.learning.smallest import smallest_by_root
from kiai_engine.learning.table import Table
from kiai_engine.learning.tree import Leaf, Split, Tree, leaf_count, leaves, nodes, split_count

_LEAST_MARGIN = Rational(1, 100)
"""Between two gains that are not equal. Rounding on the way cannot turn such a lead round."""
_DECISIVE = (2, 2, 3)
"""How far a path has to lean before it ends in a leaf."""


def contradicted(rng: random.Random, table: Table, place: int) -> Table:
    """The table with one row twice, and a third time at this place with the other class."""
    row = rng.choice(table.rows)
    rows = rng.sample([*table.rows, row], len(table.rows) + 1)
    [other] = (label for label in table.classes if label != row[table.target])
    rows.insert(place, {**row, table.target: other})
    return table.with_rows(rows)


def trees_by_hand(table: Table, splits_allowed: range = range(3, 5)) -> list[Tree]:
    """All its ID3 trees. The draw is refused unless they are of a fair size and no gains are a near tie."""
    trees = id3_trees(table, class_ties=True)
    require(all(split_count(tree) in splits_allowed for tree in trees), "a tree is too small or too large")
    splits = (path for tree in trees for path, node in nodes(tree) if isinstance(node, Split))
    for path in dict.fromkeys(splits):
        examples, _ = descend(table, path)
        gains = [gain(examples, name).approximation for name in examples.attributes]
        require(not any(0 < max(gains) - x < _LEAST_MARGIN for x in gains), "gains are a near tie")
    return trees


def draw_tree(rng: random.Random, scenario: DrawableScenario) -> tuple[Table, Tree]:
    """A tree that makes sense in the story, and a table without rows for its attributes."""

    def grow(names: list[str], leaning: int) -> Tree:
        if not names or abs(leaning) >= rng.choice(_DECISIVE):
            return Leaf(YES if leaning > 0 else NO)
        name, *rest = rng.sample(names, len(names))
        leaning += rng.randint(-1, 1)  # the same for all branches, so a better value still leans more to yes
        below = {value: grow(rest, leaning + more) for value, more in scenario.leanings[name].items()}
        first, *others = below.values()
        return first if all(other == first for other in others) else Split.of(name, below)

    attributes = rng.sample(list(scenario.leanings), 4)
    tree = grow(attributes, 0)
    positives = sum(leaf.label == YES for _, leaf in leaves(tree))
    require(6 <= leaf_count(tree) <= 10 and 3 <= positives <= 4, "the tree is too small or too large")
    return tested_in(tree, scenario.table(attributes, ())), tree


def tested_in(tree: Tree, table: Table) -> Table:
    """No rows, and only the attributes that a reader of the tree can know."""
    tested = {node.attribute for _, node in nodes(tree) if isinstance(node, Split)}
    domains = {name: values for name, values in table.domains.items() if name in {*tested, table.target}}
    return Table(domains, table.target, ())


def draw_contest(rng: random.Random, scenario: DrawableScenario, id3_wins: bool) -> tuple[Table, Tree]:
    """A table and its ID3 tree, which only a tree with another root could beat."""
    table = draw_table(rng, scenario, rng.randint(7, 8), 3)
    tree = id3(table)
    own = leaf_count(tree)
    require(5 <= own <= 8 and split_count(tree) >= 3, "the tree is too small or too large")
    root, *tied = choice_at(table).options
    require(not tied, "a tie at the root")
    least = {name: leaf_count(other) for name, other in smallest_by_root(table, leaf_count).items()}
    require(least.pop(root) == own and id3_wins == (own <= min(least.values())), "the other tree wins")
    return table, tree
