"""Bellman and learning updates as derivations, with their slips. Their words are in `common/updates.md`."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from kiai_engine.exact import Rational
from kiai_engine.expressions import Const, Expr, Ref, largest, mean, total
from kiai_engine.latex import Tex, word
from kiai_engine.mdp.grid import Cell
from kiai_engine.work import Ask, Slips, Work

State = Cell | str


class Rates(NamedTuple):
    """The givens of an update."""

    reward: Const
    gamma: Const

    @classmethod
    def of(cls, reward: Rational, gamma: Rational) -> "Rates":
        return cls(Const(reward, "R(s)"), Const(gamma, r"\gamma"))


def state_label(state: State) -> Tex:
    return word(state) if isinstance(state, str) else Tex(f"({state[0]},{state[1]})")


def utility_label(state: State, symbol: str = "U") -> Tex:
    return Tex(f"{symbol}({word(state)})" if isinstance(state, str) else symbol + state_label(state))


def q_label(action: str, state: State, symbol: str = "Q") -> Tex:
    return Tex(f"{symbol}({word(action)}, {state_label(state)})")


def expected_step(
    work: Work,
    state: State,
    action: str,
    outcomes: Sequence[tuple[Rational, Any]],
    utilities: Mapping[Any, Expr],
    ask: Ask = False,
) -> Ref:
    """Σ T(s,a,s′) U(s′). The first outcome is the intended one."""
    terms = [(Const(chance) * utilities[after], after) for chance, after in outcomes]
    slips = {
        "move-certain": utilities[outcomes[0][1]] if len(outcomes) > 1 else None,
        "bump-dropped": total(term for term, after in terms if after != state),
    }
    bumps = sum(after == state for _, after in outcomes)
    label, expr = rf"\mathrm{{EU}}({word(action)})", total(term for term, _ in terms)
    return work.step("expected", label, expr, ask=ask, slips=slips, action=action, state=state, bumps=bumps)


def discounted_step(
    work: Work, name: str, label: str, rates: Rates, future: Expr, slips: Slips | None = None, **options: Any
) -> Ref:
    """R(s) + γ · future."""
    reward, gamma = rates
    discounts = gamma.value != 1
    usual = {
        "no-discount": reward + future if discounts else None,
        "reward-discounted": gamma * (reward + future) if discounts else None,
        "no-reward": gamma * future,
    }
    return work.step(name, label, reward + gamma * future, slips={**usual, **(slips or {})}, **options)


def best_step(
    work: Work, name: str, label: str, values: Sequence[Expr], slips: Slips | None = None, **options: Any
) -> Ref:
    every = {"mean-not-max": mean(values), **(slips or {})}
    return work.step(name, label, largest(values), slips=every, **options)


def learning_step(
    work: Work, name: str, label: str, old: Expr, target: Expr, alpha: Rational, **options: Any
) -> Ref:
    """old + α · (target − old)."""
    rate = Const(alpha, r"\alpha")
    slips = {
        "old-not-subtracted": old + rate * target,
        "target-as-result": target,
        "rate-swapped": rate * old + (1 - rate) * target,
    }
    blended = (1 - rate) * old + rate * target
    return work.step(name, label, old + rate * (target - old), slips=slips, also=[blended], **options)
