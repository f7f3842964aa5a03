"""The current best hypothesis: one formula, mended whenever an example proves it wrong.

The table holds the examples seen so far.
"""

from collections.abc import Iterator
from enum import StrEnum
from itertools import combinations

from kiai_engine.errors import ModelError
from kiai_engine.learning.formula import (
    Formula,
    Is,
    Not,
    Or,
    all_of,
    any_of,
    atoms,
    conjunction,
    holds,
    implies,
    shortenings,
    simplified,
)
from kiai_engine.learning.smallest import check_consistent
from kiai_engine.learning.table import Domains, Example, Table


class Outcome(StrEnum):
    TRUE_POSITIVE = "true-positive"
    TRUE_NEGATIVE = "true-negative"
    FALSE_POSITIVE = "false-positive"
    FALSE_NEGATIVE = "false-negative"

    @property
    def words(self) -> str:
        return self.replace("-", " ")


class Change(StrEnum):
    """How the examples that a new hypothesis covers compare with those of the old one."""

    EQUIVALENT = "equivalent"
    SPECIALISATION = "specialisation"
    GENERALISATION = "generalisation"
    INCOMPARABLE = "incomparable"


def outcome(hypothesis: Formula, table: Table, row: Example) -> Outcome:
    if holds(hypothesis, row):
        return Outcome.TRUE_POSITIVE if table.is_positive(row) else Outcome.FALSE_POSITIVE
    return Outcome.FALSE_NEGATIVE if table.is_positive(row) else Outcome.TRUE_NEGATIVE


def misclassified(hypothesis: Formula, table: Table) -> list[int]:
    """The false positives and false negatives among the rows, counted from 0."""
    return [index for index, row in enumerate(table.rows) if holds(hypothesis, row) != table.is_positive(row)]


def change(old: Formula, new: Formula, domains: Domains) -> Change:
    """How two hypotheses compare in meaning, over all possible examples, whatever their conditions."""
    if implies(new, old, domains):
        return Change.EQUIVALENT if implies(old, new, domains) else Change.SPECIALISATION
    return Change.GENERALISATION if implies(old, new, domains) else Change.INCOMPARABLE


def needed_change(hypothesis: Formula, table: Table) -> Change:
    """What the rows call for. With false positives and false negatives, no change in one direction helps."""
    missed = {table.is_positive(table.rows[index]) for index in misclassified(hypothesis, table)}
    if len(missed) == 1:
        return Change.GENERALISATION if True in missed else Change.SPECIALISATION
    return Change.INCOMPARABLE if missed else Change.EQUIVALENT


def is_consistent_specialisation(old: Formula, new: Formula, table: Table) -> bool:
    return change(old, new, table.inputs) is Change.SPECIALISATION and not misclassified(new, table)


def is_consistent_generalisation(old: Formula, new: Formula, table: Table) -> bool:
    return change(old, new, table.inputs) is Change.GENERALISATION and not misclassified(new, table)


def revisions(hypothesis: Formula, table: Table) -> list[Formula]:
    """The simplest ways to mend a hypothesis that is wrong about the last row only. There is always one."""
    check_consistent(table)
    if misclassified(hypothesis, table) != [len(table.rows) - 1]:
        raise ModelError("a revision needs a hypothesis that is wrong about the last row and no other")
    mend = _generalisations if table.is_positive(table.rows[-1]) else _specialisations
    fitting = ([new for new in level if not misclassified(new, table)] for level in mend(hypothesis, table))
    simplest = dict.fromkeys(simplified(new, table.inputs) for new in next(filter(None, fitting)))
    return sorted(simplest, key=lambda new: len(atoms(new)))


def without_one_condition(hypothesis: Formula, domains: Domains) -> list[Formula]:
    """The generalisations that the lecture has: those that leave a condition out."""
    return [x for x in shortenings(hypothesis) if change(hypothesis, x, domains) is Change.GENERALISATION]


def _specialisations(hypothesis: Formula, table: Table) -> Iterator[list[Formula]]:
    """Add a condition, to all alternatives or to one; failing that, rule out descriptions of the example."""
    tests = [Is(name, value) for name, values in table.inputs.items() for value in values]
    yield [all_of(hypothesis, test) for test in tests]
    cases = hypothesis.operands if isinstance(hypothesis, Or) else ()
    yield [any_of(*(all_of(x, test) if x is case else x for x in cases)) for case in cases for test in tests]
    for level in _descriptions(table):
        yield [all_of(hypothesis, Not(description)) for description in level]


def _generalisations(hypothesis: Formula, table: Table) -> Iterator[list[Formula]]:
    """Drop a condition; failing that, admit ever closer descriptions of the example."""
    yield without_one_condition(hypothesis, table.inputs)
    for level in _descriptions(table):
        yield [any_of(hypothesis, description) for description in level]


def _descriptions(table: Table) -> Iterator[list[Formula]]:
    """The conjunctions that hold for the last row, by rising length."""
    facts = [(name, table.rows[-1][name]) for name in table.attributes]
    for length in range(min(1, len(facts)), len(facts) + 1):
        yield [conjunction(some) for some in combinations(facts, length)]
