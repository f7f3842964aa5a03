from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given

from kiai_engine.errors import ModelError
from kiai_engine.learning.thresholds import best_thresholds, threshold_splits
from tests.kiai_engine.learning.examples import TENNIS, column, numeric_gain, table, tables


def test_thresholds_by_hand():
    examples = table("Temp Y", "40 no", "48 no", "60 yes", "72 yes", "80 yes", "90 no")
    assert list(threshold_splits(examples, "Temp")) == [44, 54, 66, 76, 85]
    assert threshold_splits(examples, "Temp")[54] == ((2, 0), (1, 3))
    assert best_thresholds(examples, "Temp") == (54,)


@given(tables({"X": ("10", "9", "9.0", "-1", "2.5", "100", "1/3")}, ("x", "y", "z")))
def test_best_thresholds_agree_with_trying_each(examples):
    numbers = list(map(Fraction, column(examples, "X")))
    points = [(low + high) / 2 for low, high in pairwise(sorted(set(numbers)))]
    gains = {p: numeric_gain([number < p for number in numbers], column(examples, "Y")) for p in points}
    assert list(best_thresholds(examples, "X")) == [p for p in points if gains[p] == max(gains.values())]


def test_a_column_of_words_is_named():
    with pytest.raises(ModelError, match="column Temp: 'hot' is not a number"):
        best_thresholds(TENNIS, "Temp")
