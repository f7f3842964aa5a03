"""The calculator through which a solver reads, reckons and writes, so that it can play any student."""

import math
import operator
from collections import defaultdict
from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

UNKNOWN = math.nan
"""A number that the student cannot get at. As an answer it is left blank."""
FLOAT_NOISE = 1e-9


def to_places(value, places, lift=0.5):
    """Rounds half away from zero, or cuts off if `lift` is 0."""
    if math.isnan(value):
        return value
    return math.copysign(math.floor(abs(value) * 10**places + lift + FLOAT_NOISE), value) / 10**places


def sheet_places(value):
    """The sheet asks for at least 3 decimals and 2 significant figures."""
    return max(3, 1 - math.floor(math.log10(abs(value)))) if abs(value) > 1e-12 else 3


def unrounded(value):
    return value


def by_the_rule(value):
    return to_places(value, sheet_places(value))


def cut_off(value):
    return to_places(value, sheet_places(value), lift=0)


def two_decimals(value):
    return to_places(value, 2)


def typed(answer):
    if isinstance(answer, str):
        return answer
    return "" if math.isnan(answer) else f"{round(answer, 12) + 0.0:.12f}".rstrip("0").rstrip(".")


def divide(top, bottom):
    return top / bottom if bottom else UNKNOWN


class Habit(NamedTuple):
    """How a student rounds the result of each operation, an answer, and an answer that is used again."""

    step: Callable = unrounded
    written: Callable = unrounded
    reused: Callable = unrounded


class Change(NamedTuple):
    """One thing that a student gets wrong."""

    kind: str
    """One of given, rows, tally, count, operation and answer."""
    place: Any
    """The name of a given, and otherwise how many of its kind came before."""
    right: Any
    used: Any


class Calculator:
    """One student's pass through one exercise. It logs in `met` each place at which they could go wrong."""

    def __init__(self, habit, rng, routes=None, change=None):
        self.habit = habit
        self.rng = rng
        self.routes = {} if routes is None else routes
        self.change = change
        self.met = defaultdict(dict)
        self.answers = []

    def meet(self, kind, value, place=None):
        if place is None:
            place = len(self.met[kind])
        self.met[kind][place] = value
        if self.change and (self.change.kind, self.change.place) == (kind, place):
            return self.change.used
        return value

    def route(self, decision, *routes):
        """The route that this student takes whenever this decision comes up."""
        if decision not in self.routes:
            self.routes[decision] = self.rng.choice(routes)
        return self.routes[decision]

    def given(self, name, value):
        return self.meet("given", float(value), name)

    def rows(self, rows):
        return self.meet("rows", rows)

    def tally(self, counts):
        """How some examples are divided over classes or branches."""
        return self.meet("tally", tuple(counts))

    def count(self, number):
        return self.meet("count", number)

    def operate(self, operation, left, right):
        return self.habit.step(self.meet("operation", operation)(left, right))

    def plus(self, *terms):
        return reduce(lambda total, term: self.operate(operator.add, total, term), terms)

    def times(self, *factors):
        return reduce(lambda product, factor: self.operate(operator.mul, product, factor), factors)

    def minus(self, left, right):
        return self.operate(operator.sub, left, right)

    def over(self, top, bottom):
        return self.operate(divide, top, bottom)

    def power(self, base, exponent):
        return self.habit.step(base**exponent)

    def log(self, value, base):
        return self.habit.step(math.log(value, base)) if value > 0 else UNKNOWN

    def highest(self, values):
        values = list(values)
        return UNKNOWN if any(map(math.isnan, values)) else max(values)

    def write(self, value):
        """Answers with a number, and returns the number that the student goes on with."""
        written = self.habit.written(value)
        answer = self.meet("answer", written, len(self.answers))
        self.answers.append(answer)
        return self.habit.reused(value) if answer == written else answer

    def state(self, text, choices=()):
        """Answers in words, which take no arithmetic."""
        assert not choices or text in choices
        self.answers.append(text)

    def choose(self, scores):
        """Answers with the option that is highest by the student's own numbers."""
        stuck = math.isnan(self.highest(scores.values()))
        self.answers.append("" if stuck else max(scores, key=scores.get))


class Farmer(Calculator):
    """Reads no data. Invents each answer that needs some, and works out those that follow from answers."""

    def __init__(self, habit, rng, invent):
        super().__init__(habit, rng)
        self.invent = invent

    def given(self, _name, _value):
        return UNKNOWN

    def tally(self, counts):
        return tuple(UNKNOWN for _ in counts)

    def count(self, _number):
        return UNKNOWN

    def write(self, value):
        return super().write(self.invent(self.rng) if math.isnan(value) else value)

    def state(self, _text, choices=()):
        self.answers.append(self.rng.choice(choices) if choices else "")

    def choose(self, scores):
        super().choose(scores)
        self.answers[-1] = self.answers[-1] or self.rng.choice(list(scores))
