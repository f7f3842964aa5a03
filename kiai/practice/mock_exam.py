"""A mock exam: exercises that fit a time, which are marked only when they are handed in."""

import random
from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from msgspec.structs import replace

import exercises
from kiai.compose.voice import Voice
from kiai.documents.sheets import Place
from kiai.practice.history import Round
from kiai.practice.rounds import Standing, Turn, standings, summary
from kiai.spec import Item, catalogue
from kiai_engine.exact import ZERO, Rational
from kiai_engine.grouping import grouped
from kiai_engine.rounding import amount


class Marked(NamedTuple):
    """One exercise of an exam that was handed in."""

    place: Place
    parts: list[Standing]
    round: Round | None
    """None if nothing was answered, which may only mean that time ran out."""

    @property
    def score(self) -> Rational:
        parts = zip(self.place.variant.parts, self.parts, strict=True)
        return sum((part.points * standing.mark.credit() for part, standing in parts), ZERO)


def chosen(among: Sequence[Item], minutes: int, token: str) -> list[Item]:
    """Exercises that fit the time together, from each topic in turn. There is at least one."""
    usual = [x for x in among if not catalogue.of_item(x).beyond_lectures] or among
    shuffled = random.Random(f"exam {token}").sample(usual, len(usual))
    by_topic = grouped(shuffled, lambda item: exercises.TOPIC_OF.get(item.id))
    taken = []
    for item in (x for turn in zip_longest(*by_topic.values()) for x in turn if x):
        if (needed := catalogue.of_item(item).minutes) <= minutes:
            taken.append(item)
            minutes -= needed
    return [x for x in among if x in taken] or shuffled[:1]


def marked(place: Place, token: str, typed: Sequence[str], now: int) -> Marked:
    """What was left blank or cannot be read is missed, as there is no second try."""
    parts = [
        x if x.turn.outcome else x._replace(turn=replace(x.turn, outcome="missed", at=now))
        for x in standings(place.variant, typed, [Turn(checked=text) for text in typed], now)
    ]
    is_attempted = any(map(str.strip, typed))
    return Marked(
        place, parts, summary(place.variant, token, [x.turn for x in parts]) if is_attempted else None
    )


def points(results: Sequence[Marked], voice: Voice) -> str:
    most = sum((part.points for x in results for part in x.place.variant.parts), ZERO)
    return voice.plain("mock-score", score=amount(sum((x.score for x in results), ZERO)), most=amount(most))
