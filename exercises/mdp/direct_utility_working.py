"""Rewards-to-go and their mean as derivations, with their slips."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from exercises.working.model import Model, borrowed
from exercises.working.slips import that_differ
from exercises.working.updates import State, utility_label
from kiai_engine.expressions import Const, Expr, Ref, mean, total
from kiai_engine.mdp.episodes import Transition
from kiai_engine.mdp.grid import Cell
from kiai_engine.work import Work

Visits = dict[int, dict[int, Ref]]
"""The steps of each trial that has visits, by their place in that trial. The last visit comes first."""


class Trial(NamedTuple):
    moves: Sequence[Transition[Any]]
    rewards: Sequence[Expr]
    """One for each move, and then the terminal's if that has one."""

    @classmethod
    def of(cls, model: Model, moves: Sequence[Transition[Any]]) -> "Trial":
        rewards: list[Expr] = [model.rates_of(move).reward for move in moves]
        if model.conventions.terminal != "entry":
            rewards.append(model.terminals()[moves[-1].after])
        return cls(moves, rewards)

    @classmethod
    def through(cls, model: Model, cells: Sequence[Cell]) -> "Trial":
        return cls.of(model, [model.move(*step) for step in pairwise(cells)])


def moves_to_go(trial: Sequence[Cell], cell: Cell) -> list[int]:
    """How many moves follow each visit to the cell."""
    return [len(trial) - place for place, visited in enumerate(trial, 1) if visited == cell]


def visit_steps(
    work: Work, model: Model, trials: Sequence[Trial], state: State, answered: Visits | None = None
) -> Visits:
    """The reward-to-go of each visit to the state. They are asked, unless another state's are `answered`."""
    found: Visits = {}
    for number, (moves, rewards) in enumerate(trials, 1):
        places, gamma = [place for place, move in enumerate(moves) if move.state == state], model.gamma
        steps: dict[int, Ref] = {}
        for visit, place in reversed(list(enumerate(places, 1))):
            # A later visit in the same trial has done part of the work.
            onward = [
                _discounted(gamma, [*rewards[place:at], later]) for at, later in reversed(steps.items())
            ]
            routes = [*onward, _discounted(gamma, rewards[place:]), _backwards(gamma, rewards[place:])]
            answers = steps if answered is None else answered.get(number, {})
            nearest = min((at for at in answers if at > place), default=None)
            ahead = rewards[place:] if nearest is None else [*rewards[place:nearest], answers[nearest]]
            slips = _slips(gamma, rewards[place:])
            slips = that_differ(work, routes[0], slips) if model.on_transition else slips
            ends = model.borrowed_target(moves[-1]) if answered is None else {}
            others = {
                name: _discounted(gamma, [*rewards[place : len(moves) - 1], x]) for name, x in ends.items()
            }
            steps[place] = work.step(
                "visit",
                utility_label(state, f"G_{{{number},{visit}}}"),
                routes[0],
                ask=answered is None,
                slips=slips | borrowed(work, routes[0], slips, others),
                also=routes[1:],
                general=_term_by_term(gamma, ahead),
                rule="",
                cell=state,
                trial=number,
                visit=visit,
                visits=len(places),
                moves=len(moves) - place,
            )
        if steps:
            found[number] = steps
    return found


def estimate_step(work: Work, model: Model, state: State, found: Visits, **options: Any) -> Ref:
    """The mean over every visit."""
    trials = [list(steps.values()) for steps in found.values()]
    visits = [visit for trial in trials for visit in reversed(trial)]
    slips = {
        "first-visit-only": mean(trial[-1] for trial in trials),
        "mean-of-trials": mean(map(mean, trials)),
        "divided-by-trials": total(visits) / len(trials),
    }
    right, label = mean(visits), model.label(state, r"^\pi")
    wrong = that_differ(work, right, slips)
    return work.step(
        "estimate", label, right, slips=wrong, rule="", cell=state, visits=len(visits), **options
    )


def _power(gamma: Const, times: int) -> Expr:
    return gamma**times if times > 1 else gamma if times else Const(gamma.value**0)


def _later(gamma: Const, times: int, reward: Expr) -> Expr:
    return reward if gamma.value == 1 or not times else _power(gamma, times) * reward


def _on_the_way(gamma: Const, rewards: Sequence[Expr]) -> Expr:
    """What the rewards before the last bring in. Where all are the same, that one is taken outside."""
    first, count = rewards[0], len(rewards)
    if count == 1 or any(reward != first for reward in rewards):
        return total(_later(gamma, t, reward) for t, reward in enumerate(rewards))
    return count * first if gamma.value == 1 else first * total(_power(gamma, t) for t in range(count))


def _discounted(gamma: Const, rewards: Sequence[Expr]) -> Expr:
    *before, end = rewards
    return _on_the_way(gamma, before) + _later(gamma, len(before), end) if before else end


def _term_by_term(gamma: Const, rewards: Sequence[Expr]) -> Expr:
    """The return with every power of γ written out, also where γ is 1."""
    return total(reward * _power(gamma, t) for t, reward in enumerate(rewards))


def _backwards(gamma: Const, rewards: Sequence[Expr]) -> Expr:
    """The return worked out from the end, a move at a time."""
    return rewards[0] + gamma * _backwards(gamma, rewards[1:]) if rewards[1:] else rewards[0]


def _slips(gamma: Const, rewards: Sequence[Expr]) -> dict[str, Expr]:
    *before, end = rewards
    if not before:
        return {}
    earns = any(isinstance(reward, Const) and reward.value for reward in before)
    # Some of these are the right method with a discount of 1, or without a reward on the way.
    slips = {
        "own-reward-left-out": (_discounted(gamma, rewards[1:]), earns or gamma.value != 1),
        "no-discount": (_on_the_way(Const(gamma.value**0), before) + end, gamma.value != 1),
        "reward-discounted": (gamma * _discounted(gamma, rewards), gamma.value != 1),
        "end-not-discounted": (_on_the_way(gamma, before) + end, earns and gamma.value != 1),
        "no-reward": (_power(gamma, len(before)) * end, earns and gamma.value != 1),
    }
    return {name: slip for name, (slip, shows) in slips.items() if shows}
