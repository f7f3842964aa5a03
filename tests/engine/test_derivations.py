"""Numbers, bands, printing and the filter."""

import os
import subprocess
import sys
from fractions import Fraction

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sympy import QQ

from kiai_engine.bands import Bands, BandsOfAllRoutes, holds
from kiai_engine.errors import ExerciseError, ModelError
from kiai_engine.exact import Rational, log2, rational
from kiai_engine.exercise import Exercise, Option, draw
from kiai_engine.expressions import Const, expression, largest, op, ratio
from kiai_engine.freezing import Flaw, freeze, require
from kiai_engine.learning.working import of_counts
from kiai_engine.rounding import LOOSE, TIGHT, decimal, fixed
from kiai_engine.routes import regroupings
from kiai_engine.solution import Solution
from kiai_engine.work import Work


def c(text):
    return expression(text)


def test_rationals_are_sympys_and_equal_fractions():
    assert QQ.of_type(rational("0.8"))
    assert rational("0.8") == rational(Fraction(4, 5)) == Fraction(4, 5)
    with pytest.raises(ModelError, match="float"):
        rational(0.8)


def test_logarithms_keep_exact_ties():
    assert log2(Rational(6)) + log2(Rational(35)) == log2(Rational(10)) + log2(Rational(21))
    assert float(log2(Rational(3))) == pytest.approx(1.584962500721156)


@pytest.mark.parametrize(
    ("value", "places", "text"),
    [
        ("0.285", 2, "0.29"),
        ("-0.285", 2, "-0.29"),
        ("0.29", 2, "0.29"),
        ("-0.0004", 3, "0.000"),
        ("2.5", 0, "3"),
    ],
)
def test_a_half_is_rounded_away_from_zero(value, places, text):
    assert fixed(rational(value), places) == text


@pytest.mark.parametrize(
    ("value", "loose", "tight"),
    [
        ("0.37355", ("0.373", "0.374"), ("0.3735", "0.3736")),
        ("0.0025164", ("0.0025", "0.0026"), ("0.00251", "0.00252")),
        ("-0.01997", ("-0.02", "-0.019"), ("-0.02", "-0.0199")),
        ("0.0099996", ("0.0099", "0.01"), ("0.00999", "0.01")),
        ("12.125", ("12.125", "12.125"), ("12.125", "12.125")),
    ],
)
def test_the_grids(value, loose, tight):
    for precision, expected in (LOOSE, loose), (TIGHT, tight):
        assert tuple(map(decimal, Bands((), precision).of(c(value)))) == expected


@pytest.mark.parametrize(
    ("expr", "band"),
    [
        (c("0.8") * "0.3" + "0.1", ("0.34", "0.34")),
        (ratio(1, 3) + ratio(1, 3), ("0.666", "0.668")),
        (1 - ratio(1, 3), ("0.666", "0.667")),
        (ratio(2, 3) - ratio(1, 3), ("0.332", "0.334")),
        (-ratio(1, 3) * ratio(2, 3), ("-0.223", "-0.221")),
        (1 / ratio(1, 3), ("2.994", "3.004")),
        (op("log2", ratio(1, 3)), ("-1.587", "-1.582")),
        (largest([ratio(1, 3), "0.2"]), ("0.333", "0.334")),
        (op("min", ratio(1, 3), "0.9"), ("0.333", "0.334")),
        (ratio(2, 3) ** 2, ("0.443", "0.445")),
    ],
)
def test_a_band_widens_after_every_operation(expr, band):
    assert tuple(map(decimal, Bands((), LOOSE).of(expr))) == band


def test_a_band_covers_dividing_first_and_opening_a_bracket():
    work = Work()
    work.step("x", "x", c("0.9") * "0.9" / "0.27")
    work.step("y", "y", c("0.35") * (c("0.15") + "0.25"))
    bands = BandsOfAllRoutes(work.steps, LOOSE)
    assert holds(bands[0], rational("2.999"))  # 0.9 · 3.333, cut off
    assert tuple(map(decimal, bands[1])) == ("0.139", "0.141")  # 0.052 + 0.087, and 0.053 + 0.088


EXPRESSIONS = st.recursive(
    st.fractions(-3, 3, max_denominator=40).map(c),
    lambda inner: (
        st.builds(op, st.sampled_from(["+", "-", "*", "/", "max"]), inner, inner)
        | st.builds(op, st.just("*"), inner, inner, inner)
    ),
    max_leaves=8,
)


@given(EXPRESSIONS)
def test_bands_nest_around_the_value_and_regrouping_keeps_it(expr):
    try:
        value, tight, loose = Work().value(expr), Bands((), TIGHT).of(expr), Bands((), LOOSE).of(expr)
    except ZeroDivisionError:
        assume(False)
    assert loose[0] <= tight[0] <= value <= tight[1] <= loose[1]
    assert all(Work().value(other) == value for other in regroupings(expr))


@pytest.mark.parametrize(
    ("expr", "printed"),
    [
        (c(1) - (c(2) - 3), "1 - (2 - 3)"),
        (c("-0.04") + c("0.9") * "-1", r"-0.04 + 0.9 \cdot (-1)"),
        ((c(1) + 2) * 3, r"(1 + 2) \cdot 3"),
        (ratio(6, 12), r"\frac{6}{12}"),
        (-(c(1) + 2), "-(1 + 2)"),
        ((c(2) ** 2) ** 3, "(2^{2})^{3}"),
        (ratio(1, 2) ** 3, r"\left(\frac{1}{2}\right)^{3}"),
        (of_counts((1, 2))[0], r"-\frac{1}{3} \log_2 \frac{1}{3} - \frac{2}{3} \log_2 \frac{2}{3}"),
    ],
)
def test_an_expression_prints_as_it_was_written(expr, printed):
    work = Work()
    work.step("x", "x", expr)
    assert Solution(work.steps, work.values).working(0).numbers == f"= {printed}"


def test_the_gain_of_pat_has_a_closed_form():
    work = Work()
    work.step("gain", "g", 1 - ratio(6, 12) * of_counts((2, 4))[0])
    assert Solution(work.steps, work.values).closed_form(0) == r"\frac{4}{3} - \frac{1}{2}\log_2 3"


def test_a_derivation_cannot_branch_and_its_routes_must_agree():
    with pytest.raises(ExerciseError, match="cannot branch"):
        bool(c(1) + 1)
    with pytest.raises(ExerciseError, match="another value"):
        Work().step("x", "x", ratio(1, 3), also=[ratio(1, 4)])


@pytest.mark.parametrize(
    ("expr", "slips", "flaw"),
    [
        (ratio(1, 3), {"near": c("0.334")}, "a slip gives the right answer"),
        (ratio(1, 3), {"one": ratio(2, 3), "other": c("0.667")}, "two slips look alike"),
        (Const(rational("0.3"), "p") * 2 - "0.3", {}, "equals a given"),
        (ratio(1, 3) + ratio(1, 6), {}, "near 0, 0.5 or 1"),
        (ratio(1, 3) * 3, {}, "near 0, 0.5 or 1"),
        (ratio(1, 3) - "0.333", {}, "near 0, 0.5 or 1"),
        (ratio(1, 300) / ratio(1, 70), {}, "too wide"),
    ],
)
def test_the_filter(expr, slips, flaw):
    work = Work()
    work.step("x", "x", expr, slips=slips, ask=True)
    with pytest.raises(Flaw, match=flaw):
        freeze("test", work)
    assert freeze("test", work, filtered=False).parts


@pytest.mark.parametrize(
    ("other", "right"), [(ratio(2, 6), ("a", "b")), (c("0.3"), ("a",)), (c("0.333"), None)]
)
def test_an_exact_tie_is_kept_and_a_near_one_is_not(other, right):
    work = Work()
    work.choose("best", {"a": ratio(1, 3), "b": other})
    if right is None:
        with pytest.raises(Flaw, match="near tie"):
            freeze("test", work)
    else:
        assert freeze("test", work).parts[0].key.right == right


def test_plain_parts_carry_at_most_a_fifth():
    work = Work()
    work.step("copied", "a", work.given("p", "0.3"), ask=True)
    work.step("computed", "b", ratio(2, 7), ask=True)
    assert [part.points for part in freeze("test", work).parts] == [Fraction(1, 4), 1]


def test_drawing_gives_up_with_the_reason():
    hopeless = Exercise("hopeless", 5, lambda _: require(False, "never good"), None, {"n": Option("", (1,))})
    with pytest.raises(ExerciseError, match=r"hopeless: no usable variant.*never good"):
        draw(hopeless, 1)


def test_a_seed_gives_the_same_variants_in_another_process_under_another_hash_seed():
    script = """
import hashlib, exercises
from kiai.store.codec import encode
from kiai.texts.wording import word
from kiai_engine.exercise import draw
for name in exercises.TOPIC_OF:
    drawn = [draw(exercises.load(name), seed) for seed in range(4)]
    print(name, hashlib.sha256(encode([(x.variant, word(x, "nl")) for x in drawn])).hexdigest())
"""
    one, other = (
        subprocess.check_output(
            [sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed}, text=True
        )
        for seed in ("1", "2")
    )
    assert one.splitlines() == other.splitlines()
