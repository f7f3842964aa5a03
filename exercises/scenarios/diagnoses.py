"""Stories for Bayes' rule: a sign, a rare cause of it, and a rival cause."""

from dataclasses import dataclass
from typing import NamedTuple

from exercises.scenarios.base import Scenario
from templates.words import Words


class Claim(NamedTuple):
    letter: str
    clause: str
    """It can follow "that" and "if"."""


@dataclass(frozen=True)
class Diagnosis(Scenario):
    sign: Claim
    cause: Claim
    rival: Claim


def _diagnosis(id: str, letters: str) -> Diagnosis:
    """The letters are those of the sign, the cause and the rival."""
    words = Words("stories/diagnoses", id)
    return Diagnosis(words, *map(Claim, letters, words.names("clauses")))


SCENARIOS = (
    _diagnosis("tropics", "HMD"),
    _diagnosis("sheep", "MBR"),
    _diagnosis("customs", "RDM"),
    _diagnosis("turbine", "SRB"),
    _diagnosis("account", "MHC"),
    _diagnosis("banknote", "RCW"),
    _diagnosis("orchard", "DBM"),
    _diagnosis("water", "HBD"),
)

MENINGITIS = _diagnosis("meningitis", "SMW")
