"""What can be behind several wrong answers at once, and the derivation as it then runs."""

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import ClassVar, TypeAlias, TypeVar

from grader.notes import Note
from kiai_engine.derivation import Arithmetic, Evaluation, Step
from kiai_engine.exact import Rational
from kiai_engine.expressions import Const, Expr, Op, Ref, Rows, steps_in
from kiai_engine.grouping import grouped
from kiai_engine.rounding import LOOSE, Precision, decimal

T = TypeVar("T")
Source: TypeAlias = Const | Rows | Ref
"""A given, a count or an unanswered step."""

_MOST_ROWS = 200


class Cause:
    """One thing that a student did otherwise. This base class changes nothing."""

    precision: ClassVar[Precision] = LOOSE

    def given(self, given: Const) -> Rational:
        return given.value

    def count(self, rows: Rows) -> int:
        return rows.members().bit_count()

    def values(self) -> dict[int, Rational]:
        """The steps that come out otherwise, whatever goes into them."""
        return {}

    def note(self) -> Note | None:
        """What the student reads at the part that pays for it."""
        return None


@dataclass(frozen=True)
class Misread(Cause):
    """One given was taken for another number."""

    printed: Const
    used: Rational

    def given(self, given: Const) -> Rational:
        is_it = given.value == self.printed.value and _name_one_thing(given.label, self.printed.label)
        return self.used if is_it else given.value

    def note(self) -> Note:
        numbers = {"used": decimal(self.used), "printed": decimal(self.printed.value)}
        return Note("misread", {"given": self.printed.label, **numbers, "confirmed": "yes"})


def _name_one_thing(label: str, other: str) -> bool:
    """A rule calls R(s) what another line calls by its state."""
    if not label or label == other:
        return bool(label)
    return f"{label.partition('(')[0]}(s)" == other or f"{other.partition('(')[0]}(s)" == label


@dataclass(frozen=True)
class Interchanged(Cause):
    """Two entries of one table were each taken for the other."""

    one: Const
    other: Const

    def given(self, given: Const) -> Rational:
        return (self.other if given == self.one else self.one if given == self.other else given).value

    def note(self) -> Note:
        return Note("interchanged", {"given": self.one.label, "other": self.other.label, "confirmed": "yes"})


@dataclass(frozen=True)
class Miscount(Cause):
    """One row of the table was skipped or counted twice, or one of its cells was taken for another value."""

    row: int
    """Its bit."""
    column: str | None = None
    taken_for: str = ""
    """The marks of the rows that have that other value. Empty for a value that is not counted."""
    in_totals_only: bool = False
    """Whether the row is counted rightly wherever another column matters too."""
    twice: bool = False

    def count(self, rows: Rows) -> int:
        if self.in_totals_only and sum(bool(column) for column, _ in rows.conditions) > 1:
            return super().count(rows)
        others = (rows.members() & ~self.row).bit_count()
        if self.column is None:
            return others + 2 if self.twice and rows.members() & self.row else others
        for column, marks in rows.conditions:
            if not (marks == self.taken_for if column == self.column else int(marks, 2) & self.row):
                return others
        return others + 1

    def note(self) -> Note:
        return Note("miscounted", {"confirmed": "yes"})


@dataclass(frozen=True)
class HiddenError(Cause):
    """A value that is not asked came out wrong."""

    step: int
    value: Rational

    def values(self) -> dict[int, Rational]:
        return {self.step: self.value}

    def note(self) -> Note:
        return Note("hidden-error")


class TwoDecimals(Cause):
    """Everything was rounded to two decimals, perhaps also on the way."""

    precision = Precision(decimals=2, digits=0)


NO_CAUSE = Cause()


class Supposing(Evaluation[T]):
    """The steps worked out from the question's own givens, as a student with this cause has them."""

    def __init__(
        self,
        steps: Sequence[Step],
        arithmetic: Arithmetic[T],
        cause: Cause,
        known: Mapping[int, T],
        changes: Mapping[int, Expr] | None = None,
    ) -> None:
        super().__init__(steps, arithmetic, known, changes)
        self.cause = cause
        for step, value in cause.values().items():
            self.known[step] = self._number(value)

    def afresh(self, step: int) -> T:
        return self.of(self.changes.get(step, self.steps[step].in_general))

    def of(self, expr: Expr) -> T:
        if type(expr) is Op:
            return self._operators[expr.operator](*map(self.of, expr.operands))
        if type(expr) is Ref:
            return self[expr.step]
        assert type(expr) is Const
        if expr.origin is None:
            return self._number(self.cause.given(expr))
        if isinstance(expr.origin, Rows):
            return self._number(Rational(self.cause.count(expr.origin)))
        return self.of(expr.origin)


def feeding(steps: Sequence[Step], start: Iterable[int], stop: Container[int]) -> set[int]:
    """The steps that feed these along any route. Those in `stop` are included, but not what feeds them."""
    found: set[int] = set()
    waiting = list(start)
    while waiting:
        step = steps[waiting.pop()]
        others = step.via if step.general is None else (step.general, *step.via)
        for earlier in chain(step.uses, *map(steps_in, others)):
            if earlier not in found:
                found.add(earlier)
                if earlier not in stop:
                    waiting.append(earlier)
    return found


def sources(steps: Sequence[Step], step: int, answered: Container[int]) -> list[Source]:
    """The givens, counts and unanswered steps that a step is worked out from, each once."""
    found: dict[Source, None] = {}
    nodes: list[Expr | Rows] = [steps[step].in_general]
    for node in nodes:
        if type(node) is Op:
            nodes += node.operands
        elif type(node) is Ref:
            if node.step not in answered and node not in found:
                found[node] = None
                nodes.append(steps[node.step].in_general)
        elif type(node) is Const and node.origin is not None:
            nodes.append(node.origin)
        elif type(node) is Rows or (type(node) is Const and node.label):
            found[node] = None
    return list(found)


def miscounts(counts: Sequence[Rows]) -> Iterator[list[Miscount]]:
    """Each way to misread one row. Those in one list differ in the row, and do the same to these counts."""
    values = {pair: int(pair[1], 2) for rows in counts for pair in rows.conditions}
    size = min(max((len(marks) for _, marks in values), default=0), _MOST_ROWS)
    bits = (1 << place for place in range(size))
    alike = grouped(bits, lambda row: tuple([bool(members & row) for members in values.values()]))
    for rows in alike.values():
        yield [Miscount(row) for row in rows]
        yield [Miscount(row, twice=True) for row in rows]
        for (column, marks), members in values.items():
            if column or not members & rows[0]:  # without a column, the marks say which rows take part
                yield [Miscount(row, column, "" if members & rows[0] else marks) for row in rows]
