"""Choices about drawn situations: arrows from a story, what makes a network, hardness and the choice of
method, deterministic nodes, the assumptions of noisy-OR, and why causal knowledge is the more stable.
"""

from exercises.bayes import bayes_concepts_situations as families
from exercises.scenarios import causes, networks
from exercises.scenarios.situations import Quiz, draw_quiz, solve_quiz
from kiai_engine.exercise import Draw, Exercise, Option

GRAPHS = (families.arrows, families.network, families.hardness, families.method)
TABLES = (families.table, families.assumptions, families.stability, families.deterministic)

# The story of the mail filter says that one cause is enough, and some situations suppose otherwise.
CAUSES = tuple(scenario for scenario in causes.SCENARIOS if scenario.id != "mail-filter")


def draw(rng: Draw) -> Quiz:
    form = rng.option("form")
    if form == "graphs":
        return draw_quiz(rng, form, rng.choice(networks.SCENARIOS), GRAPHS)
    return draw_quiz(rng, form, rng.choice(CAUSES), TABLES)


EXERCISE = Exercise(
    "bayes-concepts",
    minutes=8,
    draw=draw,
    solve=solve_quiz,
    options={"form": Option("The arrows of a network, or its numbers", ("graphs", "tables"))},
)
