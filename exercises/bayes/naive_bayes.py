"""Naive Bayes on a table: the estimates, the scores, the class and its posterior. Smoothing on request."""

from dataclasses import dataclass
from functools import cache
from itertools import product
from math import prod

from exercises.scenarios.columns import with_only
from exercises.scenarios.counted import table_around
from exercises.scenarios.own import data_options, own_table
from exercises.scenarios.tables import NO, SCENARIOS, TENNIS, YES, TableScenario
from exercises.working.naive_bayes import Parts, work_out_class
from kiai_engine.bayes.naive_bayes import fit, scores
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import require
from kiai_engine.learning.table import Example, Table
from kiai_engine.work import Work

# The classes differ in size, so that the prior matters.
_SIZES = ((7, 4), (7, 5), (8, 4), (8, 5), (9, 5), (9, 6), (10, 5), (10, 6))
# Scores in hundredths. Three decimals say too little about lower scores to tell a mistake from rounding.
_WINNING, _LOSING, _LOSING_SMOOTHED = (15, 40), (5, 12), (3, 12)
_MOST_CLASSES = 4


@dataclass(frozen=True)
class Params:
    scenario: TableScenario
    table: Table
    example: Example
    parts: Parts
    smoothing: int = 0


@cache
def _counts(
    size: int, rows: int, values: tuple[int, ...], smoothing: int, wins: bool
) -> list[tuple[int, ...]]:
    """For a class, the counts of the example's values that give it a winning or a losing score."""
    ranges, (low, high) = [range(1, size) for _ in values], _WINNING if wins else _LOSING
    if smoothing and not wins:  # a value that a class never has is what smoothing is for
        ranges[0], (low, high) = range(1), _LOSING_SMOOTHED
    unit = Rational(100 * size, rows * prod(size + smoothing * count for count in values))
    return [x for x in product(*ranges) if low <= unit * prod(count + smoothing for count in x) <= high]


def draw(rng: Draw) -> Params:
    scenario, smoothing = rng.option("scenario"), int(rng.option("smoothing") == "add-one")
    if own := own_table(rng):
        return _on_own(rng, *own, smoothing)
    winner, loser = rng.once.sample((YES, NO), 2)
    sizes = dict(zip((winner, loser), rng.sample(rng.choice(_SIZES), 2), strict=True))
    names = rng.sample(list(scenario.leanings), 2 if smoothing else 3)
    values = tuple(len(scenario.leanings[name]) for name in names)
    choices = [_counts(sizes[x], sum(sizes.values()), values, smoothing, x == winner) for x in sizes]
    require(all(choices), "no counts give such scores")
    won, lost = map(rng.choice, choices)
    counts = [(name, {winner: a, loser: b}) for name, a, b in zip(names, won, lost, strict=True)]
    table, example = table_around(rng, scenario, sizes, dict(rng.sample(counts, len(counts))))
    # With a count of 0 in it, even a smoothed score is too low to be asked.
    asked = [winner] if smoothing else [YES, NO]
    parts = Parts([rng.choice((YES, NO))], [(names[0], loser), (names[1], winner)], asked)
    return Params(scenario, table, example, parts, smoothing)


def _on_own(rng: Draw, scenario: TableScenario, table: Table, smoothing: int) -> Params:
    """Only the attributes of the new example are shown. A drawn one takes its values from any rows."""
    classes, example = table.classes, rng.option("example")
    if len(classes) > _MOST_CLASSES:
        raise ModelError(f"it has {len(classes)} classes, and a sheet has room for {_MOST_CLASSES} scores")
    if not example:
        # More than three factors leave scores too small to round safely.
        names = rng.sample(table.attributes, min(len(table.attributes), rng.randint(2, 3)))
        example = {name: rng.choice(table.rows)[name] for name in table.attributes if name in names}
        positive = sum(map(bool, scores(fit(table, smoothing), example).values()))
        require(positive > 1, "only one class scores above 0")
    shares = [(name, label) for name in example for label in classes]
    parts = Parts([rng.choice(classes)], rng.sample(shares, min(2, 5 - len(classes))), classes)
    return Params(scenario, with_only(table, list(example)), example, parts, smoothing)


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    work_out_class(work, p.table, p.example, p.smoothing, p.parts)


def lecture() -> dict[str, Params]:
    day = {"Outlook": "sunny", "Temp": "cool", "Humidity": "high", "Wind": "strong"}
    return {"tennis": Params(*TENNIS, day, Parts([YES], [("Outlook", YES), ("Temp", NO)], [YES, NO]))}


EXERCISE = Exercise(
    "naive-bayes",
    minutes=12,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        "scenario": Option("The story", SCENARIOS),
        "smoothing": Option("Whether 1 is added to each count", ("none",), on_request=("add-one",)),
        **data_options("table"),
        "example": Option.text("The new example, as in Outlook=sunny, Wind=weak", "table"),
    },
)
