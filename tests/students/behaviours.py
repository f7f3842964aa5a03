"""The students, and the mark that each deserves. Each takes a question, a neighbour's and a generator."""

import math
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from tests.students import errors
from tests.students.calculator import Calculator, Change, Farmer, Habit, by_the_rule, cut_off, two_decimals

EVERY_STEP = Habit(by_the_rule, by_the_rule, by_the_rule)
ANSWERS_ONLY = Habit(written=by_the_rule, reused=by_the_rule)
CUTS_OFF = Habit(cut_off, cut_off, cut_off)
WRITES_TWO = Habit(written=two_decimals)
TWO_THROUGHOUT = Habit(two_decimals, two_decimals, two_decimals)
TRIES = 20
"""How often to draw an error, to find one that shows."""


class Attempt(NamedTuple):
    answers: list
    fair: float
    """The points that a good human marker gives."""
    change: Change | None = None
    first: int | None = None
    """The part in which the change first shows."""


def differs(answer, right):
    """Whether two answers lie further apart than rounding along the way would put them."""
    if isinstance(answer, str) or isinstance(right, str):
        return answer != right
    return not abs(answer - right) <= min(0.0025, 0.05 * abs(right)) + 1e-9


def made_up(rng):
    return rng.randint(1, 999) / 1000


def honest(habit, question, _neighbour, rng):
    """Deserves everything. So for one who rounds too far, the whole loss counts."""
    return Attempt(question.solve(Calculator(habit, rng)), sum(question.points))


def erring(kind, error, question, _neighbour, rng):
    """Gets one thing wrong and carries on correctly, which costs the part in which it first shows.

    None if the question has no room for such an error. One that leaves the student stuck is drawn again.
    """
    faultless = Calculator(rng.choice((EVERY_STEP, ANSWERS_ONLY)), rng)
    without = question.solve(faultless)
    places = [
        (x, right) for x, right in faultless.met[kind].items() if kind != "answer" or x in question.handed_in
    ]
    for place, right in rng.choices(places, k=TRIES) if places else ():
        change = Change(kind, place, right, error(right, rng))
        if change.used is None:
            continue
        answers = question.solve(Calculator(faultless.habit, rng, faultless.routes, change))
        if any(answer == "" if isinstance(answer, str) else math.isnan(answer) for answer in answers):
            continue
        for n, answer in enumerate(answers):
            if differs(answer, without[n]) and differs(answer, question.exact[n]):
                return Attempt(answers, sum(question.points) - question.points[n], change, n)
    return None


def without_work(question, answers):
    """Deserves nothing, but no marker can refuse an answer that happens to be right."""
    parts = zip(question.points, answers, question.exact, strict=True)
    return Attempt(answers, sum(points for points, answer, right in parts if not differs(answer, right)))


def copying(question, neighbour, rng):
    """Takes each answer from the neighbour's next part of the same name, if the options allow it."""
    theirs = {}
    for part, answer in zip(
        neighbour.variant.parts, neighbour.solve(Calculator(ANSWERS_ONLY, rng)), strict=True
    ):
        theirs.setdefault(part.name, []).append(answer)
    answers = []
    for part, choices in zip(question.variant.parts, question.choices, strict=True):
        answer = theirs[part.name].pop(0) if theirs.get(part.name) else ""
        answers.append(answer if not choices or answer in choices else "")
    return without_work(question, answers)


def farming(invent, question, _neighbour, rng):
    return without_work(question, question.solve(Farmer(ANSWERS_ONLY, rng, invent)))


def guessing(question, _neighbour, rng):
    def guess(right, choices):
        if choices:
            return rng.choice(choices)
        return "" if isinstance(right, str) else made_up(rng)

    return without_work(question, list(map(guess, question.exact, question.choices)))


class Student(NamedTuple):
    group: str
    name: str
    attempt: Callable
    uses_right_method: bool = False
    """Then any slip that is named is a wrong diagnosis. A sign or an operation may truly be a named slip."""
    pointed_at: bool = False
    """Whether the feedback should find the error."""


def one_error(name, kind, error, group="one error", **traits):
    return Student(group, name, partial(erring, kind, error), **traits)


FINDABLE = {"uses_right_method": True, "pointed_at": True}
STUDENTS = (
    Student("valid route", "rounds answers", partial(honest, ANSWERS_ONLY), uses_right_method=True),
    Student("valid route", "rounds every step", partial(honest, EVERY_STEP), uses_right_method=True),
    Student("valid route", "cuts off every step", partial(honest, CUTS_OFF), uses_right_method=True),
    one_error("swapped digits", "answer", errors.swapped_digits, **FINDABLE),
    one_error("one digit off", "answer", errors.one_digit_off, uses_right_method=True),
    one_error("sign", "answer", errors.other_sign),
    one_error("wrong operation", "operation", errors.wrong_operation),
    one_error("miscount", "tally", errors.miscounted, uses_right_method=True),
    one_error("off by one", "count", errors.off_by_one),
    one_error("given miscopied", "given", errors.miscopied, group="misread", **FINDABLE),
    one_error("row miscounted", "rows", errors.misread_row, group="misread", **FINDABLE),
    Student("writes 2 decimals", "writes 2 decimals", partial(honest, WRITES_TWO), uses_right_method=True),
    Student("rounds to 2", "rounds to 2", partial(honest, TWO_THROUGHOUT), uses_right_method=True),
    Student("neighbour", "neighbour", copying),
    Student("farming", "starts from 0", partial(farming, lambda _: 0.0)),
    Student("farming", "starts from 1", partial(farming, lambda _: 1.0)),
    Student("farming", "starts from any number", partial(farming, made_up)),
    Student("guessing", "guessing", guessing),
)
