"""Entropy before and after a split, the gain, and the best attribute: at the root or below it."""

from dataclasses import dataclass

from exercises.scenarios.settings import data_options, take_table
from exercises.scenarios.tables import RESTAURANT, SCENARIOS, TENNIS, TableScenario, draw_table
from exercises.working.entropy import entropy_after, entropy_before, gain_step, is_plain
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import Flaw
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
    story, below = rng.option("scenario"), rng.option("node", shared="root") == "below"

    def drawn() -> Table:
        rows = rng.option("rows") or (rng.randint(14, 15) if below else rng.randint(9, 12))
        return draw_table(rng, story, rows, attributes=4 if below or rows > 12 else 3)

    scenario, table = take_table(rng, story, drawn)
    if len(table.attributes) < 2:
        raise ModelError("it has one attribute, and this exercise chooses between several")
    for branch in _branches(rng, table, below):
        examples = table.where(*branch) if branch else table
        if focuses := _focuses(rng, examples, below):
            return Params(scenario, table, _compared(rng, examples, rng.choice(focuses)), branch)
    raise Flaw("no split is worth asking")


def _branches(rng: Draw, table: Table, below: bool) -> list[tuple[str, str] | None]:
    """In a long question the given root is not that of ID3, which another part may ask for."""
    secret = best_attributes(table) if below and rng.shared else frozenset()
    tests = ((name, value) for name in table.attributes if name not in secret for value in table.values(name))
    branches: list[tuple[str, str] | None] = [*tests] if below else [None]
    rng.shuffle(branches)
    return branches


def _focuses(rng: Draw, examples: Table, below: bool) -> list[str]:
    """The attributes that can be worked out part by part. With fixed data, any that gains will do."""
    pinned = rng.option("attribute")
    if (worthwhile := _worth_asking(examples)) and not pinned:
        return worthwhile
    if not rng.fixed or not examples.rows:
        return []
    if below and (len(examples.rows) < 5 or len(best_attributes(examples)) == len(examples.attributes)):
        return []
    return [name for name in examples.attributes if pinned in (None, name) and gain(examples, name) > 0]


def _compared(rng: Draw, examples: Table, focus: str) -> tuple[str, ...]:
    """The attributes that are compared. One that ID3 would choose is among them."""
    others = kept = [name for name in examples.attributes if name != focus]
    if len(others) >= _MOST_COMPARED:
        best = best_attributes(examples)
        kept = sorted(rng.sample(others, len(others)), key=lambda x: x not in best)[: _MOST_COMPARED - 1]
    return focus, *(name for name in others if name in kept)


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
