from itertools import combinations_with_replacement

import pytest

from exercises.learning.prefix_code import EXERCISE
from kiai_engine.exercise import lecture_examples
from tests.exercises.answering import bits, earns_all, variants


def shortest_code(weights):
    """By trying all word lengths that Kraft's inequality allows, and counting upward for the words."""
    ranked = sorted(weights, key=weights.get, reverse=True)
    tried = combinations_with_replacement(range(1, len(ranked)), len(ranked))
    lengths = min(
        (x for x in tried if sum(2**-n for n in x) <= 1),
        key=lambda x: sum(weights[symbol] * n for symbol, n in zip(ranked, x, strict=True)),
    )
    starts = [sum(2**-n for n in lengths[:place]) for place in range(len(lengths))]
    return {x: f"{int(start * 2**n):0{n}b}" for x, start, n in zip(ranked, starts, lengths, strict=True)}


@pytest.mark.parametrize("form", ["probabilities", "counts", "halves"])
def test_answers_agree_with_brute_force(form):
    for drawn in variants(EXERCISE, form):
        weights = drawn.params.source.weights
        code, size, entropy = shortest_code(weights), sum(weights.values()), bits(weights.values())
        questions = (
            sum(n * min(place, len(weights) - 1) for place, n in enumerate(weights.values(), 1)) / size
        )
        length = sum(n * len(code[x]) for x, n in weights.items()) / size
        typed = "; ".join(f"{symbol}: {word}" for symbol, word in code.items())
        excess = [] if form == "halves" else [length - entropy]
        assert earns_all(drawn, [questions, typed, length, entropy, *excess])
        assert questions > length


def test_the_lectures_code_and_numbers_earn_full_marks():
    [drawn] = lecture_examples(EXERCISE)
    assert earns_all(drawn, ["1.75", "A als 1, B als 01, C als 001 en D als 000", "1.75", "7/4"])
