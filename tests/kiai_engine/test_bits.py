from fractions import Fraction

import mpmath
import pytest
import sympy
from hypothesis import given
from hypothesis import strategies as st

from kiai_engine.bits import Bits
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational

POSITIVE = st.fractions(min_value=Fraction(1, 5000), max_value=5000, max_denominator=5000)
SUMS = st.lists(st.tuples(st.fractions(-9, 9, max_denominator=20), POSITIVE), max_size=4)
PAT = Fraction(4, 3) - Bits.log2(3) / 2


def exact(terms):
    return sum((times * Bits.log2(number) for times, number in terms), Bits())


def precise(number):
    return mpmath.mpf(int(number.numerator)) / int(number.denominator)


def numeric(terms):
    return mpmath.fsum(precise(times) * mpmath.log(precise(number), 2) for times, number in terms)


@given(SUMS, SUMS)
def test_value_and_order_agree_with_mpmath(first, second):
    a, b = exact(first), exact(second)
    with mpmath.workdps(80):
        gap = numeric(first) - numeric(second)
        assert abs(precise((a - b).approximation) - gap) < 1e-43
    assert (a < b, a == b, a > b) == (gap < -1e-70, abs(gap) <= 1e-70, gap > 1e-70)
    assert float(abs(a - b)) == pytest.approx(abs(float(gap)))


@given(POSITIVE, POSITIVE)
def test_the_logarithm_of_a_product_is_the_sum(a, b):
    assert {Bits.log2(a * b)} == {Bits.log2(a) + Bits.log2(b)}


def test_a_product_of_large_primes_is_taken_apart():
    assert Bits.log2(1000003 * 1000033**2) == Bits.log2(1000003) + 2 * Bits.log2(1000033)


def test_order_is_exact_beyond_the_digits_of_the_approximation():
    with mpmath.workdps(120):
        below = Fraction(int(mpmath.log(3, 2) * 10**100), 10**100)
    assert below < Bits.log2(3) < below + Fraction(1, 10**100)


@pytest.mark.parametrize("kind", [int, Fraction, Rational])
def test_rationals_mix_in_on_either_side(kind):
    three, bits = kind(3), Bits.log2(8)
    assert [bits, three, hash(bits)] == [three, bits, hash(three)]
    assert (bits + three, three + bits, bits - three, three - PAT) == (6, 6, 0, -(PAT - three))
    assert (bits * three, three * bits, bits / three) == (9, 9, 1)
    assert PAT < three <= bits <= three
    assert three > PAT


def test_zero_has_no_terms():
    assert (PAT - PAT).terms == (PAT * 0).terms == Bits.log2(1).terms == ()
    assert (bool(PAT - PAT), bool(PAT), len(PAT.terms)) == (False, True, 2)


@pytest.mark.parametrize(
    ("value", "latex", "text"),
    [
        (PAT, r"\frac{4}{3} - \frac{1}{2}\log_2 3", "4/3 - 1/2*log2(3)"),
        (Bits.log2("3/2"), r"\log_2 3 - 1", "log2(3) - 1"),
        (Bits.log2("1/45"), r"-2\log_2 3 - \log_2 5", "-2*log2(3) - log2(5)"),
        (Bits.of("1.75"), r"\frac{7}{4}", "7/4"),
        (Bits(), "0", "0"),
    ],
)
def test_closed_forms(value, latex, text):
    assert (value.latex(), str(value)) == (latex, text)


def test_sympy_gets_the_same_number():
    assert PAT.to_sympy() == sympy.Rational(4, 3) - sympy.log(3, 2) / 2


@pytest.mark.parametrize(
    ("value", "message"),
    [(0, "above 0"), (-2, "above 0"), (0.5, "float"), ((2**61 - 1) * (2**89 - 1), "30 digits")],
)
def test_what_has_no_exact_logarithm_is_refused(value, message):
    with pytest.raises(ModelError, match=message):
        Bits.log2(value)


def test_what_would_leave_the_exact_numbers_is_refused():
    for operation in (lambda: PAT * PAT, lambda: PAT + 0.5, lambda: PAT / 0.5, lambda: PAT < 0.5):
        with pytest.raises(TypeError):
            operation()
