"""Splitting a numeric attribute in two, as C4.5 does."""

from collections import Counter
from collections.abc import Mapping
from itertools import pairwise

from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational, rational
from kiai_engine.learning.information import MISSING, Measure, best_splits
from kiai_engine.learning.table import Table
from kiai_engine.rounding import decimal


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


def best_thresholds(table: Table, attribute: str, measure: Measure = "entropy") -> tuple[Rational, ...]:
    """Every midpoint of maximal gain, rising. There is none if all rows have the same value."""
    return best_splits(threshold_splits(table, attribute), measure)


def candidate_thresholds(table: Table, attribute: str) -> list[Rational]:
    """The midpoints at which the class changes. The best threshold is always one of these."""
    classes = {number: set(+counts) for number, counts in _counts_by_number(table, attribute).items()}
    return [(a + b) / 2 for a, b in pairwise(sorted(classes)) if len(classes[a] | classes[b]) > 1]


def sides(threshold: Rational) -> tuple[str, str]:
    """The names of the two branches."""
    return f"≤ {decimal(threshold)}", f"> {decimal(threshold)}"


def side_of(value: Rational, threshold: Rational) -> str:
    return sides(threshold)[value > threshold]


def discretised(table: Table, points: Mapping[str, Rational]) -> Table:
    """The table with each number replaced by its side of the column's threshold."""
    if not points:
        return table
    names = {
        name: {x: x if x == MISSING else side_of(rational(x), point) for x in table.values(name)}
        for name, point in points.items()
    }
    domains = {**table.domains, **{name: tuple(dict.fromkeys(new.values())) for name, new in names.items()}}
    rows = ({**row, **{name: new[row[name]] for name, new in names.items()}} for row in table.rows)
    return Table(domains, table.target, tuple(rows))


def _counts_by_number(table: Table, attribute: str) -> dict[Rational, Counter[str]]:
    """The class counts of each value. They go by number and not by text, because 7 and 7.0 are one value."""
    counts: dict[Rational, Counter[str]] = {}
    for value, branch in table.split(attribute).items():
        if any(branch) and value != MISSING:
            counter = counts.setdefault(_number(attribute, value), Counter())
            counter.update(dict(zip(table.classes, branch, strict=True)))
    return counts


def _number(attribute: str, value: str) -> Rational:
    try:
        return rational(value)
    except ModelError as error:
        raise ModelError(f"column {attribute}: {error}") from None
