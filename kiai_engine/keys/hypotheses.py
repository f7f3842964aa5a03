"""The key of a set of conjunctive hypotheses: a boundary of a version space, or what lies between the two."""

from collections.abc import Iterable

from kiai_engine.keys.base import BaseKey, Namer
from kiai_engine.learning.version_space import Hypothesis, Role

OWN_BOUNDARIES = "own-boundaries"
"""As the part of a `Basis`: the student's latest S and G together. The later part is a set of hypotheses,
the final size of the space, or a choice of positive, negative and undecided for the example in the facts."""


class HypothesesKey(BaseKey, frozen=True, tag="hypotheses"):
    wide = True

    role: Role
    domains: tuple[tuple[str, tuple[str, ...]], ...]
    """Each attribute with its values. A value's name is one word."""
    examples: tuple[tuple[tuple[str, ...], bool], ...]
    """Each with whether it is positive."""
    seen: int
    """The number of examples after which the set is asked."""
    members: tuple[Hypothesis, ...]

    def answer(self, name: Namer = str) -> str:
        return written(self.members, name)


def written(hypotheses: Iterable[Hypothesis], name: Namer) -> str:
    return ", ".join(f"({', '.join(map(name, one))})" for one in hypotheses) or "{}"
