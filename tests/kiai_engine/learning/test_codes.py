from fractions import Fraction
from itertools import permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai_engine.errors import ModelError
from kiai_engine.learning.codes import huffman, is_optimal, is_prefix_free, mean_length, merges, prefix_clash
from kiai_engine.learning.information import entropy

LECTURE = {"A": "1/2", "B": "1/4", "C": "1/8", "D": "1/8"}
SYMBOLS = st.sampled_from("ABCDE")


def test_the_lectures_code():
    assert huffman(LECTURE) == {"A": "1", "B": "01", "C": "001", "D": "000"}
    assert mean_length(huffman(LECTURE), LECTURE) == entropy(LECTURE.values()) == Fraction(7, 4)
    assert [step.probability for step in merges(LECTURE)] == [Fraction(1, 4), Fraction(1, 2), 1]


@given(st.dictionaries(SYMBOLS, st.integers(1, 30), min_size=1))
def test_no_lengths_that_krafts_inequality_allows_are_shorter(weights):
    count = len(weights)
    allowed = [ls for ls in product(range(count), repeat=count) if sum(32 >> length for length in ls) <= 32]
    least = min(sum(w * length for w, length in zip(weights.values(), ls, strict=True)) for ls in allowed)
    code = huffman(weights)
    assert is_prefix_free(code)
    assert mean_length(code, weights) == Fraction(least, sum(weights.values()))
    assert 0 <= mean_length(code, weights) - entropy(weights.values()) < 1


@given(st.dictionaries(SYMBOLS, st.text("01", max_size=4)))
def test_a_clash_is_found_whenever_there_is_one(code):
    clashes = [(a, b) for a, b in permutations(code, 2) if code[b].startswith(code[a])]
    assert prefix_clash(code) in (clashes or [None])


def test_any_optimal_code_is_accepted_and_no_other():
    assert is_optimal({"A": "00", "C": "01", "B": "10", "D": "11"}, {"A": 6, "B": 5, "C": 4, "D": 3})
    assert not is_optimal({"A": "00", "B": "01", "C": "10", "D": "11"}, LECTURE)
    assert not is_optimal({"A": "0", "B": "01", "C": "110", "D": "111"}, LECTURE)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: huffman({}), "at least one above 0"),
        (lambda: huffman({"A": 2, "B": -1}), "0 or more"),
        (lambda: prefix_clash({"A": "021"}), "only 0 and 1"),
        (lambda: mean_length({"A": "0"}, LECTURE), "each of A, B, C, D"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ModelError, match=message):
        call()
