"""What a student has done so far. The terminal keeps it in a file, and the web in the student's browser."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from kiai_engine.grouping import grouped

Outcome: TypeAlias = Literal["", "right", "hinted", "missed"]
"""How the first try at a part went. It is empty until there has been one."""
Seconds: TypeAlias = Annotated[int, Meta(ge=0, le=2**40)]
Token: TypeAlias = Annotated[str, Meta(pattern=r"\A[A-Za-z0-9]{0,32}\Z")]
SlipName: TypeAlias = Annotated[str, Meta(max_length=80)]

_WORTH = {"right": 1.0, "hinted": 0.5}
_KEPT_ROUNDS = 12
_PARTS_OF_AN_OLD_ROUND = 6


class Round(Struct, frozen=True, omit_defaults=True):
    """How one variant went."""

    exercise: str
    token: Token
    outcomes: Annotated[tuple[Outcome, ...], Meta(min_length=1, max_length=26)]
    at: Seconds = 0
    slips: tuple[SlipName, ...] = ()
    """One for each part in which a slip was made."""
    avoided: tuple[SlipName, ...] = ()
    """The slips that would have shown, in parts that were right without help."""

    @property
    def is_complete(self) -> bool:
        return all(self.outcomes)


def score(outcomes: Iterable[Outcome]) -> float:
    return sum(_WORTH.get(outcome, 0) for outcome in outcomes)


def history(rounds: Iterable[Round], tallies: Mapping[str, Sequence[bool]]) -> list[Round]:
    """All rounds, oldest first. `tallies` is what version 0.1.0 kept, by part."""
    old = [
        Round(
            exercise_id,
            "",
            tuple("right" if x else "missed" for x in parts[max(0, end - _PARTS_OF_AN_OLD_ROUND) : end]),
        )
        for exercise_id, parts in tallies.items()
        for end in reversed(range(len(parts), 0, -_PARTS_OF_AN_OLD_ROUND))
    ]
    return sorted((x for x in (*old, *rounds) if any(x.outcomes)), key=lambda x: x.at)


def by_exercise(rounds: Iterable[Round]) -> dict[str, list[Round]]:
    return grouped(rounds, lambda one: one.exercise)


def faded(rounds: Iterable[Round]) -> list[Round]:
    """The rounds that need not be kept, as their exercise has enough later ones."""
    return [x for own in by_exercise(rounds).values() for x in own[:-_KEPT_ROUNDS]]
