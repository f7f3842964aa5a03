"""How many functions, decision stumps and conjunctions there are, and how many of them fit some examples."""

from dataclasses import dataclass, replace
from itertools import combinations

from exercises.learning import hypothesis_count_working
from exercises.scenarios.tables import NO, SCENARIOS, YES, DrawableScenario, TableScenario, draw_table
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import Flaw, require
from kiai_engine.learning.formula import BOOLEAN
from kiai_engine.learning.table import Example, Table
from kiai_engine.work import Work
from templates.words import labels

FORMS = {
    "functions": hypothesis_count_working.functions,
    "stumps": hypothesis_count_working.stumps,
    "conjunctions": hypothesis_count_working.conjunctions,
}


@dataclass(frozen=True)
class Params:
    scenario: TableScenario | None
    form: str
    table: Table
    new: Example | None = None
    """An example that is not in the table."""


def draw(rng: Draw) -> Params:
    scenario, form = rng.option("scenario"), rng.option("form")
    if rng.option("values") == "two":
        table = draw_table(rng, _two_valued(scenario), rows=8, attributes=rng.randint(4, 6))
    else:
        table = draw_table(rng, scenario, rows=8, attributes=rng.randint(3, 4))
        require(any(len(values) > 2 for values in table.inputs.values()), "every attribute has two values")
    if form != "functions":
        return Params(scenario, form, _three_examples(rng, table, form))
    new, *rows = table.rows[: rng.randint(5, 7)]
    rows += rng.sample(rows[:-1], rng.randint(0, 1))
    return Params(scenario, form, table.with_rows(rows), {name: new[name] for name in table.attributes})


def _two_valued(scenario: DrawableScenario) -> DrawableScenario:
    """Each attribute keeps its first and its last value."""
    ends = {name: list(values.items()) for name, values in scenario.leanings.items()}
    return replace(scenario, leanings={name: dict([x[0], x[-1]]) for name, x in ends.items()})


def _three_examples(rng: Draw, table: Table, form: str) -> Table:
    """Two positive examples and a negative one, which several hypotheses fit."""
    positives, negatives = ([row for row in table.rows if row[table.target] == x] for x in (YES, NO))
    trios = [(*pair, negative) for pair in combinations(positives, 2) for negative in negatives]
    for trio in rng.sample(trios, len(trios)):
        examples = table.with_rows(trio)
        if form == "stumps":
            fitting = sum(2**free for free in hypothesis_count_working.free_leaves(examples).values())
        else:
            both, all_three = (
                len(hypothesis_count_working.shared_attributes(table, rows)) for rows in (trio[:2], trio)
            )
            fitting = 2**both - 2**all_three
        if fitting > 1:
            return examples
    raise Flaw("too few hypotheses fit")


def solve(p: Params, work: Work) -> None:
    work.use(labels("hypothesis-count"))
    if p.scenario:
        work.use(p.scenario.words)
    FORMS[p.form](work, p.table)


def lecture() -> dict[str, Params]:
    return {"six-inputs": Params(None, "functions", Table(dict.fromkeys("ABCDEFf", BOOLEAN), "f", ()))}


EXERCISE = Exercise(
    "hypothesis-count",
    minutes=6,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        "scenario": Option("The story", SCENARIOS),
        "form": Option("Which hypotheses are counted", tuple(FORMS)),
        "values": Option("How many values an attribute has", ("two", "two-or-three")),
    },
)
