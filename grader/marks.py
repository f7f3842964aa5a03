"""Verdicts, and what they are worth."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from msgspec import Struct

from grader.notes import Note
from kiai_engine.exact import HALF, ONE, ZERO, Rational


class Verdict(StrEnum):
    """What an answer is found to be."""

    BLANK = "blank"
    UNREADABLE = "unreadable"
    CORRECT = "correct"
    ROUNDED = "rounded"
    FOLLOW_THROUGH = "follow-through"
    SLIP = "slip"
    COARSE = "coarse"
    PARTIAL = "partial"
    WRONG = "wrong"
    OPEN = "open"
    """Only a person can mark it."""


RIGHT = frozenset({Verdict.CORRECT, Verdict.ROUNDED})

DEFAULT_CREDIT: Mapping[Verdict, Rational] = dict.fromkeys(Verdict, ZERO) | {
    Verdict.CORRECT: ONE,
    Verdict.ROUNDED: ONE,
    Verdict.FOLLOW_THROUGH: ONE,
    Verdict.COARSE: HALF,
    Verdict.PARTIAL: ONE,
}


class Reading(NamedTuple):
    """What a typed answer means, and that meaning as one line of plain text."""

    value: Any
    shown: str


class Fit(NamedTuple):
    """How an answer compares with one key."""

    verdict: Verdict
    share: Rational = ONE
    """The part of the verdict's credit that it earns."""
    note: Note | None = None
    distance: Rational = ZERO
    """Decides between slips that both fit."""


def partly(share: Rational, note: Note) -> Fit:
    """The fit of an answer with faults. It is wrong if they leave no share."""
    return Fit(Verdict.PARTIAL, share, note) if share > 0 else Fit(Verdict.WRONG, note=note)


class Mark(Struct, frozen=True):
    typed: str
    verdict: Verdict
    read_as: str = ""
    share: Rational = ONE
    note: Note | None = None
    slip: str | None = None
    review: str | None = None
    """Why a person should look at it, as a reason of the review list."""

    def credit(self, credits: Mapping[Verdict, Rational] = DEFAULT_CREDIT) -> Rational:
        """The fraction of the part's points that this earns."""
        return credits[self.verdict] * self.share

    def revised(self, verdict: Verdict, note: Note | None = None, share: Rational = ONE) -> "Mark":
        """A new mark for the same answer, read in the same way."""
        return Mark(self.typed, verdict, self.read_as, share, note)
