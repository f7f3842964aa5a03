"""From the variables of a network file, in any format, to a checked network."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from itertools import product
from math import prod
from typing import NamedTuple

from kiai.data.source import LineError, Note, find, listed, number, quoted, some
from kiai_engine.bayes.network import Network, Variable, uniform
from kiai_engine.exact import ZERO, Rational
from kiai_engine.rounding import decimal, decimals

MAX_VARIABLES = 2_000
MAX_STATES = 1_000
MAX_ENTRIES = 1_000_000
"""The limit on the size of all tables together. A `default` row can stand for any number of them."""

_SLACK = Rational(1, 10**6)
_CUT_OFF = (3, 6, 7, 9, 12)
"""The denominators of fractions that people write as a few decimals."""


class Entry(NamedTuple):
    """Probabilities as they stand in the file, with the parents' states that label them."""

    line: int
    chances: Sequence[Rational]
    labels: Sequence[str] = ()


class Declared(NamedTuple):
    line: int
    name: str
    states: tuple[str, ...]


@dataclass
class Definition:
    line: int
    name: str
    parents: Sequence[str]
    rows: list[Entry] = field(default_factory=list)
    default: Entry | None = None
    flat: Entry | None = None
    """The whole table without labels. The last parent changes fastest."""
    by_state: bool = False
    """Whether `flat` goes state by state, as in BIF, and not row by row."""


class ReadNetwork(Network):
    notes: tuple[Note, ...] = ()
    is_joint = False
    """Whether the file held a joint table."""


def chances(line: int, words: Sequence[str]) -> list[Rational]:
    values = []
    for word in words:
        if (value := number(word)) is None:
            raise LineError(line, f"{quoted(word)} is not a probability; write it like 0.25")
        values.append(value)
    return values


def build(declared: Sequence[Declared], definitions: Sequence[Definition]) -> ReadNetwork:
    states = _states(declared)
    defined = _by_variable(definitions, states)
    for line, name, _ in declared:
        if name not in defined:
            raise LineError(line, f"{name} has no table of probabilities")
    _check_shape(defined, states)
    variables, changes = [], []
    for name, own in states.items():
        rows = dict(_rows(defined[name], states))
        table = {row: summing_to_one(name, row, entry, len(own)) for row, entry in rows.items()}
        changes += [(entry.chances, table[row]) for row, entry in rows.items()]
        variables.append(Variable(name, own, tuple(defined[name].parents), table))
    network = ReadNetwork(variables)
    network.notes = notes_on_rows(changes)
    return network


def build_arrows(declared: Sequence[Declared], definitions: Sequence[Definition]) -> ReadNetwork:
    """A network whose file has no probabilities at all."""
    states = _states(declared)
    defined = _by_variable(definitions, states)
    _check_shape(defined, states)
    network = ReadNetwork(uniform(states, {name: defined[name].parents for name in states}))
    network.has_numbers = False
    return network


def notes_on_rows(rows: Iterable[tuple[Sequence[Rational], Sequence[Rational]]]) -> tuple[Note, ...]:
    """What was done to rows of probabilities. Each is given as it was written, and as it was taken."""
    changed = [(written, taken) for written, taken in rows if tuple(written) != tuple(taken)]
    far = [(written, taken) for written, taken in changed if abs(sum(written, ZERO) - 1) > _SLACK]
    notes = [Note("rescaled", {"rows": len(changed) - len(far)})] if len(changed) > len(far) else []
    meant = {decimal(x): str(y) for pair in far for x, y in zip(*pair, strict=True) if x != y}
    if meant:
        notes.append(Note("fractions", {"written": some(list(meant)), "taken": some(list(meant.values()))}))
    return tuple(notes)


def _states(declared: Sequence[Declared]) -> dict[str, tuple[str, ...]]:
    if not declared:
        raise LineError(1, "there are no variables in this file")
    states: dict[str, tuple[str, ...]] = {}
    for line, name, own in declared:
        if not name or name in states:
            raise LineError(line, f"this is a second variable called {name}" if name else "a name is missing")
        if len(states) == MAX_VARIABLES:
            raise LineError(line, f"the network has more than the limit of {MAX_VARIABLES:,} variables")
        if not 0 < len(own) <= MAX_STATES:
            raise LineError(line, f"{name} has {len(own):,} states; it needs 1 to {MAX_STATES:,}")
        if len(set(own)) < len(own) or not all(own):
            raise LineError(line, f"each state of {name} needs a name of its own; it has {listed(own)}")
        states[name] = own
    return states


def _by_variable(
    definitions: Sequence[Definition], states: Mapping[str, tuple[str, ...]]
) -> dict[str, Definition]:
    """The definitions by variable, with each name spelled as it was declared."""

    def known(line: int, typed: str) -> str:
        if (name := find(typed, states)) is None:
            raise LineError(line, f"there is no variable {quoted(typed)}; there are {listed(states)}")
        return name

    defined: dict[str, Definition] = {}
    for definition in definitions:
        line = definition.line
        name = definition.name = known(line, definition.name)
        definition.parents = [known(line, parent) for parent in definition.parents]
        if name in defined:
            raise LineError(line, f"{name} already has a table, at line {defined[name].line}")
        if len(set(definition.parents)) < len(definition.parents):
            raise LineError(line, f"{name} lists a parent twice: {listed(definition.parents)}")
        defined[name] = definition
    return defined


def _check_shape(defined: Mapping[str, Definition], states: Mapping[str, tuple[str, ...]]) -> None:
    try:
        TopologicalSorter({name: definition.parents for name, definition in defined.items()}).prepare()
    except CycleError as error:
        cycle = error.args[1]
        raise LineError(defined[cycle[0]].line, f"the arrows form a cycle: {' -> '.join(cycle)}") from None
    entries = 0
    for name, definition in defined.items():
        entries += prod(len(states[member]) for member in (name, *definition.parents))
        if entries > MAX_ENTRIES:
            problem = f"with that of {name}, the tables have more than the limit of {MAX_ENTRIES:,} entries"
            raise LineError(definition.line, problem)


def _rows(
    definition: Definition, states: Mapping[str, tuple[str, ...]]
) -> Iterator[tuple[tuple[str, ...], Entry]]:
    name = definition.name
    every = list(product(*(states[parent] for parent in definition.parents)))
    given = dict(zip(every, _cut_up(definition, len(every), len(states[name])), strict=False))
    for entry in definition.rows:
        row = _labelled(definition, entry, states)
        if row in given:
            raise LineError(entry.line, f"{_place(name, row)} already has a row, at line {given[row].line}")
        given[row] = entry
    for row in every:
        if (found := given.get(row, definition.default)) is None:
            raise LineError(definition.line, f"there are no probabilities for {_place(name, row)}")
        yield row, found


def _cut_up(definition: Definition, rows: int, size: int) -> list[Entry]:
    if definition.flat is None:
        return []
    line, flat, _ = definition.flat
    if len(flat) != rows * size:
        problem = f"the table of {definition.name} has {len(flat):,} numbers, and needs {rows * size:,}"
        raise LineError(line, f"{problem}; separate them with spaces, and write decimals with a point")
    if definition.by_state:
        return [Entry(line, flat[row::rows]) for row in range(rows)]
    return [Entry(line, flat[row * size : (row + 1) * size]) for row in range(rows)]


def _labelled(definition: Definition, entry: Entry, states: Mapping[str, tuple[str, ...]]) -> tuple[str, ...]:
    parents = definition.parents
    if len(entry.labels) != len(parents):
        needed = f"a state for each of {listed(parents)}" if parents else "no label: it has no parents"
        raise LineError(entry.line, f"the row ({listed(entry.labels)}) of {definition.name} needs {needed}")
    row = []
    for parent, label in zip(parents, entry.labels, strict=True):
        if (state := find(label, states[parent])) is None:
            problem = f"{parent} has no state {quoted(label)}; it has {listed(states[parent])}"
            raise LineError(entry.line, problem)
        row.append(state)
    return tuple(row)


def summing_to_one(name: str, row: Sequence[str], entry: Entry, size: int) -> tuple[Rational, ...]:
    values = entry.chances
    total = sum(values, ZERO)
    if len(values) != size:
        problem = f"has {len(values)} probabilities, and needs one for each of its {size} states"
    elif min(values) < 0 or max(values) > 1 + _SLACK:
        problem = f"has {decimal(max(values) if max(values) > 1 else min(values))}, which is no probability"
    elif abs(total - 1) > _SLACK:
        if meant := as_fractions(values):
            return meant
        problem = f"has probabilities that sum to {decimal(total)}; they must sum to 1, to within 0.000001"
    else:
        return tuple(value / total for value in values)
    raise LineError(entry.line, f"{_place(name, row)} {problem}")


def as_fractions(values: Sequence[Rational]) -> tuple[Rational, ...] | None:
    """The thirds or the like that sum to 1, if these are what is left of them after rounding or cutting.

    Two decimals say too little, unless the numbers are all the same.
    """
    places = max(decimals(value) or 0 for value in values)
    if places < (2 if len(set(values)) == 1 else 3):
        return None
    for parts in (*_CUT_OFF, len(values)):
        meant = tuple(Rational(round(value * parts), parts) for value in values)
        if sum(meant) == 1 and all(abs(x - y) * 10**places < 1 for x, y in zip(values, meant, strict=True)):
            return meant
    return None


def _place(name: str, row: Sequence[str]) -> str:
    return f"{name} given ({listed(row)})" if row else name
