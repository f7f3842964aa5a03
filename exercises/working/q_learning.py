"""Q-learning and SARSA as derivations. Their words are in `common/updates.md`."""

from collections.abc import Mapping
from typing import Any

from exercises.working.model import Model, borrowed
from exercises.working.slips import that_differ
from exercises.working.updates import best_step, discount_slips, learning_step, state_label
from kiai_engine.exact import Rational
from kiai_engine.expressions import Expr, Ref, largest
from kiai_engine.mdp.episodes import Transition
from kiai_engine.mdp.updates import towards
from kiai_engine.work import Ask, Slips, Work


def target_step(
    work: Work,
    model: Model,
    move: Transition[Any],
    future: Expr,
    slips: Slips | None = None,
    /,
    **options: Any,
) -> Ref:
    """The reward of a move plus γ times what the next state is worth."""
    rates = model.rates_of(move)
    target = rates.reward + rates.gamma * future
    every = {**discount_slips(rates, future), **(slips or {})}
    if model.on_transition:
        every = {**model.showing(work, target, every)}
    every |= borrowed(work, target, every, model.borrowed_target(move))
    is_plain = not work.value(future) or (not move.reward and rates.gamma.value == 1)
    return work.step("target", r"\text{target}", target, slips=every, plain=is_plain, **options)


class QTable:
    """The Q-values of one learner, as they change with each update."""

    def __init__(
        self, work: Work, model: Model, start: Mapping[Any, Mapping[str, Rational]], alpha: Rational
    ) -> None:
        self.work, self.model, self.alpha = work, model, alpha
        self.q: dict[Any, dict[str, Expr]] = {
            state: {action: work.given(model.q_label(action, state), value) for action, value in row.items()}
            for state, row in start.items()
        }

    def best_next(self, move: Transition[Any], taken: str | None, /, ask: Ask = False, **facts: Any) -> Expr:
        """What Q-learning looks ahead to. `taken` is the action that the agent really takes there."""
        label = rf"""\max_{{a'}} Q({self.model.pair("a'", state_label(move.after))})"""
        if move.after not in self.q:
            return self.work.step("terminal", label, self.model.terminals()[move.after], **facts)
        row = self.q[move.after]
        slips = {"action-taken-next": row[taken]} if taken else {}
        return best_step(self.work, "next", label, list(row.values()), slips, ask=ask, rule="", **facts)

    def sarsa_target(self, move: Transition[Any], taken: str | None, /, **options: Any) -> Ref:
        """The target that looks ahead to the action that the agent takes next."""
        if taken is None:
            return target_step(self.work, self.model, move, self.model.terminals()[move.after], **options)
        row, (reward, gamma) = self.q[move.after], self.model.rates_of(move)
        futures = {"best-action-next": largest(row.values()), "same-action-next": row.get(move.action)}
        slips = {name: reward + gamma * x for name, x in that_differ(self.work, row[taken], futures).items()}
        return target_step(self.work, self.model, move, row[taken], slips, **options)

    def new_value(self, move: Transition[Any], target: Expr) -> Rational:
        """What `update` would make of the move's Q-value."""
        return towards(self.work.value(self.q[move.state][move.action]), self.work.value(target), self.alpha)

    def update(self, name: str, move: Transition[Any], target: Expr, mark: str, /, **options: Any) -> None:
        row, label = self.q[move.state], self.model.q_label(move.action, move.state, mark)
        row[move.action] = learning_step(
            self.work, name, label, row[move.action], target, self.alpha, **options
        )
