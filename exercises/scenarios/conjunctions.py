"""Tables whose class is a conjunction that makes sense in its story."""

import random

from exercises.scenarios.tables import NO, YES, DrawableScenario
from kiai_engine.learning.table import Table


def draw_conjunctive(
    rng: random.Random, scenario: DrawableScenario, signs: str, attributes: int, conditions: int
) -> Table:
    """A row per sign, such as `++-+`. A positive row has each attribute's best or second best value."""
    leanings = {name: scenario.leanings[name] for name in rng.sample(list(scenario.leanings), attributes)}
    needed = rng.sample(list(leanings), conditions)
    free = [name for name in leanings if name not in needed]
    rng.shuffle(free)
    ranked = {name: sorted(values, key=values.__getitem__, reverse=True) for name, values in leanings.items()}
    first = {name: ranked[name][0 if name in needed else rng.randrange(2)] for name in ranked}
    # Each later positive row departs from the first in attributes of its own, so that it changes S.
    later = signs.count("+") - 1
    departures = iter([[], *(free[start::later] for start in range(later))])
    rows = []
    for sign in signs:
        if sign == "+":
            changed = next(departures)
        else:
            changed = rng.sample(needed, rng.randint(1, 2)) + rng.sample(free, rng.randint(0, len(free)))
        allowed = {name: ranked[name][: 2 if sign == "+" else None] for name in changed}
        other = {name: rng.choice([x for x in allowed[name] if x != first[name]]) for name in changed}
        rows.append(first | other | {scenario.target: YES if sign == "+" else NO})
    return scenario.table(leanings, rows)
