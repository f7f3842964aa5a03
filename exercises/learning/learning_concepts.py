"""Choices about drawn situations: kinds of learning, bias, Ockham's razor, generalising, and flawed data."""

from exercises.learning import learning_concepts_situations as families
from exercises.scenarios.situations import Quiz, draw_quiz, solve_quiz
from exercises.scenarios.tables import SCENARIOS
from kiai_engine.exercise import Draw, Exercise, Option

FORMS = {
    "hypotheses": (families.kind, families.bias, families.ockham, families.generalising),
    "data": (families.trouble, families.noise, families.irrelevant, families.missing),
}


def draw(rng: Draw) -> Quiz:
    scenario, form = rng.option("scenario"), rng.option("form")
    return draw_quiz(rng, form, scenario, FORMS[form])


EXERCISE = Exercise(
    "learning-concepts",
    minutes=7,
    draw=draw,
    solve=solve_quiz,
    options={
        "scenario": Option("The story", SCENARIOS),
        "form": Option("Choosing a hypothesis, or trouble with the data", tuple(FORMS)),
    },
)
