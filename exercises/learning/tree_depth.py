"""A tree of least depth that fits a table, which greedy ID3 misses."""

from dataclasses import dataclass
from typing import NamedTuple

from exercises.scenarios.settings import data_options, take_table
from exercises.scenarios.tables import RESTAURANT, SCENARIOS, TENNIS, TableScenario, draw_table
from kiai_engine.errors import ModelError
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import require
from kiai_engine.keys.sets import SetKey
from kiai_engine.keys.tree import TreeKey
from kiai_engine.learning.id3 import choice_at, id3
from kiai_engine.learning.information import winners
from kiai_engine.learning.smallest import smallest_by_root, smallest_tree
from kiai_engine.learning.table import Table
from kiai_engine.learning.tree import Split, Tree, depth, leaf_count
from kiai_engine.work import Work

_MOST_ATTRIBUTES = 6


@dataclass(frozen=True)
class Params:
    scenario: TableScenario
    table: Table


class Branch(NamedTuple):
    """One branch below a root, with a subtree of least depth."""

    value: str
    examples: list[int]
    subtree: Tree
    depth: int


def draw(rng: Draw) -> Params:
    story, wanted = rng.option("scenario"), rng.once.choice((1, 2))
    scenario, table = take_table(rng, story, lambda: draw_table(rng, story, rng.randint(8, 9), 4))
    if len(table.attributes) > _MOST_ATTRIBUTES:
        raise ModelError(f"this exercise tries at most {_MOST_ATTRIBUTES} attributes; `ignore` the others")
    least = depth(smallest_tree(table, depth))
    require(least in ((2, 3) if rng.fixed else (2,)), "the least depth is too small or too large")
    roots = _best_roots(smallest_by_root(table, depth))
    require(len(roots) == wanted or rng.is_given("table"), "another number of roots")
    rng.prefer(set(roots).isdisjoint(choice_at(table).options), "ID3 finds the root")
    return Params(scenario, table)


def _best_roots(by_root: dict[str, Split]) -> tuple[str, ...]:
    return winners({root: -depth(tree) for root, tree in by_root.items()})


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    table, by_root, greedy = p.table, smallest_by_root(p.table, depth), id3(p.table)
    roots = _best_roots(by_root)
    tree = min((by_root[root] for root in roots), key=leaf_count)
    gaining = choice_at(table).options
    work.ask(
        "tree",
        TreeKey(table, tree, "least-depth"),
        ask="final",
        slips={"greedy-tree": TreeKey(table, greedy)} if set(roots).isdisjoint(gaining) else {},
        points=3,
        tree=tree,
        least=depth(tree),
        depths={root: depth(other) for root, other in by_root.items()},
        branches={root: _branches(table, other) for root, other in by_root.items()},
    )
    key = SetKey.of(table.attributes, roots)
    wrong = {"highest-gain": gaining, "any-root": table.attributes, "highest-gain-too": [*roots, *gaining]}
    slips = key.mistakes(wrong)
    work.ask("roots", key, slips=slips, roots=roots, least=depth(tree))
    work.say("greedy", tree=greedy, own=depth(greedy), least=depth(tree))


def _branches(table: Table, tree: Split) -> list[Branch]:
    numbered = list(enumerate(table.rows, 1))
    return [
        Branch(value, [n for n, row in numbered if row[tree.attribute] == value], subtree, depth(subtree))
        for value, subtree in tree.branches
    ]


def lecture() -> dict[str, Params]:
    return {"tennis": Params(*TENNIS), "restaurant": Params(*RESTAURANT)}


EXERCISE = Exercise(
    "tree-depth",
    minutes=12,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={"scenario": Option("The story", SCENARIOS, steady=False), **data_options("table")},
)
