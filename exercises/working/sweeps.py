"""Value iteration as a derivation. Only the updates that an asked value needs are written out."""

from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from exercises.working.updates import (
    Outcomes,
    Rates,
    State,
    discount_slips,
    expectation,
    expectation_slips,
    utility_label,
)
from kiai_engine.exact import Rational
from kiai_engine.expressions import Const, Expr, Ref, largest, mean, smallest
from kiai_engine.mdp.iteration import value_iteration
from kiai_engine.mdp.process import Process
from kiai_engine.mdp.updates import expected_utility, winners
from kiai_engine.work import Ask, Work


class Sweeps:
    """States whose updates are the same calculation share a step, as they would by hand.

    Two actions fit on one line. Of more, the line shows the best one, and its words give the others.
    """

    def __init__(self, work: Work, process: Process[Any], start: Mapping[Any, Rational], sweeps: int) -> None:
        self.work, self.process = work, process
        self.tables = value_iteration(process, start, sweeps - 1)
        """The values before each sweep."""
        self._steps: dict[object, Ref] = {}
        self._asked: dict[tuple[int, State], Ref] = {}
        self._unwritten: dict[tuple[int, State], Ref] = {}
        self._numbers = cache(self._expected_utilities)

    def ask(self, sweep: int, state: State, ask: Ask) -> None:
        self._asked[sweep, state] = self._update(sweep, state, ask)

    def expected(self, sweep: int, state: State) -> dict[str, Expr]:
        """The expected utility of each action, as this sweep works it out."""
        return self._expected(state, self._before(sweep, state))

    def _expected(self, state: State, utilities: Mapping[State, Expr]) -> dict[str, Expr]:
        return {
            x: expectation(outcomes, utilities) for x, outcomes in self.process.transitions[state].items()
        }

    def _expected_utilities(self, sweep: int, state: State) -> dict[str, Rational]:
        table = self.tables[sweep - 1]
        return {x: expected_utility(self.process, table, state, x) for x in self.process.actions(state)}

    def _best_outcomes(self, sweep: int, state: State) -> Outcomes:
        return self.process.outcomes(state, winners(self._numbers(sweep, state))[0])

    def _calculation(self, sweep: int, state: State) -> object:
        terms = sorted((chance, self.tables[sweep - 1][x]) for chance, x in self._best_outcomes(sweep, state))
        return sweep, self.process.reward(state), *terms

    def _before(self, sweep: int, state: State) -> dict[State, Expr]:
        needed = {
            after: self._value(sweep - 1, after, True) for _, after in self._best_outcomes(sweep, state)
        }
        reached = dict.fromkeys(x for ways in self.process.transitions[state].values() for _, x in ways)
        return needed | {x: self._value(sweep - 1, x, False) for x in reached if x not in needed}

    def _value(self, sweep: int, state: State, needed: bool) -> Expr:
        if (sweep, state) in self._asked:
            return self._asked[sweep, state]
        if sweep and self.process.actions(state):
            if (calculation := self._calculation(sweep, state)) in self._steps:
                return self._steps[calculation]
            if needed:
                return self._update(sweep, state, ask=False)
            return Const(self.tables[sweep][state])
        return self._start(sweep, state)

    def _in_full(self, sweep: int, state: State) -> Expr:
        """The update over every action, in which each state has a value of its own."""
        ways = self.process.transitions[state].values()
        before = {after: self._own_value(sweep - 1, after) for outcomes in ways for _, after in outcomes}
        future = largest(dict.fromkeys(self._expected(state, before).values()))
        return self._reward(state) + Const(self.process.discount, r"\gamma") * future

    def _own_value(self, sweep: int, state: State) -> Expr:
        value = self.tables[sweep][state]
        if (sweep, state) in self._asked:
            return self._asked[sweep, state]
        if not sweep or not self.process.actions(state):
            return self._start(sweep, state)
        if (sweep, state) not in self._unwritten:
            self._unwritten[sweep, state] = self.work.unwritten(value, self._in_full(sweep, state))
        return self._unwritten[sweep, state]

    def _start(self, sweep: int, state: State) -> Const:
        """A value that takes no update. It is the state's reward, or the 0 that a cell starts from."""
        value = self.tables[sweep][state]
        return Const(value, origin=self._reward(state) if value == self.process.reward(state) else None)

    def _reward(self, state: State) -> Const:
        """The free cells of a grid have one reward between them."""
        is_shared = not isinstance(state, str) and self.process.actions(state)
        return Const(self.process.reward(state), "R(s)" if is_shared else utility_label(state, "R"))

    def _maximum(self, options: Iterable[Expr]) -> Expr:
        every = list(options)
        return largest(every) if len(every) == 2 else max(every, key=self.work.value)

    def _wrong_futures(self, sweep: int, state: State, before: dict[State, Expr]) -> dict[str, Expr]:
        expected = list(self._expected(state, before).values())
        slipped = [expectation_slips(state, x, before) for x in self.process.transitions[state].values()]
        futures = {name: self._maximum(slips[name] for slips in slipped) for name in slipped[0]}
        futures["mean-not-max"] = mean(expected)
        fresh: dict[State, Expr] = {x: step for (when, x), step in self._asked.items() if when == sweep}
        if sweep == 1 and len(expected) == 2:
            # As numbers, so that a right answer shows work even after a wrong one. In a grid it shows none.
            fresh = {x: Const(self.work.value(step)) for x, step in fresh.items()}
        if fresh:
            futures["new-value-reused"] = self._maximum(self._expected(state, before | fresh).values())
        return futures | ({"not-the-maximum": smallest(expected)} if len(expected) == 2 else {})

    def _update(self, sweep: int, state: State, ask: Ask) -> Ref:
        numbers, before = self._numbers(sweep, state), self._before(sweep, state)
        reward, gamma = rates = Rates.of(self.process.reward(state), self.process.discount)
        expected = self._expected(state, before).values()
        future, value = self._maximum(expected), reward.value + gamma.value * max(numbers.values())
        wrong = {x: reward + gamma * y for x, y in self._wrong_futures(sweep, state, before).items()}
        slips = discount_slips(rates, future) | wrong
        step = self.work.step(
            "update",
            utility_label(state, f"U_{sweep}"),
            reward + gamma * future,
            ask=ask,
            slips={name: slip for name, slip in slips.items() if self.work.value(slip) != value},
            # By a student's own values another action may be best.
            also=[reward + gamma * largest(expected)] if sweep > 1 and len(expected) > 2 else [],
            general=self._in_full(sweep, state),
            rule="",
            plain=value == reward.value,
            state=state,
            numbers=numbers,
            best=winners(numbers),
        )
        self._steps.setdefault(self._calculation(sweep, state), step)
        return step
