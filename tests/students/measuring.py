"""Marks the students' attempts, and counts how far the marks lie from fair ones."""

import math
from fractions import Fraction
from random import Random
from statistics import fmean
from typing import NamedTuple

from grader.ladder import mark
from tests.students.behaviours import STUDENTS, Student
from tests.students.calculator import typed
from tests.students.question import SOLVERS, Question


class Outcome(NamedTuple):
    """One student's marked exercise. Points are shares of the exercise."""

    exercise: str
    student: Student
    earned: float
    fair: float
    reviews: int
    misdiagnosed: bool | None
    """None where a named slip may be true, or where the student made no error."""
    pointed_at: bool | None
    """None where the feedback need not find the error."""


class Figures(NamedTuple):
    """Means over attempts, in percent. A figure is None if it applies to none of them."""

    attempts: int
    earned: float | None
    loss: float | None
    """Points short of the fair mark. An attempt that got too much does not make up for it."""
    credit: float | None
    """Points above the fair mark."""
    full_marks: float | None
    reviews: float | None
    """Review items per 100 exercises."""
    misdiagnosed: float | None
    """Of the errors that are no wrong method, those for which a slip is stated as sure."""
    pointed_at: float | None


def is_sure_slip(given_mark):
    return bool(given_mark.slip) and not (given_mark.note and given_mark.note.code == "probably")


def points_at(given_mark, change):
    """Whether this mark's note names what the student really did."""
    note = given_mark.note
    if note is None:
        return False
    if change.kind == "given":
        return note.code == "misread" and all(
            math.isclose(Fraction(note.facts[fact].replace("−", "-")), value)
            for fact, value in (("used", change.used), ("printed", change.right))
        )
    return note.code == {"rows": "miscounted", "answer": "digits-swapped"}[change.kind]


def judge(exercise_id, student, attempt, points, marks):
    total = sum(points)
    earned = sum(worth * float(x.credit()) for worth, x in zip(points, marks, strict=True))
    misdiagnosed = pointed_at = None
    accused = any(map(is_sure_slip, marks))
    if student.uses_right_method and (attempt.change or accused or earned < total):
        misdiagnosed = accused
    if student.pointed_at:
        where = [marks[attempt.first]] if attempt.change.kind == "answer" else marks
        pointed_at = any(points_at(x, attempt.change) for x in where)
    reviews = sum(x.review is not None for x in marks)
    return Outcome(
        exercise_id, student, earned / total, attempt.fair / total, reviews, misdiagnosed, pointed_at
    )


def play(exercise_id, variants, seed, final_only, students):
    """Each variant is drawn once, for all students. The one before it is the neighbour's."""
    neighbour = Question(exercise_id, f"{seed}/neighbour", final_only)
    for number in range(variants):
        question = Question(exercise_id, f"{seed}/{number}", final_only)
        marked = {}
        for student in students:
            rng = Random(f"{seed}/{exercise_id}/{number}/{student.name}")
            if attempt := student.attempt(question, neighbour, rng):
                answers = tuple(map(typed, attempt.answers))
                if answers not in marked:
                    marked[answers] = mark(question.variant, answers)
                yield judge(exercise_id, student, attempt, question.points, marked[answers])
        neighbour = question


def percent(values):
    values = [value for value in values if value is not None]
    return 100 * fmean(values) if values else None


class Results(NamedTuple):
    outcomes: list[Outcome]

    def figures(self, who=None, exercise=None):
        """The figures of a group or a student in an exercise. Either may be left out, for all."""
        chosen = [
            x
            for x in self.outcomes
            if who in (None, x.student.group, x.student.name) and exercise in (None, x.exercise)
        ]
        return Figures(
            attempts=len(chosen),
            earned=percent(x.earned for x in chosen),
            loss=percent(max(0, x.fair - x.earned) for x in chosen),
            credit=percent(max(0, x.earned - x.fair) for x in chosen),
            full_marks=percent(math.isclose(x.earned, 1) for x in chosen),
            reviews=percent(x.reviews for x in chosen),
            misdiagnosed=percent(x.misdiagnosed for x in chosen),
            pointed_at=percent(x.pointed_at for x in chosen),
        )

    @property
    def exercises(self):
        return list(dict.fromkeys(x.exercise for x in self.outcomes))


def measure(variants, only=(), seed=0, final_only=False, students=STUDENTS):
    """Plays the students on so many variants of each exercise, or of those in `only`."""
    return Results([x for name in only or SOLVERS for x in play(name, variants, seed, final_only, students)])
