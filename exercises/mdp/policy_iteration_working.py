"""Exact policy evaluation by hand: substitution in a system in which at most two states need each other."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from exercises.working.model import Model, borrowed, outcome_reward
from exercises.working.updates import reward_of, transition
from kiai_engine.exact import Rational
from kiai_engine.expressions import Const, Expr, Ref, bare, total
from kiai_engine.mdp.process import Outcome, Process
from kiai_engine.work import Ask, Work

_ON_STATES = ("no-discount", "reward-discounted", "stay-dropped", "rewards-for-utilities")
_ON_TRANSITIONS = ("no-discount", "reward-discounted", "stay-dropped", "rewards-only")


class _Equation(NamedTuple):
    """U(s) = constant + own · U(s) + other · U(the one state that is still unknown)."""

    constant: Expr
    own: Expr | None
    other: Expr | None

    def isolated(self, term: Expr) -> Expr:
        return term if self.own is None else term / (1 - self.own)


def solving_order(process: Process[str], policy: Mapping[str, str]) -> list[tuple[str, ...]] | None:
    """The states, alone or in pairs, so that each needs only earlier ones. None if there is no such order."""
    needs = {x: {outcome.after for outcome in process.outcomes(x, policy[x])} for x in process.free}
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
    """The Bellman equations of a policy, solved into `known` one state at a time.

    `chances` has those that are earlier steps, by state and next state. `rivals` has the utilities that
    other methods give, by the name of that slip.
    """

    def __init__(
        self,
        work: Work,
        model: Model,
        policy: Mapping[str, str],
        chances: Mapping[tuple[str, str], Expr] | None = None,
        rivals: Mapping[str, Mapping[str, Rational]] | None = None,
    ) -> None:
        self.work, self.model, self.process, self.policy = work, model, model.process, policy
        self.chances, self.rivals = chances or {}, rivals or {}
        self.known = model.terminals()

    def solve(self, order: list[tuple[str, ...]]) -> None:
        """The groups of `solving_order` in turn."""
        for group in order:
            ask: Ask = "final" if group == order[-1] else True
            if len(group) == 1:
                self._solve_one(group[0], ask)
            else:
                self._solve_pair(group[0], group[1], ask)

    def _solve_one(self, state: str, ask: Ask, also: tuple[Expr, ...] = ()) -> None:
        """Solves the equation of a state that needs no unknown but its own utility."""

        def formula(slip: str) -> Expr:
            equation = self._equation(state, slip)
            return equation.isolated(equation.constant)

        facts = {"state": state, "loops": self._equation(state).own is not None}
        self.known[state] = self._step("utility", self._label(state), formula, ask=ask, also=also, **facts)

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
            "pair",
            self._label(first),
            lambda slip: _substituted(one(slip), c, k),
            ask=True,
            also=also,
            **facts,
        )
        rest = value if right.own is None else value - right.own * value
        # By hand, the second value may come from either equation, or be found first.
        from_first = [(rest - right.constant) / _other(right)] if self.work.value(_other(right)) else []
        self._solve_one(second, ask, (c + k * value, other_way, *from_first))

    def _label(self, state: str) -> str:
        return self.model.label(state, r"^\pi")

    def _step(self, name: str, label: str, formula: Callable[[str], Expr], **options: Any) -> Ref:
        work, right = self.work, formula("")
        slips = {
            slip: formula(slip) for slip in (_ON_TRANSITIONS if self.model.on_transition else _ON_STATES)
        }
        if self.process.discount == 1:
            del slips["no-discount"], slips["reward-discounted"]
        if options.get("ask"):
            others: dict[str, Expr] = {x: Const(rival[options["state"]]) for x, rival in self.rivals.items()}
            if name == "utility" and not (self.model.on_transition or options["also"]):
                others["reward-on-arrival"] = formula("reward-on-arrival")
            with suppress(ZeroDivisionError):  # a slip that has no value cannot be compared
                slips |= borrowed(work, right, slips, others)
        return work.step(name, label, right, slips=slips, rule="", **options)

    def _equation(self, state: str, slip: str = "") -> _Equation:
        gamma = bare(r"\gamma", self.process.discount)
        outcomes = self.process.outcomes(state, self.policy[state])
        reward = self._reward(state, slip)
        terms = [gamma * reward if slip == "reward-discounted" else reward]
        own: list[Expr] = []
        other: list[Expr] = []
        for outcome in () if slip == "rewards-only" else outcomes:
            after, chance = outcome.after, self._chance(state, outcome)
            weight = chance if slip == "no-discount" else gamma if outcome.chance == 1 else gamma * chance
            if slip == "rewards-for-utilities":
                terms.append(weight * reward_of(after, self.process.reward(after)))
            elif after in self.process.terminals and (
                self.model.on_transition or slip == "reward-on-arrival"
            ):
                continue
            elif after in self.known:
                terms.append(weight * self.known[after])
            elif after != state:
                other.append(weight)
            elif slip != "stay-dropped":
                own.append(weight)
        return _Equation(total(terms), total(own) if own else None, total(other) if other else None)

    def _reward(self, state: str, slip: str) -> Expr:
        """What a step from this state earns on average."""
        outcomes = self.process.outcomes(state, self.policy[state])
        if slip == "reward-on-arrival":
            return total(self._chance(state, x) * self.process.reward(x.after) for x in outcomes)
        if not self.model.on_transition:
            return reward_of(state, self.process.reward(state))
        if len({x.reward for x in outcomes}) == 1 and (state, outcomes[0].after) not in self.chances:
            return outcome_reward(outcomes[0])
        return total(self._chance(state, x) * outcome_reward(x) for x in outcomes)

    def _chance(self, state: str, outcome: Outcome[str]) -> Expr:
        return self.chances.get((state, outcome.after), transition(outcome.chance))


def _other(equation: _Equation) -> Expr:
    return total([]) if equation.other is None else equation.other


def _substituted(equation: _Equation, c: Expr, k: Expr) -> Expr:
    """U(s), where the other unknown is c + k · U(s)."""
    rest = 1 - _other(equation) * k if equation.own is None else 1 - equation.own - _other(equation) * k
    return (equation.constant + _other(equation) * c) / rest
