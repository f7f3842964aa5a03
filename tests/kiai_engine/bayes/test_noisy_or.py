from fractions import Fraction
from itertools import product
from math import prod

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai_engine.bayes import noisy_or
from kiai_engine.bayes.network import Variable, boolean
from kiai_engine.errors import ModelError
from kiai_engine.exact import HALF
from tests.kiai_engine.bayes.oracle import BURGLARY, SPRINKLER

UNCERTAIN = st.fractions(0, "19/20", max_denominator=20)


def test_fever():
    fever = noisy_or.variable("K", {"V": "0.4", "G": "0.8", "M": "0.9"})
    assert fever == boolean("K", "VGM", ["0.988", "0.88", "0.94", "0.4", "0.98", "0.8", "0.9", 0])


def test_a_strength_does_not_include_the_leak():
    assert noisy_or.chance(["0.4", "0.8"], leak="0.1") == Fraction("0.892")
    assert noisy_or.chance(["0.4"], leak="0.1") == Fraction("0.46")


def test_wet_grass_is_noisy_or_and_the_alarm_is_not():
    assert noisy_or.is_noisy_or(SPRINKLER["W"])
    assert noisy_or.fit(SPRINKLER["W"]) == ({"S": Fraction("0.9"), "R": Fraction("0.9")}, 0)
    assert noisy_or.misfits(BURGLARY["A"]) == (("true", "true"),)
    assert not noisy_or.is_noisy_or(SPRINKLER["S"])


@given(st.lists(UNCERTAIN, min_size=1, max_size=4), UNCERTAIN)
def test_the_effect_is_an_or_of_independent_coins(strengths, leak):
    coins = product(*([(True, p), (False, 1 - p)] for p in (*strengths, leak)))
    expected = sum(prod(p for _, p in throws) for throws in coins if any(hit for hit, _ in throws))
    assert noisy_or.chance(strengths, leak) == expected
    assert noisy_or.strength(expected, strengths[1:], leak) == strengths[0]
    named = dict(zip("ABCD", strengths, strict=False))
    assert noisy_or.fit(noisy_or.variable("E", named, leak)) == (named, leak)


def test_what_has_no_strength_is_refused():
    with pytest.raises(ModelError, match="certain without this cause"):
        noisy_or.strength(1, [1])
    with pytest.raises(ModelError, match=r"from 0\.5 to 0\.2"):
        noisy_or.strength("0.2", ["0.5"])
    with pytest.raises(ModelError, match="true and false"):
        noisy_or.fit(Variable("X", ("low", "high"), (), {(): (HALF, HALF)}))
