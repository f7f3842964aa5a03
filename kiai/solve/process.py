"""The utilities of a grid or a process: optimal or under a policy, in the limit or after some sweeps."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from exercises.scenarios.grids import FOUR_BY_THREE
from exercises.working.model import Model
from exercises.working.sweeps import Sweeps
from kiai.compose import sections
from kiai.compose.figures import grid as grid_figure
from kiai.compose.naming import glossary_of
from kiai.compose.voice import Voice
from kiai.compose.wording import worked_out
from kiai.data.source import Note
from kiai.render.document import Block, Passage, Table
from kiai.solve.solved import Solved, heading, shown
from kiai_engine.errors import KiaiError
from kiai_engine.exact import ZERO, Rational
from kiai_engine.mdp.evaluation import MAX_STATES, evaluate_policy
from kiai_engine.mdp.iteration import best_policy, value_iteration
from kiai_engine.mdp.optimal import optimum
from kiai_engine.mdp.process import uniform_policy
from kiai_engine.mdp.updates import q_value
from kiai_engine.work import Work
from templates.words import labels

MOST_LISTED = 100
"""The states of a process in one table."""
MOST_SWEPT = 250_000
"""The outcomes of a process times its sweeps."""

_MOST_CHECKED, _MOST_ACTIONS = 20, 8
"""The states whose Bellman equation is shown, and the actions that a table of them can hold."""
_MOST_WORKED_SWEEPS, _MOST_UPDATES, _MOST_TERMS = 3, 30, 6
_MOST_STATES_SHOWN = 150
"""The states of all the sweeps that are shown between the working and the result."""
_SHOWN_COLUMNS, _SHOWN_ROWS, _LISTED_COLUMNS, _SHOWN_OUTCOMES = 12, 14, 6, 60
_LONGEST_EXACT = 40

_Utilities = Mapping[Any, Rational]
_Actions = Mapping[Any, Sequence[str]]


class Problem(NamedTuple):
    model: Model
    policy: Mapping[Any, Mapping[str, Rational]] | None = None
    """The policy to evaluate in place of the best one, with the probability of each action."""
    notes: tuple[Note, ...] = ()


def solve_limit(problem: Problem) -> Solved:
    model, policy, notes = problem
    process = model.process
    if len(process.free) > MAX_STATES:
        what = ("free cells", "grid") if model.grid else ("states with actions", "process")
        size = f"{MAX_STATES} {what[0]}, and this {what[1]} has {len(process.free):,}"
        raise KiaiError(f"the limit is found exactly for at most {size}; give --sweeps K for value iteration")
    if policy is None:
        utilities, best = _optimal(model)
    else:
        utilities = evaluate_policy(process, policy)
        best = best_policy(process, utilities)
    kind = "policy" if policy else "grid" if model.grid else "mdp"
    return Solved(
        kind, _facts(model, utilities, best), notes, partial(_explain_limit, problem, utilities, best)
    )


def _optimal(model: Model) -> tuple[_Utilities, _Actions]:
    best = optimum(model.process)
    # Where waiting is free, a move that never gets anywhere ties with one that does.
    if model.grid and model.process.discount == 1 and not model.reward:
        return best.utilities, {cell: [action] for cell, action in best.policy.items()}
    return best.utilities, best.actions


def solve_sweeps(problem: Problem, sweeps: int, all_zero: bool = False) -> Solved:
    """With `all_zero`, the terminals start at 0 whatever the conventions say."""
    model, policy, notes = problem
    if not model.grid and sweeps > (most := MOST_SWEPT // len(model.process.rows)):
        raise KiaiError(
            f"a process of this size takes at most {most:,} sweeps; without --sweeps you get the limit"
        )
    all_zero = all_zero or model.on_transition
    start = dict.fromkeys(model.process.states if all_zero else model.process.free, ZERO)
    tables = value_iteration(model.process.following(policy) if policy else model.process, start, sweeps)
    best = best_policy(model.process, tables[-1])
    explain = partial(_explain_sweeps, problem, tables, best, all_zero)
    return Solved("policy" if policy else "sweeps", _facts(model, tables[-1], best), notes, explain)


def _facts(model: Model, utilities: _Utilities, best: _Actions) -> dict[str, Any]:
    process, grid = model.process, model.grid
    q = {x: {a: q_value(process, utilities, x, a) for a in process.actions(x)} for x in process.free}
    facts: dict[str, Mapping[Any, Any]] = {"utilities": utilities, "policy": best, "q": q}
    if not grid:
        return facts
    rows = [[(x, y) for x in range(1, grid.columns + 1)] for y in range(grid.rows, 0, -1)]
    return {name: [[table.get(cell) for cell in row] for row in rows] for name, table in facts.items()}


class _Teller:
    """The passages about one problem, in a voice that has the words of the exercise on value iteration."""

    def __init__(self, problem: Problem, language: str) -> None:
        self.model = model = problem.model
        words = [labels("updates"), FOUR_BY_THREE[0].words] if model.grid else [labels("updates")]
        self.voice = Voice(
            language, sections.of_exercise(language, "value-iteration"), glossary_of(words, language)
        )
        self.policy = problem.policy
        self.facts = {"model": model, "c": model.conventions, "follows": problem.policy is not None}

    def tell(self, section: str, **facts: Any) -> Passage:
        return self.voice.passage(section, **self.facts, **facts)

    def problem(self) -> Iterator[Block]:
        """The world, and the policy that is to be evaluated in it."""
        yield from self.tell("solve-world", is_shown=self.is_shown())
        if not self.policy:
            return
        process = self.model.process
        if self.policy == uniform_policy(process):
            yield from self.tell("solve-uniform")
        elif len(process.free) <= MOST_LISTED:
            rows = [(x, action, share) for x in process.free for action, share in self.policy[x].items()]
            yield from self.tell("solve-given-policy", rows=rows)

    def is_shown(self) -> bool:
        if grid := self.model.grid:
            return grid.columns <= _SHOWN_COLUMNS and grid.rows <= _SHOWN_ROWS
        return len(self.model.process.rows) <= _SHOWN_OUTCOMES

    def values(self, utilities: _Utilities, best: _Actions) -> Iterator[Block]:
        """A figure of a large grid is too small to read, so that is listed some columns at a time."""
        if not (grid := self.model.grid):
            states = list(utilities)[:MOST_LISTED]
            yield from self.tell(
                "solve-states", rows=[(x, shown(utilities[x]), ", ".join(best.get(x, ()))) for x in states]
            )
            yield from self.tell("solve-some-states", shown=len(states), every=len(utilities))
            return
        figure = grid_figure.depict(self.voice, grid, values=utilities, policy=best)
        table = figure.as_text[0]
        if self.is_shown() or not isinstance(table, Table):
            yield figure
            return
        for start in range(1, grid.columns + 1, _LISTED_COLUMNS):
            header, *rows = (
                (row[0], *row[start : start + _LISTED_COLUMNS]) for row in (table.header, *table.rows)
            )
            yield Table(header, tuple(rows))


def _explain_limit(problem: Problem, utilities: _Utilities, best: _Actions, language: str) -> Iterator[Block]:
    teller, model, free = _Teller(problem, language), problem.model, problem.model.process.free
    yield from teller.problem()
    yield heading(teller.voice, "result")
    yield from teller.tell("solve-policy" if problem.policy else "solve-limit")
    yield from teller.values(utilities, best)
    states = free if len(free) <= _MOST_CHECKED else free[: _MOST_CHECKED // 4]
    actions = list(dict.fromkeys(action for x in states for action in model.process.actions(x)))
    if len(actions) > _MOST_ACTIONS or not _has_short_sums(model):
        return
    exact = all(len(str(utilities[x])) <= _LONGEST_EXACT for x in states)

    def row(state: Any) -> Iterator[object]:
        yield state
        for action in actions:
            is_possible = action in model.process.actions(state)
            yield (
                shown(model.score_of(utilities, state, action), action in best[state]) if is_possible else "–"
            )
        if exact:
            yield str(utilities[state]).replace("-", "−")

    yield heading(teller.voice, "check")
    yield from teller.tell(
        "solve-check", actions=actions, rows=map(row, states), exact=exact, is_all=states is free
    )
    if not problem.policy:
        yield from worked_out(_equations(model, utilities, {x: best[x][0] for x in states}), teller.voice)


def _has_short_sums(model: Model) -> bool:
    return all(
        len(ways) <= _MOST_ACTIONS and max(map(len, ways.values())) <= _MOST_TERMS
        for ways in model.process.transitions.values()
    )


def _equations(model: Model, utilities: _Utilities, actions: Mapping[Any, str]) -> Work:
    work = Work()
    reached = dict.fromkeys(x.after for state, a in actions.items() for x in model.process.outcomes(state, a))
    # As steps without a line, the utilities are printed to as many decimals as the equations need.
    known = {state: work.step("", model.label(state), utilities[state]) for state in reached}
    work.lines.clear()
    for state, action in actions.items():
        work.step(
            "solve-equation",
            model.label(state),
            model.backed_up(state, model.score(state, action, known)),
            rule="",
        )
    return work


def _explain_sweeps(
    problem: Problem, tables: Sequence[_Utilities], best: _Actions, all_zero: bool, language: str
) -> Iterator[Block]:
    teller, model, last = _Teller(problem, language), problem.model, len(tables) - 1
    yield from teller.problem()
    yield heading(teller.voice, "working")
    yield from teller.tell("solve-start", all_zero=all_zero)
    worked = 0
    if not problem.policy:
        if _has_short_sums(model):
            worked = min(last, _MOST_WORKED_SWEEPS, _MOST_UPDATES // len(model.process.free))
        yield from worked_out(_updates(model, tables, worked), teller.voice, p=model)
        if worked < last:
            yield from teller.tell("solve-sweeps-shortened", worked=worked)
    for sweep in range(max(1, worked), last)[: _MOST_STATES_SHOWN // len(tables[0])]:
        yield from teller.tell("solve-after-sweep", sweep=sweep)
        yield from teller.values(tables[sweep], {})
    yield heading(teller.voice, "result")
    change = max(abs(tables[-1][state] - tables[-2][state]) for state in tables[0])
    yield from teller.tell("solve-swept", sweeps=last, change=shown(change))
    yield from teller.values(tables[-1], best)


def _updates(model: Model, tables: Sequence[_Utilities], count: int) -> Work:
    work = Work()
    model.introduce(work)
    work.say("sweep", sweep=1, is_idle=False)
    sweeps = Sweeps(work, model, tables[0], max(1, count))
    for sweep in range(1, count + 1):
        if sweep > 1:
            work.say("sweep", sweep=sweep, before=tables[sweep - 1])
        for state in model.process.free:
            sweeps.ask(sweep, state, False)
    return work
