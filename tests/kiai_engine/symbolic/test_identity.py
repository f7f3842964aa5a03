"""The two ways to compare formulas, each by itself."""

import pytest

from kiai_engine.symbolic import identity
from kiai_engine.symbolic.terms import Chance, Notation

STATES = {"S": ("dry", "mild", "wet"), "R": ("true", "false"), "W": ("true", "false")}
CHAIN = Notation({"S": (), "R": ("S",), "W": ("R",)}, STATES)
RAIN, NO_RAIN, WET = {"R": "true"}, {"R": "false"}, {"W": "true"}
DRY, MILD, STORMY = ({"S": state} for state in STATES["S"])
P = Chance.of

PAIRS = [
    (P(RAIN, WET), P(WET, RAIN) * P(RAIN) / P(WET), True),
    (P(WET, RAIN | DRY), P(WET, RAIN), True),
    (P(STORMY, WET), 1 - P(DRY, WET) - P(MILD, WET), True),
    (P(RAIN, RAIN | WET) + P(RAIN, NO_RAIN), P(RAIN) + P(NO_RAIN), True),
    (P(RAIN, WET | DRY), P(RAIN, WET), False),
    (P(STORMY), 1 - P(DRY), False),
    (P(RAIN | WET), P(RAIN) * P(WET), False),
]


@pytest.mark.parametrize(("one", "other", "same"), PAIRS)
def test_the_proof_alone(monkeypatch, one, other, same):
    monkeypatch.setattr(identity, "_agree_at_points", lambda *_: True)
    assert identity.are_identical(one, other, CHAIN) == same


@pytest.mark.parametrize(("one", "other", "same"), PAIRS)
def test_the_points_alone(monkeypatch, one, other, same):
    monkeypatch.setattr(identity, "MAX_PRODUCTS", 0)
    assert identity.are_identical(one, other, CHAIN) == same
