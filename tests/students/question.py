"""A drawn exercise as a student sees it. Only this module and `measuring` call kiai."""

from collections.abc import Mapping
from random import Random
from typing import NamedTuple

import exercises
from kiai_engine.exercise import draw
from tests.students import bayes, learning, mdp
from tests.students.calculator import Calculator, Habit

SOLVERS = {
    "entropy": learning.entropy,
    "gain": learning.gain,
    "gain-ratio": learning.gain_ratio,
    "naive-bayes": learning.naive_bayes,
    "bayes-rule": bayes.bayes_rule,
    "joint": bayes.joint,
    "inference": bayes.inference,
    "markov-blanket": bayes.markov_blanket,
    "noisy-or": bayes.noisy_or,
    "bellman": mdp.bellman,
    "value-iteration": mdp.value_iteration,
    "td-update": mdp.td_update,
    "q-update": mdp.q_update,
    "direct-utility": mdp.direct_utility,
}
"""Each takes the question's data, all that its full form asks, and a calculator to answer on, in order."""


class Ask(NamedTuple):
    name: str
    facts: Mapping
    label: str
    """The printed symbol of a number that is asked."""


class Question:
    """One variant. A final-only one is worked in full as well, and only its own parts are handed in."""

    def __init__(self, exercise_id, seed, final_only=False):
        drawn = draw(exercises.load(exercise_id), seed, final_only=final_only)
        self.solver = SOLVERS[exercise_id]
        self.params = drawn.params
        self.variant = drawn.variant
        lines = [line for line in drawn.work.lines if line.ask]
        self.asked = [
            Ask(line.name, line.facts, "" if line.step is None else drawn.variant.steps[line.step].label)
            for line in lines
        ]
        self.handed_in = [n for n, line in enumerate(lines) if line.ask == "final" or not final_only]
        self.handed_in = self.handed_in or [len(lines) - 1]
        assert [lines[n].name for n in self.handed_in] == [part.name for part in self.variant.parts]
        self.points = [float(part.points) for part in self.variant.parts]
        self.choices = [lines[n].facts.get("choices", ()) for n in self.handed_in]
        self.exact = self.solve(Calculator(Habit(), Random(0)))

    def solve(self, calculator):
        """An answer for each part: a number, or text."""
        self.solver(self.params, self.asked, calculator)
        assert len(calculator.answers) == len(self.asked)
        return [calculator.answers[n] for n in self.handed_in]
