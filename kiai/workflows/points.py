"""Spreading a total of points over parts, in round amounts."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from kiai_engine.exact import Rational
from kiai_engine.variant import Part

_UNITS = (Rational(1, 2), Rational(1, 4), Rational(1, 10), Rational(1, 100))
_MOST_BENT = Rational(1, 4)
"""The share by which some parts may miss their due, so that equal parts stay equal."""

_Rank = tuple[Rational, bool]


def apportion(points: Rational, parts: Sequence[Part]) -> list[Rational]:
    """Round shares that add up, in proportion to the parts' own points.

    Equal parts get equal shares wherever round amounts allow that.
    """
    weight = sum(part.points for part in parts)
    exact = [points * part.points / weight for part in parts]
    units = [x for x in _UNITS if points % x == 0 and min(exact) >= x]
    if not units:
        return exact
    ranks = [(due, not part.plain) for due, part in zip(exact, parts, strict=True)]
    shares = _by_remainder(points, ranks, units[0])
    if len(set(zip(ranks, shares, strict=True))) == len(set(ranks)):
        return shares
    for unit in (x for x in units if x != _UNITS[-1]):
        if even := list(_even(points, ranks, unit)):
            return min(even, key=lambda found: sum((x - y) ** 2 for x, y in zip(found, exact, strict=True)))
    return shares


def _by_remainder(points: Rational, ranks: Sequence[_Rank], unit: Rational) -> list[Rational]:
    """Each share is rounded down. What is left goes to computed parts, by their remainder, the last first."""
    shares = [due // unit * unit for due, _ in ranks]
    first = sorted(range(len(ranks)), key=lambda i: (ranks[i][1], ranks[i][0] - shares[i], i), reverse=True)
    for index in first[: int((points - sum(shares)) / unit)]:
        shares[index] += unit
    return shares


def _even(points: Rational, ranks: Sequence[_Rank], unit: Rational) -> Iterator[list[Rational]]:
    """Each way to round to the nearest unit, and have one group of equal parts make up the difference."""
    counts = Counter(ranks)
    rounded = {rank: (rank[0] + unit / 2) // unit * unit for rank in counts}
    left = points - sum(rounded[rank] for rank in ranks)
    for rank, count in counts.items():
        share = rounded[rank] + left / count
        shares = rounded | {rank: share}
        is_near = share > 0 and abs(share - rank[0]) <= _MOST_BENT * rank[0]
        in_order = all(shares[x] <= shares[y] for x, y in pairwise(sorted(shares)))
        if share % unit == 0 and is_near and in_order:
            yield [shares[x] for x in ranks]
