"""Numbers, bands, printing and the filter."""

import os
import subprocess
import sys
from fractions import Fraction
from itertools import product

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from sympy import QQ

from exercises.working.entropy import of_counts
from kiai_engine.bands import Bands, BandsOfAllRoutes, holds
from kiai_engine.errors import ExerciseError, ModelError
from kiai_engine.exact import Rational, log2, rational
from kiai_engine.exercise import Exercise, Option, draw
from kiai_engine.expressions import Const, Ref, expression, largest, op, ratio
from kiai_engine.freezing import Flaw, freeze, require
from kiai_engine.keys.numbers import CountKey
from kiai_engine.keys.sets import SetKey
from kiai_engine.rounding import LOOSE, TIGHT, amount, decimal, fixed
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
        (c("0.25") + "0.0026", ("0.252", "0.253")),
        (c("0.25") - "0.0026", ("0.247", "0.248")),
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


def ends(text):
    return tuple(map(rational, text.split()))


@pytest.mark.parametrize("operator", ["+", "-", "*", "/", "max", "min", "neg"])
def test_a_band_runs_from_the_lowest_corner_to_the_highest_for_any_signs(operator):
    count = 1 if operator == "neg" else 2
    bands = [ends("0.3331 0.7779"), ends("-0.9113 -0.2227")]
    bands += [] if operator == "/" else [ends("-0.4441 0.1239"), ends("-0.1117 0.8883")]
    for operands in product(bands, repeat=count):
        corners = [Work().value(op(operator, *corner)) for corner in product(*operands)]
        found = Bands((), LOOSE, dict(enumerate(operands))).of(op(operator, *map(Ref, range(count))))
        assert found == (LOOSE.down(min(corners)), LOOSE.up(max(corners)))


def test_a_divisor_that_may_be_0_gives_no_band():
    with pytest.raises(ZeroDivisionError):
        Bands((), LOOSE, {0: ends("-0.001 0.001")}).of(1 / Ref(0))


def test_a_route_is_left_out_where_it_parts_from_the_written_one():
    work = Work()
    yes = work.step("yes", "a", ratio(3, 10))
    work.step("no", "b", ratio(7, 10), also=[1 - yes])
    assert BandsOfAllRoutes(work.steps, LOOSE, {0: ends("0.4 0.4")})[1] == ends("0.7 0.7")
    assert BandsOfAllRoutes(work.steps, LOOSE, changes={1: c("0.2")}).routes(1) == [ends("0.2 0.2")]


A, B, C, D = map(Ref, range(4))


@pytest.mark.parametrize(
    ("expr", "others"),
    [
        (op("*", A, B, C), [op("*", B, C, A), op("*", C, A, B)]),
        (op("+", op("*", A, B, C), D, A), [op("+", op("*", B, C, A), D, A), op("+", op("*", C, A, B), D, A)]),
        (A * B / C, [op("*", A / C, B), op("*", B / C, A)]),
        (A * (B - C), [A * B - A * C]),
        ((A + B) / C, [A / C + B / C]),
        (A / (B + C), []),
        ((A + B) * (C / D), [op("*", A, C / D) + op("*", B, C / D)]),
    ],
)
def test_the_other_orders_of_a_calculation(expr, others):
    assert regroupings(expr) == others


def test_numbers_print_in_full_where_that_is_short():
    assert [TIGHT.text(x) for x in ends("0.25 1/3 0.123456 0.00123456")] == [
        "0.25",
        "0.3333",
        "0.1235",
        "0.00123",
    ]
    assert (decimal(rational("1/3")), amount(rational("1/3"))) == ("1/3", "0.33")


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
        (c("0.3") * "0.083", {}, "too wide"),
        (ratio(1, 3), {"same": ratio(2, 6)}, "a slip gives the right answer"),
        (ratio(1, 3), {"far": ratio(2, 3), "near": c("0.333")}, "a slip gives the right answer"),
        (largest(["0.7", "0.2"]), {"near": c("0.7001")}, "a slip gives the right answer"),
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


def part_of(expr, filtered=True, **options):
    work = Work()
    work.step("x", "x", expr, ask=True, **options)
    return freeze("test", work, filtered=filtered).parts[0]


@pytest.mark.parametrize(
    ("expr", "slips"),
    [
        pytest.param(ratio(251, 10000), {}, id="just within 2%"),
        pytest.param(c("0.0125") + "0.0375", {}, id="exactly 2%"),
        pytest.param(ratio(-251, 10000), {}, id="negative"),
        pytest.param(ratio(1, 3) - "0.32", {}, id="a difference is measured against its terms"),
        pytest.param(ratio(1, 3) + "-0.32", {}, id="and so is a sum"),
        pytest.param(ratio(1, 3), {"lower": "0.332", "higher": "0.335"}, id="slips just outside the band"),
        pytest.param(largest([ratio(7, 9), ratio(1, 3), "0.334"]), {}, id="two forms of one slip"),
        pytest.param(largest(["0.7", "0.2"]), {"same": ratio(7, 10)}, id="a slip that a plain part hides"),
    ],
)
def test_what_the_filter_keeps(expr, slips):
    assert part_of(expr, slips=slips).points == 1


def test_the_filter_keeps_a_count_of_1_and_answers_that_no_number_decides():
    work = Work()
    work.count("count", "n", work.given("k", 3) - 2, ask=True, slips={"all": 3})
    work.pick("pick", "ab", "a")
    work.ask("set", SetKey.of("AB", "A"))
    assert freeze("test", work).parts[0].mistakes[0].key == CountKey(0, 3)


def test_a_slip_has_to_stand_apart_at_the_first_part_that_it_reaches_and_only_there():
    def frozen(slips):
        work = Work()
        work.step("first", "a", ratio(1, 3), ask=True, slips={"one": "0.2", "other": "0.8"})
        work.step("second", "b", ratio(2, 3), ask=True, slips={"one": "0.667", "other": "0.667"} | slips)
        return freeze("test", work)

    assert [x.slip for x in frozen({"new": "0.9"}).parts[1].mistakes] == ["new"]
    with pytest.raises(Flaw, match="a slip gives the right answer"):
        frozen({"new": "0.667"})


def test_a_slip_runs_through_hidden_steps_and_stops_at_an_answer():
    work = Work()
    first = work.step("first", "a", ratio(1, 3), ask=True, slips={"early": "0.2"})
    hidden = work.step("hidden", "h", first * 2, slips={"late": first * 7})
    work.step("second", "b", hidden + 1, ask=True)
    (mistake,) = freeze("test", work).parts[1].mistakes
    assert (mistake.slip, mistake.key.tight, mistake.key.loose) == (
        "late",
        ends("3.3331 3.3338"),
        ends("3.331 3.338"),
    )


@pytest.mark.parametrize(
    ("expr", "band"),
    [
        pytest.param(c("0.35") * (c("0.15") + "0.25"), "0.139 0.141", id="every route"),
        pytest.param(3 * c("0.1005"), "0.3 0.303", id="narrow"),
        pytest.param(c("0.0195") * 1, "0.019 0.02", id="the key rounded up has one figure"),
        pytest.param(c("0.0104") * 1, "0.01 0.011", id="the key cut off has one figure"),
        pytest.param(3 * c("0.0105"), "0.031 0.033", id="cut short below"),
        pytest.param(300 * c("0.0105"), "3.001 3.3", id="above 1"),
        pytest.param(4 * c("0.0122"), "0.048 0.049", id="cut short above"),
        pytest.param(3 * c("0.0119"), "0.033 0.036", id="one figure lies outside"),
    ],
)
def test_a_wide_band_stops_short_of_the_key_in_one_figure(expr, band):
    assert part_of(expr, filtered=False).key.loose == ends(band)


@pytest.mark.parametrize(
    ("asks", "names"), [((True, "final", "final", True), ["1", "2"]), ((True, True, True, False), ["2"])]
)
def test_the_final_parts_are_the_marked_ones_or_else_the_last(asks, names):
    work = Work()
    for place, ask in enumerate(asks):
        work.step(str(place), "x", ratio(place + 1, 7), ask=ask)
    assert [part.name for part in freeze("test", work, final_only=True).parts] == names


def test_a_slip_that_recurs_starts_afresh_from_each_right_answer():
    work = Work()
    first = work.step("first", "a", ratio(3, 10), ask=True, slips={"again": "0.2"})
    second = work.step("second", "b", first * 2, ask=True, slips={"again": first * 7})
    work.step("shown", "c", second * 2, slips={"again": second * 3})
    assert [part.mistakes[0].key.value for part in freeze("test", work).parts] == list(ends("0.2 2.1"))


def test_a_slip_that_a_plain_part_hides_does_not_spoil_the_next():
    work = Work()
    best = work.step("best", "a", largest(["0.7", "0.7"]), ask=True, slips={"same": ratio(7, 10)})
    work.step("next", "b", best * 3, ask=True)
    assert freeze("test", work).parts[1].mistakes == ()


def test_a_slip_just_outside_the_keys_band_is_named_without_the_filter():
    assert part_of(ratio(3, 10), filtered=False, slips={"near": "0.3003"}).mistakes[0].slip == "near"


def test_a_hundredth_has_two_figures_in_three_decimals():
    assert [LOOSE.places(x) for x in ends("0.01 0.0099")] == [3, 4]


def test_an_exercise_has_to_ask_something():
    with pytest.raises(ExerciseError, match="nothing is asked"):
        freeze("test", Work())


def test_drawing_gives_up_with_the_reason():
    hopeless = Exercise("hopeless", 5, lambda _: require(False, "never good"), None, {"n": Option("", (1,))})
    with pytest.raises(ExerciseError, match=r"hopeless: no usable variant.*never good"):
        draw(hopeless, 1)


def test_a_seed_gives_the_same_variants_in_another_process_under_another_hash_seed():
    script = """
import hashlib, exercises
from kiai.files.codec import encode
from kiai.compose.wording import word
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
