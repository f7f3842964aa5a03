"""An instructor's own table, network or grid in place of a drawn one, and the options that pin them.

Data that does not suit an exercise raises ModelError, with the reason.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product
from math import prod
from typing import TypeVar

from exercises.scenarios.grids import NOISES, GridScenario, draw_grid, grid_scenario
from exercises.scenarios.networks import NetworkScenario
from exercises.scenarios.tables import TableScenario, table_scenario
from kiai_engine.bayes.network import BOOLEAN, Network, Variable
from kiai_engine.derivation import PROBABILITY
from kiai_engine.errors import ModelError
from kiai_engine.exercise import DataKind, Draw, Option
from kiai_engine.learning.table import Table
from kiai_engine.mdp.grid import Grid
from templates.words import Words

S = TypeVar("S", TableScenario, NetworkScenario, GridScenario)

MOST_PROBABILITIES = 80
"""In the tables of a network that stand on a sheet."""

_LETTERS = "ABCDEGHJKMNQRSUVWXY"
"""The others read as a digit or have a job."""

NOISE = Option("The probability that a move goes astray", NOISES, within=PROBABILITY, steady=False)


def data_options(kind: DataKind, *excludes: str) -> dict[str, Option]:
    """`excludes` are the options that say how such data is drawn."""
    options = {
        kind: Option.file(f"The file of your own {kind}", kind, *excludes),
        "story": Option.text(f"Your own words above that {kind}", kind),
    }
    if kind == "table":
        options["target"] = Option.text("Its column with the class, if that is not the last", kind)
        options["ignore"] = Option.text("Its columns to leave out", kind)
    return options


def _retold(rng: Draw, scenario: S) -> S:
    """With the instructor's own story, if there is one."""
    return replace(scenario, story=rng.pinned.get("story", scenario.story))


def own_table(rng: Draw) -> tuple[TableScenario, Table] | None:
    if (table := rng.pinned.get("table")) is None:
        return None
    return _retold(rng, table_scenario("own", table.target)), table


def own_network(
    rng: Draw, with_tables: bool = True, true_or_false: bool = False
) -> tuple[NetworkScenario, Network] | None:
    """Each variable gets a letter. With `true_or_false`, one with two other states stands for the first."""
    if (network := rng.pinned.get("network")) is None:
        return None
    if with_tables:
        _check_tables(network)
    letters, names = _letters(network), {name: name for name in network}
    states = {name: variable.states for name, variable in network.items()}
    for name in network if true_or_false else ():
        if len(states[name]) > 2:
            raise ModelError(f"this exercise needs variables with two states, and {name} has more")
        if states[name] != BOOLEAN:
            names[name], states[name] = f"{name} = {states[name][0]}", BOOLEAN
    lettered = Network(_renamed(network, name, letters, states) for name in network)
    words, named = Words("stories/networks", "own"), {letters[x]: names[x] for x in network}
    return _retold(rng, NetworkScenario("own", words.text("story"), named, lettered.graph, words)), lettered


def _check_tables(network: Network) -> None:
    columns = {name: 1 if x.states == BOOLEAN else len(x.states) for name, x in network.items()}
    count = sum(columns[name] * prod(map(network.sizes.__getitem__, network.graph[name])) for name in network)
    if count > MOST_PROBABILITIES:
        raise ModelError(f"its tables have {count} probabilities, and a sheet holds {MOST_PROBABILITIES}")


def _letters(network: Network) -> dict[str, str]:
    """Its own letters if it has them. Otherwise an initial goes to the first variable that has it."""
    if all(len(name) == 1 and "A" <= name < "Z" for name in network):
        return {name: name for name in network}
    letters: dict[str, str] = {}
    for only_initials in (True, False):
        for name in (name for name in network if name not in letters):
            wanted = name.upper()[:1] if only_initials else name.upper() + _LETTERS
            if letter := next((x for x in wanted if x in _LETTERS and x not in letters.values()), None):
                letters[name] = letter
    return letters


def _renamed(
    network: Network, name: str, letters: Mapping[str, str], states: Mapping[str, tuple[str, ...]]
) -> Variable:
    parents = network[name].parents
    rows = zip(product(*(states[parent] for parent in parents)), network.rows(parents), strict=True)
    table = {new: network[name].table[old] for new, old in rows}
    return Variable(letters[name], states[name], tuple(letters[parent] for parent in parents), table)


def draw_world(rng: Draw, scenario: GridScenario, small: bool = False) -> tuple[GridScenario, Grid]:
    """The instructor's grid, or a drawn one in this story."""
    if own := rng.pinned.get("grid"):
        return _retold(rng, grid_scenario("own")), _with_noise(rng, own)
    grid = draw_grid(rng, small)
    return scenario, _with_noise(rng, grid) if rng.by_hand or "noise" in rng.pinned else grid


def _with_noise(rng: Draw, grid: Grid) -> Grid:
    """By hand, the chance of a slip to one side is a tenth or two."""
    noises = [noise for noise in NOISES if not rng.by_hand or (5 * noise).denominator == 1]
    return replace(grid, noise=rng.pinned.get("noise", rng.choice(noises)))
