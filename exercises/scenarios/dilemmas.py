"""Processes with one state to act in: the first action may stay there, and the second ends at once."""

from exercises.scenarios.processes import Move, ProcessScenario
from templates.words import Words

_SLOW, _LIKELY = (2, 3, 4, 6), (6, 7, 8, 9)

SCENARIOS = (
    ProcessScenario(
        Words("stories/dilemmas", "wait-or-auction"),
        {"poor": (5, 6, 7, 8), "fair": range(12, 18), "listed": (-3, -2, -1), "top": range(20, 29)},
        {"listed": (Move("top", _SLOW, "listed"), Move("fair", (4, 6, 7, 8), "poor"))},
    ),
    ProcessScenario(
        Words("stories/dilemmas", "wait-or-sail"),
        {"aground": range(-14, -5), "offshore": (-4, -3, -2, -1), "harbour": range(15, 31)},
        {"offshore": (Move("harbour", _SLOW, "offshore"), Move("harbour", _LIKELY, "aground"))},
    ),
    ProcessScenario(
        Words("stories/dilemmas", "dab-or-strip"),
        {"ruined": range(-16, -6), "dirty": (-4, -3, -2, -1), "clean": range(14, 29)},
        {"dirty": (Move("clean", _SLOW, "dirty"), Move("clean", _LIKELY, "ruined"))},
    ),
    ProcessScenario(
        Words("stories/dilemmas", "negotiate-or-sue"),
        {"lost": range(-9, -3), "won": range(22, 29), "dispute": (-3, -2, -1), "settled": range(15, 21)},
        {"dispute": (Move("settled", _SLOW, "dispute"), Move("won", (4, 6, 7), "lost"))},
    ),
    ProcessScenario(
        Words("stories/dilemmas", "keep-or-sell"),
        {"wreck": range(-6, 0), "running": range(2, 8), "dealer": range(8, 12), "private": range(13, 20)},
        {"running": (Move("running", _LIKELY, "wreck"), Move("private", _SLOW, "dealer"))},
    ),
    ProcessScenario(
        Words("stories/dilemmas", "pick-or-fell"),
        {"blight": range(-7, 0), "healthy": range(2, 8), "firewood": range(8, 12), "timber": range(14, 23)},
        {"healthy": (Move("healthy", _LIKELY, "blight"), Move("timber", (3, 4, 6, 7), "firewood"))},
    ),
)
