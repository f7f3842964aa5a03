"""A decision process as a course writes it: its labels, and one step of looking ahead with its slips.

Actions are compared by their score. With rewards on states that is EU = Σ T U(s′), and the state is worth
R(s) + γ times the best score. With rewards on transitions it is Q = Σ T (r + γ V(s′)), and the state is worth
the best score itself.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from exercises.working.slips import that_differ
from exercises.working.updates import (
    Rates,
    State,
    discount_slips,
    expectation,
    expectation_slips,
    expected_label,
    reward_of,
    state_label,
    utility_label,
    weighed,
)
from kiai_engine.exact import ONE, ZERO, Rational
from kiai_engine.expressions import Const, Expr, Ref, bare, mean, total
from kiai_engine.latex import Tex, word
from kiai_engine.mdp.conventions import LECTURE, Conventions
from kiai_engine.mdp.episodes import Transition
from kiai_engine.mdp.grid import Cell, Grid
from kiai_engine.mdp.process import Outcome, Process
from kiai_engine.mdp.updates import expected_utility, q_value
from kiai_engine.work import Slips, Work
from templates.words import labels

Values = Mapping[Any, Expr]

_APART = Rational(6, 1000)
"""A difference that survives rounding every product to three decimals."""


@dataclass(frozen=True)
class Model:
    process: Process[Any]
    conventions: Conventions = LECTURE
    grid: Grid | None = None
    reward: Rational = ZERO
    """The reward of a grid's cell that has none of its own."""

    @classmethod
    def of_grid(cls, grid: Grid, reward: Rational, gamma: Rational, conventions: Conventions) -> "Model":
        return cls(grid.process(reward, gamma, conventions), conventions, grid, reward)

    @classmethod
    def of_process(cls, process: Process[Any], conventions: Conventions) -> "Model":
        """For a course without R(s), the reward of a state goes to the transitions into it."""
        if not any(process.rewards.values()):
            return cls(process, conventions.for_tables)
        if conventions.on_transition:
            return cls(process.paying_on_arrival(), conventions.for_tables)
        return cls(process, conventions)

    @property
    def on_transition(self) -> bool:
        return self.conventions.on_transition

    @property
    def start(self) -> Mapping[Any, Rational]:
        """What value iteration starts from. From 0, a first sweep over R(s) would mostly copy the rewards."""
        if self.on_transition:
            return dict.fromkeys(self.process.states, ZERO)
        return dict.fromkeys(self.grid.free, ZERO) if self.grid else self.process.rewards

    def introduce(self, work: Work) -> None:
        """Give every section of the template the conventions, as `c`."""
        work.use(labels("updates"))
        work.facts["c"] = self.conventions

    def label(self, state: State, mark: str = "") -> Tex:
        """U(s) or V(s). `mark` is LaTeX to follow the letter, such as an index."""
        return utility_label(state, self.conventions.symbol + mark)

    def q_label(self, action: str, state: State, mark: str = "") -> Tex:
        return Tex(f"Q{mark}({self.pair(word(action), state_label(state))})")

    def pair(self, action: str, state: str) -> str:
        """The arguments of Q, in the course's order."""
        return f"{state}, {action}" if self.conventions.state_first else f"{action}, {state}"

    def score_label(self, action: str, state: State) -> Tex:
        return self.q_label(action, state) if self.on_transition else expected_label(action, state)

    @property
    def gamma(self) -> Const:
        return Const(self.process.discount, r"\gamma")

    def rates(self, state: State) -> Rates:
        """R(s) and γ."""
        return Rates(Const(self.process.reward(state), "R(s)"), self.gamma)

    def move(self, state: Cell, after: Cell, action: str = "") -> Transition[Any]:
        """A move through the grid, with what it earns."""
        assert self.grid
        return Transition(
            state, action, after, self.grid.move_reward(state, after, self.reward, self.conventions)
        )

    def rates_of(self, move: Transition[Any]) -> Rates:
        """The reward of a move that was seen, and γ."""
        return Rates(Const(move.reward, "r" if self.on_transition else "R(s)"), self.gamma)

    def terminals(self) -> dict[Any, Expr]:
        """What each terminal is worth."""
        is_given = self.conventions.terminal != "entry"
        return {x: reward_of(x, end) if is_given else Const(end) for x, end in self.process.terminals.items()}

    def score_of(self, utilities: Mapping[Any, Rational], state: State, action: str) -> Rational:
        return (q_value if self.on_transition else expected_utility)(self.process, utilities, state, action)

    def score(self, state: State, action: str, values: Values) -> Expr:
        outcomes = self.process.outcomes(state, action)
        return self._weighted(outcomes, values) if self.on_transition else expectation(outcomes, values)

    def outcome_slips(self, state: State, action: str, values: Values) -> dict[str, Expr]:
        """The scores of a student who takes the outcomes wrongly."""
        outcomes = self.process.outcomes(state, action)
        if not self.on_transition:
            return expectation_slips(state, outcomes, values)
        staying = "bump-dropped" if self.grid else "stay-dropped"
        slips = {staying: self._weighted([x for x in outcomes if x.after != state], values)}
        if len(outcomes) > 1 and self.grid:
            slips["move-certain"] = self._earned(outcomes[0], values)
        elif len(outcomes) > 1:
            slips["outcomes-unweighted"] = self.unweighted(state, action, values)
        return slips

    def unweighted(self, state: State, action: str, values: Values) -> Expr:
        outcomes = self.process.outcomes(state, action)
        return mean(self._earned(x, values) if self.on_transition else values[x.after] for x in outcomes)

    def score_slips(self, state: State, action: str, values: Values) -> dict[str, Expr]:
        """The scores of all wrong methods, also those about γ and the reward where a score holds them."""
        slips = self.outcome_slips(state, action, values)
        if not self.on_transition:
            return slips
        outcomes, gamma = self.process.outcomes(state, action), self.gamma
        undiscounted = total(weighed(x.chance, outcome_reward(x) + values[x.after]) for x in outcomes)
        return slips | {
            "no-discount": undiscounted,
            "reward-discounted": gamma * undiscounted,
            "no-reward": gamma * expectation(outcomes, values),
        }

    def showing(self, work: Work, right: Expr, slips: Slips) -> dict[str, Expr]:
        """The slips that give another value. Where values start at 0, one giving 0 would pass for work."""
        shown = that_differ(work, right, slips)
        return {name: x for name, x in shown.items() if not self.on_transition or work.value(x)}

    def score_step(
        self,
        work: Work,
        state: State,
        action: str,
        values: Values,
        label: str,
        slips: Slips | None = None,
        **options: Any,
    ) -> Ref:
        score, outcomes = self.score(state, action, values), self.process.outcomes(state, action)
        every: Slips = {**self.score_slips(state, action, values), **(slips or {})}
        if self.on_transition:
            every = self.showing(work, score, every)
            every = {**every, **borrowed(work, score, every, self.borrowed_q(state, action, values))}
            options |= {"also": [self.factored(state, action, values)], "rule": ""}
        bumps = sum(outcome.after == state for outcome in outcomes) if self.grid else 0
        options |= {"action": action, "state": state, "bumps": bumps, "outcomes": len(outcomes)}
        return work.step("expected", label, score, slips=every, **options)

    def factored(self, state: State, action: str, values: Values) -> Expr:
        """Q as the mean reward plus γ times the expected value."""
        outcomes = self.process.outcomes(state, action)
        future = self.gamma * expectation(outcomes, values)
        if len({outcome.reward for outcome in outcomes}) == 1:
            return outcome_reward(outcomes[0]) + future
        return total(weighed(x.chance, outcome_reward(x)) for x in outcomes) + future

    def backed_up(self, state: State, score: Expr, reward: Const | None = None) -> Expr:
        """What the state is worth with an action of this score."""
        reward = self.rates(state).reward if reward is None else reward
        return score if self.on_transition else reward + self.gamma * score

    def backup_slips(self, state: State, score: Expr) -> dict[str, Expr]:
        return {} if self.on_transition else discount_slips(self.rates(state), score)

    def backup_step(self, work: Work, name: str, label: str, state: State, score: Expr, **facts: Any) -> Ref:
        right, slips = self.backed_up(state, score), self.backup_slips(state, score)
        return work.step(name, label, right, ask=True, slips=slips, **facts)

    def borrowed_q(self, state: State, action: str, values: Values) -> dict[str, Expr]:
        """Q(a, s) by the name of another course's way to count rewards, if there is such a way."""
        outcomes, ends = self.process.outcomes(state, action), self.process.terminals
        if self.grid:
            name, earned = self._other_end, partial(self._borrowed_move, state, values)
        elif not self.on_transition:
            name, earned = "reward-on-arrival", partial(self._on_arrival, ends, values)
        else:
            return {}
        return {name: total(weighed(outcome.chance, earned(outcome.after)) for outcome in outcomes)}

    def borrowed_target(self, move: Transition[Any]) -> dict[str, Expr]:
        """The same for one move that was seen."""
        if not self.grid or move.after not in self.grid.terminals:
            return {}
        return {self._other_end: self._borrowed_move(move.state, {}, move.after)}

    @property
    def _other_end(self) -> str:
        return "terminal-discounted" if self.conventions.terminal == "entry" else "terminal-on-entry"

    def _borrowed_move(self, state: Any, values: Values, after: Any) -> Expr:
        assert self.grid
        if after not in self.grid.terminals:
            return self.rates_of(self.move(state, after)).reward + self.gamma * values[after]
        end = reward_of(after, self.grid.terminals[after])
        if self.conventions.terminal == "entry":
            return Const(self.reward) + self.gamma * end
        return self.rates_of(self.move(state, after)).reward + end

    def _on_arrival(self, ends: Mapping[Any, Rational], values: Values, after: Any) -> Expr:
        reward = reward_of(after, self.process.reward(after))
        return reward if after in ends else reward + self.gamma * values[after]

    def _earned(self, outcome: Outcome[Any], values: Values) -> Expr:
        return outcome_reward(outcome) + self.gamma * values[outcome.after]

    def _weighted(self, outcomes: Sequence[Outcome[Any]], values: Values) -> Expr:
        return total(weighed(outcome.chance, self._earned(outcome, values)) for outcome in outcomes)


def outcome_reward(outcome: Outcome[Any]) -> Const:
    return bare("R(s, a, s')", outcome.reward)


def borrowed(work: Work, right: Expr, slips: Slips, others: Mapping[str, Expr]) -> dict[str, Expr]:
    """Those of other courses' ways that stand apart from the answer and from its `slips`.

    No variant is drawn again for their sake.
    """
    if not others:
        return {}
    taken = [work.value(x) for x in (right, *slips.values()) if x is not None]
    kept = {}
    for name, other in others.items():
        value = work.value(other)
        if all(abs(value - rival) > _APART * max(ONE, abs(rival)) for rival in taken):
            kept[name] = other
            taken.append(value)
    work.unfiltered.update(kept)
    return kept
