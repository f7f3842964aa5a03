"""Naive Bayes on a table: the estimates, the scores, the class and its posterior. Smoothing on request."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import prod

from exercises.scenarios.columns import with_only
from exercises.scenarios.counted import table_around
from exercises.scenarios.settings import data_options, take_table
from exercises.scenarios.tables import NO, SCENARIOS, TENNIS, YES, DrawableScenario, TableScenario
from exercises.working.naive_bayes import Parts, work_out_class
from kiai_engine.bayes.naive_bayes import fit, scores
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import Flaw, require
from kiai_engine.learning.table import Example, Table, all_examples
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
    """Counts of the example's values that give a class a winning or a losing score."""
    ranges, (low, high) = [range(1, size) for _ in values], _WINNING if wins else _LOSING
    if smoothing and not wins:  # a value that a class never has is what smoothing is for
        ranges[0], (low, high) = range(1), _LOSING_SMOOTHED
    unit = Rational(100 * size, rows * prod(size + smoothing * count for count in values))
    return [x for x in product(*ranges) if low <= unit * prod(count + smoothing for count in x) <= high]


def draw(rng: Draw) -> Params:
    """Only the attributes of the new example are shown, except where other parts need the whole table."""
    story, smoothing = rng.option("scenario"), int(rng.option("smoothing") == "add-one")
    winner = rng.once.choice((YES, NO))
    scenario, table = take_table(rng, story, lambda: _draw_table(rng, story, smoothing, winner))
    if len(classes := table.classes) > _MOST_CLASSES:
        raise ModelError(f"it has {len(classes)} classes, and a sheet has room for {_MOST_CLASSES} scores")
    example = rng.option("example") or _example(rng, table, smoothing, winner)
    scored = scores(fit(table, smoothing), example)
    best = max(scored, key=scored.__getitem__)
    # With a count of 0 in it, even a smoothed score is too low to be asked.
    unseen = _unseen(table, example) if smoothing else []
    asked = [best] if unseen and not rng.fixed else classes
    # Where they can, the shares that are asked differ in their attribute and in their class.
    shares = rng.sample(list(product(example, classes)), len(example) * len(classes))
    first = (unseen or shares)[0]
    second = min((x for x in shares if x != first), key=lambda x: (x[0] == first[0]) + (x[1] == first[1]))
    parts = Parts([rng.choice(classes)], [first, second][: 5 - len(classes)], asked)
    return Params(scenario, with_only(table, list(example)), example, parts, smoothing)


def _draw_table(rng: Draw, scenario: DrawableScenario, smoothing: int, winner: str) -> Table:
    """A table in which some example has scores of a good size."""
    loser = NO if winner == YES else YES
    sizes = dict(zip((winner, loser), rng.sample(rng.choice(_SIZES), 2), strict=True))
    names = rng.sample(list(scenario.leanings), 2 if smoothing else 3)
    values = tuple(len(scenario.leanings[name]) for name in names)
    choices = [_counts(sizes[x], sum(sizes.values()), values, smoothing, x == winner) for x in sizes]
    require(all(choices), "no counts give such scores")
    won, lost = map(rng.choice, choices)
    counts = [(name, {winner: a, loser: b}) for name, a, b in zip(names, won, lost, strict=True)]
    return table_around(rng, scenario, sizes, dict(rng.sample(counts, len(counts))))[0]


def _example(rng: Draw, table: Table, smoothing: int, winner: str) -> Example:
    """One with scores of a good size. With fixed data, any will do for which two classes score."""
    # More than three factors leave scores too small to round safely.
    size = 2 if smoothing else rng.randint(2, 3) if rng.is_given("table") else 3
    chosen = rng.sample(table.attributes, min(len(table.attributes), size))
    names, model = [name for name in table.attributes if name in chosen], fit(table, smoothing)
    examples = all_examples({name: table.values(name) for name in names})
    for example in rng.sample(examples, len(examples)):
        scored = scores(model, example)
        if rng.fixed and sum(map(bool, scored.values())) > 1:
            return example
        if not rng.fixed and _has_good_scores(table, example, scored, smoothing, winner):
            return example
    raise Flaw("no example has scores of a good size")


def _has_good_scores(
    table: Table, example: Example, scored: Mapping[str, Rational], smoothing: int, winner: str
) -> bool:
    won, lost = (100 * scored[x] for x in (winner, NO if winner == YES else YES))
    low, high = _LOSING_SMOOTHED if smoothing else _LOSING
    fits = _WINNING[0] <= won <= _WINNING[1] and low <= lost <= high
    return fits and (not smoothing or [x == winner for _, x in _unseen(table, example)] == [False])


def _unseen(table: Table, example: Example) -> list[tuple[str, str]]:
    """Each (attribute, class) where no row of the class has the example's value."""
    counts = {name: zip(table.classes, table.split(name)[x], strict=True) for name, x in example.items()}
    return [(name, label) for name, pairs in counts.items() for label, count in pairs if not count]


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
