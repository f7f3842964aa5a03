"""A short run through a grid by an agent that learns Q-values."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count, pairwise, takewhile
from typing import Any, Literal

from exercises.scenarios.base import Scenario
from exercises.scenarios.grids import ceiling, draw_utilities, scale_of
from exercises.scenarios.settings import conventions_of
from exercises.scenarios.worlds import World
from kiai_engine.exact import HALF, Rational
from kiai_engine.exercise import Draw
from kiai_engine.freezing import require
from kiai_engine.mdp.episodes import Transition
from kiai_engine.mdp.grid import ACTIONS, Cell, Grid
from kiai_engine.mdp.updates import towards

Outcome = Literal["overtakes", "falls-behind", "stays-best"]
"""What the updates do to the first action of a run, among the actions of its cell."""

_SPAN = 120
"""How many hundredths of the scale an estimate in the first cell may lie below the highest possible."""
_LEAST_GAP, _MOST_GAP = Rational(8, 100), Rational(45, 100)
"""Between the first target and the estimate that moves towards it."""
_LEAD = Rational(1, 100)
_LEAST_NEW = Rational(2, 100)
"""A smaller result of an update takes more decimals than the numbers that it comes from."""
_RATES = ("alpha", "gamma", "reward")


@dataclass(frozen=True, kw_only=True)
class QRun(World):
    q: Mapping[Cell, Mapping[str, Rational]]
    path: tuple[Cell, ...]
    actions: tuple[str, ...]
    """What the agent chooses in each cell of the path: in the last one too, unless that is a terminal."""
    alpha: Rational

    @property
    def moves(self) -> list[Transition[Any]]:
        return [self.model.move(*step, x) for step, x in zip(pairwise(self.path), self.actions, strict=False)]

    @property
    def next_actions(self) -> list[str | None]:
        return [*self.actions[1:], None][: len(self.path) - 1]


def draw_run(rng: Draw, scenario: Scenario, grid: Grid, start: Cell, moves: int) -> QRun:
    """A run in which the agent explores: after the first move it avoids the greedy action."""
    path = [start]
    actions: list[str] = []
    while len(actions) <= moves and path[-1] not in grid.terminals:
        ways = _ways_on(grid, path[-1], may_end=len(path) > max(1, moves - 1))
        require(bool(ways), "the run ends too soon")
        # Turning back makes a later update use an earlier one.
        actions.append(rng.choice(ways + [x for x in ways if [grid.move(path[-1], x)] == path[-2:-1]]))
        path.append(grid.move(path[-1], actions[-1]))
    del path[moves + 1 :]
    reward, gamma, alpha = (rng.option(name) for name in ("reward", "gamma", "alpha"))
    top = ceiling(grid, reward, gamma)
    utilities = draw_utilities(rng, grid, top)
    cells = sorted(set(path) - set(grid.terminals))
    q = {cell: _estimates(rng, grid, utilities, cell, top) for cell in cells}
    for cell, action in zip(path[1:], actions[1:], strict=False):
        row = q[cell]
        best, second, *_ = sorted(row, key=row.__getitem__, reverse=True)
        if action == best:
            row[best], row[second] = row[second], row[best]
    world = scenario, grid, reward, gamma, conventions_of(rng)
    return QRun(*world, q=q, path=tuple(path), actions=tuple(actions), alpha=alpha)


def starts(grid: Grid) -> list[Cell]:
    """The cells from which a first move does not end the run."""
    return [cell for cell in grid.free if _ways_on(grid, cell, may_end=False)]


def _ways_on(grid: Grid, cell: Cell, may_end: bool) -> list[str]:
    ends = {action: grid.move(cell, action) for action in ACTIONS}
    return [x for x, after in ends.items() if after != cell and (may_end or after not in grid.terminals)]


def _estimates(
    rng: Draw, grid: Grid, utilities: Mapping[Cell, Rational], cell: Cell, top: int
) -> dict[str, Rational]:
    """Early estimates, all different: they lean the right way, but still have far to go."""
    origin, unit = scale_of(grid)
    wanted = {
        action: int(90 * max((utilities[grid.move(cell, action)] - origin) / unit, -HALF)) - rng.randrange(25)
        for action in ACTIONS
    }
    q, hundredths = {}, top + 1
    for action in sorted(wanted, key=wanted.__getitem__, reverse=True):
        hundredths = next(_below(rng, min(wanted[action] + 1, hundredths)))
        q[action] = origin + Rational(hundredths, 100) * unit
    return {action: q[action] for action in ACTIONS}


def _below(rng: Draw, hundredths: int) -> Iterator[int]:
    """What an estimate below this one can be, from high to low: never 0, and by hand a tenth."""
    return (x for x in count(hundredths - 1, -1) if x and not (rng.by_hand and x % 10))


def with_outcome(rng: Draw, run: QRun, outcome: Outcome) -> QRun:
    """The run with such estimates in its first cell that the updates have this outcome, if they can."""
    (origin, unit), move = scale_of(run.grid), run.moves[0]
    start, taken, row = move.state, move.action, run.q[move.state]
    top = ceiling(run.grid, run.reward, run.gamma)
    numbers = takewhile(lambda x: x >= top - _SPAN, _below(rng, top + 1))
    values = [origin + Rational(x, 100) * unit for x in numbers]
    target = move.reward + run.gamma * max(run.q[move.after].values())
    rival, *others = sorted((x for x in ACTIONS if x != taken), key=row.__getitem__, reverse=True)
    most = _MOST_GAP * unit * (2 if rng.by_hand else 1)  # an update has to pass a tenth
    least = _LEAST_GAP * unit
    near = [x for x in values if least <= abs(x - target) <= most]
    for old in rng.sample(near, len(near)):
        new, lead = towards(old, target, run.alpha), _LEAD * unit
        low, high = {
            "overtakes": (old + lead, new - lead),
            "falls-behind": (new + lead, old - lead),
            "stays-best": (min(old, new) - _MOST_GAP * unit / 2, min(old, new) - lead),
        }[outcome]
        rivals = [x for x in values if low <= x <= high]
        if not rivals or abs(new) < _LEAST_NEW:
            continue
        best = rng.choice(rivals)
        lowest = best - _MOST_GAP * unit
        if len(lower := [x for x in values if lowest <= x < best and x != old]) < 2:
            continue
        drawn = dict(zip(others, sorted(rng.sample(lower, 2), reverse=True), strict=True))
        q = {**run.q, start: {**row, **drawn, taken: old, rival: best}}
        if (_greedy_at_the_end(run, q) == taken) == (outcome != "falls-behind"):
            return replace(run, q=q)
    require(rng.fixed or not rng.pinned.keys().isdisjoint(_RATES), "the updates are too small to matter")
    return run


def _greedy_at_the_end(run: QRun, estimates: Mapping[Cell, Mapping[str, Rational]]) -> str:
    q = {cell: dict(row) for cell, row in estimates.items()}
    for cell, action, after, reward in run.moves:
        future = max(q[after].values()) if after in q else run.model.process.terminals[after]
        q[cell][action] = towards(q[cell][action], reward + run.gamma * future, run.alpha)
    return max(ACTIONS, key=q[run.path[0]].__getitem__)
