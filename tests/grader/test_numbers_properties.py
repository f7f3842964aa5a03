"""What holds for all that can be typed, and for every message about it."""

import operator
import re
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import grader.numbers
from grader.notes import Unreadable
from grader.numbers import read_count, read_number
from kiai.compose import sections
from kiai.compose.voice import Voice
from kiai_engine.exact import Rational
from kiai_engine.rounding import decimal
from templates import LANGUAGES, ROOT

PIECES = [
    *"0129.,+-*/^%()[]{}=;: ex_$½²₂√·≈",
    *["0.5", "1,000", "10", "9999", "1/2", "log", "log2", "ln", "max(", "\\frac", "bits", "P(b)", "..."],
]
fragments = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)
formulas = st.recursive(
    st.sampled_from(["0", "1", "2", "0,5", "1.585", "9999", "1e300", "1e-300", "½", "1 1/2", "5%"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            ["{}+{}", "{}-{}", "{}*{}", "{}/{}", "{}^{}", "({})^({})", "{}({})", "-{}", "log2({})", "√({})"]
            + ["max({}; {})", "\\frac{{{}}}{{{}}}"] * 2
        ),
        inner,
        inner,
    ),
    max_leaves=8,
)


def outcome(read, text):
    try:
        return read(text)
    except Unreadable as refusal:
        return refusal.note


@settings(max_examples=400)
@given(st.text() | fragments | formulas, st.sampled_from([read_number, read_count]))
def test_any_text_gives_a_number_or_a_message(text, read):
    try:
        line = read(text).shown
    except Unreadable as refusal:
        line = Voice("nl").plain(f"unreadable {refusal.note.code}", **refusal.note.facts)
    assert line
    assert line.isprintable()


@settings(max_examples=200)
@given(formulas)
def test_what_is_shown_means_what_was_typed(text):
    number = outcome(read_number, text)
    if isinstance(number, grader.numbers.Number):
        again = outcome(read_number, re.split(" [=≈] ", number.shown)[0])
        # Shown with a point, or without its brackets, a reading can be open to doubt, but never differ.
        assert not isinstance(again, grader.numbers.Number) or again.value == number.value


@settings(max_examples=200)
@given(st.from_regex(r"[-+*/^().,0-9e]{0,6}[0-9]", fullmatch=True))
def test_the_short_cuts_read_as_the_long_way_does(text):
    assert outcome(read_number, text) == outcome(read_number, f"{text} bits")


@given(st.fractions(-(10**9), 10**9, max_denominator=10**9))
def test_a_printed_key_reads_back(value):
    text = decimal(Rational(value))
    assert read_number(text).value == read_number(text.replace(".", ",").replace("-", "−")).value == value


@given(st.integers(0, 10**30), st.sampled_from([".", ",", " ", "\u202f"]))
def test_a_grouped_count_reads_back(count, mark):
    assert read_count(f"{count:,}".replace(",", mark)).value == count


@given(st.lists(st.tuples(st.sampled_from("+-*/"), st.integers(1, 999)), max_size=8))
def test_precedence_against_fractions(steps):
    terms = [Fraction(1)]
    for sign, number in steps:
        if sign in "+-":
            terms.append(Fraction(f"{sign}{number}"))
        else:
            terms[-1] = (operator.mul if sign == "*" else operator.truediv)(terms[-1], number)
    assert read_number("1" + "".join(f"{sign}{number}" for sign, number in steps)).value == sum(terms)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_code_has_one_message_and_every_message_a_code(language):
    package = Path(grader.numbers.__file__).parent
    shared = [package.parent / name for name in ("limits.py", "answers.py")]
    source = "".join(p.read_text("utf-8") for p in [*package.glob("*.py"), *shared])
    messages = sections.read([ROOT / language / "common" / "reading.md"])
    source = re.sub(r"pattern\([^()]*\)", "", source)  # these name lists of words
    codes = {*re.findall(r'Unreadable\("([a-z-]+)"', source), *re.findall(r'"([a-z]+(?:-[a-z]+)+)"', source)}
    assert {f"unreadable {code}" for code in codes} == set(messages)


def test_both_languages_print_the_same_facts():
    english, dutch = (
        {
            name: set(re.findall(r"<< (\w+) >>", section.source))
            for name, section in sections.read([ROOT / language / "common" / "reading.md"]).items()
        }
        for language in LANGUAGES
    )
    assert english == dutch
