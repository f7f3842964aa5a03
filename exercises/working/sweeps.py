"""Value iteration as a derivation. Only the updates that an asked value needs are written out."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

from exercises.working.model import Model, borrowed
from exercises.working.updates import State, utility_label
from kiai_engine.exact import ZERO, Rational
from kiai_engine.expressions import Const, Expr, Ref, largest, mean, smallest
from kiai_engine.learning.information import winners
from kiai_engine.mdp.conventions import Conventions
from kiai_engine.mdp.iteration import value_iteration
from kiai_engine.mdp.process import Outcome
from kiai_engine.work import Ask, Work


def first_sweep(conventions: Conventions) -> int:
    """The first sweep with anything to work out. Where terminals start at 0, sweep 1 only copies rewards."""
    return 2 if conventions.terminal == "exit" else 1


class Sweeps:
    """States whose updates are the same calculation share a step, as they would by hand.

    Two actions fit on one line. Of more, the line shows the best one, and its words give the others.
    """

    def __init__(self, work: Work, model: Model, start: Mapping[Any, Rational], sweeps: int) -> None:
        self.work, self.model, self.process = work, model, model.process
        self.tables = value_iteration(model.process, start, sweeps - 1)
        """The values before each sweep."""
        self._first = first_sweep(model.conventions)
        self._steps: dict[object, Ref] = {}
        self._asked: dict[tuple[int, State], Ref] = {}
        self._unwritten: dict[tuple[int, State], Ref] = {}
        self._numbers = cache(self._score_values)
        self._other_table = cache(self._from_the_other_start)

    def ask(self, sweep: int, state: State, ask: Ask) -> None:
        self._asked[sweep, state] = self._update(sweep, state, ask)

    def scores(self, sweep: int, state: State) -> dict[str, Expr]:
        """The score of each action, as this sweep works it out."""
        return self._scores(state, self._before(sweep, state))

    def _scores(self, state: State, values: Mapping[State, Expr]) -> dict[str, Expr]:
        return {action: self.model.score(state, action, values) for action in self.process.actions(state)}

    def _score_values(self, sweep: int, state: State) -> dict[str, Rational]:
        table = self.tables[sweep - 1]
        return {action: self.model.score_of(table, state, action) for action in self.process.actions(state)}

    def _best_outcomes(self, sweep: int, state: State) -> Sequence[Outcome[Any]]:
        return self.process.outcomes(state, winners(self._numbers(sweep, state))[0])

    def _reached(self, state: State) -> Iterable[State]:
        return dict.fromkeys(x.after for ways in self.process.transitions[state].values() for x in ways)

    def _calculation(self, sweep: int, state: State) -> object:
        table = self.tables[sweep - 1]
        terms = sorted((chance, table[x], reward) for chance, x, reward in self._best_outcomes(sweep, state))
        return sweep, self.process.reward(state), *terms

    def _before(self, sweep: int, state: State) -> dict[State, Expr]:
        needed = {x.after: self._value(sweep - 1, x.after, True) for x in self._best_outcomes(sweep, state)}
        return needed | {x: self._value(sweep - 1, x, False) for x in self._reached(state) if x not in needed}

    def _takes_an_update(self, sweep: int, state: State) -> bool:
        return sweep >= self._first and state in self.process.transitions

    def _value(self, sweep: int, state: State, needed: bool) -> Expr:
        if (sweep, state) in self._asked:
            return self._asked[sweep, state]
        if not self._takes_an_update(sweep, state):
            return self._start(sweep, state)
        if (calculation := self._calculation(sweep, state)) in self._steps:
            return self._steps[calculation]
        return self._update(sweep, state, ask=False) if needed else Const(self.tables[sweep][state])

    def _in_full(self, sweep: int, state: State) -> Expr:
        """The update over every action, in which each state has a value of its own."""
        before = {after: self._own_value(sweep - 1, after) for after in self._reached(state)}
        best = largest(dict.fromkeys(self._scores(state, before).values()))
        return self.model.backed_up(state, best, self._reward(state))

    def _own_value(self, sweep: int, state: State) -> Expr:
        value = self.tables[sweep][state]
        if (sweep, state) in self._asked:
            return self._asked[sweep, state]
        if not self._takes_an_update(sweep, state):
            return self._start(sweep, state)
        if (sweep, state) not in self._unwritten:
            self._unwritten[sweep, state] = self.work.unwritten(value, self._in_full(sweep, state))
        return self._unwritten[sweep, state]

    def _start(self, sweep: int, state: State) -> Const:
        """A value that takes no update. It is a reward, or the 0 that a state starts from."""
        value = self.tables[sweep][state]
        if not self.model.on_transition:
            return Const(value, origin=self._reward(state) if value == self.process.reward(state) else None)
        label = "R(s, a, s')" if state in self.process.transitions else utility_label(state, "R")
        return Const(value, origin=Const(value, label) if value else None)

    def _reward(self, state: State) -> Const:
        """The free cells of a grid have one reward between them."""
        is_shared = not isinstance(state, str) and self.process.actions(state)
        return Const(self.process.reward(state), "R(s)" if is_shared else utility_label(state, "R"))

    def _maximum(self, options: Iterable[Expr]) -> Expr:
        every = list(options)
        return largest(every) if len(every) == 2 else max(every, key=self.work.value)

    def _wrong_scores(self, sweep: int, state: State, before: dict[State, Expr]) -> dict[str, Expr]:
        """What each wrong method takes for the best score."""
        scores = self._scores(state, before)
        slipped = {action: self.model.score_slips(state, action, before) for action in scores}
        wrong = {
            name: self._maximum(slipped[action].get(name, score) for action, score in scores.items())
            for name in dict.fromkeys(name for slips in slipped.values() for name in slips)
        }
        wrong["mean-not-max"] = mean(scores.values())
        fresh: dict[State, Expr] = {x: step for (when, x), step in self._asked.items() if when == sweep}
        if sweep == 1 and len(scores) == 2:
            # As numbers, so that a right answer shows work even after a wrong one. In a grid it shows none.
            fresh = {x: Const(self.work.value(step)) for x, step in fresh.items()}
        if fresh:
            wrong["new-value-reused"] = self._maximum(self._scores(state, before | fresh).values())
        return wrong | ({"not-the-maximum": smallest(scores.values())} if len(scores) == 2 else {})

    def _from_the_other_start(self) -> dict[State, Expr]:
        """The values before the first sweep that counts, if the terminals start as in another course."""
        ends = self.process.terminals
        other = ends if self.model.on_transition else dict.fromkeys(ends, ZERO)
        table = value_iteration(self.process, self.tables[0] | other, self._first - 1)[-1]
        return {state: Const(value) for state, value in table.items()}

    def _other_courses(self, sweep: int, state: State, before: dict[State, Expr]) -> dict[str, Expr]:
        """The update as other courses' conventions have it."""
        ways = [self.model.borrowed_q(state, action, before) for action in self.process.actions(state)]
        others = {name: self._maximum(way[name] for way in ways) for name in ways[0]}
        if self.model.grid and sweep == self._first:
            best = self._maximum(self._scores(state, self._other_table()).values())
            name = "terminals-from-reward" if self.model.on_transition else "terminals-from-zero"
            others[name] = self.model.backed_up(state, best)
        return others

    def _update(self, sweep: int, state: State, ask: Ask) -> Ref:
        work, model = self.work, self.model
        numbers, before = self._numbers(sweep, state), self._before(sweep, state)
        scores = self._scores(state, before).values()
        best = self._maximum(scores)
        update = model.backed_up(state, best)
        wrong = {
            name: model.backed_up(state, x) for name, x in self._wrong_scores(sweep, state, before).items()
        }
        slips = model.showing(work, update, model.backup_slips(state, best) | wrong)
        others = self._other_courses(sweep, state, before) if ask else {}
        # By a student's own values another action may be best.
        routes = [model.backed_up(state, largest(scores))] if sweep > 1 and len(scores) > 2 else []
        earned = [self.process.reward(state)]
        if model.on_transition:
            routes.append(self._maximum(model.factored(state, action, before) for action in numbers))
            earned = [outcome.reward for outcome in self._best_outcomes(sweep, state)]
        step = work.step(
            "update",
            model.label(state, f"_{sweep}"),
            update,
            ask=ask,
            slips=slips | borrowed(work, update, slips, others),
            also=routes,
            general=self._in_full(sweep, state),
            replaces=Const(self.tables[0][state]),
            rule="",
            plain=set(earned) == {work.value(update)},
            state=state,
            numbers=numbers,
            best=winners(numbers),
        )
        self._steps.setdefault(self._calculation(sweep, state), step)
        return step
