"""The keys of policies: the actions of highest expected utility, and what slips make of them."""

from collections.abc import Mapping, Sequence
from typing import Any

from exercises.working.updates import State, state_label
from kiai_engine.exact import Rational
from kiai_engine.expressions import Expr, Ref
from kiai_engine.keys.policy import FREE, WALL, Decision, PolicyKey
from kiai_engine.learning.information import winners
from kiai_engine.mdp.grid import Grid
from kiai_engine.rounding import decimal
from kiai_engine.work import Work

Scores = Mapping[Any, Mapping[str, Expr]]
"""What each action is worth in each state. A grid's cells come in reading order."""


def policy_step(
    work: Work,
    name: str,
    scores: Scores,
    slips: Mapping[str, Scores],
    grid: Grid | None = None,
    **options: Any,
) -> None:
    """Ask for the best action in every state. A slip is a way to score the actions.

    The line's facts are the `actions`, `rows` of a state and its scores, and the `best` actions per state.
    """
    values = _values(work, scores)
    best = {state: winners(row) for state, row in values.items()}
    actions, layout = tuple(next(iter(scores.values()))), _layout(grid) if grid else ()

    def key(policy: Mapping[Any, Sequence[str]], own: Scores) -> PolicyKey:
        decisions = (Decision(_name(x), tuple(policy[x]), tuple(own.get(x, {}).values())) for x in scores)
        return PolicyKey(actions, tuple(decisions), layout)

    mistakes: dict[str, PolicyKey] = {}
    for slip, other in slips.items():
        policy = {state: winners(row) for state, row in _values(work, other).items()}
        # A slip names an answer only if it leads to no right one, nor to that of an earlier slip.
        rivals = [best.values(), *([x.best for x in known.decisions] for known in mistakes.values())]
        if all(any(set(a).isdisjoint(b) for a, b in zip(policy.values(), x, strict=True)) for x in rivals):
            mistakes[slip] = key(policy, {})
    worked = {state: row for state, row in scores.items() if any(isinstance(x, Ref) for x in row.values())}
    rows = [(state, *row.values()) for state, row in values.items()]
    work.ask(name, key(best, worked), slips=mistakes, actions=list(actions), rows=rows, best=best, **options)


def margin(values: Sequence[Rational]) -> Rational:
    """By how much the best value leads the next that is not tied with it; 0 if all are tied."""
    best, *others = sorted(set(values), reverse=True)
    return best - max(others, default=best)


def _values(work: Work, scores: Scores) -> dict[Any, dict[str, Rational]]:
    return {state: {action: work.value(x) for action, x in row.items()} for state, row in scores.items()}


def _name(state: State) -> str:
    return state if isinstance(state, str) else str(state_label(state))


def _layout(grid: Grid) -> tuple[tuple[str, ...], ...]:
    marks = dict.fromkeys(grid.walls, WALL) | {cell: decimal(x) for cell, x in grid.terminals.items()}
    columns = range(1, grid.columns + 1)
    return tuple(tuple(marks.get((x, y), FREE) for x in columns) for y in range(grid.rows, 0, -1))
