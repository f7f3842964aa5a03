import pytest

from exercises.scenarios.networks import BURGLARY
from grader.kinds.entries import read
from grader.names import Names
from grader.notes import Unreadable
from kiai.compose.notes import unreadable_line
from kiai_engine.keys.entries import EntriesKey

KEY = EntriesKey((), BURGLARY[0].names)


def shown(text):
    return read(text, KEY, Names({}, {})).shown


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("P(B), P(E)", "P(b), P(e)"),
        ("P(A|b,e)", "P(a | b, e)"),
        ("P[a|b,e], P[j|a]", "P(a | b, e), P(j | a)"),
        ("P(A|B,E), P(A|B,~E)", "P(a | b, e), P(a | b, ¬e)"),
        ("P(A | B, not E)", "P(a | b, ¬e)"),
        ("P(A=T | B=T, E = T)", "P(a | b, e)"),
        ("P(a | b = T, e=F)", "P(a | b, ¬e)"),
        ("P(Alarm | Burglary, Earthquake)", "P(a | b, e)"),
    ],
)
def test_capitals_that_can_only_be_values(text, meant):
    assert shown(text) == meant


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("P(b), P(e), P(a|B,E)", "entries-whole-table"),
        ("- P(B)\n- P(A | BE)", "entries-whole-table"),
        ("P(a|¬b,E)", "entries-whole-table"),
        ("P(a|be), P(a|¬be)", "run-together"),
    ],
)
def test_what_can_mean_two_things_goes_to_a_person(text, code):
    with pytest.raises(Unreadable) as refusal:
        shown(text)
    assert refusal.value.note.code == code
    assert all(unreadable_line(refusal.value.note, language) for language in ("en", "nl"))
