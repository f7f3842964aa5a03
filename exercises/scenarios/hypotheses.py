"""A hypothesis that makes sense in a table's story, and examples that it gets right or wrong."""

import random
from collections.abc import Sequence

from exercises.scenarios.tables import NO, YES, DrawableScenario
from kiai_engine.freezing import require
from kiai_engine.learning.current_best import Outcome, misclassified, revisions
from kiai_engine.learning.formula import Formula, Is, all_of, any_of, atoms, holds
from kiai_engine.learning.table import Domains, Example, Table, all_examples

_CHANCE = 1.5
_MOST_ADDED = 2


def draw_hypothesis(
    rng: random.Random, scenario: DrawableScenario, domains: Domains, narrow: bool
) -> Formula:
    """One to three conditions that speak for yes. A `narrow` one has a condition that can be left out."""
    a, b, c = (
        Is(name, max(domains[name], key=scenario.leanings[name].__getitem__))
        for name in rng.sample(list(domains), 3)
    )
    shapes = [all_of(a, b), any_of(a, all_of(b, c)), all_of(a, any_of(b, c))]
    return rng.choice(shapes if narrow else [a, any_of(a, b), *shapes])


def draw_examples(
    rng: random.Random,
    scenario: DrawableScenario,
    domains: Domains,
    hypothesis: Formula,
    outcomes: Sequence[Outcome],
    wider: Formula | None = None,
) -> Table:
    """A different example for each outcome. The positive ones lean to yes more than the negative ones.

    A `wider` hypothesis is right about every example that the given one calls negative.
    """
    examples = all_examples(domains)
    examples.sort(key=lambda x: scenario.leaning(x) + rng.uniform(-_CHANCE, _CHANCE))
    sides = {True: list[Example](), False: list[Example]()}
    for example in examples:
        sides[holds(hypothesis, example)].append(example)
    pools = {
        Outcome.FALSE_POSITIVE: (sides[True][: len(sides[True]) // 3], NO),
        Outcome.TRUE_POSITIVE: (sides[True][len(sides[True]) // 3 :], YES),
        Outcome.TRUE_NEGATIVE: (sides[False][: len(sides[False]) * 2 // 3], NO),
        Outcome.FALSE_NEGATIVE: (sides[False][len(sides[False]) * 2 // 3 :], YES),
    }
    if wider is not None:
        missed = [x for x in sides[False] if holds(wider, x)]
        outside = [x for x in sides[False] if not holds(wider, x)]
        pools[Outcome.FALSE_NEGATIVE] = missed[len(missed) // 2 :], YES
        pools[Outcome.TRUE_NEGATIVE] = outside[: len(outside) * 2 // 3], NO
    rows = []
    for outcome in outcomes:
        pool, label = pools[outcome]
        require(bool(pool), "too few examples of one outcome")
        rows.append({**pool.pop(rng.randrange(len(pool))), scenario.target: label})
    return scenario.table(domains, rows)


def simple_revision(hypothesis: Formula, seen: Table) -> Formula:
    """A revision of a hypothesis that gets one example wrong. A draw that needs a long one is refused."""
    [wrong] = misclassified(hypothesis, seen)
    rows = (*seen.rows[:wrong], *seen.rows[wrong + 1 :], seen.rows[wrong])
    new = revisions(hypothesis, seen.with_rows(rows))[0]
    require(len(atoms(new)) <= len(atoms(hypothesis)) + _MOST_ADDED, "no short revision")
    return new
