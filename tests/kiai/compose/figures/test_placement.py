import random
from itertools import combinations, pairwise
from math import dist, hypot

import pytest

from exercises.scenarios.networks import BURGLARY, SCENARIOS, SPRINKLER
from kiai.compose.figures.placement import HEIGHT, layout


def random_graph(seed, count, density):
    rng = random.Random(seed)
    order = rng.sample(range(count), count)
    parents = {node: tuple(p for p in order[:at] if rng.random() < density) for at, node in enumerate(order)}
    widths = rng.choice([[HEIGHT], [HEIGHT, 60, 130], [70, 90]])
    return tuple(parents[node] for node in range(count)), tuple(rng.choice(widths) for _ in order)


def depth(point, centre, width):
    """Below 1 inside the oval, and 1 on its outline."""
    return hypot((point[0] - centre[0]) / width, (point[1] - centre[1]) / HEIGHT) * 2


def trace(points):
    for (x, y), (to_x, to_y) in pairwise(points):
        steps = int(dist((x, y), (to_x, to_y)) / 3) + 1
        yield from ((x + (to_x - x) * step / steps, y + (to_y - y) * step / steps) for step in range(steps))


def crossings(placed):
    def side(a, b, c):
        return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])

    return sum(
        side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
        for one, other in combinations(placed.arrows, 2)
        for a, b in pairwise(one)
        for c, d in pairwise(other)
    )


def check(parents, widths):
    placed = layout(parents, widths)
    ovals = list(zip(placed.centres, widths, strict=True))
    for (x, y), width in ovals:
        assert width / 2 <= x <= placed.width - width / 2
        assert HEIGHT / 2 <= y <= placed.height - HEIGHT / 2
    for (one, width), (other, other_width) in combinations(ovals, 2):
        assert abs(one[0] - other[0]) > (width + other_width) / 2 or abs(one[1] - other[1]) > HEIGHT
    ends = [(parent, child) for child, its_parents in enumerate(parents) for parent in its_parents]
    for (parent, child), points in zip(ends, placed.arrows, strict=True):
        assert depth(points[0], *ovals[parent]) == pytest.approx(1, abs=0.02)
        assert depth(points[-1], *ovals[child]) == pytest.approx(1, abs=0.02)
        assert all(a[1] <= b[1] for a, b in pairwise(points))
        for x, y in trace(points):
            assert 0 <= x <= placed.width
            for node, (centre, width) in enumerate(ovals):
                if abs(y - centre[1]) < HEIGHT:
                    assert depth((x, y), centre, width) > (0.98 if node in (parent, child) else 1.05)


@pytest.mark.parametrize(
    ("count", "density", "graphs"),
    [(1, 0, 1), (5, 0, 1), (5, 1, 6), (8, 1, 2), (6, 0.4, 60), (12, 0.25, 15), (40, 0.07, 3)],
)
def test_no_arrow_meets_a_node_and_no_node_another(count, density, graphs):
    for seed in range(graphs):
        check(*random_graph(seed, count, density))


def test_a_wide_family_wraps_into_several_rows():
    parents, widths = ((), *[(0,)] * 15), (90,) * 16
    check(parents, widths)
    assert layout(parents, widths).width < 500


@pytest.mark.parametrize(
    "scenario", [*SCENARIOS, BURGLARY[0], SPRINKLER[0]], ids=lambda scenario: scenario.id
)
def test_the_scenarios_are_compact_and_untangled(scenario):
    nodes = list(scenario.graph)
    placed = layout(
        tuple(tuple(map(nodes.index, scenario.graph[node])) for node in nodes), (90,) * len(nodes)
    )
    # Two causes above the same two effects cannot avoid a crossing.
    assert crossings(placed) == (scenario.id == "robot")
    assert placed.width < 330
    assert placed.height < 180


def test_a_tangled_order_is_sorted_out():
    assert crossings(layout(((), (), (), (2,), (1, 2), (0, 1), (0,)), (HEIGHT,) * 7)) == 0


def test_the_same_graph_gets_the_same_layout():
    graph = random_graph(1, 12, 0.3)
    assert layout.__wrapped__(*graph) == layout.__wrapped__(*graph) == layout(*graph)


@pytest.mark.parametrize("width", [HEIGHT, 80])
def test_arrowheads_stay_apart_in_a_complete_graph(width):
    placed = layout(tuple(tuple(range(node)) for node in range(5)), (width,) * 5)
    assert min(dist(one[-1], other[-1]) for one, other in combinations(placed.arrows, 2)) > 4.5
