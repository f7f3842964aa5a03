"""Proposing the causes that may lie behind wrong numbers.

Floats make this quick. They only propose: the ladder then marks under each cause, exactly.
"""

import math
import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

from grader.causes import (
    NO_CAUSE,
    Cause,
    HiddenError,
    Interchanged,
    Miscount,
    Misread,
    Source,
    Supposing,
    miscounts,
    sources,
)
from grader.typos import misreadings
from kiai_engine.derivation import Arithmetic, Step
from kiai_engine.exact import Rational
from kiai_engine.expressions import Const, Expr, Ref, Rows
from kiai_engine.rounding import TIGHT, decimals, rounded

_MOST_STARTS = 2
"""The search starts from so many of the first wrong answers."""
_MOST_SOURCES = 40
_MOST_TRIALS = 600
"""How often a step is worked out, at most, from each start."""
_MOST_HITS = 60
"""How many causes that lead to one answer are tried on the others."""
_MOST_PROPOSALS = 3
_SECANT_STEPS = 4
_LARGEST = 10**30
"""Floats would serve badly for numbers beyond this, or nearer to 0 than its inverse."""


class Target(NamedTuple):
    """An answer that lost its marks, and how far from it a calculation may end."""

    step: int
    value: float
    tolerance: float


class Proposal(NamedTuple):
    cause: Cause
    fits: int
    """The number of targets that it seems to explain."""
    freedom: int
    """1 if a value was solved for, so that one answer had to fit."""
    distance: float
    """The distance from those targets, in tolerances."""
    rivals: int
    """How many other values were in the running, within a hundred tolerances of the first target."""


def _entropy(*counts: float) -> float:
    size = math.fsum(counts)
    return -math.fsum(count / size * math.log2(count / size) for count in counts if count)


_FLOATS: Arithmetic[float] = Arithmetic(
    float,
    {
        "+": lambda *terms: math.fsum(terms),
        "-": operator.sub,
        "*": lambda *factors: math.prod(factors),
        "/": operator.truediv,
        "^": math.pow,
        "neg": operator.neg,
        "log2": math.log2,
        "ln": math.log,
        "log10": math.log10,
        "max": max,
        "min": min,
        "entropy": _entropy,
    },
)


def proposals(
    steps: Sequence[Step], answers: Mapping[int, Rational], lost: Mapping[int, Rational], wrong: Sequence[int]
) -> list[Proposal]:
    """The likeliest causes.

    `lost` has the tolerance of each step that lost marks, and `wrong` those of them that nothing explains.
    """
    if any(
        value and not 1 / _LARGEST < abs(value) < _LARGEST for value in (*answers.values(), *lost.values())
    ):
        return []
    known = {step: float(value) for step, value in answers.items()}
    targets = {step: Target(step, known[step], float(tolerance)) for step, tolerance in lost.items()}
    found: dict[Cause, Proposal] = {}
    for start in wrong[:_MOST_STARTS]:
        for proposal in _Search(steps, known, targets[start]).proposals(list(targets.values())):
            found.setdefault(proposal.cause, proposal)
        if any(proposal.fits == len(targets) for proposal in found.values()):
            break
    return sorted(found.values(), key=_rank)[:_MOST_PROPOSALS]


def _rank(proposal: Proposal) -> tuple[int, int, float]:
    return -proposal.fits, proposal.freedom, round(proposal.distance, 6)


def _told_apart(causes: Sequence[Miscount], counts: Sequence[Rows]) -> Iterator[Miscount]:
    """Miscounts that give one answer alike, in each form that may differ in these other counts."""
    column = causes[0].column
    if column is None or not counts:
        yield from causes
        return
    values = dict.fromkeys(marks for rows in counts for name, marks in rows.conditions if name == column)
    for cause in causes:
        unseen = () if cause.taken_for else [x for x in values if not int(x, 2) & cause.row]
        for marks in (*unseen, cause.taken_for):
            yield replace(cause, taken_for=marks)
            if cause is causes[0]:
                yield replace(cause, taken_for=marks, in_totals_only=True)


class _Search:
    """The causes that lead to one wrong answer, from the student's other answers."""

    def __init__(self, steps: Sequence[Step], known: Mapping[int, float], start: Target) -> None:
        self.steps, self.known, self.start = steps, known, start
        self.sources = sources(steps, start.step, known)[:_MOST_SOURCES]
        self.trials = 0
        self.outcomes: set[float] = set()
        self.without_cause = self._trial(NO_CAUSE)

    def proposals(self, targets: Sequence[Target]) -> Iterator[Proposal]:
        others = (x.step for x in targets if x is not self.start)
        elsewhere = [source for step in others for source in sources(self.steps, step, self.known)]
        typical = [*self._misreads(), *self._miscounts(elsewhere), *self._interchanges(elsewhere)]
        window = 100 * self.start.tolerance
        rivals = sum(abs(x - self.start.value) <= window for x in self.outcomes) - 1
        # A value that was solved for explains nothing until other answers confirm it.
        solved = list(self._solved()) if len(targets) > 1 else []
        for causes, freedom in ((typical[:_MOST_HITS], 0), (solved, 1)):
            for cause in causes:
                close = [gap for x in targets if (gap := self._gap(cause, x)) is not None]
                if len(close) > freedom:
                    yield Proposal(cause, len(close), freedom, math.fsum(close), rivals)

    def _gap(self, cause: Cause, target: Target) -> float | None:
        """How many tolerances a cause ends from an answer, along the first route that comes within one."""
        step = self.steps[target.step]
        for route in (step.in_general, *step.via):
            if (gap := abs(self._value(cause, route) - target.value) / target.tolerance) <= 1:
                return gap
        return None

    def _misreads(self) -> Iterator[Cause]:
        givens = [source for source in self.sources if isinstance(source, Const)]
        for given in givens:
            outcome = self._as_function_of(given)
            # Such as the utility of the next cell, or another row of the same table.
            beside = (x.value for x in givens if x.label[0] == given.label[0] and x.value != given.value)
            for used in dict.fromkeys([*misreadings(given.value), *filter(None, beside)]):
                if self._is_hit(outcome(used)):
                    yield Misread(given, used)

    def _interchanges(self, elsewhere: Sequence[Source]) -> Iterator[Cause]:
        """Only other wrong answers can confirm these. The labels of one table differ in their negations."""
        givens = [x for x in dict.fromkeys([*self.sources, *elsewhere]) if isinstance(x, Const)]
        tables: dict[str, list[Const]] = {}
        for given in givens if elsewhere else ():
            table = tables.setdefault(given.label.replace(r"\neg ", ""), [])
            for earlier in table:
                cause = Interchanged(earlier, given)
                if (
                    earlier in self.sources
                    and earlier.value != given.value
                    and self._is_hit(self._trial(cause))
                ):
                    yield cause
            table.append(given)

    def _miscounts(self, elsewhere: Sequence[Source]) -> Iterator[Cause]:
        counts = [source for source in self.sources if isinstance(source, Rows)]
        outcomes = {tuple(map(NO_CAUSE.count, counts)): self.without_cause}
        for causes in islice(miscounts(counts), _MOST_TRIALS):
            effect = tuple(map(causes[0].count, counts))
            if effect not in outcomes:
                outcomes[effect] = self._trial(causes[0])
            if self._is_hit(outcomes[effect]):
                yield from _told_apart(causes, [x for x in elsewhere if isinstance(x, Rows)])

    def _solved(self) -> Iterator[Cause]:
        """The value of each given and each unanswered step from which the answer follows."""
        for source in self.sources:
            if isinstance(source, Const) and (places := decimals(source.value)) is not None:
                used = self._root(partial(Misread, source), float(source.value))
                if used is not None and (cause := self._as_copied(source, used, places)):
                    yield cause
            elif isinstance(source, Ref):
                value = self._root(partial(HiddenError, source.step), self._value(NO_CAUSE, source))
                if value is not None:
                    yield HiddenError(source.step, TIGHT.nearest(value))

    def _as_copied(self, given: Const, root: Rational, places: int) -> Misread | None:
        """The root with the given's own decimals or, as 0.75 may be taken for 0.2, with two for one."""
        for used in (rounded(root, x) for x in ((1, 2) if places == 1 else (places,))):
            cause = Misread(given, used)
            if used != given.value and used * given.value > 0 and self._gap(cause, self.start) is not None:
                return cause
        return None

    def _root(self, cause: Callable[[Rational], Cause], right: float) -> Rational | None:
        """The value at which this cause gives the answer, found by the secant method."""
        earlier, earlier_gap = right, self.without_cause - self.start.value
        x = right + abs(right) / 64 + 1e-6
        for _ in range(_SECANT_STEPS):
            if not abs(x) < _LARGEST:
                break
            gap = self._trial(cause(Rational(x))) - self.start.value
            if abs(gap) < self.start.tolerance / 10:
                return Rational(x)
            if gap == earlier_gap:
                break
            x, earlier, earlier_gap = x - gap * (x - earlier) / (gap - earlier_gap), x, gap
        return None

    def _as_function_of(self, given: Const) -> Callable[[Rational], float]:
        """Most steps are linear in a given, and then two trials do for all its misreadings."""
        tried = given.value / 2, given.value + 1, *misreadings(given.value)
        low, high = min(tried), max(tried)

        def outcome(used: Rational) -> float:
            return self._trial(Misread(given, used))

        at_low, at_high = outcome(low), outcome(high)
        slope, origin = (at_high - at_low) / float(high - low), float(low)

        def line(used: Rational) -> float:
            return at_low + slope * (float(used) - origin)

        return line if math.isclose(line(given.value), self.without_cause, abs_tol=1e-12) else outcome

    def _is_hit(self, outcome: float) -> bool:
        self.outcomes.add(outcome)
        return abs(outcome - self.start.value) <= self.start.tolerance

    def _trial(self, cause: Cause) -> float:
        self.trials += 1
        route = self.steps[self.start.step].in_general
        return self._value(cause, route) if self.trials <= _MOST_TRIALS else math.nan

    def _value(self, cause: Cause, route: Expr) -> float:
        try:
            return Supposing(self.steps, _FLOATS, cause, self.known).of(route)
        except (ArithmeticError, ValueError):
            return math.nan
