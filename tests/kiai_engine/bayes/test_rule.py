from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai_engine.bayes.network import Network, boolean
from kiai_engine.bayes.rule import bayes, normalise, relative_likelihood, update
from kiai_engine.errors import ModelError
from tests.kiai_engine.bayes.oracle import Joint, event

CHANCES = st.fractions("1/50", "49/50", max_denominator=50)


def test_meningitis():
    assert bayes("0.5", "1/50000", "1/20") == Fraction("0.0002")
    assert relative_likelihood("0.5", "1/50000", "0.8", "1/1000") == Fraction(1, 80)


def test_a_good_test_for_a_rare_disease():
    assert update({"ill": "0.0001", "well": "0.9999"}, {"ill": "0.99", "well": "0.01"})["ill"] == Fraction(
        1, 102
    )


@given(CHANCES, st.tuples(CHANCES, CHANCES), st.tuples(CHANCES, CHANCES))
def test_updating_agrees_with_the_full_joint(prior, ache, catch):
    p = Joint(Network([boolean("G", [], [prior]), boolean("K", "G", ache), boolean("H", "G", catch)])).p
    priors, first, second = (dict(zip("gn", pair, strict=True)) for pair in ((prior, 1 - prior), ache, catch))
    assert bayes(ache[0], prior, p(event("k"))) == p(event("g k")) / p(event("k"))
    assert update(priors, first, second)["g"] == p(event("g k h")) / p(event("k h"))
    assert update(update(priors, first), second) == update(priors, first, second)


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (bayes, (0, "0.5", 0), "impossible"),
        (bayes, ("0.9", "0.5", "0.1"), "0.1 cannot be less than"),
        (relative_likelihood, (1, "0.5", 0, "0.5"), "no ratio"),
        (normalise, ({"a": 0, "b": 0},), "cannot normalise"),
        (normalise, ({"a": 2, "b": -1},), "b: -1"),
        (update, ({"a": "0.5", "b": "0.4"},), "must sum to 1"),
        (update, ({"a": "0.5", "b": "0.5"}, {"a": 1}), "exactly a, b"),
    ],
)
def test_numbers_that_cannot_be_are_refused(function, arguments, message):
    with pytest.raises(ModelError, match=message):
        function(*arguments)
