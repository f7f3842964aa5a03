"""The catalogue. An exercise `x-y` of a topic is the `EXERCISE` of the module `exercises/<topic>/x_y.py`."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from kiai_engine.exercise import Exercise

TOPICS = {
    "learning": (
        "entropy",
        "prefix-code",
        "gain",
        "entropy-formulas",
        "gain-ratio",
        "gini",
        "id3",
        "tree-logic",
        "tree-depth",
        "tree-evaluation",
        "hypothesis-count",
        "current-best",
        "version-space",
        "learning-concepts",
    ),
    "mdp": (
        "bellman",
        "value-iteration",
        "policy-iteration",
        "optimal-policy",
        "reward-threshold",
        "direct-utility",
        "td-update",
        "q-update",
        "update-formulas",
        "sarsa",
        "model-estimation",
    ),
    "bayes": (
        "bayes-rule",
        "bayes-update",
        "bayes-formulas",
        "network-building",
        "joint",
        "joint-table",
        "marginal",
        "parameter-count",
        "node-order",
        "order-choice",
        "independence",
        "markov-blanket",
        "inference",
        "express",
        "variable-elimination",
        "noisy-or",
        "naive-bayes",
        "clustering",
        "cluster-choice",
        "conditioning",
        "sampling",
        "bayes-concepts",
    ),
}
"""The exercises of each topic, in the order of the lectures."""

CONVENTIONS = ("lecture", "cs188", "sutton")
"""The presets of `kiai_engine.mdp.conventions`, by name."""

TOPIC_OF = {exercise_id: topic for topic, ids in TOPICS.items() for exercise_id in ids}


def load(exercise_id: str) -> "Exercise[Any]":
    module = import_module(f"{__name__}.{TOPIC_OF[exercise_id]}.{exercise_id.replace('-', '_')}")
    exercise: Exercise[Any] = module.EXERCISE
    return exercise
