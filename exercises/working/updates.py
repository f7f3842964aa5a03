"""Bellman and learning updates as derivations, with their slips. Their words are in `common/updates.md`."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

from kiai_engine.exact import Rational
from kiai_engine.expressions import Const, Expr, Ref, bare, largest, mean, total
from kiai_engine.latex import Tex, word
from kiai_engine.mdp.episodes import END, Transition
from kiai_engine.mdp.grid import Cell
from kiai_engine.mdp.process import Outcome
from kiai_engine.work import Ask, Slips, Work

State = Cell | str
Outcomes = Sequence[tuple[Rational, Any] | Outcome[Any]]

_MOST_UPDATES = 4
"""In a run of which every update is asked."""


class Rates(NamedTuple):
    """The givens of an update."""

    reward: Const
    gamma: Const


def state_label(state: State) -> Tex:
    if isinstance(state, str):
        return word("end" if state == END else state)
    return Tex(f"({state[0]},{state[1]})")


def utility_label(state: State, symbol: str = "U") -> Tex:
    return Tex(f"{symbol}({state_label(state)})" if isinstance(state, str) else symbol + state_label(state))


def expected_label(action: str, state: State | None = None) -> Tex:
    at = "" if state is None else f", {state_label(state)}"
    return Tex(rf"\mathrm{{EU}}({word(action)}{at})")


def transition(chance: Rational) -> Const:
    return bare("T(s, a, s')", chance)


def reward_of(state: State, reward: Rational) -> Const:
    return bare(utility_label(state, "R"), reward)


def weighed(chance: Rational, term: Expr) -> Expr:
    return term if chance == 1 else transition(chance) * term


def expectation(outcomes: Outcomes, utilities: Mapping[Any, Expr]) -> Expr:
    """Σ T(s,a,s′) U(s′)."""
    return total(weighed(chance, utilities[after]) for chance, after, *_ in outcomes)


def expectation_slips(state: State, outcomes: Outcomes, utilities: Mapping[Any, Expr]) -> dict[str, Expr]:
    """In a grid the first outcome is the intended one, and to stay is to bump."""
    moving = expectation([outcome for outcome in outcomes if outcome[1] != state], utilities)
    if isinstance(state, str):
        return {"outcomes-unweighted": mean(utilities[x[1]] for x in outcomes), "stay-dropped": moving}
    certain = {"move-certain": utilities[outcomes[0][1]]} if len(outcomes) > 1 else {}
    return {**certain, "bump-dropped": moving}


def discount_slips(rates: Rates, future: Expr) -> dict[str, Expr]:
    reward, gamma = rates
    # With a discount of 1 or a reward of 0, some of these are the right method.
    slips = {
        "no-discount": (reward + future, gamma.value != 1),
        "reward-discounted": (gamma * (reward + future), gamma.value != 1 and reward.value != 0),
        "no-reward": (gamma * future, reward.value != 0),
    }
    return {name: expr for name, (expr, shows) in slips.items() if shows}


def best_step(
    work: Work, name: str, label: str, values: Sequence[Expr], slips: Slips | None = None, **options: Any
) -> Ref:
    every = {"mean-not-max": mean(values) if values[1:] else None, **(slips or {})}
    return work.step(name, label, largest(values), slips=every, **options)


def learning_step(
    work: Work,
    name: str,
    label: str,
    old: Expr,
    target: Expr,
    alpha: Rational,
    slips: Slips | None = None,
    **options: Any,
) -> Ref:
    """old + α · (target − old)."""
    rate = Const(alpha, r"\alpha")
    every = {
        "old-not-subtracted": old + rate * target,
        "target-as-result": target if alpha != 1 else None,
        "rate-swapped": rate * old + (1 - rate) * target if 2 * alpha != 1 else None,
        **(slips or {}),
    }
    blended = (1 - rate) * old + rate * target
    return work.step(
        name, label, old + rate * (target - old), slips=every, also=[blended], replaces=old, **options
    )


def move_facts(number: int, move: Transition[Any]) -> dict[str, Any]:
    """What the words of each line on one move can use."""
    return {"move": number, "cell": move.state, "after": move.after, "action": move.action}


def update_asks(updated: Sequence[Hashable]) -> list[Ask]:
    """Which updates of a run are asked: all if few, or else the first, and the last of each entry."""
    is_short = len(updated) <= _MOST_UPDATES
    asks: list[Ask] = [
        is_short or not place or x not in updated[place + 1 :] for place, x in enumerate(updated)
    ]
    return [*asks[:-1], "final"]
