"""Stories about tables of examples, and drawing a table that makes sense in its story."""

import random
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import prod
from pathlib import Path
from typing import Any

from exercises.scenarios.base import Scenario
from kiai_engine.errors import ExerciseError
from kiai_engine.learning.table import Domains, Example, Table
from templates.words import Words

YES, NO = "yes", "no"

_LABELLINGS = 8
_CHANCE = 3
"""How far chance moves a row's leaning. It can outweigh any one value, but not several that agree."""


@dataclass(frozen=True)
class Measure:
    """A numeric attribute with whole values. Its leaning is 1 if more speaks for yes, and −1 if for no."""

    name: str
    unit: str
    low: int
    high: int
    leaning: int


@dataclass(frozen=True)
class Column:
    name: str
    values: tuple[str, ...]


@dataclass(frozen=True)
class TableScenario(Scenario):
    """The words around a table."""

    item: str
    """What a row is."""
    items: str
    target: str


@dataclass(frozen=True)
class DrawableScenario(TableScenario):
    """A scenario of our own, which has no fixed rows."""

    leanings: Mapping[str, Mapping[str, int]]
    """How each value of each attribute leans: from 2, which speaks strongly for yes, to −2."""
    numeric: Measure
    irrelevant: Column
    """A column of many values that has nothing to do with the target."""

    def domains(self, attributes: Iterable[str]) -> Domains:
        return {name: tuple(self.leanings[name]) for name in attributes}

    def table(self, attributes: Iterable[str], rows: Iterable[Example]) -> Table:
        return Table({**self.domains(attributes), self.target: (YES, NO)}, self.target, tuple(rows))

    def leaning(self, example: Example) -> int:
        return sum(self.leanings[name][value] for name, value in example.items())


def draw_table(rng: random.Random, scenario: DrawableScenario, rows: int, attributes: int) -> Table:
    """Distinct rows in which every value occurs. Each class has at least a quarter of them, rounded down."""
    return next(draw_tables(rng, scenario, rows, attributes))


def draw_tables(
    rng: random.Random, scenario: DrawableScenario, rows: int, attributes: int
) -> Iterator[Table]:
    """Some tables with the same rows, whose classes are drawn anew: the cheap way to one that suits."""
    names = _draw_attributes(rng, scenario, rows, attributes)
    domains = scenario.domains(names)
    examples = [dict(zip(names, row, strict=True)) for row in _draw_rows(rng, list(domains.values()), rows)]
    for _ in range(_LABELLINGS):
        labels = _draw_labels(rng, scenario, examples)
        labelled = (row | {scenario.target: label} for row, label in zip(examples, labels, strict=True))
        yield scenario.table(names, labelled)


def _draw_attributes(rng: random.Random, scenario: DrawableScenario, rows: int, count: int) -> list[str]:
    sizes = {name: len(values) for name, values in scenario.leanings.items()}
    subsets = [
        names
        for names in combinations(sizes, count)
        if names and max(map(sizes.__getitem__, names)) <= rows <= prod(map(sizes.__getitem__, names))
    ]
    if not subsets:
        raise ExerciseError(
            f"scenario {scenario.id} has no {count} attributes that give {rows} distinct rows with every "
            f"value in them; its attributes have {', '.join(map(str, sizes.values()))} values"
        )
    return rng.sample(rng.choice(subsets), count)


def _draw_rows(rng: random.Random, domains: Sequence[tuple[str, ...]], count: int) -> list[tuple[str, ...]]:
    """A few rows show every value, and differ in the widest attribute. The others are any of the rest."""
    widest = max(map(len, domains))
    columns = [[*values, *rng.sample(values * widest, widest - len(values))] for values in domains]
    rows = list(zip(*(rng.sample(column, widest) for column in columns), strict=True))
    rows += rng.sample([row for row in product(*domains) if row not in rows], count - widest)
    rng.shuffle(rows)
    return rows


def _draw_labels(rng: random.Random, scenario: DrawableScenario, examples: Sequence[Example]) -> list[str]:
    """The rows that lean most towards yes get it, so a class that is too small takes the closest calls."""
    scores = [scenario.leaning(example) + rng.uniform(-_CHANCE, _CHANCE) for example in examples]
    least = max(1, len(scores) // 4)
    negatives = min(max(sum(score < 0 for score in scores), least), len(scores) - least)
    lowest = sorted(range(len(scores)), key=scores.__getitem__)[:negatives]
    return [NO if index in lowest else YES for index in range(len(scores))]


def _drawable(id: str, entry: Mapping[str, Any]) -> DrawableScenario:
    words = Words("stories/tables", id)
    leanings = {}
    for key, numbers in entry["leanings"].items():
        attribute, *values = words.names(key)
        leanings[attribute] = dict(zip(values, numbers, strict=True))
    item, items, target = map(words.text, ("item", "items", "target"))
    name, unit = words.names("numeric")
    numeric = Measure(name, unit, **entry["numeric"])
    irrelevant = Column(words.text("irrelevant"), tuple(entry["irrelevant"].split()))
    return DrawableScenario(words, item, items, target, leanings, numeric, irrelevant)


def table_scenario(id: str, target: str) -> TableScenario:
    words = Words("stories/tables", id)
    return TableScenario(words, words.text("item"), words.text("items"), target)


def _lecture(id: str, entry: Mapping[str, Any]) -> tuple[TableScenario, Table]:
    columns = map(Words("stories/tables", id).names, entry["columns"])
    domains = {name: tuple(values) for name, *values in columns}
    target = list(domains)[-1]
    rows = tuple(dict(zip(domains, row.split(), strict=True)) for row in entry["rows"])
    return table_scenario(id, target), Table(domains, target, rows)


_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

SCENARIOS = tuple(_drawable(name, entry) for name, entry in _DATA["drawn"].items())
RESTAURANT = _lecture("restaurant", _DATA["lecture"]["restaurant"])
TENNIS = _lecture("tennis", _DATA["lecture"]["tennis"])
