"""Direct utility estimation: the reward-to-go of each visit to a cell, their mean, and a second cell."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial

from exercises.mdp.direct_utility_working import Trial, estimate_step, moves_to_go, visit_steps
from exercises.mdp.options import TRIAL_OPTIONS, own_episodes
from exercises.scenarios.episodes import Observed
from exercises.scenarios.grids import draw_trials
from exercises.scenarios.settings import conventions_of, take_grid
from exercises.scenarios.worlds import LECTURE_WORLD, World
from kiai_engine.exact import ZERO, Rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.freezing import Flaw, require
from kiai_engine.mdp.grid import Cell
from kiai_engine.work import Work

Path = tuple[Cell, ...]

_LONGEST = 7
_MOST_RATES = 10
_MOST_VISITS = 4
_SMALL = Rational(15, 100)
"""Rounding the powers of γ would swamp a smaller answer."""
_LEAST_DISCOUNT = Rational(15, 1000)
"""What one discount takes off a reward. With less, a wrong power of γ would pass for rounding."""


@dataclass(frozen=True, kw_only=True)
class Params(World):
    trials: tuple[Path, ...]
    cell: Cell
    other: Cell
    """A second cell, whose estimate is asked without the steps."""


def draw(rng: Draw) -> Params | Observed:
    if observed := own_episodes(rng):
        return observed
    scenario, count = rng.option("scenario"), rng.option("trials")
    scenario, grid = take_grid(rng, scenario)
    starts = [
        cell
        for cell, steps in grid.distances(grid.goal).items()
        if steps in (3, 4) and cell not in grid.terminals
    ]
    require(bool(starts), "no cell lies far enough from the goal")
    ended = (x for x in draw_trials(rng, grid, rng.choice(starts), _LONGEST) if x[-1] in grid.terminals)
    cell, trials = _sharing_a_cell(ended, count)
    rng.shuffle(trials)
    samples = {
        at: [(n, grid.terminals[x[-1]]) for x in trials for n in moves_to_go(x, at)] for at in grid.free
    }
    others = [at for at, found in samples.items() if at != cell and len(set(found)) > 1 and len(found) < 4]
    require(bool(others), "no other cell has two or three different visits")
    other = rng.choice(others)
    for _ in range(_MOST_RATES):
        gamma = rng.option("gamma")
        reward = rng.option("reward", suits=partial(_shows_discount, gamma))
        if all(_is_sizeable(samples[at], reward, gamma) for at in (cell, other)):
            world = scenario, grid, reward, gamma, conventions_of(rng)
            return Params(*world, trials=tuple(trials), cell=cell, other=other)
    raise Flaw("a value is too small")


def _shows_discount(gamma: Rational, reward: Rational) -> bool:
    return gamma == 1 or abs(reward) * (1 - gamma) >= _LEAST_DISCOUNT


def _is_sizeable(samples: list[tuple[int, Rational]], reward: Rational, gamma: Rational) -> bool:
    """A sample is the number of moves to go, and the reward at the end."""
    values = [reward * sum(gamma**t for t in range(moves)) + gamma**moves * end for moves, end in samples]
    return all(abs(x) > _SMALL for x in (*values, sum(values, ZERO) / len(values)))


def _sharing_a_cell(trials: Iterable[Path], count: int) -> tuple[Cell, list[Path]]:
    """A cell, one trial that visits it twice, and others that visit it once, each with another outcome."""
    seen: list[Path] = []
    for trial in trials:
        seen.append(trial)
        for cell in trial[:-1]:
            if twice := next((x for x in seen if x.count(cell) == 2), None):
                once = {(*moves_to_go(x, cell), x[-1]): x for x in seen if x.count(cell) == 1}
                taken = [(moves, twice[-1]) for moves in moves_to_go(twice, cell)]
                if len(others := [x for outcome, x in once.items() if outcome not in taken]) >= count - 1:
                    return cell, [twice, *others[: count - 1]]
    raise Flaw("the trials are too much alike")


def solve(p: Params | Observed, work: Work) -> None:
    work.use(p.scenario.words)
    model = p.model
    model.introduce(work)
    work.say("to-go")
    if isinstance(p, Observed):
        _every_state(p, work)
        return
    trials = [Trial.through(model, cells) for cells in p.trials]
    visits = visit_steps(work, model, trials, p.cell)
    estimate_step(work, model, p.cell, visits, ask="final")
    visits = visit_steps(work, model, trials, p.other, answered=visits)
    estimate_step(work, model, p.other, visits, ask=True, points=2)


def _every_state(p: Observed, work: Work) -> None:
    """The visits are asked of the state that has the most, if a few; the estimate of every state."""
    trials = [Trial.of(p.model, episode) for episode in p.episodes]
    counts = Counter(move.state for move in p.moves)
    first = next((state for state, count in counts.most_common() if 1 < count <= _MOST_VISITS), None)
    answered = {} if first is None else visit_steps(work, p.model, trials, first)
    for state in sorted(counts, key=lambda state: state != first):
        visits = answered if state == first else visit_steps(work, p.model, trials, state, answered)
        estimate_step(work, p.model, state, visits, ask="final")


def lecture() -> dict[str, Params]:
    trial = ((1, 1), (1, 2), (1, 3), (1, 2), (1, 3), (2, 3), (3, 3), (4, 3))
    return {"four-by-three": Params(*LECTURE_WORLD, trials=(trial,), cell=(1, 3), other=(1, 2))}


EXERCISE = Exercise(
    "direct-utility",
    minutes=10,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={**TRIAL_OPTIONS, "trials": Option("The number of trials", (2, 3), excludes=("episodes",))},
)
