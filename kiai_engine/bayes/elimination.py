"""Variable elimination as a student plans it: which factors are multiplied, and what each is a table over."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from math import prod
from typing import NamedTuple

from kiai_engine.bayes.graph import Graph, ancestry, check_distinct
from kiai_engine.errors import ModelError


class Factor(NamedTuple):
    source: str | int
    """The variable whose table it is, or the number of the round that has made it."""
    scope: tuple[str, ...]
    """Its variables. Evidence has been filled in, and is not among them."""


class Round(NamedTuple):
    """The factors that hold one variable are multiplied, and that variable is summed out."""

    number: int
    variable: str
    factors: tuple[Factor, ...]
    scope: tuple[str, ...]
    """The variables of the product."""

    @property
    def result(self) -> Factor:
        return Factor(self.number, tuple(name for name in self.scope if name != self.variable))


class Plan(NamedTuple):
    rounds: tuple[Round, ...]
    left: tuple[Factor, ...]
    """The factors at the end that hold an asked variable. The others are numbers, which cancel."""

    @property
    def order(self) -> list[str]:
        return [each.variable for each in self.rounds]

    def largest(self, sizes: Mapping[str, int]) -> int:
        """The number of rows of the largest product."""
        return max((rows(each.scope, sizes) for each in self.rounds), default=0)


def rows(scope: Iterable[str], sizes: Mapping[str, int]) -> int:
    return prod(sizes[name] for name in scope)


def hidden(graph: Graph, known: Collection[str]) -> list[str]:
    """The variables that have to be summed over. The rest of the network sums to 1."""
    relevant = ancestry(graph, known)
    return [name for name in graph if name in relevant and name not in known]


def plan(graph: Graph, asked: Collection[str], given: Collection[str], order: Sequence[str]) -> Plan:
    """The order has every hidden variable. One that sums to 1 by itself takes part only if it is there."""
    _check_order(graph, [*asked, *given], order)
    taking_part = ancestry(graph, [*asked, *given, *order])
    place = {name: index for index, name in enumerate(graph)}

    def scope(names: Iterable[str]) -> tuple[str, ...]:
        return tuple(sorted(set(names).difference(given), key=place.__getitem__))

    factors = [Factor(name, scope([name, *graph[name]])) for name in graph if name in taking_part]
    rounds = []
    for number, name in enumerate(order, 1):
        holding = tuple(factor for factor in factors if name in factor.scope)
        rounds.append(Round(number, name, holding, scope(x for factor in holding for x in factor.scope)))
        factors = [*(factor for factor in factors if name not in factor.scope), rounds[-1].result]
    return Plan(tuple(rounds), tuple(factor for factor in factors if factor.scope))


def _check_order(graph: Graph, known: Sequence[str], order: Sequence[str]) -> None:
    check_distinct(graph, order)
    if kept := [name for name in order if name in known]:
        raise ModelError(f"{kept[0]} stands in the query, and is not eliminated; leave it out of the order")
    if missing := hidden(graph, [*known, *order]):
        raise ModelError(f"the order also needs {', '.join(missing)}")
