"""The options that the exercises on grid worlds share."""

from exercises.scenarios.grids import SCENARIOS
from kiai_engine.derivation import ANY, PROBABILITY
from kiai_engine.exercise import Option

# A discount of 1, a rate of a half and a small reward each hide a slip.
GRID_OPTIONS = {
    "scenario": Option("The story", SCENARIOS),
    "gamma": Option.number("The discount factor", "0.7 0.75 0.8 0.9", PROBABILITY),
    "reward": Option.number(
        "The reward in each non-terminal state", "-0.04 -0.05 -0.06 -0.08 -0.1 -0.12 -0.2", ANY
    ),
}
ALPHA = Option.number("The learning rate", "0.2 0.25 0.3 0.4 0.6 0.7", PROBABILITY)
