"""Solving x(s) = b(s) + Σ w(s, s') x(s') exactly, by substituting one unknown after another.

The weights of a state have a sum of at most 1 and every state leaks in the end, so any order works. The one
that keeps the equations short is several times faster than sympy's sparse solver, and says beforehand whether
the work is too much.
"""

from collections.abc import Collection, Mapping, Sequence

from kiai_engine.errors import ModelError
from kiai_engine.exact import ZERO, Rational
from kiai_engine.mdp.process import State

MAX_PRODUCTS = 350_000
"""Enough for 100 states that all lead to each other."""


def solve_linear(
    weights: Mapping[State, Mapping[State, Rational]], sides: Mapping[State, Sequence[Rational]]
) -> dict[State, list[Rational]]:
    """The value of each unknown, for each of several b."""
    rows = {state: dict(row) for state, row in weights.items()}
    values = {state: list(side) for state, side in sides.items()}
    order = _order(rows)
    for state, users in order:
        row = rows[state]
        if loop := row.pop(state, ZERO):
            row = rows[state] = {other: weight / (1 - loop) for other, weight in row.items()}
            values[state] = [value / (1 - loop) for value in values[state]]
        for user in users:
            target = rows[user]
            share = target.pop(state)
            for other, weight in row.items():
                target[other] = target.get(other, ZERO) + share * weight
            values[user] = added(values[user], share, values[state])
    for state, _ in reversed(order):
        for other, weight in rows[state].items():
            values[state] = added(values[state], weight, values[other])
    return values


def added(values: Sequence[Rational], weight: Rational, others: Sequence[Rational]) -> list[Rational]:
    return [value + weight * other for value, other in zip(values, others, strict=True)]


def _order(rows: Mapping[State, Collection[State]]) -> list[tuple[State, set[State]]]:
    """Each unknown with the equations that still hold it. The one that takes the fewest products is next."""
    needs = {state: set(row) - {state} for state, row in rows.items()}
    users: dict[State, set[State]] = {state: set() for state in rows}
    for state, others in needs.items():
        for other in others:
            users[other].add(state)
    costs = {state: len(needs[state]) * len(users[state]) for state in rows}
    order, products = [], 0
    while costs and products <= MAX_PRODUCTS:
        state = min(costs, key=costs.__getitem__)
        products += costs.pop(state)
        needed, using = needs.pop(state), users.pop(state)
        for user in using:
            needs[user] = (needs[user] | needed) - {state, user}
        for other in needed:
            users[other] = (users[other] | using) - {state, other}
        costs |= {other: len(needs[other]) * len(users[other]) for other in needed | using}
        order.append((state, using))
    if products > MAX_PRODUCTS:
        raise ModelError(
            f"too many of these {len(rows)} states lead to each other to solve them exactly; "
            "take a smaller process, or some sweeps of value iteration"
        )
    return order
