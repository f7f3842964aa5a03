"""Entropy before and after a split, the gain, and the best attribute: at the root or below it."""

from dataclasses import dataclass

from exercises.scenarios.own import data_options, own_table
from exercises.scenarios.tables import RESTAURANT, SCENARIOS, TENNIS, TableScenario, draw_table
from exercises.working.entropy import entropy_after, entropy_before, gain_step, is_plain
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import Flaw, require
from kiai_engine.learning.information import best_attributes, gain
from kiai_engine.learning.table import Table
from kiai_engine.work import Work

# A smaller gain is hard to tell from rounding.
_LEAST_GAIN = Rational(2, 100)
_MOST_COMPARED = 4


@dataclass(frozen=True)
class Params:
    scenario: TableScenario
    table: Table
    compared: tuple[str, ...]
    """The first of these attributes is worked out part by part."""
    branch: tuple[str, str] | None = None
    """Below the root: the attribute at the root, and its value."""

    @property
    def examples(self) -> Table:
        return self.table.where(*self.branch) if self.branch else self.table


def draw(rng: Draw) -> Params:
    scenario, below = rng.option("scenario"), rng.option("node") == "below"
    if own := own_table(rng):
        return _on_own(rng, *own, below)
    rows = rng.option("rows") or (rng.randint(14, 15) if below else rng.randint(9, 12))
    table = draw_table(rng, scenario, rows, attributes=4 if below or rows > 12 else 3)
    for branch in _branches(rng, table, below):
        examples = table.where(*branch) if branch else table
        if focuses := _worth_asking(examples):
            focus = rng.choice(focuses)
            return Params(scenario, table, (focus, *(x for x in examples.attributes if x != focus)), branch)
    raise Flaw("no split is worth asking")


def _branches(rng: Draw, table: Table, below: bool) -> list[tuple[str, str] | None]:
    tests = ((name, value) for name in table.attributes for value in table.values(name))
    branches: list[tuple[str, str] | None] = [*tests] if below else [None]
    rng.shuffle(branches)
    return branches


def _on_own(rng: Draw, scenario: TableScenario, table: Table, below: bool) -> Params:
    """Of many attributes some are compared, and one that ID3 would choose is among them."""
    if len(table.attributes) < 2:
        raise ModelError("it has one attribute, and this exercise chooses between several")
    branch = _branches(rng, table, below)[0]
    examples = table.where(*branch) if branch else table
    mixed = max(examples.counts()) < len(examples.rows)
    enough = len(examples.rows) > 4 and len(examples.attributes) > 1
    require(mixed and (enough or not below), "too little is left to split below the root")
    focus = rng.option("attribute") or rng.choice(_worth_asking(examples) or examples.attributes)
    require(focus in examples.attributes and gain(examples, focus) > 0, "the attribute gains nothing")
    best, others = best_attributes(examples), [name for name in examples.attributes if name != focus]
    require(not below or len(best) < len(examples.attributes), "below the root all attributes tie")
    kept = sorted(rng.sample(others, len(others)), key=lambda name: name not in best)[: _MOST_COMPARED - 1]
    return Params(scenario, table, (focus, *(name for name in others if name in kept)), branch)


def _worth_asking(examples: Table) -> list[str]:
    """The attributes whose branches take a calculation, and differ in size so that their weights matter."""
    if len(examples.rows) < 7 or min(examples.counts()) < 2 or is_plain(examples.counts()):
        return []
    if any(gain(examples, name) < _LEAST_GAIN for name in examples.attributes):
        return []
    splits = {name: examples.split(name).values() for name in examples.attributes}
    return [
        name
        for name, split in splits.items()
        if not all(map(is_plain, split)) and max(map(sum, split)) - min(map(sum, split)) > 1
    ]


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    examples, whole = p.examples, p.table if p.branch else None
    before = entropy_before(work, examples, ask=True, whole=whole)
    focus, *others = p.compared
    split = {value: counts for value, counts in examples.split(focus).items() if any(counts)}
    # With room for eight parts, the branches that take a calculation go first.
    branches = sorted(split, key=lambda value: is_plain(split[value]))[: min(2, 4 - len(others))]
    after = entropy_after(work, examples, focus, ask=True, asked_branches=branches, whole=whole)
    gains = {focus: gain_step(work, focus, before, after, ask="final", whole=whole)}
    for name in others:
        after = entropy_after(work, examples, name, whole=whole)
        gains[name] = gain_step(work, name, before, after, ask=True, whole=whole)
    in_order = {name: gains[name] for name in examples.attributes if name in gains}
    lowest = min(gains, key=lambda name: work.value(gains[name]))
    work.choose("best", in_order, ask="final", slips={"lowest-gain": lowest})


def lecture() -> dict[str, Params]:
    return {
        "restaurant": Params(*RESTAURANT, ("Pat", "Type")),
        "tennis": Params(*TENNIS, ("Outlook", "Temp", "Humidity", "Wind")),
        "sunny": Params(*TENNIS, ("Temp", "Humidity", "Wind"), ("Outlook", "sunny")),
    }


EXERCISE = Exercise(
    "gain",
    minutes=15,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        "scenario": Option("The story", SCENARIOS, steady=False),
        "node": Option("Where in the tree the split is made", ("root", "below")),
        "rows": Option("The number of examples", (), on_request=range(8, 17)),
        **data_options("table", "rows"),
        "attribute": Option.text("Its attribute that is worked out part by part", "table"),
    },
)
