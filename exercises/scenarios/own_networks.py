"""An instructor's network as a sheet has it: with letters, and with their numbers or drawn ones."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from math import prod
from string import ascii_uppercase

from exercises.scenarios.networks import NetworkScenario
from exercises.scenarios.sources import draw_parts
from kiai_engine.bayes.network import BOOLEAN, Network, Variable
from kiai_engine.errors import ModelError
from kiai_engine.exact import HALF, Rational
from kiai_engine.exercise import is_by_hand
from templates.words import Words

MOST_PROBABILITIES = 80
"""The most probabilities in the tables of a network that stand on a sheet."""

_SPARE = "ABCDEGHJKMNQRSUVWXY"
"""The letters for a variable whose initial is taken. The others read as a digit or have a job."""

Row = tuple[Rational, ...]


def lettered(network: Network, true_or_false: bool) -> tuple[NetworkScenario, Network]:
    """Each variable gets a letter. With `true_or_false`, one with two other states stands for the first."""
    # With a prime for its apostrophe, T' is not read as a quoted T.
    letters, names = _letters(network), {name: re.sub("'$", "′", name) for name in network}
    states = {name: variable.states for name, variable in network.items()}
    for name in network if true_or_false else ():
        if len(states[name]) > 2:
            raise ModelError(f"this exercise needs variables with two states, and {name} has more")
        if states[name] != BOOLEAN:
            names[name], states[name] = f"{name} = {states[name][0]}", BOOLEAN
    renamed = Network(_renamed(network, name, letters, states) for name in network)
    renamed.has_numbers = network.has_numbers
    named = {letters[x]: names[x] for x in network}
    return NetworkScenario(Words("stories/networks", "own"), named, renamed.graph), renamed


def check_tables(network: Network) -> None:
    columns = {name: 1 if x.states == BOOLEAN else len(x.states) for name, x in network.items()}
    count = sum(columns[name] * prod(map(network.sizes.__getitem__, network.graph[name])) for name in network)
    if count > MOST_PROBABILITIES:
        raise ModelError(f"its tables have {count} probabilities, and a sheet holds {MOST_PROBABILITIES}")


def _letters(network: Network) -> dict[str, str]:
    """Each variable has its initial. Where several share one, it goes to a bare letter, or to the first."""
    letters: dict[str, str] = {}
    for name in sorted(network, key=lambda name: len(name) > 1):
        if (initial := name.upper()[0]) in ascii_uppercase and initial not in letters.values():
            letters[name] = initial
    for name in (name for name in network if name not in letters):
        spare = (x for x in name.upper() + _SPARE if x in _SPARE and x not in letters.values())
        letters[name] = next(spare)
    return letters


def _renamed(
    network: Network, name: str, letters: Mapping[str, str], states: Mapping[str, tuple[str, ...]]
) -> Variable:
    parents = network[name].parents
    rows = zip(product(*(states[parent] for parent in parents)), network.rows(parents), strict=True)
    table = {new: network[name].table[old] for new, old in rows}
    return Variable(letters[name], states[name], tuple(letters[parent] for parent in parents), table)


def with_drawn_numbers(rng: random.Random, network: Network) -> Network:
    """Tables in twentieths, or by hand tenths, that lean as the given ones do. Each 0 and 1 stays."""
    whole = 10 if is_by_hand(rng) else 20
    variables = []
    for name, variable in network.items():
        rows = list(variable.table.values())
        two = len(variable.states) == 2
        drawn = _two_columns(rng, rows, whole) if two else [_row(rng, row, whole) for row in rows]
        table = dict(zip(variable.table, drawn, strict=True))
        variables.append(Variable(name, variable.states, variable.parents, table))
    return Network(variables)


def _two_columns(rng: random.Random, rows: Sequence[Row], whole: int) -> list[Row]:
    """The rows keep their order from low to high, and their side of a half. A half may go either way."""
    chances = [row[0] for row in rows]
    order = sorted(rng.sample(range(len(rows)), len(rows)), key=chances.__getitem__)
    uncertain = [place for place in order if 0 < chances[place] < 1]
    low = sum(chances[x] < HALF or (chances[x] == HALF and rng.randrange(2)) for x in uncertain)
    below = range(whole // 10, whole // 2)
    counts = [*_some(rng, below, low), *(whole - x for x in _some(rng, below, len(uncertain) - low))]
    for place, count in zip(uncertain, sorted(counts), strict=True):
        chances[place] = Rational(count, whole)
    return [(chance, 1 - chance) for chance in chances]


def _some(rng: random.Random, numbers: range, count: int) -> Iterator[int]:
    """They all differ, as far as there are enough."""
    for start in range(0, count, len(numbers)):
        yield from rng.sample(numbers, min(len(numbers), count - start))


def _row(rng: random.Random, row: Row, whole: int) -> Row:
    """The states keep their order from unlikely to likely."""
    possible = sorted((x for x in rng.sample(range(len(row)), len(row)) if row[x]), key=row.__getitem__)
    whole = whole if len(possible) < whole else 100
    counts = dict(zip(possible, sorted(draw_parts(rng, whole, len(possible))), strict=True))
    return tuple(Rational(counts.get(place, 0), whole) for place in range(len(row)))
