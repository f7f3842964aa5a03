"""The figure of a version space."""

from itertools import combinations, permutations

import pytest

from exercises.learning.version_space import EXERCISE
from kiai.compose.figures import lattice
from kiai.compose.naming import glossary
from kiai.compose.voice import Voice
from kiai.render import page
from kiai.render.shapes import Box, Label, Line
from kiai_engine.exercise import draw
from kiai_engine.learning.version_space import candidate_elimination, includes
from tests.kiai.compose.figures.test_mdp_figures import bounds, of_kind, overlap, pieces, texts, within
from tests.kiai_engine.learning.test_version_space import SPACES


def assert_legible(figure):
    boxes, labels = ([bounds(shape) for shape in of_kind(figure, kind)] for kind in (Box, Label))
    assert all(within(box, (0, 0, figure.width, figure.height)) for box in boxes)
    assert not any(overlap(*pair) for shapes in (boxes, labels) for pair in combinations(shapes, 2))
    assert all(any(within(label, box) for box in boxes) for label in labels)
    assert not any(overlap(x, box) for line in of_kind(figure, Line) for x in pieces(line) for box in boxes)


@pytest.mark.parametrize("seed", range(25))
def test_a_drawn_space_fits_the_page_with_a_line_per_dropped_condition(seed):
    drawn = draw(EXERCISE, seed)
    space = candidate_elimination(drawn.params.table)[-1]
    figure = lattice.depict(Voice("nl", glossary=glossary(drawn.work, "nl")), space)
    assert_legible(figure)
    assert figure.width <= page.WIDTH
    pairs = permutations(space.members(), 2)
    lines = sum(includes(upper, lower) and upper.count("?") == lower.count("?") + 1 for upper, lower in pairs)
    assert (len(of_kind(figure, Box)), len(of_kind(figure, Line))) == (space.size(), lines)


def test_a_wide_level_is_set_on_more_lines():
    figure = lattice.depict(Voice("en"), SPACES[3])
    assert_legible(figure)
    assert figure.width <= page.WIDTH


def test_g_is_at_the_top_and_s_at_the_bottom_and_both_are_shaded():
    figure = lattice.depict(Voice("en"), SPACES[4])
    assert [text[:2] for text in texts(figure)] == ["G:", "G:", "(s", "(s", "(?", "S:"]
    boxes = sorted(of_kind(figure, Box), key=lambda box: box.centre[1])
    assert [box.fill for box in boxes] == ["shade"] * 2 + ["white"] * 3 + ["shade"]
    assert len(figure.as_text[0].rows) == 6
