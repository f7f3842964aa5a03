"""Columns that the tables of `tables.py` lack: one with many values, and one with numbers."""

import random
from collections.abc import Sequence

from exercises.scenarios.tables import NO, YES, DrawableScenario
from kiai_engine.learning.table import Table

ID = "ID"


def with_column(table: Table, name: str, cells: Sequence[str]) -> Table:
    """The new column comes first."""
    rows = tuple({**row, name: cell} for row, cell in zip(table.rows, cells, strict=True))
    return Table({name: tuple(sorted(set(cells))), **table.domains}, table.target, rows)


def with_only(table: Table, attributes: Sequence[str]) -> Table:
    return Table(
        {name: table.domains[name] for name in (*attributes, table.target)}, table.target, table.rows
    )


def with_identifier(rng: random.Random, table: Table) -> Table:
    return with_column(table, ID, list(map(str, sorted(rng.sample(range(101, 200), len(table.rows))))))


def with_irrelevant(rng: random.Random, scenario: DrawableScenario, table: Table) -> Table:
    """The scenario's column of many values, as on a day when most of them happen to have one class."""
    size, values = len(table.rows), rng.sample(scenario.irrelevant.values, rng.randint(5, 7))
    runs = sorted([*values, *rng.sample(values * 2, size - len(values))], key=values.index)
    order = sorted(range(size), key=lambda row: table.is_positive(table.rows[row]) + rng.uniform(0, 1.5))
    return with_column(table, scenario.irrelevant.name, [runs[order.index(row)] for row in range(size)])


def draw_measured(rng: random.Random, scenario: DrawableScenario, rows: int) -> Table:
    """One numeric attribute with distinct even values, so that each midpoint is a whole number."""
    measure = scenario.numeric
    numbers = sorted(rng.sample(range(measure.low + measure.low % 2, measure.high + 1, 2), rows))
    # The class goes by a row's rank, which chance moves by a few places.
    scores = [measure.leaning * (rank - rows / 2) + rng.uniform(-rows / 2, rows / 2) for rank in range(rows)]
    examples = [
        {measure.name: str(number), scenario.target: YES if score > 0 else NO}
        for number, score in zip(numbers, scores, strict=True)
    ]
    rng.shuffle(examples)
    domains = {measure.name: tuple(map(str, numbers)), scenario.target: (YES, NO)}
    return Table(domains, scenario.target, tuple(examples))
