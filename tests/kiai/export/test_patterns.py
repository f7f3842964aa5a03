import re
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai.export.patterns import count_pattern, range_pattern
from kiai_engine.exact import Rational
from kiai_engine.rounding import decimal, fixed, unit


def band(low, high):
    return Rational(low), Rational(high)


@given(st.integers(-1300, 1300), st.integers(0, 250), st.integers(-1, 7))
def test_a_pattern_matches_exactly_the_numbers_in_its_band(start, width, places):
    low, high = start * unit(places), (start + width) * unit(places)
    pattern = re.compile(range_pattern((low, high)))
    near = [end + step * unit(places + 2) for end in (low, high) for step in (-100, -10, -1, 0, 1, 10, 100)]
    between = [low + step * unit(places) for step in range(width)]
    for value in [*near, *between, -low, -high, low * 10, high / 10, high + 1, 0 * low]:
        for typed in (decimal(value), fixed(value, 12), decimal(value).replace(".", ",")):
            assert bool(pattern.search(typed)) == (low <= Fraction(typed.replace(",", ".")) <= high), typed


@pytest.mark.parametrize(
    ("ends", "right", "wrong"),
    [
        (
            ("0.299", "0.302"),
            [".3", ",30", " 0.3 ", "+0.302", "00.3019999"],
            ["0.3021", "-0.3", "10.3", "0.3x", "3"],
        ),
        (("-0.121", "-0.119"), ["-0.12", "−0,12", "- .121"], ["0.12", "-0.1211", "--0.12", "-0.1"]),
        (("0", "0"), ["0", "0.000", "-0", ".0", "0,"], ["", ".", "-", "0.0001", "10"]),
        (("-0.001", "1.002"), ["0", "1", "1.", "-0.001", ".5"], ["", ",", "-0.0011", "2", "1/2"]),
        (("0.000052", "0.000053"), ["0.0000525"], ["0", "0.00052", "0.00005", "0.0000531"]),
    ],
)
def test_numbers_as_students_type_them(ends, right, wrong):
    pattern = range_pattern(band(*ends))
    assert [typed for typed in right + wrong if re.search(pattern, typed)] == right


def test_a_count_may_have_separators_between_thousands():
    typed = ["65536", "65.536", "65,536", "65 536", "65536.0", "65.5", "655360", "165536", "65536.5"]
    assert [x for x in typed if re.search(count_pattern(Rational(65536)), x)] == typed[:5]
    assert not re.search(count_pattern(Rational(1)), "1.000")
