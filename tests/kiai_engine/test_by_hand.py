"""The measure of effort, and the logarithms that are printed."""

import math

import pytest

from kiai_engine.by_hand import aids, effort, printed_log
from kiai_engine.exact import Rational
from kiai_engine.expressions import expression, log2, op, ratio
from kiai_engine.freezing import Flaw
from kiai_engine.work import Work


def n(text):
    return expression(text)


@pytest.mark.parametrize(
    ("expr", "expected"),
    [
        (n("0.3") * "0.007", 1),
        (n("0.35") * "0.85", 4),
        (n("0.35") * "0.85" * "0.15", 8),
        (n(1) * "0.123456" + "0.654321", 0),
        (n("0.1234") / "0.5678", 0),
        (n("0.1234") / "0.5679" * "0.25", 8),
        (ratio(5, 14) * log2(ratio(5, 14)), 4),
        (n("0.35") * log2("0.35"), 8),
        (ratio(123, 457) + ratio(124, 457), 0),
        (ratio(123, 457) + ratio(124, 359), 9),
        (op("^", 2, 40) - 1, 0),
        (op("^", "0.9", 7), 6),
    ],
)
def test_effort_is_the_hardest_multiplication(expr, expected):
    assert effort([], [expr]) == expected


def test_a_quotient_costs_only_when_it_is_used():
    work = Work()
    quotient = work.step("first", "x", n("0.1234") / "0.5679")
    assert aids(work.steps).fractions
    work.step("second", "y", quotient * "0.25")
    with pytest.raises(Flaw, match="too long"):
        aids(work.steps)


@pytest.mark.parametrize(
    ("share", "primes"),
    [((1, 8), []), ((1, 3), [3, 5, 7]), ((5, 14), [3, 5, 7]), ((2, 11), [3, 5, 7, 11, 13])],
)
def test_the_list_of_logarithms_does_not_single_out_a_count(share, primes):
    assert list(aids([], [log2(ratio(*share))]).logs) == primes


@pytest.mark.parametrize("expr", [log2(23), op("ln", 2)])
def test_a_logarithm_that_is_not_printed_is_refused(expr):
    with pytest.raises(Flaw, match="logarithm"):
        aids([], [expr])


def test_the_printed_logarithms_combine_to_nearly_the_true_ones():
    for top in range(1, 21):
        for bottom in range(top, 21):
            assert abs(float(printed_log(Rational(top, bottom))) - math.log2(top / bottom)) < 0.001
