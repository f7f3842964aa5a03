"""Small decision processes with a story. One action is cautious and one bold; the draw decides which pays."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from exercises.scenarios.base import Scenario
from kiai_engine.exact import Rational
from kiai_engine.mdp.process import Process
from templates.words import Words

_DISCOUNTS = ("0.7", "0.8", "0.9")


class Move(NamedTuple):
    """An action leads to `hoped` with a probability of so many tenths, and else to `otherwise`."""

    hoped: str
    tenths: tuple[int, ...]
    otherwise: str


@dataclass(frozen=True)
class ProcessScenario(Scenario):
    rewards: Mapping[str, Sequence[int]]
    """What R(s) is drawn from, with the states from worst to best, spelt as in the English story."""
    moves: Mapping[str, tuple[Move, Move]]
    """What each action does in each state that is not a terminal."""
    tempting: int = 1
    """The place of the action that can look best by the rewards alone, and still lose in the longer run."""

    @property
    def actions(self) -> tuple[str, ...]:
        """The cautious one, and the bold one."""
        return self.words.names("actions")


def draw_process(rng: random.Random, scenario: ProcessScenario) -> Process[str]:
    """Rewards are whole, different and not 0. Probabilities are tenths, and not 0.5."""

    def chances(move: Move) -> dict[str, Rational]:
        chance = Rational(rng.choice(move.tenths), 10)
        return {move.hoped: chance, move.otherwise: 1 - chance}

    rewards = {state: rng.choice(options) for state, options in scenario.rewards.items()}
    transitions = {
        state: dict(zip(scenario.actions, map(chances, moves), strict=True))
        for state, moves in scenario.moves.items()
    }
    return Process.of(rewards, transitions, rng.choice(_DISCOUNTS))


OWN = ProcessScenario(Words("stories/processes", "own"), {}, {})
"""The scenario of an instructor's process or episodes, which bring their own states and actions."""

SCENARIOS = (
    ProcessScenario(
        Words("stories/processes", "band"),
        {"unknown": (1, 2), "known": (3, 4, 5), "famous": (7, 8, 9)},
        {
            "unknown": (Move("known", (4, 6, 7), "unknown"), Move("famous", (2, 3, 4), "unknown")),
            "known": (Move("famous", (2, 3, 4), "known"), Move("famous", (4, 6, 7), "unknown")),
            "famous": (Move("famous", (4, 6, 7), "known"), Move("famous", (6, 7, 8, 9), "unknown")),
        },
    ),
    ProcessScenario(
        Words("stories/processes", "cyclist"),
        {"dropped": (-3, -2, -1), "bunch": (1, 2), "front": (6, 7, 8, 9)},
        {
            "bunch": (Move("front", (1, 2, 3), "bunch"), Move("front", (6, 7, 8), "dropped")),
            "front": (Move("front", (2, 3, 4, 6), "bunch"), Move("front", (7, 8, 9), "dropped")),
        },
    ),
    ProcessScenario(
        Words("stories/processes", "climber"),
        {"injured": (-9, -8, -7, -6), "camp": (-1,), "ridge": (-3, -2), "summit": (10, 12, 15, 20)},
        {
            "camp": (Move("ridge", (3, 4, 6), "camp"), Move("ridge", (7, 8, 9), "injured")),
            "ridge": (Move("summit", (3, 4, 6), "ridge"), Move("summit", (6, 7, 8), "injured")),
        },
        tempting=0,
    ),
    ProcessScenario(
        Words("stories/processes", "orchid"),
        {"dead": (-6, -5, -4), "limp": (-2, -1), "green": (1, 2, 3), "blooming": (5, 6, 8)},
        {
            "limp": (Move("green", (2, 3, 4), "limp"), Move("green", (6, 7, 8, 9), "dead")),
            "green": (Move("blooming", (1, 2, 3), "green"), Move("blooming", (4, 6, 7), "limp")),
            "blooming": (Move("blooming", (3, 4, 6, 7), "green"), Move("blooming", (6, 7, 8, 9), "limp")),
        },
    ),
    ProcessScenario(
        Words("stories/processes", "customer"),
        {"gone": (-3, -2, -1), "casual": (1, 2), "regular": (3, 4, 5), "loyal": (7, 8, 9)},
        {
            "casual": (Move("regular", (1, 2, 3, 4), "casual"), Move("regular", (7, 8, 9), "gone")),
            "regular": (Move("loyal", (1, 2, 3), "regular"), Move("loyal", (4, 6, 7), "casual")),
            "loyal": (Move("loyal", (4, 6, 7), "regular"), Move("loyal", (6, 7, 8, 9), "casual")),
        },
    ),
    ProcessScenario(
        Words("stories/processes", "rally"),
        {"lost": (-8, -6, -5), "defence": (-2, -1), "attack": (1, 2), "won": (7, 9, 10)},
        {
            "defence": (Move("attack", (2, 3, 4), "defence"), Move("attack", (6, 7, 8), "lost")),
            "attack": (Move("won", (3, 4, 6), "defence"), Move("won", (6, 7, 8), "lost")),
        },
        tempting=0,
    ),
)
