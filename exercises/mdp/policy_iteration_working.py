"""Exact policy evaluation by hand: substitution in a system in which at most two states need each other."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from exercises.working.updates import reward_of, transition, utility_label
from kiai_engine.expressions import Expr, Ref, bare, total
from kiai_engine.mdp.process import Process
from kiai_engine.work import Ask, Work

_SLIPS = ("no-discount", "reward-discounted", "stay-dropped", "rewards-for-utilities")


class _Equation(NamedTuple):
    """U(s) = constant + own · U(s) + other · U(the one state that is still unknown)."""

    constant: Expr
    own: Expr | None
    other: Expr | None

    def isolated(self, term: Expr) -> Expr:
        return term if self.own is None else term / (1 - self.own)


def solving_order(process: Process[str], policy: Mapping[str, str]) -> list[tuple[str, ...]] | None:
    """The states, alone or in pairs, so that each needs only earlier ones. None if there is no such order."""
    needs = {x: {after for _, after in process.outcomes(x, policy[x])} for x in process.free}
    order: list[tuple[str, ...]] = []
    while needs:
        groups = [*((x,) for x in needs), *((x, y) for x in needs for y in needs if x != y)]
        group = next((xs for xs in groups if all(needs[x] & needs.keys() <= set(xs) for x in xs)), None)
        if group is None:
            return None
        order.append(group)
        needs = {state: after for state, after in needs.items() if state not in group}
    return order


class Equations:
    """The equations U(s) = R(s) + γ Σ T(s, π(s), s′) U(s′), solved into `known` one state at a time."""

    def __init__(self, work: Work, process: Process[str], policy: Mapping[str, str]) -> None:
        self.work, self.process, self.policy = work, process, policy
        self.known: dict[str, Expr] = {state: reward_of(state, x) for state, x in process.terminals.items()}

    def solve(self, group: tuple[str, ...], ask: Ask) -> None:
        """One group of `solving_order`. `ask` is for its last state."""
        if len(group) == 1:
            self._solve_one(group[0], ask)
        else:
            self._solve_pair(group[0], group[1], ask)

    def _solve_one(self, state: str, ask: Ask, also: tuple[Expr, ...] = ()) -> None:
        """For a state that needs no unknown but its own utility."""

        def formula(slip: str) -> Expr:
            equation = self._equation(state, slip)
            return equation.isolated(equation.constant)

        facts = {"state": state, "loops": self._equation(state).own is not None}
        self.known[state] = self._step("utility", _label(state), formula, ask=ask, also=also, **facts)

    def _solve_pair(self, first: str, second: str, ask: Ask) -> None:
        """Write U(second) as c + k · U(first), and put that into the equation of the first."""
        one, two = partial(self._equation, first), partial(self._equation, second)
        facts = {"state": first, "other": second}
        c = self._step("constant", "c", lambda slip: two(slip).isolated(two(slip).constant), **facts)
        k = self._step("factor", "k", lambda slip: two(slip).isolated(_other(two(slip))), **facts)
        right, partner = one(), two()
        other_way = _substituted(partner, right.isolated(right.constant), right.isolated(_other(right)))
        also = [right.isolated(right.constant + _other(right) * other_way)]
        value = self.known[first] = self._step(
            "pair", _label(first), lambda slip: _substituted(one(slip), c, k), ask=True, also=also, **facts
        )
        rest = value if right.own is None else value - right.own * value
        # By hand, the second value may come from either equation, or be found first.
        self._solve_one(second, ask, (c + k * value, other_way, (rest - right.constant) / _other(right)))

    def _step(self, name: str, label: str, formula: Callable[[str], Expr], **options: Any) -> Ref:
        slips = {slip: formula(slip) for slip in _SLIPS}
        return self.work.step(name, label, formula(""), slips=slips, rule="", **options)

    def _equation(self, state: str, slip: str = "") -> _Equation:
        gamma, reward = bare(r"\gamma", self.process.discount), reward_of(state, self.process.reward(state))
        terms: list[Expr] = [gamma * reward if slip == "reward-discounted" else reward]
        own = other = None
        for chance, after in self.process.outcomes(state, self.policy[state]):
            weight = transition(chance) if slip == "no-discount" else gamma * transition(chance)
            if slip == "rewards-for-utilities":
                terms.append(weight * reward_of(after, self.process.reward(after)))
            elif after in self.known:
                terms.append(weight * self.known[after])
            elif after != state:
                other = weight
            elif slip != "stay-dropped":
                own = weight
        return _Equation(total(terms), own, other)


def _label(state: str) -> str:
    return utility_label(state, r"U^\pi")


def _other(equation: _Equation) -> Expr:
    return total([]) if equation.other is None else equation.other


def _substituted(equation: _Equation, c: Expr, k: Expr) -> Expr:
    """U(s), where the other unknown is c + k · U(s)."""
    rest = 1 - _other(equation) * k if equation.own is None else 1 - equation.own - _other(equation) * k
    return (equation.constant + _other(equation) * c) / rest
