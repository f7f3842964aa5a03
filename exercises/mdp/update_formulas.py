"""Writing down the Bellman equation of one cell, and the TD and Q updates for one move from it. The two
updates are fixed rules, in which only the cells and the action differ between variants.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from exercises.mdp.options import ALPHA as LEARNING_RATE
from exercises.mdp.options import WORLD_OPTIONS, cell_option, draw_cell
from exercises.scenarios.settings import conventions_of, take_grid
from exercises.scenarios.worlds import LECTURE_WORLD, World
from exercises.working.symbolic import ask_symbolic
from exercises.working.updates import state_label
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational, rational
from kiai_engine.exercise import Draw, Exercise
from kiai_engine.freezing import require
from kiai_engine.keys.symbolic import SymbolicKey
from kiai_engine.mdp.grid import ACTIONS, Cell, Grid
from kiai_engine.symbolic.terms import ALPHA, GAMMA, INDEX, Notation, Over, Symbol, Term, joined, term
from kiai_engine.work import Work

_STEP = Symbol("R", ())
"""The reward of a move, where rewards are on transitions."""


@dataclass(frozen=True, kw_only=True)
class Params(World):
    cell: Cell
    action: str
    """The one that is taken. It goes as intended, to a cell that is no terminal."""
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
    action = rng.choice(_onward(grid, cell))
    reward, gamma, alpha = (rng.option(name) for name in ("reward", "gamma", "alpha"))
    return Params(scenario, grid, reward, gamma, conventions_of(rng), cell=cell, action=action, alpha=alpha)


def _of(name: str, cell: Cell) -> Symbol:
    return Symbol(name, (str(state_label(cell)),))


def _value(p: Params, cell: Cell) -> Symbol:
    return _of(p.conventions.symbol, cell)


def _q(p: Params, cell: Cell, action: str) -> Symbol:
    state = str(state_label(cell))
    return Symbol("Q", (state, action) if p.conventions.state_first else (action, state))


def _reward(p: Params, after: Cell) -> Term:
    """What the move from the marked cell to this one earns."""
    if not p.conventions.on_transition:
        return _of("R", p.cell)
    earned = p.model.move(p.cell, after).reward
    return _STEP if earned == p.reward else term(earned)


def _notation(p: Params, has_moved: bool) -> Notation:
    """Once the agent has moved, s′ and a stand for where it went and how."""
    numbers = {GAMMA: p.gamma, ALPHA: p.alpha}
    process, on_transition = p.model.process, p.conventions.on_transition
    numbers |= {_STEP: p.reward} if on_transition else {_of("R", x): r for x, r in process.rewards.items()}
    numbers |= {_value(p, cell): value for cell, value in process.terminals.items()}
    move = {"s'": str(state_label(p.after)), "a": p.action} if has_moved else {}
    reached = [p.after] if has_moved else [x for way in ACTIONS for _, x in p.grid.outcomes(p.cell, way)]
    return Notation(
        symbols={
            "R": 0 if on_transition else 1,
            p.conventions.symbol: 1,
            "Q": 2,
            GAMMA.name: 0,
            ALPHA.name: 0,
        },
        actions=ACTIONS,
        arguments={"s": str(state_label(p.cell)), **move},
        numbers=tuple(numbers.items()),
        state_first=p.conventions.state_first,
        one_reward=all(_reward(p, after) == _STEP for after in reached),
    )


def _weighted(outcomes: Sequence[tuple[Rational, Cell]], worth: Callable[[Cell], Term]) -> Term:
    return joined("+", (term(chance) * worth(after) for chance, after in outcomes)) if outcomes else term(0)


def _discount_slips(reward: Term, future: Term) -> dict[str, Term]:
    return {
        "no-discount": reward + future,
        "reward-discounted": GAMMA * (reward + future),
        "no-reward": GAMMA * future,
    }


def _ask_bellman(p: Params, work: Work) -> None:
    """The reward and γ stand inside the sums if rewards are on transitions, and else before the maximum."""
    ways, inside = [p.grid.outcomes(p.cell, action) for action in ACTIONS], p.conventions.on_transition

    def step(after: Cell, future: Term, slip: str) -> Term:
        reward = _reward(p, after)
        return _discount_slips(reward, future)[slip] if slip else reward + GAMMA * future

    def worth(after: Cell, slip: str = "") -> Term:
        return step(after, _value(p, after), slip) if inside else _value(p, after)

    def backed_up(score: Term, slip: str = "") -> Term:
        return score if inside else step(p.cell, score, slip)

    def update(slip: str = "") -> Term:
        return backed_up(joined("max", (_weighted(x, partial(worth, slip=slip)) for x in ways)), slip)

    moving = [[x for x in outcomes if x[1] != p.cell] for outcomes in ways]
    scores = {
        "move-certain": joined("max", (worth(p.grid.move(p.cell, action)) for action in ACTIONS)),
        "bump-dropped": joined("max", (_weighted(x, worth) for x in moving)),
        "mean-not-max": joined("+", (_weighted(x, worth) for x in ways)) / len(ways),
    }
    slips = {name: backed_up(score) for name, score in scores.items()}
    slips |= {name: update(name) for name in _discount_slips(_STEP, _STEP)}
    key = SymbolicKey(_notation(p, has_moved=False), _value(p, p.cell), update())
    ask_symbolic(work, "bellman", key, slips, ask="final", points=2, actions=ACTIONS)


def _ask_update(
    p: Params, work: Work, name: str, old: Symbol, future: Term, others: Mapping[str, Term]
) -> None:
    """`others` are the targets that slips lead to."""
    reward = _reward(p, p.after)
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
    p.model.introduce(work)
    _ask_bellman(p, work)
    _ask_update(p, work, "td", _value(p, p.cell), _value(p, p.after), {})
    index = f"{INDEX}a'"
    best = Over("max", index, ACTIONS, _q(p, p.after, index))
    same_action = {"same-action": _reward(p, p.after) + GAMMA * _q(p, p.after, p.action)}
    _ask_update(p, work, "q", _q(p, p.cell, p.action), best, same_action)


def lecture() -> dict[str, Params]:
    return {"four-by-three": Params(*LECTURE_WORLD, cell=(3, 3), action="left", alpha=rational("0.2"))}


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
