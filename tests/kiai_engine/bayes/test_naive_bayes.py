from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai_engine.bayes.naive_bayes import classify, fit, posterior, scores
from kiai_engine.errors import ModelError
from kiai_engine.learning.table import Table

DAYS = """zon warm hoog zwak Nee, zon warm hoog sterk Nee, bewolkt warm hoog zwak Ja, regen mild hoog zwak Ja,
    regen koud normaal zwak Ja, regen koud normaal sterk Nee, bewolkt koud normaal sterk Ja,
    zon mild hoog zwak Nee, zon koud normaal zwak Ja, regen mild normaal zwak Ja, zon mild normaal sterk Ja,
    bewolkt mild hoog sterk Ja, bewolkt warm normaal zwak Ja, regen mild hoog sterk Nee"""
TENNIS = Table.of(["Weer", "Temp", "Vocht", "Wind", "Tennis"], [day.split() for day in DAYS.split(",")])
TODAY = {"Weer": "zon", "Temp": "koud", "Vocht": "hoog", "Wind": "sterk"}


@pytest.mark.parametrize(
    ("smoothing", "yes", "no", "chance"),
    [
        ((0, 0), "1/189", "18/875", "486/611"),
        ((1, 0), "6/847", "25/1372", "3025/4201"),
        ((1, 1), "5/726", "15/784", "1089/1481"),
    ],
)
def test_tennis(smoothing, yes, no, chance):
    model = fit(TENNIS, *smoothing)
    assert scores(model, TODAY) == {"Ja": Fraction(yes), "Nee": Fraction(no)}
    assert posterior(model, TODAY)["Nee"] == Fraction(chance)
    assert classify(model, TODAY) == ("Nee",)


@given(st.lists(st.tuples(*map(st.sampled_from, ["abc", "de", "xyz"])), min_size=1), st.fractions(0, 3))
def test_scores_agree_with_counting_rows(rows, k):
    found = scores(fit(Table.of("ABC", rows), k), {"A": rows[0][0], "B": rows[-1][1]})
    for label, score in found.items():
        own = [row for row in rows if row[2] == label]
        expected = Fraction(len(own), len(rows))
        for column, value in enumerate([rows[0][0], rows[-1][1]]):
            values = {row[column] for row in rows}
            expected *= (sum(row[column] == value for row in own) + k) / (len(own) + k * len(values))
        assert score == expected


def test_ties_and_classes_without_examples():
    table = Table.of("ABC", ["adx", "bey"])
    assert classify(fit(table, 1), {"A": "a", "B": "e"}) == ("x", "y")
    assert posterior(fit(table.where("A", "a")), {"B": "d"}) == {"x": 1, "y": 0}
    with pytest.raises(ModelError, match="use smoothing"):
        classify(fit(table), {"A": "a", "B": "e"})


def test_bad_input_is_refused():
    with pytest.raises(ModelError, match="Weer has no value 'mist'"):
        scores(fit(TENNIS), {"Weer": "mist"})
    with pytest.raises(ModelError, match="0 or more"):
        fit(TENNIS, -1)
    with pytest.raises(ModelError, match="at least one example"):
        fit(Table.of("AB", []))
