"""Writing down the Bellman equation of one cell, and the TD and Q updates for one move from it. The two
updates are fixed rules, in which only the cells and the action differ between variants.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from exercises.mdp.options import ALPHA as LEARNING_RATE
from exercises.mdp.options import WORLD_OPTIONS, cell_option, draw_cell
from exercises.scenarios.grids import FOUR_BY_THREE, GridScenario
from exercises.scenarios.settings import take_grid
from exercises.working.symbolic import ask_symbolic
from exercises.working.updates import state_label
from kiai_engine.errors import ModelError
from kiai_engine.exact import ONE, Rational, rational
from kiai_engine.exercise import Draw, Exercise
from kiai_engine.freezing import require
from kiai_engine.keys.symbolic import SymbolicKey
from kiai_engine.mdp.grid import ACTIONS, Cell, Grid
from kiai_engine.symbolic.terms import ALPHA, GAMMA, INDEX, Notation, Over, Symbol, Term, joined, term
from kiai_engine.work import Work


@dataclass(frozen=True)
class Params:
    scenario: GridScenario
    grid: Grid
    cell: Cell
    action: str
    """The one that is taken. It goes as intended, to a cell that is no terminal."""
    reward: Rational
    gamma: Rational
    alpha: Rational

    @property
    def after(self) -> Cell:
        return self.grid.move(self.cell, self.action)


def _onward(grid: Grid, cell: Cell) -> list[str]:
    return [x for x in ACTIONS if grid.move(cell, x) != cell and grid.move(cell, x) not in grid.terminals]


def draw(rng: Draw) -> Params:
    scenario, grid = take_grid(rng, rng.option("scenario"))
    bumping = [x for x in grid.free if _onward(grid, x) and any(grid.move(x, way) == x for way in ACTIONS)]
    cell = draw_cell(rng, grid, bumping)
    if rng.fixed and not _onward(grid, cell):
        raise ModelError(f"{cell} has no free cell beside it to move to")
    require(bool(_onward(grid, cell)), "the cell has no free neighbour")
    rates = (rng.option(name) for name in ("reward", "gamma", "alpha"))
    return Params(scenario, grid, cell, rng.choice(_onward(grid, cell)), *rates)


def _of(name: str, cell: Cell, *action: str) -> Symbol:
    return Symbol(name, (*action, str(state_label(cell))))


def _notation(p: Params, has_moved: bool) -> Notation:
    """Once the agent has moved, s′ and a stand for where it went and how."""
    numbers = {GAMMA: p.gamma, ALPHA: p.alpha}
    numbers |= {_of("R", cell): p.grid.terminals.get(cell, p.reward) for cell in p.grid.cells}
    numbers |= {_of("U", cell): reward for cell, reward in p.grid.terminals.items()}
    move = {"s'": str(state_label(p.after)), "a": p.action} if has_moved else {}
    return Notation(
        symbols={"R": 1, "U": 1, "Q": 2, GAMMA.name: 0, ALPHA.name: 0},
        actions=ACTIONS,
        arguments={"s": str(state_label(p.cell)), **move},
        numbers=tuple(numbers.items()),
    )


def _expectation(outcomes: Sequence[tuple[Rational, Cell]]) -> Term:
    return joined("+", (term(chance) * _of("U", after) for chance, after in outcomes))


def _discount_slips(reward: Term, future: Term) -> dict[str, Term]:
    return {
        "no-discount": reward + future,
        "reward-discounted": GAMMA * (reward + future),
        "no-reward": GAMMA * future,
    }


def _ask_bellman(p: Params, work: Work) -> None:
    reward, ways = _of("R", p.cell), [p.grid.outcomes(p.cell, action) for action in ACTIONS]
    expected = [_expectation(outcomes) for outcomes in ways]
    moving = [[x for x in outcomes if x[1] != p.cell] for outcomes in ways]
    futures = {
        "move-certain": joined("max", (_of("U", p.grid.move(p.cell, action)) for action in ACTIONS)),
        "bump-dropped": joined("max", (_expectation(x) if x else term(0) for x in moving)),
        "mean-not-max": joined("+", expected) / len(expected),
    }
    best = joined("max", expected)
    slips = {name: reward + GAMMA * future for name, future in futures.items()} | _discount_slips(
        reward, best
    )
    key = SymbolicKey(_notation(p, has_moved=False), _of("U", p.cell), reward + GAMMA * best)
    ask_symbolic(work, "bellman", key, slips, ask="final", points=2, actions=ACTIONS)


def _ask_update(
    p: Params, work: Work, name: str, old: Symbol, future: Term, others: Mapping[str, Term]
) -> None:
    """`others` are the targets that slips lead to."""
    reward = _of("R", p.cell)
    target = reward + GAMMA * future
    slips = {
        "old-not-subtracted": old + ALPHA * target,
        "target-as-result": target,
        "rate-swapped": ALPHA * old + (1 - ALPHA) * target,
    }
    slips |= {
        slip: old + ALPHA * (x - old) for slip, x in {**_discount_slips(reward, future), **others}.items()
    }
    ask_symbolic(
        work, name, SymbolicKey(_notation(p, has_moved=True), old, old + ALPHA * (target - old)), slips
    )


def solve(p: Params, work: Work) -> None:
    work.use(p.scenario.words)
    _ask_bellman(p, work)
    _ask_update(p, work, "td", _of("U", p.cell), _of("U", p.after), {})
    index = f"{INDEX}a'"
    best = Over("max", index, ACTIONS, _of("Q", p.after, index))
    same_action = {"same-action": _of("R", p.cell) + GAMMA * _of("Q", p.after, p.action)}
    _ask_update(p, work, "q", _of("Q", p.cell, p.action), best, same_action)


def lecture() -> dict[str, Params]:
    return {"four-by-three": Params(*FOUR_BY_THREE, (3, 3), "left", rational("-0.04"), ONE, rational("0.2"))}


EXERCISE = Exercise(
    "update-formulas",
    minutes=10,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={
        **WORLD_OPTIONS,
        "alpha": LEARNING_RATE,
        "cell": cell_option("The cell that the formulas are for"),
    },
)
