"""Drawing and answering the exercises on learning, for their tests."""

import math

from kiai_engine.exercise import draw
from tests.languages import mark_in


def variants(exercise, form, count=15):
    return [draw(exercise, f"oracle/{n}", {"form": form}) for n in range(count)]


def marks(drawn, answers, language="en"):
    """A float is typed with four decimals."""
    return mark_in(language, drawn.variant, [f"{x:.4f}" if isinstance(x, float) else str(x) for x in answers])


def verdicts(drawn, answers, language="en"):
    """A named slip stands for its verdict."""
    return [result.slip or result.verdict for result in marks(drawn, answers, language)]


def earns_all(drawn, answers):
    return set(verdicts(drawn, answers)) <= {"correct", "rounded"}


def bits(weights):
    weights = [weight for weight in weights if weight]
    return math.log2(sum(weights)) - sum(weight * math.log2(weight) for weight in weights) / sum(weights)
