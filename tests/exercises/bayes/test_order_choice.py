from itertools import permutations

import pytest

from tests.exercises.network_parts import lecture, marks


def test_the_lectures_orders():
    assert marks(lecture("order-choice"), "B, E, A, J, M", "M, J, A, B, E", "13", "MJEBA") == ["correct"] * 4


def test_exactly_the_orders_with_the_causes_first_are_best_for_the_burglary():
    drawn = lecture("order-choice")
    right = {"".join(x) for x in permutations("ABEJM") if marks(drawn, ",".join(x)) == ["correct"]}
    assert right == {"BEAJM", "BEAMJ", "EBAJM", "EBAMJ"}


@pytest.mark.parametrize(
    ("typed", "verdict"),
    [
        ("M → J → A → E → B", "correct"),
        ("m-j-a-b-e", "correct"),
        ("A, B, E", "correct"),
        ("(M, J, A, B, E)", "correct"),
        ("Mary calls, John calls, Alarm, then Burglary and Earthquake", "correct"),
        ("De volgorde is M, J, A, E, B, want A scheidt de rest", "correct"),
        ("M, J, A, B, E (13 numbers)", "correct"),
        ("M, J, B, E, A", "order-not-cheapest"),
        ("J, M, A, B, E", "wrong"),
        ("M, J, A, B", "wrong"),
        ("M, J, A, B, E or M, J, B, A, E", "unreadable"),
        ("M, J, A, B, E, M", "unreadable"),
        ("E ← B ← A ← J ← M", "unreadable"),
        ("not M, J, A, B, E", "unreadable"),
        ("M, J, A, B, E (in reverse)", "unreadable"),
    ],
)
def test_finishing_an_order(typed, verdict):
    assert marks(lecture("order-choice"), "", typed)[1] == verdict


def test_the_count_follows_the_students_own_order():
    assert marks(lecture("order-choice"), "", "M, J, E, B, A", "31")[2] == "follow-through"
