"""The Gini index of a table and of its splits, and the attribute that leaves the least."""

from dataclasses import dataclass

from exercises.scenarios.settings import any_table, data_options
from exercises.scenarios.tables import SCENARIOS, TableScenario
from exercises.working.entropy import is_plain
from exercises.working.gini import gini_after, gini_before
from kiai_engine.errors import ModelError
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import require
from kiai_engine.learning.information import gini_after_of
from kiai_engine.learning.table import Table
from kiai_engine.work import Work

_MOST_COMPARED = 4


@dataclass(frozen=True)
class Params:
    scenario: TableScenario
    table: Table
    compared: tuple[str, ...]
    """The first of these attributes is worked out part by part."""


def draw(rng: Draw) -> Params:
    scenario, table = any_table(rng, rng.option("scenario"))
    if len(table.attributes) < 2:
        raise ModelError("it has one attribute, and this exercise chooses between several")
    splits = {name: table.branches(name).values() for name in table.attributes}
    uneven = [
        x for x, split in splits.items() if len(set(map(sum, split))) > 1 and not all(map(is_plain, split))
    ]
    require(bool(uneven) or rng.fixed, "no split is worth asking")
    left = {name: gini_after_of(split) for name, split in splits.items()}
    rng.prefer(len(set(left.values())) == len(left) or rng.is_given("table"), "two splits leave the same")
    focus = rng.option("attribute") or rng.choice(uneven or table.attributes)
    # Of many attributes some are compared, and the best is among them.
    best = min(left, key=left.__getitem__)
    kept = list(dict.fromkeys([focus, best, *rng.sample(table.attributes, len(splits))]))[:_MOST_COMPARED]
    return Params(scenario, table, (focus, *(name for name in splits if name in kept[1:])))


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    gini_before(work, p.table, ask=True)
    focus, *others = p.compared
    split = p.table.branches(focus)
    branches = sorted(split, key=lambda value: is_plain(split[value]))[:2]
    left = {focus: gini_after(work, p.table, focus, "final", branches)}
    left |= {name: gini_after(work, p.table, name, ask=True) for name in others}
    in_order = {name: left[name] for name in p.table.attributes if name in left}
    highest = max(left, key=lambda name: work.value(left[name]))
    work.choose("best", in_order, lowest=True, ask="final", slips={"highest-gini": highest})


EXERCISE = Exercise(
    "gini",
    minutes=10,
    draw=draw,
    solve=solve,
    beyond_lectures=True,
    options={
        "scenario": Option("The story", SCENARIOS, steady=False),
        **data_options("table"),
        "attribute": Option.text("Its attribute that is worked out part by part", "table"),
    },
)
