from contextlib import suppress
from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.kinds import policy
from grader.marks import Verdict
from grader.notes import Unreadable
from kiai.classroom.typed_form import read_form
from kiai.compose.notes import unreadable_line
from kiai.files.codec import pack, unpack
from kiai_engine.keys.policy import Decision, PolicyKey
from kiai_engine.mdp.grid import ACTIONS
from tests.languages import names_in

DUTCH = {"up": "omhoog", "right": "rechts", "down": "omlaag", "left": "links"}
DUTCH |= {"camp": "kamp", "ridge": "graat", "path": "pad", "face": "wand"}
NAMES = names_in("nl", DUTCH)
BEST = {"(1,2)": "right", "(2,2)": "right", "(1,1)": "up", "(3,1)": "down left", "(4,1)": "left"}
GRID = PolicyKey(
    ACTIONS,
    tuple(Decision(cell, tuple(best.split())) for cell, best in BEST.items()),
    ((".", ".", "1", "-1"), (".", "#", ".", ".")),
)
CLIMB = PolicyKey(("path", "face"), (Decision("camp", ("path",)), Decision("ridge", ("face",))))


def fit(text, key=GRID):
    return policy.check(policy.read(text, key, NAMES), key, NAMES)


@pytest.mark.parametrize(
    "text",
    [
        "R R / U D L",
        "rr/ull",
        "RRUDL.",
        "→→ | ↑↓←",
        "➡️ ➡️ ⬆️ ⬇️ ⬅️",
        "> > ; ^ v <",
        "-> -> / ^ <- <-",
        "right, right, up, down, left",
        "R; R; U; D; L",
        "Rechts naar rechts\nomhoog omlaag LINKS",
        "R R +1 −1 / U # D L",
        "R R . . / U x D L",
        "[[R, R], [U, D, L]]",
        "R R / U down or left L",
        "(1,1): up, (1,2): R, (2,2): →, (3,1): omlaag of links, (4,1): ←",
        "π(1, 2) = R; π(2, 2) = R; π(1, 1) = U; π(3, 1) = L; π(4, 1) = L",
        "1,2 R 2,2 R 1,1 U 3,1 D 4,1 L",
        "(1,2) -> →, (2,2) -> R, (1,1) -> up, (3,1) -> down, (4,1) -> left",
        "(1,2) en (2,2): rechts; (1,1): omhoog; (3,1), (4,1): links",
        "right in (1,2) and (2,2), up in (1,1), left in (3,1) (4,1)",
    ],
)
def test_a_grid_policy_in_any_spelling(text):
    assert fit(text).verdict is Verdict.CORRECT


@pytest.mark.parametrize(
    "text",
    [
        "camp = path, ridge = face",
        "Graat: wand; kamp: pad.",
        "pad, wand",
        "camp → path / ridge - face",
        "path in camp and face in ridge",
    ],
)
def test_a_policy_over_named_states(text):
    assert fit(text, CLIMB).verdict is Verdict.CORRECT


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("R R / U D", "policy-length"),
        ("U D L / R R", "policy-length"),
        ("R R R R / U U D L", "policy-length"),
        ("...", "policy-length"),
        ("R R / O O L", "unknown-name"),
        ("not R R / U D L", "unknown-name"),
        ("(3,2): up", "policy-state"),
        ("(1,1): up left", "policy-pairs"),
        ("(1,1): up, (1,2)", "policy-pairs"),
        ("(1,1) or (1,2): up", "policy-pairs"),
        ("(1,1): up, (1,1): left", "policy-twice"),
    ],
)
def test_what_is_unclear_is_refused_with_a_reason(text, code):
    with pytest.raises(Unreadable) as refusal:
        fit(text)
    assert refusal.value.note.code == code
    assert unreadable_line(refusal.value.note, "en") != unreadable_line(refusal.value.note, "nl")


def test_partial_credit_names_the_cells():
    result = fit("R U / ? D L")
    assert (result.verdict, result.share) == (Verdict.PARTIAL, Fraction(1, 3))
    assert result.note.facts == {"wrong": "(2,2)", "missing": "(1,1)"}
    assert fit("kamp: wand", CLIMB).note.facts == {"wrong": "kamp", "missing": "graat"}


@pytest.mark.parametrize("text", [*(x * 5 for x in "URDL?"), "U or R or D or L " * 5, "(1,2) (2,2): R"])
def test_a_lazy_answer_earns_nothing(text):
    assert fit(text).verdict is Verdict.WRONG


@pytest.mark.parametrize(("key", "shown"), [(GRID, "→ → / ↑ ↓ ←"), (CLIMB, "kamp = pad, graat = wand")])
def test_the_key_survives_the_store_and_the_form(key, shown):
    assert unpack(pack(key), PolicyKey) == key
    typed = read_form(f"1a: {key.answer(NAMES.shown)}").answers["1a"]
    assert policy.read(typed, key, NAMES).shown == shown


PIECES = st.sampled_from(["R", "up", "→", "->", "(1,1)", "3,1", "or", "/", "?", "#", "camp", "pad", ":", " "])


@given(st.text() | st.lists(PIECES).map(" ".join), st.sampled_from([GRID, CLIMB]))
def test_any_text_is_marked_or_refused(text, key):
    with suppress(Unreadable):
        assert 0 <= fit(text, key).share <= 1


@pytest.mark.parametrize(
    "text",
    [
        "s1 = go left, s10 = a2, Class_3 = a2",
        "S1: go_left; class 3, s10 -> A2",
        "π(s1)=go left π(s10)=a2 π(Class 3)=a2",
    ],
)
def test_an_instructors_names_may_hold_digits_spaces_and_signs(text):
    best = {"s1": "go left", "s10": "a2", "Class_3": "a2"}
    key = PolicyKey(("go left", "a2"), tuple(Decision(state, (action,)) for state, action in best.items()))
    assert fit(text, key).verdict is Verdict.CORRECT
