"""The figure of a decision tree."""

import random
from itertools import combinations, pairwise

import pytest

from exercises.scenarios.tables import SCENARIOS
from kiai.compose.figures.tree import depict
from kiai.compose.voice import Voice
from kiai.render import page, render
from kiai.render.document import Document
from kiai.render.shapes import Box, Label, Line
from kiai_engine.learning.tree import Leaf, Split, grafted, leaf_count, leaves, size
from tests.kiai.compose.figures.test_mdp_figures import bounds, of_kind, overlap, within
from tests.kiai_engine.learning.examples import TENNIS_TREE


def grown(rng, scenario, least):
    tree = Leaf("yes")
    while leaf_count(tree) < least:
        path, _ = rng.choice([(path, leaf) for path, leaf in leaves(tree) if len(path) < 6])
        name = rng.choice([name for name in scenario.leanings if name not in dict(path)])
        below = {value: rng.choice(["yes", "no"]) for value in scenario.leanings[name]}
        tree = grafted(tree, path, Split.of(name, below))
    return tree


def points_on(line):
    for (x, y), (u, v) in pairwise(line.points):
        yield from ((x + (u - x) * step / 8, y + (v - y) * step / 8) * 2 for step in range(9))


@pytest.mark.parametrize("seed", range(20))
def test_thirteen_leaves_fit_the_page_and_nothing_hides_anything(seed):
    scenario = SCENARIOS[seed % len(SCENARIOS)]
    tree = grown(random.Random(seed), scenario, 13)
    figure = depict(Voice("nl", glossary=scenario.words.translated("nl")), tree)
    labels, boxes = ([bounds(shape) for shape in of_kind(figure, kind)] for kind in (Label, Box))
    points = [point for line in of_kind(figure, Line) for point in points_on(line)]
    assert (len(boxes), len(labels)) == (size(tree), 2 * size(tree) - 1)
    assert min(label.size for label in of_kind(figure, Label)) * page.scale(figure, page.WIDTH - 32) >= 8
    assert all(within(part, (0, 0, figure.width, figure.height)) for part in labels + boxes + points)
    assert not any(overlap(*pair) for parts in (labels, boxes) for pair in combinations(parts, 2))
    assert all(within(label, box) or not overlap(label, box) for label in labels for box in boxes)
    assert not any(overlap(point, part, -0.02) for point in points for part in labels + boxes)


def test_a_small_tree_stands_upright_and_a_broad_one_lies_on_its_side():
    small = depict(Voice("en"), TENNIS_TREE)
    root, *others = of_kind(small, Box)
    assert all(box.centre[1] > root.centre[1] for box in others)
    broad = depict(Voice("en"), Split.of("Month", {f"month {number}": "yes" for number in range(13)}))
    root, *others = of_kind(broad, Box)
    assert all(box.centre[0] > root.centre[0] for box in others)
    assert page.scale(broad, page.WIDTH) == 1


def test_plain_text_has_an_indented_list_in_which_names_stay_text():
    tree = Split.of("Price", {"$$": "T", "$$$": Split.of("Est", {">60": "F", "*": "T"})})
    text = render(Document("en", "", (depict(Voice("en"), tree),)), "txt").decode()
    lines = [line for line in text.splitlines() if " = " in line]
    assert [line.lstrip(" -•") for line in lines] == [
        "Price = $$: T",
        "Price = $$$",
        "Est = >60: F",
        "Est = *: T",
    ]
    assert lines[2].index("Est") > lines[1].index("Price")


def test_a_lone_leaf_is_a_tree_too():
    assert [label.text for label in of_kind(depict(Voice("en"), Leaf("yes")), Label)] == ["yes"]


def test_plain_text_loses_no_leaf_of_a_deep_tree():
    tree = Leaf("deepest")
    for number in range(14):
        tree = Split.of(f"A{number}", {"a": "shallow", "b": tree})
    text = render(Document("en", "", (depict(Voice("en"), tree),)), "txt").decode()
    assert (text.count("shallow"), text.count("deepest")) == (14, 1)
