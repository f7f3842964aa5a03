"""The targets of fair marking hold for students who solve in their own way."""

from functools import cache

import pytest

from tests.students.measuring import measure
from tests.students.targets import targets

VARIANTS = 20


@cache
def results():
    return measure(VARIANTS, seed="test")


@pytest.mark.parametrize("target", targets(), ids=lambda x: f"{x.who}-{x.figure}-{x.limit}")
def test_a_small_seeded_run_meets_the_target(target):
    value, exercise = target.reached(results())
    assert target.is_met_by(value), exercise
