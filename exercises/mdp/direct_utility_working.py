"""Rewards-to-go and their mean as derivations, with their slips."""

from collections.abc import Sequence
from typing import Any

from exercises.working.updates import Rates, reward_of, state_label, utility_label
from kiai_engine.expressions import Const, Expr, Ref, mean, total
from kiai_engine.mdp.grid import Cell, Grid
from kiai_engine.work import Work

Visits = dict[int, dict[int, Ref]]
"""For each trial that has visits, their steps by the number of moves to go. The last visit comes first."""


def moves_to_go(trial: Sequence[Cell], cell: Cell) -> list[int]:
    """How many moves follow each visit to the cell."""
    return [len(trial) - place for place, visited in enumerate(trial, 1) if visited == cell]


def visit_steps(
    work: Work,
    grid: Grid,
    trials: Sequence[Sequence[Cell]],
    cell: Cell,
    rates: Rates,
    answered: Visits | None = None,
) -> Visits:
    """The reward-to-go of each visit to the cell. They are asked, unless another cell's are `answered`."""
    found: Visits = {}
    for number, trial in enumerate(trials, 1):
        end = reward_of(trial[-1], grid.terminals[trial[-1]])
        to_go = moves_to_go(trial, cell)
        steps: dict[int, Ref] = {}
        for visit, moves in reversed(list(enumerate(to_go, 1))):
            # A later visit in the same trial has done part of the work.
            onward = [_discounted(rates, moves - fewer, later) for fewer, later in reversed(steps.items())]
            routes = [*onward, _discounted(rates, moves, end), _backwards(rates, moves, end)]
            answers = steps if answered is None else answered.get(number, {})
            left = max((fewer for fewer in answers if fewer < moves), default=0)
            steps[moves] = work.step(
                "visit",
                f"G_{{{number},{visit}}}{state_label(cell)}",
                routes[0],
                ask=answered is None,
                slips=_slips(rates, moves, end),
                also=routes[1:],
                general=_term_by_term(rates, moves - left, answers.get(left, end)),
                rule="",
                cell=cell,
                trial=number,
                visit=visit,
                visits=len(to_go),
                moves=moves,
            )
        if steps:
            found[number] = steps
    return found


def estimate_step(work: Work, cell: Cell, found: Visits, **options: Any) -> Ref:
    """The mean over every visit."""
    trials = [list(steps.values()) for steps in found.values()]
    visits = [visit for trial in trials for visit in reversed(trial)]
    slips = {
        "first-visit-only": mean(trial[-1] for trial in trials),
        "mean-of-trials": mean(map(mean, trials)),
        "divided-by-trials": total(visits) / len(trials),
    }
    right = mean(visits)
    wrong = {name: slip for name, slip in slips.items() if work.value(slip) != work.value(right)}
    label = utility_label(cell, r"U^\pi")
    return work.step("estimate", label, right, slips=wrong, rule="", cell=cell, visits=len(visits), **options)


def _power(gamma: Const, times: int) -> Expr:
    return gamma**times if times > 1 else gamma if times else Const(gamma.value**0)


def _rewards(rates: Rates, moves: int) -> Expr:
    """What the cells before the end bring in."""
    reward, gamma = rates
    if moves == 1:
        return reward
    return moves * reward if gamma.value == 1 else reward * total(_power(gamma, t) for t in range(moves))


def _discounted(rates: Rates, moves: int, end: Expr) -> Expr:
    if not moves:
        return end
    return _rewards(rates, moves) + (end if rates.gamma.value == 1 else _power(rates.gamma, moves) * end)


def _term_by_term(rates: Rates, moves: int, end: Expr) -> Expr:
    """With every power of γ, also where γ is 1."""
    return total(
        [*(rates.reward * _power(rates.gamma, t) for t in range(moves)), _power(rates.gamma, moves) * end]
    )


def _backwards(rates: Rates, moves: int, end: Expr) -> Expr:
    """From the end, a cell at a time."""
    return rates.reward + rates.gamma * _backwards(rates, moves - 1, end) if moves else end


def _slips(rates: Rates, moves: int, end: Expr) -> dict[str, Expr]:
    reward, gamma = rates
    slips = {"own-reward-left-out": _discounted(rates, moves - 1, end)}
    if gamma.value == 1:
        return slips
    return slips | {
        "no-discount": moves * reward + end,
        "reward-discounted": gamma * _discounted(rates, moves, end),
        "end-not-discounted": _rewards(rates, moves) + end,
        "no-reward": _power(gamma, moves) * end,
    }
