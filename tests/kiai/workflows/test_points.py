"""Spreading points over parts."""

from fractions import Fraction

import pytest
from msgspec.structs import replace

from kiai.workflows.points import apportion
from kiai_engine.exact import Rational
from kiai_engine.exercise.joining import OPEN_VARIANT


def spread(total, *weights):
    parts = [replace(OPEN_VARIANT.parts[0], points=Rational(x)) for x in weights]
    return apportion(Rational(total), parts)


@pytest.mark.parametrize(
    ("total", "weights", "shares"),
    [
        (5, (1, 1, 1, 1), "1.25 1.25 1.25 1.25"),
        (7, (1, 1, 2, 1), "1.5 1.5 2.5 1.5"),
        (15, (1, 1, 1, 6, 1, 1), "1.5 1.5 1.5 7.5 1.5 1.5"),
        (12, (1, 2, 3), "2 4 6"),
        (10, (1, 1, 1), "3 3.5 3.5"),
    ],
)
def test_equal_parts_get_equal_points_where_round_amounts_allow_it(total, weights, shares):
    assert spread(total, *weights) == [Fraction(x) for x in shares.split()]


@pytest.mark.parametrize("weights", [(1, 1, 2), (1, 2, 2, 1, 3), (2, 1, 1, 1, 4, 4, 1)])
def test_shares_add_up_and_keep_their_order(weights):
    for total in range(2, 31):
        shares = spread(total, *weights)
        assert sum(shares) == total
        assert min(shares) > 0
        pairs = list(zip(weights, shares, strict=True))
        assert all(mine <= theirs for x, mine in pairs for y, theirs in pairs if x < y)
