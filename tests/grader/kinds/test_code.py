"""Prefix codes as answers."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exercises.learning.prefix_code import EXERCISE, Params
from exercises.scenarios.sources import SCENARIOS
from exercises.working.sources import Distribution
from grader.kinds import code
from grader.notes import Unreadable
from kiai.compose.naming import glossary
from kiai.compose.notes import reasons
from kiai.compose.voice import Voice
from kiai.compose.wording import word
from kiai_engine.exercise import example
from kiai_engine.keys.code import CodeKey
from templates import LANGUAGES
from tests.exercises.answering import marks, verdicts
from tests.languages import names_in

WEIGHTS = {"tea": 6, "soup": 44, "coffee": 20, "water": 12, "juice": 18}
DRAWN = example(EXERCISE, Params(SCENARIOS[0], Distribution(WEIGHTS, "decimals")))
NAMES = names_in("en", glossary(DRAWN.work, "nl"))


def typed(words):
    return ", ".join(f"{symbol}={bits}" for symbol, bits in zip(WEIGHTS, words.split(), strict=False))


def marked(text, language="en"):
    return marks(DRAWN, ["", text, "", "", ""], language)[1]


@pytest.mark.parametrize(
    "text",
    [
        typed("1110 0 10 1111 110"),
        "Code: {SOEP → 1; koffie -> 01; sap: 001; thee 0001 en water als 0000}.",
        "0 = soup, 10 = coffee, 110 = juice, 1110 = tea, 1111 = water",
        "(soup,0),(coffee,10),(juice,110),(tea,1110),(water,1111), soup = '0'",
    ],
)
def test_every_optimal_code_is_right_however_it_is_written(text):
    assert marked(text).verdict == "correct"


def test_other_lengths_with_the_same_mean_are_right():
    key = CodeKey({"a": 2, "b": 2, "c": 1, "d": 1}, {"a": "00", "b": "01", "c": "10", "d": "11"})
    assert code.check(code.read("a=10 b=0 c=110 d=111", key, NAMES), key, NAMES).verdict == "correct"


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("text", "note", "earns"),
    [
        ("1110, 0, 10, 1111, 110", "code-unpaired", False),
        ("tea = 1 0, soup = 0", "code-unpaired", False),
        ("tea, soup = 0, 1", "code-unpaired", False),
        ("tea = 12", "code-not-bits", False),
        ("tea = 1, thee = 0", "code-twice", False),
        ("beer = 1", "unknown-name", False),
        (typed("1110 0 10 1111"), "code-missing", False),
        (typed("1110 0 10 1111 111"), "code-prefix", True),
        (typed("0 0 0 0 0"), "code-prefix", False),
        (typed("11100 0 10 1111 110"), "code-spare-bit", True),
        (typed("1110 0 110 1111 10"), "code-swap", True),
        (typed("110 00 01 111 10"), "code-too-long", True),
    ],
)
def test_a_note_says_what_is_wrong(text, note, earns, language):
    result = marked(text, language)
    assert (result.note.code, 0 < result.credit() <= 0.5) == (note, earns)
    assert reasons(result, word(DRAWN, language), Voice(language))


@pytest.mark.parametrize(
    "words",
    ["000 001 010 011 100", "1 01 001 0001 0000", "0000 0001 001 01 1", "00 01 10 110 111", "0 1 00 01 10"],
)
def test_a_code_that_ignores_the_probabilities_earns_nothing(words):
    assert marked(typed(words)).credit() == 0


def test_the_mean_length_follows_from_ones_own_code():
    assert verdicts(DRAWN, ["", typed("110 00 01 111 10"), "2.18", "2.0415", "0.1385"])[1:] == [
        "partial",
        "follow-through",
        "correct",
        "follow-through",
    ]
    assert verdicts(DRAWN, ["", typed("0 0 0 0 0"), 1, "", ""])[2] == "wrong"


@given(st.text() | st.lists(st.sampled_from([*WEIGHTS, "0", "1", "٣", "=", ",", " ", "en"])).map(" ".join))
def test_any_text_is_marked_or_unreadable(text):
    key = DRAWN.variant.parts[1].key
    with suppress(Unreadable):
        assert 0 <= code.check(code.read(text, key, NAMES), key, NAMES).share <= 1
