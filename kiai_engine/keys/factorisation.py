"""The key of a product of conditional probabilities, with a factor per variable of a network."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, TypeAlias

from kiai_engine.bayes.network import FALSE, Event, Network
from kiai_engine.keys.base import BaseKey, Namer
from kiai_engine.rounding import decimal

Literal: TypeAlias = tuple[str, bool]
"""A variable, and False if it is negated."""


class Factor(NamedTuple):
    """Each side of the bar is sorted, so that equal factors compare equal."""

    asked: tuple[Literal, ...]
    given: tuple[Literal, ...]

    @classmethod
    def of(cls, asked: Iterable[Literal], given: Iterable[Literal]) -> "Factor":
        return cls(tuple(sorted(set(asked))), tuple(sorted(set(given))))


def written(factor: Factor, nodes: Sequence[str], spelt: Namer) -> str:
    """The factor as it is typed, with its variables in the order of `nodes`."""

    def side(literals: tuple[Literal, ...]) -> str:
        in_order = sorted(literals, key=lambda literal: nodes.index(literal[0]))
        return ", ".join(("" if true else "¬") + spelt(node) for node, true in in_order)

    return f"P({' | '.join(map(side, filter(None, factor)))})"


class FactorisationKey(BaseKey, frozen=True, tag="factorisation"):
    """Letter case means nothing in an answer, so P(A | B) is read as the factor in which both are true."""

    wide = True

    parents: dict[str, tuple[str, ...]]
    names: dict[str, str]
    """The English name of each letter."""
    false: tuple[str, ...] | None = None
    """The variables that are false in one entry of the joint, or None for the joint as a whole."""

    @property
    def factors(self) -> list[Factor]:
        return [self._factor(node, self.false or ()) for node in self.parents]

    def written(self, factors: Iterable[Factor]) -> str:
        spelt = str if self.false is None else str.lower
        return " ".join(written(factor, list(self.names), spelt) for factor in factors)

    def answer(self, name: Namer = str) -> str:
        return self.written(self.factors)

    def entries(self, network: Network, event: Event) -> dict[str, str]:
        """The facts of a `Basis` for P(event): the number for each factor that stands in the tables."""
        facts = {}
        for node, variable in network.items():
            for states in [event] if self.false is None else network.events([node, *variable.parents]):
                false = () if self.false is None else tuple(x for x in states if states[x] == FALSE)
                facts[self.written([self._factor(node, false)])] = decimal(variable.chance(states))
        return facts

    def _factor(self, node: str, false: tuple[str, ...]) -> Factor:
        return Factor.of([(node, node not in false)], ((x, x not in false) for x in self.parents[node]))
