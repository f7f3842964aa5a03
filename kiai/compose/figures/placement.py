"""Where the nodes and arrows of a directed acyclic graph go: in rows, with every arrow pointing down.

Nodes are ovals of one height. An arrow that skips a row gets a lane of its own in that row, and rows lie so
far apart that a slanting arrow has left its row before it reaches the next oval. So no arrow meets a node.
"""

import random
from bisect import bisect_right, insort
from collections.abc import Iterator, Sequence
from functools import lru_cache
from graphlib import TopologicalSorter
from itertools import accumulate, groupby, pairwise
from math import dist, fsum, hypot, sqrt
from operator import itemgetter
from typing import NamedTuple

from kiai.render.shapes import Point

HEIGHT = 24.0
"""The height of an oval. None may be narrower than this."""

_ROW_WIDTH = 440.0
_NODE_GAP, _LEAST_LANE_GAP, _ROW_GAP = 16.0, 6.0, 24.0
_HEAD_GAP = 7.0
_LEAST_SLOPE = 0.2
_PORT = 0.8
"""How far from the middle of an oval an arrow may touch it, as a share of the half-width."""
_CORNER = 10.0
_CLEARANCE = 8.0
_MARGIN = 1.0

Parents = tuple[tuple[int, ...], ...]
Rows = list[list[int]]


class Placement(NamedTuple):
    width: float
    height: float
    centres: tuple[Point, ...]
    arrows: tuple[tuple[Point, ...], ...]
    """The points of each arrow from outline to outline, child by child in the order of its parents."""

    def turned(self) -> "Placement":
        """With every arrow pointing right. The nodes have to be circles."""
        arrows = tuple(tuple((y, x) for x, y in arrow) for arrow in self.arrows)
        return Placement(self.height, self.width, tuple((y, x) for x, y in self.centres), arrows)


class _Grid(NamedTuple):
    """Slots are the nodes, followed by the lanes. Links join slots in neighbouring rows only."""

    level: list[int]
    above: list[list[int]]
    below: list[list[int]]
    routes: list[list[int]]


@lru_cache(maxsize=512)
def layout(parents: Parents, widths: tuple[float, ...]) -> Placement:
    """Nodes are numbered from 0, and have these parents and widths."""
    grid = _with_lanes(parents, _levels(parents, widths))
    rows = _untangled(grid)
    xs = _across(grid, rows, widths)
    ys = _down(grid, rows, xs)
    spots = [(x, ys[level]) for x, level in zip(xs, grid.level, strict=True)]
    arrows = _arrows(grid.routes, spots, widths)
    right = [x + width / 2 for x, width in zip(xs, widths, strict=False)]
    right += [x for arrow in arrows for x, _ in arrow]
    return Placement(max(right) + _MARGIN, ys[-1] + HEIGHT / 2 + _MARGIN, tuple(spots[: len(widths)]), arrows)


def _levels(parents: Parents, widths: Sequence[float]) -> list[int]:
    """A row per node: the first below its parents that has room, or a lower one if that shortens arrows."""
    order = list(TopologicalSorter(dict(enumerate(parents))).static_order())
    level = [0] * len(order)
    rows: Rows = [[] for _ in order]

    def put(node: int, choices: range) -> None:
        room = _ROW_WIDTH - widths[node]
        level[node] = next(
            row for row in choices if not rows[row] or fsum(widths[n] + _NODE_GAP for n in rows[row]) <= room
        )
        rows[level[node]].append(node)

    for node in order:
        put(node, range(max((level[parent] + 1 for parent in parents[node]), default=0), len(order)))
    for node in reversed(order):
        below = [level[child] for child in order if node in parents[child]]
        if len(below) > len(parents[node]):
            rows[level[node]].remove(node)
            put(node, range(min(below) - 1, -1, -1))
    used = sorted(set(level))
    return [used.index(row) for row in level]


def _with_lanes(parents: Parents, levels: Sequence[int]) -> _Grid:
    level, routes = list(levels), []
    for child, its_parents in enumerate(parents):
        for parent in its_parents:
            skipped = range(level[parent] + 1, level[child])
            routes.append([parent, *range(len(level), len(level) + len(skipped)), child])
            level += skipped
    grid = _Grid(level, [[] for _ in level], [[] for _ in level], routes)
    for route in routes:
        for upper, lower in pairwise(route):
            grid.below[upper].append(lower)
            grid.above[lower].append(upper)
    return grid


def _untangled(grid: _Grid) -> Rows:
    """The order within the rows that has the fewest crossings, of those tried. The given order is first."""
    best: Rows = []
    fewest = None
    for rows in _orders(grid):
        crossings = _crossings(grid, rows)
        if fewest is None or crossings < fewest:
            best, fewest = [list(row) for row in rows], crossings
        if not fewest:
            break
    return best


def _orders(grid: _Grid) -> Iterator[Rows]:
    """Sweeps that sort each row by the mean place of its neighbours, from a few seeded starts."""
    rows: Rows = [[] for _ in range(max(grid.level) + 1)]
    for slot, level in enumerate(grid.level):
        rows[level].append(slot)
    yield rows
    rng = random.Random(0)
    for _ in range(min(12, 1 + 600 // len(grid.level))):
        for links, sweep in [(grid.above, rows), (grid.below, rows[::-1])] * 3:
            for fixed, row in pairwise(sweep):
                _sort_along(row, fixed, links)
            yield rows
        for row in rows:
            rng.shuffle(row)


def _sort_along(row: list[int], fixed: Sequence[int], links: Sequence[Sequence[int]]) -> None:
    """Slots without a link to the fixed row stay where they are."""
    place = {slot: index for index, slot in enumerate(fixed)}
    mean = {
        slot: fsum(place[other] for other in links[slot]) / len(links[slot]) for slot in row if links[slot]
    }
    moved = iter(sorted(mean, key=mean.__getitem__))
    row[:] = [next(moved) if slot in mean else slot for slot in row]


def _crossings(grid: _Grid, rows: Rows) -> int:
    count = 0
    for upper, lower in pairwise(rows):
        place = {slot: index for index, slot in enumerate(lower)}
        ends: list[int] = []
        for slot in upper:
            for end in sorted(place[other] for other in grid.below[slot]):
                count += len(ends) - bisect_right(ends, end)
                insort(ends, end)
    return count


def _across(grid: _Grid, rows: Rows, widths: Sequence[float]) -> list[float]:
    """The x of each slot: in turn, each row moves as near to its neighbours as its order allows."""
    half = [width / 2 for width in widths] + [0.0] * (len(grid.level) - len(widths))
    lane_gap = max(_LEAST_LANE_GAP, _NODE_GAP - max(map(len, rows)))
    gaps = [
        [half[a] + half[b] + (_NODE_GAP if half[a] or half[b] else lane_gap) for a, b in pairwise(row)]
        for row in rows
    ]
    offsets = [list(accumulate(row, initial=0.0)) for row in gaps]
    # Two lanes of one arrow pull hard at each other, which keeps a long arrow from wriggling.
    pulls = [
        {other: 1 if half[slot] or half[other] else 8 for other in above + below} or {slot: 1}
        for slot, (above, below) in enumerate(zip(grid.above, grid.below, strict=True))
    ]
    weights = [sum(pull.values()) for pull in pulls]
    room = max(_ROW_WIDTH, *(row[-1] for row in offsets)) / 2
    xs = [0.0] * len(half)
    for row, offset in [*zip(rows, offsets, strict=True)] * 32:
        wanted = [
            fsum(xs[other] * pull for other, pull in pulls[slot].items()) / weights[slot] for slot in row
        ]
        low, high = half[row[0]] - room, room - half[row[-1]]
        for slot, x in zip(row, _spaced(wanted, [weights[n] for n in row], offset, low, high), strict=True):
            xs[slot] = x
    left = min(x - reach for x, reach in zip(xs, half, strict=True))
    return [round(x - left + _MARGIN, 1) for x in xs]


def _spaced(
    wanted: Sequence[float], weights: Sequence[int], offsets: Sequence[float], low: float, high: float
) -> list[float]:
    """The nearest places from low to high that lie at least as far apart as the offsets do.

    Places that crowd each other form a pool, which moves as one to their weighted mean.
    """
    pools: list[tuple[float, int, int]] = []
    for place, weight, offset in zip(wanted, weights, offsets, strict=True):
        total, count = (place - offset) * weight, 1
        while pools and pools[-1][0] / pools[-1][1] > total / weight:
            its_total, its_weight, its_count = pools.pop()
            total, weight, count = total + its_total, weight + its_weight, count + its_count
        pools.append((total, weight, count))
    starts = [total / weight for total, weight, count in pools for _ in range(count)]
    return [max(low, min(start, high - offsets[-1])) + by for start, by in zip(starts, offsets, strict=True)]


def _down(grid: _Grid, rows: Rows, xs: Sequence[float]) -> list[float]:
    """The y of each row."""
    spans = [
        max((abs(xs[slot] - xs[other]) for slot in row for other in grid.below[slot]), default=0)
        for row in rows[:-1]
    ]
    steps = [HEIGHT + max(_ROW_GAP, round(span * _LEAST_SLOPE)) for span in spans]
    return list(accumulate(steps, initial=HEIGHT / 2 + _MARGIN))


def _arrows(routes: Rows, spots: Sequence[Point], widths: Sequence[float]) -> tuple[tuple[Point, ...], ...]:
    arrows = []
    for child, arriving in groupby(routes, key=itemgetter(-1)):
        parents = {route[0]: _bends(route, spots, widths) for route in arriving}
        aims = [_aim(spots[child], widths[child], [spots[n], *bends][-1]) for n, bends in parents.items()]
        for (parent, bends), share in zip(parents.items(), _fanned(aims, widths[child]), strict=True):
            leaving = _aim(spots[parent], widths[parent], [*bends, spots[child]][0])
            start = _port(spots[parent], widths[parent], leaving, side=1)
            end = _port(spots[child], widths[child], share, side=-1)
            arrows.append(tuple((round(x, 1), round(y, 1)) for x, y in _smooth([start, *bends, end])))
    return tuple(arrows)


def _bends(route: Sequence[int], spots: Sequence[Point], widths: Sequence[float]) -> list[Point]:
    """The bends of an arrow: none where it can be straight, and otherwise the top and bottom of each lane."""
    parent, *lanes, child = route
    between = (node for node in range(len(widths)) if spots[parent][1] < spots[node][1] < spots[child][1])
    steep = abs(spots[child][0] - spots[parent][0]) < spots[child][1] - spots[parent][1]
    if steep and not any(_grazes(spots[parent], spots[child], spots[node], widths[node]) for node in between):
        return []
    return [(spots[lane][0], spots[lane][1] + side * HEIGHT / 2) for lane in lanes for side in (-1, 1)]


def _aim(centre: Point, width: float, towards: Point) -> float:
    """Where a line to the centre meets an oval, as a share of its half-width; never far round the side."""
    across, down = (towards[0] - centre[0]) / width, (towards[1] - centre[1]) / HEIGHT
    return max(-_PORT, min(across / hypot(across, down), _PORT))


def _fanned(aims: Sequence[float], width: float) -> list[float]:
    """Arrowheads moved apart. None goes to the far side of the oval: its line would cut the outline."""
    shares = list(aims)
    left = [index for index in range(len(aims)) if aims[index] < 0]
    right = [index for index in range(len(aims)) if aims[index] >= 0]
    for sign, group, others in ((-1, left, right), (1, right, left)):
        group.sort(key=lambda index: abs(aims[index]))
        gap = min(_HEAD_GAP / (width / 2), _PORT / (len(group) - 0.5))
        wanted, offsets = [abs(aims[index]) for index in group], [gap * n for n in range(len(group))]
        places = _spaced(wanted, [1] * len(group), offsets, gap / 2 if others else 0, _PORT)
        for index, place in zip(group, places, strict=True):
            shares[index] = sign * place
    return shares


def _port(centre: Point, width: float, share: float, side: int) -> Point:
    """The point on the bottom (side 1) or top (side -1) of an oval."""
    return centre[0] + share * width / 2, centre[1] + side * sqrt(1 - share**2) * HEIGHT / 2


def _grazes(start: Point, end: Point, centre: Point, width: float) -> bool:
    """Whether a straight line comes near an oval, measured where that oval is the unit circle."""
    (x, y), (to_x, to_y) = (
        ((px - centre[0]) / (width / 2 + _CLEARANCE), (py - centre[1]) / (HEIGHT / 2 + _CLEARANCE))
        for px, py in (start, end)
    )
    dx, dy = to_x - x, to_y - y
    nearest = max(0, min(-(x * dx + y * dy) / (dx * dx + dy * dy), 1))
    return hypot(x + nearest * dx, y + nearest * dy) < 1


def _smooth(points: Sequence[Point]) -> Iterator[Point]:
    """The same line with its corners rounded."""
    yield points[0]
    for before, corner, after in zip(points, points[1:], points[2:], strict=False):
        if not before[0] == corner[0] == after[0]:
            enter, leave = (_between(corner, end, _CORNER / dist(corner, end)) for end in (before, after))
            for share in (0, 0.25, 0.5, 0.75, 1):
                yield _between(_between(enter, corner, share), _between(corner, leave, share), share)
    yield points[-1]


def _between(start: Point, end: Point, share: float) -> Point:
    return start[0] + share * (end[0] - start[0]), start[1] + share * (end[1] - start[1])
