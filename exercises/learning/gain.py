"""Entropy before and after a split, the gain, and the best attribute: at the root or below it."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations

from exercises.scenarios.settings import data_options, take_table
from exercises.scenarios.tables import RESTAURANT, SCENARIOS, TENNIS, TableScenario, draw_tables
from exercises.working.entropy import Counts, entropy_after, entropy_before, gain_step, is_plain
from kiai_engine.errors import ModelError
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import Flaw
from kiai_engine.learning.information import best_attributes, gain, rough_remainder
from kiai_engine.learning.table import Table
from kiai_engine.work import Work

# A smaller gain is hard to tell from rounding.
_LEAST_GAIN = 0.02
# Entropies that are closer than this cannot tell a slip from the right method.
_APART = 0.008
_MOST_COMPARED = 4

Branch = tuple[str, str] | None


@dataclass(frozen=True)
class Params:
    scenario: TableScenario
    table: Table
    compared: tuple[str, ...]
    """The first of these attributes is worked out part by part."""
    branch: Branch = None
    """Below the root: the attribute at the root, and its value."""

    @property
    def examples(self) -> Table:
        return _reaching(self.table, self.branch)


def draw(rng: Draw) -> Params:
    story, below = rng.option("scenario"), rng.option("node", shared="root") == "below"

    def drawn() -> Table:
        rows = rng.option("rows") or (rng.randint(14, 15) if below else rng.randint(9, 12))
        for table in draw_tables(rng, story, rows, attributes=4 if below or rows > 12 else 3):
            if any(_worth_asking(table, branch) for branch in _branches(rng, table, below)):
                break
        return table

    scenario, table = take_table(rng, story, drawn)
    if len(table.attributes) < 2:
        raise ModelError("it has one attribute, and this exercise chooses between several")
    for branch in _branches(rng, table, below):
        if focuses := _focuses(rng, table, branch):
            examples = _reaching(table, branch)
            return Params(scenario, table, _compared(rng, examples, rng.choice(focuses)), branch)
    raise Flaw("no split is worth asking")


def _reaching(table: Table, branch: Branch) -> Table:
    return table.where(*branch) if branch else table


def _branches(rng: Draw, table: Table, below: bool) -> list[Branch]:
    """In a long question the given root is not that of ID3, which another part may ask for."""
    secret = best_attributes(table) if below and rng.shared else frozenset()
    tests = ((name, value) for name in table.attributes if name not in secret for value in table.values(name))
    branches: list[Branch] = [*tests] if below else [None]
    rng.shuffle(branches)
    return branches


def _focuses(rng: Draw, table: Table, branch: Branch) -> list[str]:
    """The attributes that can be worked out part by part. With fixed data, any that gains will do."""
    pinned, examples = rng.option("attribute"), _reaching(table, branch)
    if (worthwhile := _worth_asking(table, branch)) and not pinned:
        return worthwhile
    if not rng.fixed or not examples.rows:
        return []
    if branch and (len(examples.rows) < 5 or len(best_attributes(examples)) == len(examples.attributes)):
        return []
    return [name for name in examples.attributes if pinned in (None, name) and gain(examples, name) > 0]


def _compared(rng: Draw, examples: Table, focus: str) -> tuple[str, ...]:
    """The attributes that are compared. One that ID3 would choose is among them."""
    others = kept = [name for name in examples.attributes if name != focus]
    if len(others) >= _MOST_COMPARED:
        best = best_attributes(examples)
        kept = sorted(rng.sample(others, len(others)), key=lambda x: x not in best)[: _MOST_COMPARED - 1]
    return focus, *(name for name in others if name in kept)


def _worth_asking(table: Table, branch: Branch) -> list[str]:
    """The attributes whose branches take a calculation, and differ in size so that their weights matter."""
    examples = _reaching(table, branch)
    if len(examples.rows) < 7 or min(examples.counts()) < 2:
        return []
    before = _bits(examples.counts())
    starts = [1, before, *([_bits(table.counts())] if branch else [])]
    if any(abs(one - other) < _APART for one, other in combinations(starts, 2)):
        return []
    splits = {name: examples.split(name).values() for name in examples.attributes}
    if any(before - rough_remainder(split) < _LEAST_GAIN for split in splits.values()):
        return []
    return [name for name, split in splits.items() if _weights_matter(split)]


def _weights_matter(split: Collection[Counts]) -> bool:
    if all(map(is_plain, split)) or max(map(sum, split)) - min(map(sum, split)) < 2:
        return False
    reached = [counts for counts in split if any(counts)]
    mean = sum(map(_bits, reached)) / len(reached)
    return abs(rough_remainder(reached) - mean) >= _APART


def _bits(counts: Counts) -> float:
    return rough_remainder([counts])


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    examples, whole = p.examples, p.table if p.branch else None
    before = entropy_before(work, examples, ask=True, whole=whole)
    focus, *others = p.compared
    split = examples.branches(focus)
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
