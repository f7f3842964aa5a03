"""Splitting a numeric attribute in two, as C4.5 does."""

from collections import Counter
from itertools import pairwise

from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational, rational
from kiai_engine.learning.information import best_splits
from kiai_engine.learning.table import Table


def threshold_splits(table: Table, attribute: str) -> dict[Rational, tuple[tuple[int, ...], tuple[int, ...]]]:
    """The class counts below and above each midpoint between neighbouring values, by rising midpoint."""
    at_value = _counts_by_number(table, attribute)
    totals = dict(zip(table.classes, table.counts(), strict=True))
    below: Counter[str] = Counter()
    splits = {}
    for low, high in pairwise(sorted(at_value)):
        below += at_value[low]
        splits[(low + high) / 2] = (
            tuple(below[label] for label in totals),
            tuple(total - below[label] for label, total in totals.items()),
        )
    return splits


def best_thresholds(table: Table, attribute: str) -> tuple[Rational, ...]:
    """Every midpoint of maximal gain, rising. There is none if all rows have the same value."""
    return best_splits(threshold_splits(table, attribute))


def _counts_by_number(table: Table, attribute: str) -> dict[Rational, Counter[str]]:
    """The class counts of each value. They go by number and not by text, because 7 and 7.0 are one value."""
    counts: dict[Rational, Counter[str]] = {}
    for value, branch in table.split(attribute).items():
        if any(branch):
            counter = counts.setdefault(_number(attribute, value), Counter())
            counter.update(dict(zip(table.classes, branch, strict=True)))
    return counts


def _number(attribute: str, value: str) -> Rational:
    try:
        return rational(value)
    except ModelError as error:
        raise ModelError(f"column {attribute}: {error}") from None
