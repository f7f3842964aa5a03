"""Mitchell's EnjoySport (Machine Learning, 1997, chapter 2) as the exercise on version spaces."""

from exercises.learning.version_space import EXERCISE, Params
from exercises.scenarios.tables import TableScenario
from kiai_engine.exercise import example
from kiai_engine.glossary import OwnGlossary
from kiai_engine.learning.table import Table
from tests.kiai_engine.learning.test_version_space import DAYS, SPORT

S2 = "(sunny, warm, ?, strong, warm, same)"
G3 = "(sunny,?,?,?,?,?), (?,warm,?,?,?,?), (?,?,?,?,?,same)"
S4 = "(sunny, warm, ?, strong, ?, ?)"
G4 = "(sunny,?,?,?,?,?), (?,warm,?,?,?,?)"


def sport(form):
    words = OwnGlossary({"nl": {"sunny": "zonnig"}})
    scenario = TableScenario(words, "day", "days", "enjoy", own_story="Days for sport.")
    table = Table(SPORT | {"enjoy": ("yes", "no")}, "enjoy", DAYS.rows)
    new = dict(zip(SPORT, ["sunny", "cold", "normal", "strong", "warm", "same"], strict=True))
    return example(EXERCISE, Params(scenario, form, table, (new,)))
