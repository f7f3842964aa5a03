"""A table around a new example, built from how often each class has that example's values."""

import random
from collections.abc import Mapping, Sequence
from functools import partial

from exercises.scenarios.tables import NO, YES, DrawableScenario
from kiai_engine.learning.table import Example, Table

PerClass = Mapping[str, int]


def table_around(
    rng: random.Random, scenario: DrawableScenario, sizes: PerClass, counts: Mapping[str, PerClass]
) -> tuple[Table, Example]:
    """`counts` has, per attribute, the rows of each class with the example's value: fewer than all of them.

    That value is one that the story links to the class in which it is more common. Every value occurs.
    """
    example, columns = {}, {}
    for attribute, count in counts.items():
        leanings = scenario.leanings[attribute]
        lead = count[YES] * sizes[NO] - count[NO] * sizes[YES]
        value = example[attribute] = rng.choice(
            [x for x in leanings if leanings[x] * lead > 0] or [*leanings]
        )
        others = sorted((x for x in leanings if x != value), key=leanings.__getitem__)
        column = partial(_column, rng, value)
        columns[attribute] = [
            *column(others[::-1], count[YES], sizes[YES]),
            *column(others, count[NO], sizes[NO]),
        ]
    columns[scenario.target] = [YES] * sizes[YES] + [NO] * sizes[NO]
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    rng.shuffle(rows)
    return scenario.table(counts, rows), example


def _column(rng: random.Random, value: str, others: Sequence[str], count: int, size: int) -> list[str]:
    """One class's cells. Of the other values, the first fits that class best."""
    rest = rng.choices(others, range(len(others), 0, -1), k=size - count - 1)
    return rng.sample([*[value] * count, others[0], *rest], size)
