"""The grid, its transition model and the state diagram."""

import random
from fractions import Fraction
from itertools import combinations, pairwise, product

import pytest
from hypothesis import given

from exercises.scenarios.grids import FOUR_BY_THREE, LECTURE_UTILITIES, draw_grid, draw_utilities
from exercises.scenarios.processes import SCENARIOS, draw_process
from kiai.compose.figures import grid, states, transition
from kiai.compose.voice import Voice
from kiai.render.measure import text_width
from kiai.render.shapes import Box, Label, Line
from kiai_engine.errors import ModelError
from kiai_engine.mdp.grid import ACTIONS
from kiai_engine.mdp.process import Process
from kiai_engine.mdp.trials import draw_trial
from tests.kiai_engine.mdp.oracles import processes

WORLD = FOUR_BY_THREE[1]
ENGLISH = Voice("en")


def of_kind(figure, kind):
    return [shape for shape in figure.shapes if isinstance(shape, kind)]


def bounds(shape):
    is_box = isinstance(shape, Box)
    width, height = (
        (shape.width, shape.height) if is_box else (text_width(shape.text, shape.size), shape.size)
    )
    x, y = shape.centre
    return x - width / 2, y - height / 2, x + width / 2, y + height / 2


def pieces(line):
    """The bounds of each straight piece, which are exact for all but the short pieces of a curve."""
    return [(min(x, u), min(y, v), max(x, u), max(y, v)) for (x, y), (u, v) in pairwise(line.points)]


def overlap(one, other, margin=-1e-6):
    return all(one[i] < other[i + 2] + margin and other[i] < one[i + 2] + margin for i in (0, 1))


def within(inner, outer):
    return all(outer[i] <= inner[i] and inner[i + 2] <= outer[i + 2] for i in (0, 1))


def assert_legible(figure):
    labels, boxes = ([bounds(shape) for shape in of_kind(figure, kind)] for kind in (Label, Box))
    strokes = [piece for line in of_kind(figure, Line) for piece in pieces(line)]
    assert all(within(part, (0, 0, figure.width, figure.height)) for part in labels + boxes + strokes)
    assert not any(overlap(*pair) for pair in combinations(labels, 2))
    assert not any(overlap(label, stroke, 1) for label, stroke in product(labels, strokes))
    assert all(within(label, box) or not overlap(label, box) for label, box in product(labels, boxes))


def texts(figure):
    return [label.text for label in of_kind(figure, Label)]


@pytest.mark.parametrize("seed", range(40))
def test_nothing_in_a_grid_hides_anything(seed):
    rng = random.Random(seed)
    world = draw_grid(rng)
    policy = {cell: rng.choice(ACTIONS) for cell in world.free}
    ties = {cell: rng.sample(ACTIONS, rng.randint(1, 4)) for cell in world.free}
    figure = grid.depict(
        ENGLISH,
        world,
        values=draw_utilities(rng, world) if seed & 1 else None,
        policy=ties if seed & 2 else None,
        path=draw_trial(rng, world.process(0), policy, world.free[0], steps=seed),
    )
    assert_legible(figure)
    steps = [pieces(line) for line in of_kind(figure, Line) if line.ink == "accent"]
    others = [piece for line in of_kind(figure, Line) if line.ink != "accent" for piece in pieces(line)]
    for one, other in combinations([*steps, others], 2):
        assert not any(overlap(*pair, 1) for pair in product(one, other))


def test_the_table_has_the_facts_of_the_picture():
    policy = {(3, 3): "right", (1, 1): ["up", "left"]}
    figure = grid.depict(
        Voice("nl"), WORLD, LECTURE_UTILITIES, policy, marked=[(3, 3)], path=[(1, 1), (1, 2)]
    )
    table, trial = figure.as_text
    assert table.rows == (
        ("3", "0.812", "0.868", r"\[0.918 →\]", r"\+1"),
        ("2", "0.762", "muur", "0.660", "−1"),
        ("1", "0.705 ↑←", "0.655", "0.611", "0.388"),
    )
    assert trial == "Trial: (1,1) → (1,2)"
    assert {"0.660", "+1", "−1"} <= set(texts(figure))


def test_row_one_is_at_the_bottom_and_up_points_up():
    figure = grid.depict(ENGLISH, WORLD, {(1, 1): "start"}, {(1, 1): "up"}, marked=[(1, 1)])
    (marked,) = [box for box in of_kind(figure, Box) if box.weight > 1]
    (start,) = [label for label in of_kind(figure, Label) if label.text == "start"]
    ((tail, tip),) = [line.points for line in of_kind(figure, Line)]
    assert within(bounds(start), bounds(marked))
    assert marked.centre[0] < figure.width / 4 < figure.height / 2 < marked.centre[1]
    assert tip[1] < tail[1]


@pytest.mark.parametrize(
    ("values", "printed"),
    [
        (("0.5", "-0.25"), {"0.50", "−0.25"}),
        (("0.4496", "0"), {"0.4496", "0.0000"}),
        (("67/73", "1"), {"0.918"}),
    ],
)
def test_values_share_their_number_of_decimals(values, printed):
    assert printed <= set(
        texts(grid.depict(ENGLISH, WORLD, dict(zip(WORLD.free, map(Fraction, values), strict=False))))
    )


def test_a_step_that_is_taken_again_shares_its_arrow():
    figure = grid.depict(ENGLISH, WORLD, path=[(1, 1), (1, 2), (1, 1), (1, 2), (1, 2)])
    assert [label.text for label in of_kind(figure, Label) if label.ink == "accent"] == ["1, 3", "2", "4"]
    with pytest.raises(ModelError, match=r"no move leads from \(1, 1\) to \(3, 3\)"):
        grid.depict(ENGLISH, WORLD, path=[(1, 1), (3, 3)])


@pytest.mark.parametrize("language", ["en", "nl"])
def test_the_transition_model(language):
    figure = transition.depict(Voice(language), WORLD)
    assert_legible(figure)
    assert (texts(figure).count("0.8"), texts(figure).count("0.1")) == (1, 2)
    assert figure.as_text[0].rows == (("0.1", "0.8", "0.1"),)


def assert_diagram(figure, process, name=str):
    """Nothing collides, and the arrows with the labels that follow them spell out the process."""
    assert_legible(figure)
    nodes = dict(zip(process.states, map(bounds, of_kind(figure, Box)), strict=True))
    lines = of_kind(figure, Line)
    assert not any(
        overlap(piece, node) for line in lines for piece in pieces(line) for node in nodes.values()
    )

    def state_at(point):
        return next(state for state, node in nodes.items() if overlap(point * 2, node, 0.01))

    read, edge = set(), None
    for shape in figure.shapes[3 * len(nodes) :]:
        if isinstance(shape, Line):
            edge = state_at(shape.points[0]), state_at(shape.points[-1])
        else:
            action, chance = shape.text.split()
            read.add((*edge, action, Fraction(chance)))
    assert read == {
        (state, after, name(action), chance)
        for state, actions in process.transitions.items()
        for action, outcomes in actions.items()
        for chance, after, _ in outcomes
    }


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario.actions[0])
def test_the_diagram_of_each_story(scenario):
    process = draw_process(random.Random(1), scenario)
    for voice in (ENGLISH, Voice("nl", glossary=scenario.words.translated("nl"))):
        assert_diagram(states.depict(voice, process), process, voice.name)


@given(processes())
def test_the_diagram_of_any_process(process):
    figure = states.depict(ENGLISH, process)
    if len(process.states) <= 5 and len(process.rows) <= 16:
        assert_diagram(figure, process)
    else:
        assert {row[0] for row in figure.rows} == set(process.states)


def test_a_diagram_as_text():
    process = Process.of({"on": 2, "off": "-0.5"}, {"on": {"wait": {"on": "0.7", "off": "0.3"}}})
    assert states.depict(ENGLISH, process).as_text[0].rows == (
        ("on", r"\+2", "wait", "on 0.7, off 0.3"),
        ("off", "−0.5", "", "terminal"),
    )
