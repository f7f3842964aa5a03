"""Trees and logic: a tree as a formula, a function as a smallest tree, and whether ID3 finds the smallest."""

from dataclasses import dataclass, field, replace

from exercises.scenarios import functions
from exercises.scenarios.functions import MISREADINGS, Device, Function, least_trees
from exercises.scenarios.tables import NO, RESTAURANT, SCENARIOS, TENNIS, YES, TableScenario
from exercises.scenarios.trees import draw_contest, draw_tree, tested_in
from exercises.working.tree import (
    ask_class,
    ask_fewest,
    ask_formula,
    count_positives,
    fewest,
)
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.expressions import expression
from kiai_engine.keys.tree import ASKS
from kiai_engine.latex import word
from kiai_engine.learning.id3 import id3
from kiai_engine.learning.smallest import smallest_by_root
from kiai_engine.learning.table import Example, Table
from kiai_engine.learning.tree import Split, Tree, leaf_count, leaves
from kiai_engine.variant import Basis
from kiai_engine.work import Work
from templates.words import labels


@dataclass(frozen=True)
class GivenTree:
    form: str
    scenario: TableScenario
    table: Table
    tree: Tree
    example: Example = field(default_factory=dict)


@dataclass(frozen=True)
class GivenFunctions:
    scenario: Device
    functions: tuple[Function, ...]
    parity_inputs: int
    form: str = "function"


def draw(rng: Draw) -> GivenTree | GivenFunctions:
    form, scenario, answer = rng.option("form"), rng.option("scenario"), rng.once.choice((YES, NO))
    if form == "function":
        device, rule = rng.choice(functions.DEVICES), rng.option("function")
        pair = (
            functions.draw_formula(rng, device.outputs[0]),
            functions.draw_named(rng, device.outputs[1], rule),
        )
        return GivenFunctions(device, pair, rng.randint(5, 12))
    if form == "greedy":
        return GivenTree(form, scenario, *draw_contest(rng, scenario, id3_wins=answer == YES))
    table, tree = draw_tree(rng, scenario)
    path = rng.choice([path for path, leaf in leaves(tree) if leaf.label == answer])
    example = {name: rng.choice(values) for name, values in table.inputs.items()} | dict(path)
    return GivenTree(form, scenario, table, tree, example)


def solve(p: GivenTree | GivenFunctions, work: Work) -> None:
    work.use(p.scenario.words, labels("tree-logic"))
    if isinstance(p, GivenFunctions):
        _functions(p, work)
    elif p.form == "greedy":
        _contest(p, work)
    else:
        ask_class(work, "class", p.tree, p.table, p.example)
        ask_formula(work, "formula", p.tree, p.table, ask="final", points=3)
        count_positives(work, "covered", p.tree, p.table, ask=True, points=2, basis=Basis("formula"))


def _functions(p: GivenFunctions, work: Work) -> None:
    for function in p.functions:
        misread = {f"read-as-{x}": replace(function, rule=x) for x in [MISREADINGS.get(function.rule)] if x}
        slips = {slip: fewest(other.table, least_trees(other)) for slip, other in misread.items()}
        ask_fewest(work, "function", function.table, least_trees(function), slips=slips, function=function)
    n, two = work.given("n", p.parity_inputs), expression(2)
    wrong = {"all-nodes": two ** (n + 1) - 1, "two-per-input": 2 * n, "true-leaves-only": two ** (n - 1)}
    work.count("parity", word("leaves"), two**n, ask=True, slips=wrong)


def _contest(p: GivenTree, work: Work) -> None:
    assert isinstance(p.tree, Split)
    ask_formula(work, "formula", p.tree, p.table, points=2)
    rivals = smallest_by_root(p.table, leaf_count)
    del rivals[p.tree.attribute]
    own, rival = leaf_count(p.tree), leaf_count(ask_fewest(work, "rival", p.table, rivals, p.tree.attribute))
    basis = Basis("rival", {ASKS: "at-least", "leaves": str(own)})
    work.pick(
        "smallest", (YES, NO), NO if rival < own else YES, ask="final", basis=basis, own=own, rival=rival
    )


def lecture() -> dict[str, GivenTree | GivenFunctions]:
    def given(scenario: TableScenario, table: Table, values: str) -> GivenTree:
        tree = id3(table)
        tested = tested_in(tree, table)
        return GivenTree(
            "formula", scenario, tested, tree, dict(zip(tested.attributes, values.split(), strict=True))
        )

    named = zip(functions.LECTURE.outputs, ("AB", "ABC", "ABC"), strict=True)
    three = tuple(Function(name, inputs, name.lower(), tuple(inputs)) for name, inputs in named)
    return {
        "tennis": given(*TENNIS, "rain high weak"),
        "restaurant": given(*RESTAURANT, "F T Full Thai"),
        "functions": GivenFunctions(functions.LECTURE, three, 6),
    }


EXERCISE = Exercise(
    "tree-logic",
    minutes=12,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        "form": Option(
            "A tree as a formula, functions as smallest trees, or whether greedy ID3 finds the smallest tree",
            ("formula", "function", "greedy"),
        ),
        "function": Option("The named function, in the form about functions", tuple(MISREADINGS)),
        "scenario": Option("The story, in the forms about a given tree", SCENARIOS, steady=False),
    },
)
