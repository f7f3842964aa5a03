"""Stories about one variable with several outcomes, in which any distribution makes sense."""

import random
from dataclasses import dataclass
from itertools import pairwise

from exercises.scenarios.base import Scenario
from templates.words import Words


@dataclass(frozen=True)
class SourceScenario(Scenario):
    variable: str
    """What X is."""
    outcomes: tuple[str, ...]
    """One word each, because students type them."""
    places: tuple[str, ...]
    """Where X has been observed."""


def _scenario(id: str) -> SourceScenario:
    words = Words("stories/sources", id)
    return SourceScenario(words, words.text("variable"), words.names("outcomes"), words.names("places"))


def draw_parts(rng: random.Random, total: int, count: int) -> list[int]:
    """Whole numbers above 0 that add up to the total."""
    cuts = sorted(rng.sample(range(1, total), count - 1))
    return [high - low for low, high in pairwise([0, *cuts, total])]


SCENARIOS = tuple(
    map(_scenario, ("drinks", "birds", "travel", "ice-cream", "help-desk", "audio-tour", "fish", "books"))
)
COINS = _scenario("coins")
LETTERS = _scenario("letters")
LECTURE_WEIGHTS = {"A": 4, "B": 2, "C": 1, "D": 1}
