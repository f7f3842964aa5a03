"""A Bayesian network: variables with named states, their parents, and exact tables."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from itertools import product
from math import lcm
from typing import NamedTuple

from kiai_engine.bayes.graph import Graph, check_nodes
from kiai_engine.errors import ModelError
from kiai_engine.exact import Exact, Rational, probability

TRUE, FALSE = BOOLEAN = ("true", "false")
LETTERS = {TRUE: "T", FALSE: "F"}

Event = Mapping[str, str]
"""A state for each of some variables."""


@dataclass(frozen=True)
class Variable:
    """A node. Its table maps the parents' states, in their order, to a probability per own state."""

    name: str
    states: tuple[str, ...]
    parents: tuple[str, ...]
    table: Mapping[tuple[str, ...], tuple[Rational, ...]]

    def row(self, event: Event) -> tuple[Rational, ...]:
        """The probability of each own state, given the parents' states in the event."""
        return self.table[tuple(event[parent] for parent in self.parents)]

    def chance(self, event: Event) -> Rational:
        """P(own state | parents' states), all taken from the event."""
        return self.row(event)[self.states.index(event[self.name])]


def boolean(name: str, parents: Sequence[str], chances: Sequence[Exact]) -> Variable:
    """A true/false variable from P(true) per row, in the lectures' order: TT, TF, FT, FF."""
    rows = list(product(BOOLEAN, repeat=len(parents)))
    if len(chances) != len(rows):
        raise ModelError(f"{name} needs {len(rows)} probabilities, one per row, and has {len(chances)}")
    table = {row: (p, 1 - p) for row, p in zip(rows, map(probability, chances), strict=True)}
    return Variable(name, BOOLEAN, tuple(parents), table)


def uniform(states: Mapping[str, tuple[str, ...]], graph: Graph) -> Iterator[Variable]:
    """The variables of a network of which only the states and the arrows are known."""
    for name, own in states.items():
        rows = product(*(states[parent] for parent in graph[name]))
        yield Variable(
            name, own, tuple(graph[name]), dict.fromkeys(rows, (Rational(1, len(own)),) * len(own))
        )


def describe(event: Event) -> str:
    return ", ".join(f"{name}={state}" for name, state in event.items())


class WholeTable(NamedTuple):
    """A table times `scale`, flat. The next state of a variable lies its stride further on."""

    strides: dict[str, int]
    entries: list[int]
    scale: int


class Network(Mapping[str, Variable]):
    """Variables by name, parents before children. Building one checks that it is a network."""

    has_numbers = True
    """False where only its arrows were given. Its tables are then uniform, and mean nothing."""

    def __init__(self, variables: Iterable[Variable]) -> None:
        named: dict[str, Variable] = {}
        for variable in variables:
            if named.setdefault(variable.name, variable) is not variable:
                raise ModelError(f"there are two variables called {variable.name}")
        for variable in named.values():
            _check(variable, named)
        self._variables = {name: named[name] for name in _parents_first(named)}
        self.graph = {name: variable.parents for name, variable in self._variables.items()}
        """The parents of each variable."""
        self.sizes = {name: len(variable.states) for name, variable in self._variables.items()}
        """The number of states of each variable."""
        self._whole: dict[str, WholeTable] = {}

    def __getitem__(self, name: str) -> Variable:
        return self._variables[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._variables)

    def __len__(self) -> int:
        return len(self._variables)

    def rows(self, names: Iterable[str]) -> Iterator[tuple[str, ...]]:
        """Every combination of states of these variables, in the lectures' order: TT, TF, FT, FF."""
        return product(*(self[name].states for name in names))

    def events(self, names: Sequence[str]) -> Iterator[dict[str, str]]:
        """The same combinations, as events."""
        return (dict(zip(names, row, strict=True)) for row in self.rows(names))

    def whole(self, name: str) -> WholeTable:
        """A variable's table in whole numbers, which multiply many times as fast as rationals."""
        if name not in self._whole:
            variable = self[name]
            chances = [chance for row in self.rows(variable.parents) for chance in variable.table[row]]
            scale = lcm(*(chance.denominator for chance in chances))
            strides, stride = {}, 1
            for member in (name, *reversed(variable.parents)):
                strides[member] = stride
                stride *= self.sizes[member]
            self._whole[name] = WholeTable(strides, [int(chance * scale) for chance in chances], scale)
        return self._whole[name]

    def check(self, event: Event) -> None:
        """Refuse an event that names a variable or a state that is not there."""
        check_nodes(self.graph, event)
        for name, state in event.items():
            if state not in self[name].states:
                raise ModelError(f"{name} has no state {state!r}; it has {', '.join(self[name].states)}")


def _check(variable: Variable, named: Mapping[str, Variable]) -> None:
    for kind, listed in (("state", variable.states), ("parent", variable.parents)):
        if len(set(listed)) < len(listed):
            raise ModelError(f"{variable.name} lists a {kind} twice: {', '.join(listed)}")
    for parent in variable.parents:
        if parent not in named:
            raise ModelError(f"{variable.name} has the parent {parent}, which is not a variable")
    for row in product(*(named[parent].states for parent in variable.parents)):
        chances = variable.table.get(row, ())
        if len(chances) != len(variable.states) or sum(chances) != 1 or min(chances) < 0:
            place = f"{variable.name} given ({', '.join(row)})" if row else variable.name
            raise ModelError(f"{place} needs {len(variable.states)} probabilities that sum to 1")


def _parents_first(named: Mapping[str, Variable]) -> list[str]:
    """The order given, if that has parents first."""
    place = {name: index for index, name in enumerate(named)}
    if all(place[parent] < place[name] for name in named for parent in named[name].parents):
        return list(named)
    try:
        return list(TopologicalSorter({name: node.parents for name, node in named.items()}).static_order())
    except CycleError as error:
        raise ModelError(f"the arrows form a cycle: {' -> '.join(error.args[1])}") from None
