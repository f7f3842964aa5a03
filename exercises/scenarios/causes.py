"""Stories in which several causes can each bring about one effect: noisy-OR.

A story does not list its causes, nor say whether they are the only ones. So it holds for any subset of
them, with or without a leak.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from exercises.scenarios.base import Scenario
from templates.words import Words


@dataclass(frozen=True)
class CauseScenario(Scenario):
    effect: str
    causes: tuple[str, ...]
    names: Mapping[str, str]
    """The English name of each letter."""


def _scenario(id: str, letters: str) -> CauseScenario:
    """The last letter is the effect."""
    words = Words("stories/causes", id)
    names = dict(zip(letters, words.names("names"), strict=True))
    return CauseScenario(words, letters[-1], tuple(letters[:-1]), names)


SCENARIOS = (
    _scenario("headache", "SWNCH"),
    _scenario("bus", "SDMAB"),
    _scenario("smoke-alarm", "SGBWA"),
    _scenario("crash", "UHVDC"),
    _scenario("baby", "HNSWB"),
    _scenario("dog", "DJSMB"),
    _scenario("mail-filter", "HWZNQ"),
    _scenario("harvest", "DHNSM"),
    _scenario("allergy", "NMESA"),
)

FEVER = _scenario("fever", "VGMK")

WET_GRASS = _scenario("wet-grass", "SRW")
