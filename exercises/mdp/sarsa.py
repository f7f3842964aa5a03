"""SARSA beside Q-learning: the same two moves, from the same Q-values, under each of the two rules."""

from typing import Any

from exercises.mdp.options import Q_OPTIONS, draw_cell, own_episodes
from exercises.scenarios.episodes import Observed
from exercises.scenarios.q_runs import QRun, draw_run, starts
from exercises.scenarios.settings import take_grid
from exercises.working.q_learning import QTable, target_step
from exercises.working.updates import move_facts, update_asks
from kiai_engine.errors import ModelError
from kiai_engine.exact import Rational
from kiai_engine.exercise import Draw, Exercise
from kiai_engine.freezing import require
from kiai_engine.work import Work

_MOVES = 2


def draw(rng: Draw) -> QRun | Observed:
    if observed := own_episodes(rng, learns=True):
        return observed
    scenario, grid = take_grid(rng, rng.option("scenario"))
    run = draw_run(rng, scenario, grid, draw_cell(rng, grid, starts(grid)), _MOVES)
    require(run.path[-1] in run.q, "the two rules agree on the last move")
    return run


def solve(p: QRun | Observed, work: Work) -> None:
    work.use(p.scenario.words)
    p.model.introduce(work)
    every = enumerate(zip(p.moves, p.next_actions, strict=True), 1)
    steps = [(number, move, taken) for number, (move, taken) in every if taken or move.after not in p.q]
    if not steps:
        raise ModelError("SARSA needs the action after a step; give an episode two steps, or let it end")
    asks = update_asks([move[:2] for _, move, _ in steps])
    by_sarsa: dict[int, Rational] = {}
    for method in ("sarsa", "q-learning"):
        table = QTable(work, p.model, p.q, p.alpha)
        work.say(f"{method}-rule")
        for (number, move, taken), ask in zip(steps, asks, strict=True):
            facts: dict[str, Any] = move_facts(number, move) | {"taken": taken, "method": method}
            if method == "sarsa":
                target = table.sarsa_target(move, taken, ask=number == steps[0][0], **facts)
                by_sarsa[number] = table.new_value(move, target)
            else:
                target = target_step(work, p.model, move, table.best_next(move, taken, **facts), **facts)
                # An instructor's episodes may give the same value under both rules. That is asked once.
                if not p.grid and ask != "final" and table.new_value(move, target) == by_sarsa[number]:
                    ask = False
            mark = rf"^{{\mathrm{{{method[0].upper()}}}}}_{{{number}}}"
            table.update(method, move, target, mark, ask=ask, **facts)


EXERCISE = Exercise(
    "sarsa",
    minutes=10,
    draw=draw,
    solve=solve,
    beyond_lectures=True,
    options=Q_OPTIONS,
)
