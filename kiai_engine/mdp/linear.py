"""Solving x(s) = b(s) + Σ w(s, s') x(s') exactly, with sympy's sparse matrices."""

from collections.abc import Collection, Mapping, Sequence

from sympy import QQ
from sympy.polys.matrices import DomainMatrix

from kiai_engine.errors import ModelError
from kiai_engine.exact import ONE, ZERO, Rational
from kiai_engine.mdp.process import State

MAX_PRODUCTS = 350_000
"""Enough for 100 states that all lead to each other."""


def solve_linear(
    weights: Mapping[State, Mapping[State, Rational]], sides: Mapping[State, Sequence[Rational]]
) -> dict[State, list[Rational]]:
    """The value of each unknown, for each of several b. Every state must leak in the end."""
    place = {state: index for index, state in enumerate(_order(weights))}
    size = len(place)
    width = size + max(map(len, sides.values()), default=0)
    rows = {}
    for state, index in place.items():
        row = {place[other]: -weight for other, weight in weights[state].items()}
        row[index] = ONE + row.get(index, ZERO)
        rows[index] = row | dict(enumerate(sides[state], size))
    reduced, _ = DomainMatrix.from_dod(rows, (size, width), QQ).rref(method="GJ")
    return dict(zip(place, reduced[:, size:].to_list(), strict=True))


def _order(rows: Mapping[State, Collection[State]]) -> list[State]:
    """The unknowns in an order that keeps the equations short: next is the one with the fewest products."""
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
        order.append(state)
    if products > MAX_PRODUCTS:
        raise ModelError(
            f"too many of these {len(rows)} states lead to each other to solve them exactly; "
            "take a smaller process, or some sweeps of value iteration"
        )
    return order
