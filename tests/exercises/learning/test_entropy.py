import math

import pytest

from exercises.learning.entropy import EXERCISE
from kiai_engine.exercise import lecture_examples
from tests.exercises.answering import bits, earns_all, variants, verdicts

COINS, LETTERS = lecture_examples(EXERCISE)


@pytest.mark.parametrize("form", ["probabilities", "counts"])
def test_comparisons_agree_with_floats(form):
    for drawn in variants(EXERCISE, form):
        rows = {place: list(source.weights.values()) for place, source in drawn.params.sources.items()}
        columns = [sum(column) for column in zip(*rows.values(), strict=True)]
        last = bits(columns) if form == "counts" else math.log2(len(columns))
        assert earns_all(drawn, [*map(bits, rows.values()), max(rows, key=lambda x: bits(rows[x])), last])


def test_news_agrees_with_floats_and_goes_both_ways():
    changes = set()
    for drawn in variants(EXERCISE, "news"):
        p, weights = drawn.params, drawn.params.source.weights
        before, after = bits(weights.values()), bits(n for x, n in weights.items() if x != p.ruled_out)
        change = "higher" if after > before else "lower"
        assert earns_all(drawn, [-math.log2(weights[p.surprising] / 100), before, after, change])
        changes.add(change)
    assert changes == {"higher", "lower"}


def test_the_lectures_numbers_earn_full_marks():
    assert earns_all(COINS, [1, "0.08", "eerlijk", 1])
    assert earns_all(COINS, [1, "0.0807931358959", "fair", 1])
    assert earns_all(LETTERS, [3, "1.75", "1.5", "lower"])


def test_a_wrong_entropy_costs_once():
    assert verdicts(LETTERS, [3, "1.213", "1.5", "higher"]) == [
        "correct",
        "natural-log",
        "correct",
        "follow-through",
    ]
