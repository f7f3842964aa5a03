import random
from fractions import Fraction
from statistics import mean

import pytest

from exercises.scenarios.grids import FOUR_BY_THREE, LECTURE_UTILITIES, SCENARIOS, draw_grid, draw_utilities
from kiai_engine.mdp.grid import ACTIONS
from kiai_engine.mdp.optimal import optimum
from kiai_engine.rounding import rounded

GRIDS = [draw_grid(random.Random(seed)) for seed in range(1000)]


def test_every_cell_can_be_reached_without_passing_a_terminal():
    for grid in GRIDS:
        assert sorted(grid.terminals.values()) == [-1, 1]
        assert len(grid.walls) in (1, 2)
        reached = {grid.free[-1]}
        for _ in grid.cells:
            reached |= {grid.move(cell, way) for cell in reached - set(grid.terminals) for way in ACTIONS}
        assert reached == set(grid.cells)


def test_worlds_vary():
    assert {(grid.columns, grid.rows) for grid in GRIDS} == {(3, 3), (4, 3), (5, 3), (4, 4)}
    assert {grid.noise * 10 for grid in GRIDS} == {2, 3, 4}
    assert len({(grid.walls, tuple(grid.terminals), grid.noise) for grid in GRIDS}) > 950


def test_utilities_are_plausible_and_tell_cells_apart():
    beside = {1: [], -1: []}
    for seed, grid in enumerate(GRIDS):
        utilities = draw_utilities(random.Random(seed), grid)
        assert list(utilities) == grid.cells
        assert len(set(utilities.values())) == len(utilities)
        assert all(-1 < utilities[cell] < 1 and utilities[cell] * 100 % 1 == 0 for cell in grid.free)
        assert not {0, Fraction(1, 2), Fraction(-1, 2)} & set(utilities.values())
        for cell, reward in grid.terminals.items():
            assert utilities[cell] == reward
            steps = grid.distances(cell)
            beside[reward] += [float(utilities[near]) for near in grid.free if steps[near] == 1]
    assert mean(beside[1]) > mean(beside[-1]) + 0.25


def test_the_printed_utilities_are_the_true_ones_rounded():
    true = optimum(FOUR_BY_THREE[1].process("-0.04")).utilities
    assert {cell: rounded(value, 3) for cell, value in true.items()} == LECTURE_UTILITIES


@pytest.mark.parametrize("scenario", [*SCENARIOS, FOUR_BY_THREE[0]])
def test_everything_is_translated(scenario):
    assert set(scenario.words.translated("nl")) == {scenario.story, *ACTIONS}
