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
    _check_work(weights)
    place = {state: index for index, state in enumerate(weights)}
    size = len(place)
    width = size + max(map(len, sides.values()), default=0)
    rows = {}
    for state, index in place.items():
        row = {place[other]: -weight for other, weight in weights[state].items()}
        row[index] = ONE + row.get(index, ZERO)
        rows[index] = row | dict(enumerate(sides[state], size))
    reduced, _ = DomainMatrix.from_dod(rows, (size, width), QQ).rref(method="GJ")
    return dict(zip(place, reduced[:, size:].to_list(), strict=True))


def _check_work(rows: Mapping[State, Collection[State]]) -> None:
    """Counts the products that it takes to substitute one unknown after another, and refuses too many."""
    needs, products = {state: set(row) for state, row in rows.items()}, 0
    for state in rows:
        needed = needs.pop(state) - {state}
        for others in needs.values():
            if state in others:
                others.remove(state)
                others |= needed
                products += len(needed)
        if products > MAX_PRODUCTS:
            raise ModelError(
                f"too many of these {len(rows)} states lead to each other to solve them exactly; "
                "take a smaller process, or some sweeps of value iteration"
            )
