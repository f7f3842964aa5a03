from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exercises.scenarios.networks import BURGLARY
from grader.kinds.parents import check, read
from grader.marks import Verdict
from grader.notes import Unreadable
from kiai.classroom.typed_form import read_form
from kiai.compose.notes import unreadable_line
from kiai.compose.voice import Voice
from kiai.files.codec import pack, unpack
from kiai_engine.keys import Key
from kiai_engine.keys.parents import ParentsKey
from tests.languages import names_in

STORY = BURGLARY[0]
NAMES = names_in("en", STORY.words.translated("nl"))
KEY = ParentsKey({"M": (), "J": ("M",), "A": ("M", "J"), "B": ("A",), "E": ("A", "B")}, dict(STORY.names))


def fit(text):
    return check(read(text, KEY, NAMES), KEY, NAMES)


@pytest.mark.parametrize(
    "text",
    [
        "M: -; J: M; A: M, J; B: A; E: A, B",
        "MaryCalls: /; JohnCalls: MaryCalls; Alarm: Mary, John; B: A; E: A, B",
        "e:ba;b:a;a:jm;j:m;",
        "M: none, J: M, A: M and J, B: A, E: A & B.",
        "M: geen ouders. J: M. A: M en J. B: A. E: A en B",
        "M:– J:M A:M J B:A E:A B",
        "M; J | M; A | M, J; B | A; E | A, B",
        "Parents(M) = ∅, Parents(J) = {M}, ouders(A) = {M, J}, Pa(B) = {A}, P(E) = [A, B]",
        "P(M) P(J|M) * P(A|M,J)·P(B|A) P(E|A,B)",
        "John belt: Mary calls; Alarm (A): M, J; Inbraak: alarm; Earthquake: Alarm, Burglary",
        "J <- M; A ← M; A ← J; B <- A; E <- A, B",
        "M->J, M->A, J->A, A->B, A->E, B->E",
        "M → J → A → B → E; M => A; A --> E",
        "M -> J; M, J -> A; A -> B, E; B -> E",
        r"$M: \emptyset; J: \{M\}; A \leftarrow M, J; A \to B; E: A, B$",
    ],
)
def test_spellings(text):
    assert fit(text).verdict is Verdict.CORRECT
    assert read(text, KEY, NAMES).shown == KEY.answer() == "M: -; J: M; A: M, J; B: A; E: A, B"


@pytest.mark.parametrize(
    "text",
    [
        "A: M; J",
        "M, J: M",
        "M->J, M, J->A",
        "A: M; A: J",
        "A: M -> J",
        "M, J, A",
        "A: Q",
        "13",
        ": M",
        "M ->",
        "A: not M",
        ";",
    ],
)
def test_what_cannot_be_read(text):
    with pytest.raises(Unreadable) as refusal:
        read(text, KEY, NAMES)
    assert all(unreadable_line(refusal.value.note, language) for language in ("en", "nl"))


@pytest.mark.parametrize(
    ("text", "facts"),
    [
        ("J: M; A: M, J; B: A; E: A", {"missing": "B → E"}),
        ("J: M; A: M, J; B: A, J; E: A, B", {"extra": "J → B"}),
        ("J: M; A: M, J; B: A, E; E: A", {"missing": "B → E", "late": "E → B"}),
    ],
)
def test_partial_credit_points_at_the_arrow(text, facts):
    result = fit(text)
    assert result.verdict is Verdict.PARTIAL
    assert 0 < result.share < 1
    assert {name: fact for name, fact in result.note.facts.items() if fact} == facts
    assert all(Voice(x).passage(f"note {result.note.code}", **result.note.facts) for x in ("en", "nl"))


@pytest.mark.parametrize(
    "text",
    [
        "none",
        "J: M; A: MJ; B: MJA; E: MJAB",
        "M->J->A->B->E",
        "M -> J, A, B, E",
        "MJABE -> MJABE",
        "A: B, E; J: A; M: A",
    ],
)
def test_lazy_answers_earn_nothing(text):
    assert fit(text).verdict is Verdict.WRONG


def test_the_key_can_be_stored_and_typed_in_a_form():
    assert unpack(pack(KEY), Key) == KEY
    assert read_form(f"1a: {KEY.answer()}").answers == {"1a": KEY.answer()}


@given(
    st.lists(
        st.sampled_from([*"MJAbe:;,-(){} |", "->", "<-", "P(", "none", "A: "]) | st.text(max_size=2)
    ).map("".join)
)
def test_any_text_is_marked_or_unreadable(text):
    with suppress(Unreadable):
        reading = read(text, KEY, NAMES)
        assert read(reading.shown, KEY, NAMES) == reading
        assert 0 < check(reading, KEY, NAMES).share <= 1
