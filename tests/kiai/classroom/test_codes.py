from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kiai.classroom.codes import find_codes, make_code, read_code

ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"
codes = st.binary(max_size=8).map(lambda seed: make_code(sha256(seed).digest()))


@given(codes)
def test_every_wrong_character_and_every_swap_is_caught(code):
    assert read_code(code) == code
    bare = code.replace("-", "")
    wrong = {bare[:at] + other + bare[at + 1 :] for at in range(8) for other in ALPHABET}
    swapped = {bare[:at] + bare[at + 1] + bare[at] + bare[at + 2 :] for at in range(7)}
    assert [typed for typed in wrong | swapped if read_code(typed)] == [bare]


@given(codes)
def test_no_code_looks_like_a_number_or_a_date(code):
    assert (code[0] + code[2]).isalpha()
    assert code[1].isdigit()


@pytest.mark.parametrize("typed", ["K7Q2-9XMD", "k7q29xmd", " K7Q2 – 9XMD.", "k 7 q 2_9 x m d"])
def test_any_spelling(typed):
    assert read_code(typed) == "K7Q2-9XMD"


def test_look_alikes():
    made = (make_code(sha256(bytes([a, b])).digest()) for a in range(99) for b in range(99))
    code = next(code for code in made if "0" in code and "1" in code)
    assert read_code(code.replace("0", "o").replace("1", "l")) == code
    assert read_code(code.replace("1", "I")) == code


def test_student_numbers_and_words_are_no_codes():
    assert not any(read_code(f"s{number}") for number in range(2345600, 2345700))
    assert not any(map(read_code, ["", "homework", "K7Q2-9XM", "K7Q2-9XMDD", "K7Q2-9XMÉ"]))


def test_codes_in_file_names():
    assert find_codes("week9/k7q2_9xmd-answers (1)/K7Q29XMD.txt") == ("K7Q2-9XMD",)
    assert find_codes("K7Q2-9XME.txt xK7Q2-9XMD") == ()
