"""Q-learning: the best next value, the target and the new Q, in a short run; then U and the greedy action."""

from exercises.mdp.options import Q_OPTIONS, draw_cell, own_episodes
from exercises.scenarios.episodes import Observed
from exercises.scenarios.grids import FOUR_BY_THREE
from exercises.scenarios.q_runs import Outcome, QRun, draw_run, starts, with_outcome
from exercises.scenarios.settings import take_grid
from exercises.working.q_learning import QTable, target_step
from exercises.working.updates import best_step, move_facts, state_label, update_asks
from kiai_engine.exact import rational
from kiai_engine.exercise import Draw, Exercise, Option
from kiai_engine.mdp.grid import ACTIONS
from kiai_engine.work import Work

# The action that is greedy before the updates is still so afterwards no more often than any other.
_OUTCOMES: tuple[Outcome, ...] = ("overtakes", "overtakes", "falls-behind", "falls-behind", "stays-best")


def draw(rng: Draw) -> QRun | Observed:
    if observed := own_episodes(rng, learns=True):
        return observed
    scenario, moves = rng.option("scenario"), rng.option("moves")
    scenario, grid = take_grid(rng, scenario)
    run = draw_run(rng, scenario, grid, draw_cell(rng, grid, starts(grid)), moves)
    return with_outcome(rng, run, rng.once.choice(_OUTCOMES))


def solve(p: QRun | Observed, work: Work) -> None:
    work.use(p.scenario.words)
    model, moves = p.model, p.moves
    model.introduce(work)
    table = QTable(work, model, p.q, p.alpha)
    asks = update_asks([move[:2] for move in moves])
    for number, (move, taken, ask) in enumerate(zip(moves, p.next_actions, asks, strict=True), 1):
        changed = any(earlier.state == move.after for earlier in moves[: number - 1])
        facts = move_facts(number, move)
        best = table.best_next(move, taken, ask=number == 1 and p.grid is not None, changed=changed, **facts)
        target = target_step(work, model, move, best, ask=number == 1, **facts)
        table.update("update", move, target, f"_{{{number}}}" if moves[1:] else "'", ask=ask, **facts)
    choosing = (x.state for x in moves if len(set(map(work.value, table.q[x.state].values()))) > 1)
    if (start := next(choosing, None)) is not None:
        row, rule = table.q[start], rf"\max_a Q({model.pair('a', state_label(start))})"
        best_step(work, "utility", model.label(start), list(row.values()), ask=True, plain=True, rule=rule)
        work.choose("greedy", row, state=start)


def lecture() -> dict[str, QRun]:
    rows = {(1, 3): "0.45 0.5 0.3 0.42", (2, 3): "0.65 0.8 0.55 0.2"}
    q = {cell: dict(zip(ACTIONS, map(rational, row.split()), strict=True)) for cell, row in rows.items()}
    reward, gamma, alpha = map(rational, ("-0.04", "0.9", "0.2"))
    run = QRun(
        *FOUR_BY_THREE, reward, gamma, q=q, path=((1, 3), (2, 3)), actions=("right", "left"), alpha=alpha
    )
    return {"four-by-three": run}


EXERCISE = Exercise(
    "q-update",
    minutes=10,
    draw=draw,
    solve=solve,
    lecture=lecture,
    options={**Q_OPTIONS, "moves": Option("The number of updates", (1, 2, 3), excludes=("episodes",))},
)
