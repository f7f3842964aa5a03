"""The whole ID3 tree of a table, what it says of an example, and the case that ends a branch."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import prod

from exercises.scenarios.settings import data_options, take_table
from exercises.scenarios.tables import RESTAURANT, SCENARIOS, TENNIS, TableScenario, draw_table
from exercises.scenarios.trees import contradicted, trees_by_hand
from exercises.working.entropy import of_counts
from exercises.working.tree import ask_class, ask_id3
from kiai_engine.errors import ModelError
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.expressions import Expr
from kiai_engine.freezing import Flaw, require
from kiai_engine.keys.tree import ASKS
from kiai_engine.learning.evaluation import errors
from kiai_engine.learning.id3 import Case, choice_at, descend, id3
from kiai_engine.learning.table import Example, Table, all_examples
from kiai_engine.learning.tree import Split, Tree, classify, nodes, route, split_count
from kiai_engine.variant import Basis
from kiai_engine.work import Work

_LEAF_CASES = (Case.NO_EXAMPLES, Case.ONE_CLASS, Case.NO_ATTRIBUTES)
_FIXED_SPLITS = range(1, 8)
_MOST_DRAWN_ROWS, _MOST_EXAMPLES = 14, 81


@dataclass(frozen=True)
class Params:
    scenario: TableScenario
    table: Table
    classified: Example
    followed: Example
    """The case that ends its branch is asked."""
    contradicted: bool = False
    """One example contradicts two others, and is asked for."""
    by_hand: bool = False


def draw(rng: Draw) -> Params:
    """The later answers are the same for every right tree. Each case is asked in a third of the variants."""
    story, noisy = rng.option("scenario"), rng.option("examples", shared="consistent") == "contradicting"
    case = Case.NO_ATTRIBUTES if noisy and rng.once.randrange(3) else rng.once.choice(_LEAF_CASES[:2])
    side, place = rng.once.randrange(2), rng.once.randrange(10)

    def drawn() -> Table:
        table = draw_table(rng, story, 8 if noisy else rng.randint(8, 10), 3)
        return contradicted(rng, table, place) if noisy else table

    scenario, table = take_table(rng, story, drawn)
    trees, examples = _trees(rng, table), _examples(rng, table)
    new = [x for x in examples if not any(x.items() <= row.items() for row in table.rows)]
    labels, candidates = (table.classes, new + examples) if rng.fixed else ([table.classes[side]], new)
    agreed = (x for x in candidates if any(all(classify(t, x) == y for t in trees) for y in labels))
    classified = next(agreed, None)
    ending = (x for x in new + examples if all(choice_at(table, route(t, x)[0]).case is case for t in trees))
    followed = next((x for x in ending if x != classified), None) if classified else None
    if classified is None or followed is None:
        raise Flaw("no examples with the class and the case")
    return Params(scenario, table, classified, followed, _has_one_outvoted(table, trees), rng.by_hand)


def _trees(rng: Draw, table: Table) -> list[Tree]:
    """All its ID3 trees. Those of fixed data may be smaller or larger than we would choose."""
    if not rng.fixed:
        require(len(table.rows) <= _MOST_DRAWN_ROWS, "the table is too long")
        return trees_by_hand(table)
    if (splits := split_count(id3(table))) not in _FIXED_SPLITS:
        raise ModelError(f"its tree has {splits} splits, and a sheet has room for 1 to {_FIXED_SPLITS[-1]}")
    try:
        return trees_by_hand(table, range(1, 2 * _FIXED_SPLITS.stop))
    except Flaw as flaw:
        raise ModelError(f"its ID3 tree cannot be marked fairly: {flaw}") from None


def _examples(rng: Draw, table: Table) -> list[dict[str, str]]:
    """Every combination of values in a random order, or some of them where there are very many."""
    if prod(map(len, table.inputs.values())) <= _MOST_EXAMPLES:
        examples = all_examples(table.inputs)
    else:
        examples = [
            {name: rng.choice(values) for name, values in table.inputs.items()} for _ in range(_MOST_EXAMPLES)
        ]
    rng.shuffle(examples)
    return examples


def _has_one_outvoted(table: Table, trees: list[Tree]) -> bool:
    """Whether every tree gets the same single example wrong, because two others contradict it."""
    wrong, *others = {tuple(errors(tree, table)) for tree in trees}
    if others or len(wrong) != 1:
        return False
    odd = table.rows[wrong[0]]
    return sum(all(row[name] == odd[name] for name in table.attributes) for row in table.rows) == 3


def _entropies(p: Params) -> Iterator[Expr]:
    """The entropies of each node that is split, and of its branches under every attribute."""
    for path, node in nodes(id3(p.table)):
        if isinstance(node, Split):
            examples, _ = descend(p.table, path)
            branches = (x for name in examples.attributes for x in examples.branches(name).values())
            yield from (of_counts(counts)[0] for counts in (examples.counts(), *branches))


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    tree = ask_id3(work, "tree", p.table, p.by_hand, ask="final", points=6)
    ask_class(work, "class", tree, p.table, p.classified, own="tree")
    path, _ = route(tree, p.followed)
    case, basis = choice_at(p.table, path).case, Basis("tree", {ASKS: "case", **p.followed})
    work.pick("case", map(str, _LEAF_CASES), str(case), basis=basis, example=p.followed, path=path)
    if p.contradicted:
        wrong = [str(row + 1) for row in errors(tree, p.table)]
        numbers = map(str, range(1, len(p.table.rows) + 1))
        work.pick("misclassified", numbers, wrong, basis=Basis("tree", {ASKS: "misclassified"}))


def lecture() -> dict[str, Params]:
    def params(scenario: TableScenario, table: Table, *examples: str) -> Params:
        classified, followed = (dict(zip(table.attributes, x.split(), strict=True)) for x in examples)
        return Params(scenario, table, classified, followed)

    waits = "F T T F None $$ F T Italian 0-10", "T F T T Full $$ F F French 10-30"
    days = "sunny cool high strong", "overcast mild normal weak"
    return {"restaurant": params(*RESTAURANT, *waits), "tennis": params(*TENNIS, *days)}


EXERCISE = Exercise(
    "id3",
    minutes=15,
    draw=draw,
    solve=solve,
    lecture=lecture,
    unwritten=_entropies,
    options={
        "scenario": Option("The story", SCENARIOS, steady=False),
        "examples": Option("Whether some examples contradict each other", ("consistent", "contradicting")),
        **data_options("table", "examples"),
    },
)
