from collections import Counter

import pytest

from exercises.learning.gain_ratio import EXERCISE, Params
from exercises.scenarios.tables import RESTAURANT, TENNIS
from kiai_engine.exercise import example, lecture_examples
from tests.exercises.answering import bits, earns_all, variants, verdicts


def entropy(table, *columns):
    return bits(Counter(tuple(row[column] for column in columns) for row in table.rows).values())


@pytest.mark.parametrize("form", ["full", "gains-given"])
def test_answers_agree_with_mutual_information_and_the_many_values_win_on_gain(form):
    for drawn in variants(EXERCISE, form):
        table, names = drawn.params.table, drawn.params.compared
        before = entropy(table, table.target)
        gains = {x: before + entropy(table, x) - entropy(table, x, table.target) for x in names}
        ratios = {x: gains[x] / entropy(table, x) for x in names}
        answers = [before] if form == "full" else []
        for name in names:
            asks_gain = form == "full" and gains[name] < before - 1e-9
            answers += [entropy(table, name), *[gains[name]] * asks_gain, ratios[name]]
        assert earns_all(drawn, [*answers, max(ratios, key=ratios.get)])
        assert len(table.values(max(gains, key=gains.get))) >= 5


def test_in_the_restaurant_the_ratio_prefers_pat_to_the_number():
    [drawn] = lecture_examples(EXERCISE)
    numbers = [1, "3.585", "0.279", "1.459", "0.541", "0.37066296"]
    assert earns_all(drawn, [*numbers, "Pat"])
    assert verdicts(drawn, [*numbers, "ID"])[-1] == "highest-gain"


@pytest.mark.parametrize(
    ("source", "name", "ratio", "verdict"),
    [
        (RESTAURANT, "Hun", "0.19973045", "correct"),
        (RESTAURANT, "Price", "0.14136462", "correct"),
        (RESTAURANT, "Est", "0.11577178", "correct"),
        (RESTAURANT, "Fri", "0.021146546", "correct"),
        (TENNIS, "Outlook", "0.1564", "correct"),  # as Weka prints them
        (TENNIS, "Humidity", "0.1518", "correct"),
        (TENNIS, "Wind", "0.0488", "correct"),
        (TENNIS, "Temp", "0.0188", "correct"),
        (TENNIS, "Outlook", "0.2624", "over-class-entropy"),
    ],
)
def test_known_ratios(source, name, ratio, verdict):
    drawn = example(EXERCISE, Params(*source, (name,), gains_given=False))
    assert verdicts(drawn, ["", "", "", ratio, ""])[3] == verdict
