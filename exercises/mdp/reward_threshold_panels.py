"""The grid form of `reward-threshold`: match policies to step rewards, and find where an action changes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from exercises.mdp.reward_threshold_working import crossing_steps
from exercises.scenarios.grids import FOUR_BY_THREE, SCENARIOS, draw_grid
from exercises.scenarios.settings import conventions_of
from exercises.scenarios.worlds import World
from kiai_engine.exact import ONE, ZERO, Rational, rational
from kiai_engine.exercise import Draw
from kiai_engine.freezing import require
from kiai_engine.mdp.breakpoints import Linear, RewardRange, reward_ranges
from kiai_engine.mdp.grid import ACTIONS, Cell, Grid
from kiai_engine.rounding import rounded
from kiai_engine.work import Work

_REWARDS = ("-2 -2.5 -3 -4 -5", "-0.15 -0.2 -0.25 -0.3 -0.4", "-0.001 -0.002 -0.005 -0.01")
"""The step rewards of a life that is unbearable, costly and cheap."""
_SMALL = Rational(-3, 100)
"""Closer to 0, three decimals say too little about a threshold."""


class Panel(NamedTuple):
    """The optimal policy at one reward, and what tells it from the others."""

    reward: Rational
    policy: Mapping[Cell, Sequence[str]]
    dives: list[Cell]
    """Where it aims at the pit."""
    risks: list[Cell]
    """Where it may slip into the pit."""
    moves: Rational
    """The expected number of moves to a terminal, averaged over the cells."""


class Crossing(NamedTuple):
    cell: Cell
    actions: tuple[str, str]
    utilities: Mapping[Cell, Linear]
    """The rounded utilities of the cells that these actions can lead to."""

    @property
    def rows(self) -> list[tuple[Cell, Rational, Rational]]:
        return [(cell, *line) for cell, line in self.utilities.items()]


@dataclass(frozen=True, kw_only=True)
class Params(World):
    """Each panel has its own reward. Without a discount, all conventions count alike."""

    panels: Mapping[str, Panel]
    crossing: Crossing
    form = "grid"


def draw(rng: Draw) -> Params:
    scenario, letters = rng.once.choice(SCENARIOS), rng.once.sample("ABC", 3)
    grid = draw_grid(rng, small=True)
    ranges = reward_ranges(grid.process(0))
    dear, costly, cheap = panels = [_panel(grid, ranges, rng.choice(x.split())) for x in _REWARDS]
    plain = dear.dives and costly.risks and not (costly.dives or cheap.dives or cheap.risks)
    require(bool(plain), "the policies cannot be told apart by reasoning")
    crossings = [_crossing(grid, below, above) for below, above in pairwise(ranges) if below.high < _SMALL]
    beside_pit = [x for x in crossings if x and _is_about_the_pit(grid, x)]
    require(bool(beside_pit), "no action changes beside the pit")
    lettered = dict(sorted(zip(letters, panels, strict=True)))
    return Params(
        scenario, grid, ZERO, ONE, conventions_of(rng), panels=lettered, crossing=rng.choice(beside_pit)
    )


def _panel(grid: Grid, ranges: Sequence[RewardRange[Cell]], reward: str) -> Panel:
    best = next(x for x in ranges if rational(reward) < x.high)
    ends = {cell: [end for _, end in grid.outcomes(cell, x[0])] for cell, x in best.actions.items()}
    dives = [cell for cell in grid.free if ends[cell][0] == grid.pit]
    risks = [cell for cell in grid.free if grid.pit in ends[cell][1:]]
    moves = sum(best.utilities[cell].slope for cell in grid.free) / Rational(len(grid.free))
    return Panel(rational(reward), best.actions, dives, risks, rounded(moves, 1))


def _crossing(grid: Grid, below: RewardRange[Cell], above: RewardRange[Cell]) -> Crossing | None:
    cell = next((x for x in grid.free if set(below.actions[x]).isdisjoint(above.actions[x])), None)
    if cell is None:
        return None
    one, other = sorted((below.actions[cell][0], above.actions[cell][0]), key=ACTIONS.index)
    reached = sorted({after for action in (one, other) for _, after in grid.outcomes(cell, action)})
    lines = {x: Linear(*(rounded(number, 2) for number in above.utilities[x])) for x in reached}
    return Crossing(cell, (one, other), lines)


def _is_about_the_pit(grid: Grid, crossing: Crossing) -> bool:
    """One action risks more than the other. Elsewhere the two differ by little more than the rounding."""
    ways = (grid.outcomes(crossing.cell, action) for action in crossing.actions)
    one, other = (sum(chance for chance, after in outcomes if after == grid.pit) for outcomes in ways)
    return one != other


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    p.model.introduce(work)
    letters = sorted(p.panels, key=lambda letter: p.panels[letter].reward)
    # The last policy is the one that is left.
    for place, letter in enumerate(letters[:-1]):
        slips = {"order-reversed": letters[-1 - place]}
        work.pick("match", p.panels, letter, slips=slips, panel=p.panels[letter])
    crossing_steps(work, p.grid, *p.crossing)


def lecture() -> Params:
    scenario, grid = FOUR_BY_THREE
    ranges = reward_ranges(grid.process(0))
    rewards = {"A": "-0.04", "B": "-2", "C": "-0.01", "D": "-0.2"}
    crossing = _crossing(grid, *ranges[-2:])
    assert crossing is not None
    panels = {letter: _panel(grid, ranges, reward) for letter, reward in rewards.items()}
    return Params(scenario, grid, ZERO, ONE, panels=panels, crossing=crossing)
