import random
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import pytest
from hypothesis import given

from exercises.scenarios.grids import draw_grid
from kiai_engine.errors import ModelError
from kiai_engine.mdp.breakpoints import reward_ranges
from kiai_engine.mdp.grid import Grid
from kiai_engine.mdp.optimal import optimum
from tests.kiai_engine.mdp.oracles import WORLD, best_of_all_policies, letters, processes


def test_the_eight_breakpoints_of_the_lecture():
    assert [(str(span.high), letters(span.actions)) for span in reward_ranges(WORLD.process("-0.04"))] == [
        ("-40888/24785", "R R R U R R R R U"),
        ("-258048/164965", "R R R U U R R R U"),
        ("-9216/12605", "R R R U U R R U U"),
        ("-36864/81445", "R R R U U U R U U"),
        ("-20736/243985", "R R R U U U R U L"),
        ("-165632/3694415", "R R R U U U L U L"),
        ("-544/19885", "R R R U U U L L L"),
        ("-32/1445", "R R R U L U L L L"),
        ("0", "R R R U L U L L D"),
    ]


@given(processes())
def test_each_range_is_optimal_up_to_its_ends(process):
    for span in reward_ranges(process):
        for reward in (Fraction(-(10**6)) if span.low is None else span.low, span.high):
            changed = replace(process, rewards=process.rewards | dict.fromkeys(process.free, reward))
            utilities = {state: line.at(reward) for state, line in span.utilities.items()}
            assert utilities == best_of_all_policies(changed, process.discount)


@pytest.mark.parametrize("seed", range(12))
def test_the_ranges_of_a_drawn_world_tile_the_negative_rewards(seed):
    grid, discount = draw_grid(random.Random(seed)), [1, "0.9"][seed % 2]
    ranges = reward_ranges(grid.process(0, discount))
    assert (ranges[0].low, ranges[-1].high) == (None, 0)
    for below, above in pairwise(ranges):
        assert below.high == above.low < above.high
        assert below.actions != above.actions
    for span in ranges:
        low = span.high - 100 if span.low is None else span.low
        for share in (Fraction(1, 10**6), 1 - Fraction(1, 10**6)):
            reward = low + share * (span.high - low)
            assert optimum(grid.process(reward, discount)).actions == span.actions


def test_a_cell_that_cannot_end_is_named():
    with pytest.raises(ModelError, match=r"from \(1, 1\)"):
        reward_ranges(Grid.of(". # . +1").process(0))


def test_a_world_past_the_limit_is_refused():
    with pytest.raises(ModelError, match="at most 100 states"):
        reward_ranges(Grid.of(". " * 101 + "+1").process(0))
